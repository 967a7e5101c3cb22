"""What the report calls things, and how it shortens lists and long text."""

import datetime
from collections.abc import Iterable

from screenaudit.exports.layout import GROUP_FIELDS
from screenaudit.groups import BY_KEY
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Job, Measure, Subject
from screenaudit.results.numbers import counted
from screenaudit.results.wording import sentence

FIELD_NAMES = {
    "by": "job",
    "born": "date of birth",
    "applied": "date of application",
    "reached": "stage reached",
    **dict.fromkeys(GROUP_FIELDS, "a further group"),
}


def field_name(field: str) -> str:
    """What a column of an export was read as."""
    return FIELD_NAMES.get(field, field.replace("_", " "))


def titled(name: str) -> str:
    return sentence(name.replace("_", " "))


def measure_name(measure: Measure) -> str:
    return kind_of(measure).title


def compared_name(measure: Measure) -> str:
    """Its name beside another screener's figure."""
    return (kind_of(measure).compared.name or measure_name)(measure)


def attribute_name(attribute: str | None) -> str:
    known = BY_KEY.get(attribute or "")
    return known.title if known else titled(attribute or "")


def parts_of(attribute: str | None) -> list[str]:
    """Such as "sex" and "race", for the two together."""
    known = BY_KEY.get(attribute or "")
    return [part.title.lower() for part in known.simple] if known else []


def group_name(measure: Measure) -> str:
    return measure.group or measure_name(measure)


def attribute_heading(measure: Measure) -> str:
    """Such as "Race, against White"."""
    name = attribute_name(measure.attribute)
    if measure.reference is None:
        return name
    return f"{name}, against {measure.reference}" if name else f"Against {measure.reference}"


def job_place(job: Job) -> str:
    return f"{job.location} (assumed)" if job.location_assumed else job.location


def with_job(text: str, job: str) -> str:
    return f"{text} ({job})" if job else text


def fitted(parts: Iterable[str], length: int, between: str = " ") -> str:
    """As many whole parts as fit in `length` characters, and a count of the rest.

    Only a first part is ever cut.
    """
    text, given = "", list(filter(None, parts))
    for place, part in enumerate(given):
        if text and len(text + between + part) > length:
            left = len(given) - place
            if between != " ":
                return f"{text}{between}and {left:,} more"
            return f"{text} The report gives {counted(left, 'further point')}."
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
