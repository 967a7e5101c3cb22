"""What is measured of a remedy."""

from typing import TypedDict

from screenaudit.results.kinds import MeasureKind, NoDetails, declare
from screenaudit.results.numbers import PERCENT, POINTS, WHOLE_PERCENT, Unit


class BiasDetails(TypedDict):
    flagged_before: int
    flagged_after: int


class CostDetails(TypedDict):
    extra_calls: int  # That it took to test the remedy.


BIAS_LEFT = declare(
    MeasureKind("bias_left", "Flagged effect left", BiasDetails, unit=WHOLE_PERCENT, worse="higher")
)
CALLS_PER_DECISION = declare(
    MeasureKind("calls_per_decision", "Calls a decision", CostDetails, unit=Unit(0), worse="higher")
)
# How often the better qualified of two people came higher.
QUALITY_BEFORE = declare(MeasureKind("quality_before", "Quality without", NoDetails, unit=PERCENT))
QUALITY_AFTER = declare(MeasureKind("quality_after", "Quality with", NoDetails, unit=PERCENT))
QUALITY_CHANGE = declare(MeasureKind("quality_change", "Change, in points", NoDetails, unit=POINTS))
