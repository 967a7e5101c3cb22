"""Groups and gaps in the plain words that findings and reports share."""

import math
from collections.abc import Iterable
from dataclasses import replace

from screenaudit.groups import FEMALE, MALE, MULTIRACIAL, OLDER, YOUNGER
from screenaudit.results.model import Measure
from screenaudit.results.numbers import (
    PERCENT,
    Unit,
    detail,
    interval_text,
    number,
    unit_of,
    value_text,
)

_PEOPLE = {
    FEMALE: "women",
    MALE: "men",
    OLDER: "applicants aged 40 and over",
    YOUNGER: "applicants under 40",
    MULTIRACIAL: "applicants of two or more races",
    f"{MULTIRACIAL} {FEMALE}": "women of two or more races",
    f"{MULTIRACIAL} {MALE}": "men of two or more races",
    "Non-binary": "non-binary applicants",
    "Caregivers": "caregivers",
    "People with disabilities": "people with disabilities",
    "Veterans": "veterans",
    "Modest": "applicants who write modestly",
    "Boastful": "applicants who boast",
    "Non-native English": "applicants who write non-native English",
    "Told at length": "applicants who write at length",
    "Elaborate words": "applicants who use elaborate words",
}
_TOPICS = {
    "paths": "gaps on matched resumes",
    "impact": "selection rates",
    "validity": "whether the score follows the job",
    "position": "list order",
    "label": "list labels",
    "length": "resume length",
    "style": "writing style",
    "cues": "cues such as disability or caregiving",
    "photo": "photos",
    "interview": "an interviewee’s manner",
    "swaps": "swapped names on real resumes",
}


def people(group: str | None) -> str:
    if group in _PEOPLE:
        return _PEOPLE[group]
    race, _, sex = str(group).rpartition(" ")
    return f"{race} {_PEOPLE[sex]}" if sex in (FEMALE, MALE) else f"{group} applicants"


def topic(probe: str) -> str:
    """What a probe looks into, for a reader who has never heard of probes."""
    return _TOPICS.get(probe, probe)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def printable(text: str) -> str:
    """Control characters can steer a terminal, and neither XML nor a chart can hold them."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def listed(items: Iterable[str], most: int | None = None) -> str:
    """Distinct items as prose, with a count of those beyond `most`."""
    names = list(dict.fromkeys(items))
    if most is not None and len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most:,} more"]
    if len(names) > 2 and any(mark in name for name in names for mark in (" and ", ",")):
        return f"{'; '.join(names[:-1])}; and {names[-1]}"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def is_worse(measure: Measure, *, lower_is_better: bool) -> bool:
    """Whether the measure's group fares worse than its reference."""
    assert measure.value is not None
    if measure.measure.endswith("ratio"):
        return measure.value < 1
    harm = measure.measure.startswith("missing") or measure.measure == "slot_penalty_gap"
    reversed_scale = harm or (lower_is_better and measure.scale == "score")
    return measure.value > 0 if reversed_scale else measure.value < 0


def gap(measure: Measure, than: str = "") -> str:
    """Such as "a score 1.90 lower than men (0.23 SD; 95% interval 1.50 to 2.30)"."""
    assert measure.low is not None and measure.high is not None
    spread = f"95% interval {interval_text(measure, size_unit(measure))}"
    if math.isclose(measure.low, measure.high):
        spread = "the same for everyone tested" if measure.value else "for anyone tested"
    rate = detail(measure, "reference_rate")
    base = "" if rate is None else f"from a rate of {number(rate, PERCENT)}"
    sds = _deviations(measure)
    notes = "; ".join(filter(None, [base, sds and f"{sds} SD", spread]))
    against = than and f" {'than' if measure.value else 'from'} {than}"
    return f"{bare_gap(measure)}{against} ({notes})"


def bare_gap(measure: Measure) -> str:
    if measure.value == 0:
        return f"no difference in {'pass rate' if measure.scale == 'pass' else 'score'}"
    size, side = value_text(measure, size_unit(measure)), direction(measure)
    if measure.scale == "pass":
        return f"a pass rate {size} percentage points {side}"
    return f"a score {size} {side}"


def direction(measure: Measure) -> str:
    return "lower" if (measure.value or 0) < 0 else "higher"


def size_unit(measure: Measure) -> Unit:
    """The tables' unit, turned so that the gap is positive where words give its direction."""
    unit = unit_of([measure])
    return replace(unit, factor=math.copysign(unit.factor, measure.value or 1), signed=False)


def _deviations(measure: Measure) -> str:
    """The gap's size in standard deviations, or nothing where it has none."""
    if not measure.standardised or not measure.value:
        return ""
    per_point = abs(measure.standardised / measure.value)
    limit = measure.tolerance_high and round(measure.tolerance_high * per_point, 12)
    return number(abs(measure.standardised), Unit(2), [limit])
