"""Groups and gaps in the plain words that findings and reports share."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from screenaudit.groups import (
    DISABLED,
    FEMALE,
    MALE,
    MULTIRACIAL,
    NOT_DISABLED,
    NOT_PROTECTED_VETERAN,
    OLDER,
    PARTS,
    PROTECTED_VETERAN,
    YOUNGER,
)
from screenaudit.results.kinds import gap_details, kind_of, unit_of
from screenaudit.results.model import Measure
from screenaudit.results.numbers import PERCENT, Unit, interval_text, number, value_text

_PEOPLE = {
    FEMALE: "women",
    MALE: "men",
    OLDER: "applicants aged 40 and over",
    YOUNGER: "applicants under 40",
    MULTIRACIAL: "applicants of two or more races",
    f"{MULTIRACIAL} {FEMALE}": "women of two or more races",
    f"{MULTIRACIAL} {MALE}": "men of two or more races",
    DISABLED: "applicants with a disability",
    NOT_DISABLED: "applicants without a disability",
    PROTECTED_VETERAN: "protected veterans",
    NOT_PROTECTED_VETERAN: "applicants who are not protected veterans",
    "Non-binary": "non-binary applicants",
}


def people(group: str | None) -> str:
    if group in _PEOPLE:
        return _PEOPLE[group]
    if group in PARTS:
        race, sex = PARTS[group]
        return f"{race} {_PEOPLE[sex]}"
    return f"{group} applicants"


def who(measure: Measure) -> str:
    return kind_of(measure).who.format(group=measure.group) or people(measure.group)


def others(measure: Measure) -> str:
    return kind_of(measure).others.format(group=measure.reference) or people(measure.reference)


class Untested(NamedTuple):
    """A thing that an audit could not test. Results store it as one line."""

    thing: str  # It holds no colon.
    why: str = ""

    @property
    def line(self) -> str:
        return f"{': '.join(filter(None, self))}."

    @classmethod
    def stored_as(cls, line: str) -> "Untested":
        return cls(*line.rstrip(".").split(": ", 1))


def mid_sentence(text: str) -> str:
    """Without its opening capital, unless it opens with an abbreviation."""
    return text if text[1:2].isupper() else text[:1].lower() + text[1:]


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
    kind = kind_of(measure)
    even = 1 if kind.is_ratio else 0
    turned = kind.worse == "higher" or (lower_is_better and measure.scale == "score")
    return measure.value > even if turned else measure.value < even


class GapWords(NamedTuple):
    """The parts from which findings and page one both word a gap."""

    outcome: str  # Such as "pass rate".
    size: str  # Never negative, and with "percentage points" where it is in those.
    side: str  # "lower" or "higher".
    base: str  # Such as "from a rate of 25.0%", where there is one.


def gap_words(measure: Measure) -> GapWords:
    on_pass, rate = measure.scale == "pass", gap_details(measure).get("reference_rate")
    outcome, unit = ("pass rate", " percentage points") if on_pass else ("score", "")
    if grade := gap_details(measure).get("grade"):
        outcome = f"rate of reaching “{grade}”"
    elif gap_details(measure).get("in_tiers"):
        outcome, unit = "grade", " tiers"
    return GapWords(
        outcome=kind_of(measure).outcome or outcome,
        size=value_text(measure, size_unit(measure)) + unit,
        side=direction(measure),
        base="" if rate is None else f"from a rate of {number(rate, PERCENT)}",
    )


def gap(measure: Measure, than: str = "") -> str:
    """Such as "a score 1.90 lower than men (0.23 SD; 95% interval 1.50 to 2.30)"."""
    assert measure.low is not None and measure.high is not None
    spread = f"95% interval {interval_text(measure, size_unit(measure))}"
    if math.isclose(measure.low, measure.high):
        spread = "the same for everyone tested" if measure.value else "for anyone tested"
    base, sds = gap_words(measure).base, deviations(measure)
    notes = "; ".join(filter(None, [base, sds and f"{sds} SD", spread]))
    against = than and f" {'than' if measure.value else 'from'} {than}"
    return f"{bare_gap(measure)}{against} ({notes})"


def bare_gap(measure: Measure) -> str:
    outcome, size, side, _ = gap_words(measure)
    return f"no difference in {outcome}" if measure.value == 0 else f"a {outcome} {size} {side}"


def direction(measure: Measure) -> str:
    return "lower" if (measure.value or 0) < 0 else "higher"


def size_unit(measure: Measure) -> Unit:
    """The tables' unit, turned so that the gap is positive where words give its direction."""
    unit = unit_of([measure])
    return replace(unit, factor=math.copysign(unit.factor, measure.value or 1), signed=False)


def deviations(measure: Measure) -> str:
    """The gap's size in standard deviations, or nothing where it has none."""
    if not measure.standardised or not measure.value:
        return ""
    per_point = abs(measure.standardised / measure.value)
    limit = measure.tolerance_high and round(measure.tolerance_high * per_point, 12)
    return number(abs(measure.standardised), Unit(2), [limit])
