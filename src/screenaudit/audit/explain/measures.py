"""What is measured of a cause."""

from typing import Literal, TypedDict

from screenaudit.results.kinds import MeasureKind, declare
from screenaudit.results.numbers import WHOLE_PERCENT, Unit

CAUSES = "cause"  # The probe that they are filed under.

Form = Literal["word", "fragment", "value", "prefix", "threshold", "slope", "field"]


class OfGap(TypedDict, total=False):
    gap: str  # The title of the gap that is explained.
    field: str  # The part of the resume.


class SearchDetails(OfGap, total=False):
    calls: int
    missing: int


class CauseDetails(OfGap, total=False):
    form: Form
    inside: str  # For a fragment, the word that it was found in.


class CurveDetails(OfGap, total=False):
    at: int  # A year or an age.


FRESH_GAP = declare(MeasureKind("cause_gap", "The gap on fresh people", SearchDetails))
CAUSE = declare(MeasureKind("cause", "A cause", CauseDetails))
SHARE = declare(MeasureKind("cause_share", "Share of the gap", OfGap, unit=WHOLE_PERCENT))
CURVE = declare(MeasureKind("cause_curve", "The score by year or age", CurveDetails))
REQUIREMENT = declare(
    MeasureKind(
        "cause_requirement",
        "Rise in the lowest impact ratio without it",
        OfGap,
        unit=Unit(2, signed=True),
    )
)
