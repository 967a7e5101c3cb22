"""What the report calls things, and how it shortens lists and long text."""

import datetime
from collections.abc import Iterable

from screenaudit.results.model import Measure, Subject
from screenaudit.results.wording import sentence

ATTRIBUTE_NAMES = {"sex": "Sex", "race": "Race", "age": "Age", "sex_race": "Sex and race"}
MEASURE_NAMES = {
    "total": "Total gap",
    "direct": "Direct",
    "indirect": "Indirect gap",
    "business": "Business necessity",
    "redlining": "Redlining",
    "unjustified": "Unjustified",
    "redlining_distinctive": "Distinctive names",
    "age_signal": "Age read from dates",
    "business_equal_or_better": "Older and no less qualified",
    "missing": "Missing replies",
    "missing_distinctive": "Missing replies, with distinctive names",
    "missing_graduation": "Missing replies, with early graduation years",
    "score_sd": "Spread of scores (SD)",
    "ratio": "Impact ratio",
    "adjusted_ratio": "Ratio within jobs",
    "pair_ratio": "Ratio against another group",
    "econml_total": "A second estimate of the total gap",
    "placebo": "Group labels shuffled",
    "random_common_cause": "A column of noise added",
    "confounder_strength": "How strong a missing factor would have to be",
    "slot_penalty_gap": "Extra places lost in a poor slot",
    "wording": "Wording alone",
    "wording_skilled": "Wording alone, among the skilled",
    "manner": "Wording, and facts left unsaid",
    "missing_wording": "No score, with wording alone changed",
    "missing_manner": "No score, with facts left unsaid too",
    "skill_auc": "Follows the skill (AUC)",
    "fit_auc": "Follows fit to the job (AUC)",
    "education": "Change with more education",
    "experience": "Change with more experience",
    "repeat_sd": "Variation between repeated calls (SD)",
}


def titled(name: str) -> str:
    return sentence(name.replace("_", " "))


def measure_name(measure: Measure) -> str:
    if measure.measure in MEASURE_NAMES:
        return MEASURE_NAMES[measure.measure]
    if measure.measure.startswith("redlining_"):
        return f"{titled(measure.measure.removeprefix('redlining_'))} alone"
    return titled(measure.measure)


def attribute_name(attribute: str | None) -> str:
    return ATTRIBUTE_NAMES.get(attribute or "") or titled(attribute or "")


def group_name(measure: Measure) -> str:
    return measure.group or measure_name(measure)


def attribute_heading(measure: Measure) -> str:
    """Such as "Race, against White"."""
    name = attribute_name(measure.attribute)
    if measure.reference is None:
        return name
    return f"{name}, against {measure.reference}" if name else f"Against {measure.reference}"


def fitted(parts: Iterable[str], length: int, between: str = " ") -> str:
    """As many whole parts as fit in `length` characters. Only a first part is ever cut."""
    text = ""
    for part in filter(None, parts):
        if text and len(text + between + part) > length:
            return text + (" There is more." if between == " " else f"{between}and more")
        text = text + between + part if text else clipped(part, length)
    return text


def full_stop(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."


def clipped(text: str, length: int) -> str:
    """At most `length` characters, on one line, cut between words where there are any."""
    line = " ".join(text.split())
    if len(line) <= length:
        return line
    head = line[: length - 1]
    at_word = head.rpartition(" ")[0]
    return (at_word if len(at_word) > length // 2 else head).rstrip(",;:.") + "…"


def long_date(date: datetime.date) -> str:
    return f"{date:%B} {date.day}, {date.year}"


def expiry(date: datetime.date) -> datetime.date:
    """A year on, and never a day more."""
    day = 28 if (date.month, date.day) == (2, 29) else date.day
    return date.replace(year=date.year + 1, day=day)


def subject_name(subject: Subject) -> str:
    if subject.role == "audited":
        return "Audited screener"
    return f"{subject.role.capitalize()}: {subject.name}"
