"""How many people a comparison needs, and when a sequential audit may stop asking about it."""

import math
from collections.abc import Collection, Sequence

from scipy.special import ndtri

from screenaudit.estimators.estimate import ALPHA, Z
from screenaudit.estimators.verdicts import within_tolerance
from screenaudit.results.model import Measure, Role

PRECISION = 0.4  # The half-width to aim for, as a share of the tolerance.
LOOKS = (100, 200, 300, 600, 1200)  # People at each interim look.
ALPHA_A_LOOK = 0.001
# What the interim looks leave for the final analysis.
FINAL_SHARE = 1 - len(LOOKS) * ALPHA_A_LOOK / ALPHA


def people_wanted(measures: Sequence[Measure], roles: Collection[Role], people: int) -> int:
    """From the width of the intervals at `people`, and never from the size of an effect."""
    wanted = [_people_for(measure, people) for measure in measures if measure.role in roles]
    return max([people, *wanted])


def is_settled(measures: Sequence[Measure], family_size: int) -> bool:
    """Haybittle and Peto's rule: stop early only on evidence far beyond the final bar.

    A comparison that has no verdict to reach is settled at its first look.
    """
    stretch = float(ndtri(1 - ALPHA_A_LOOK / 2)) / Z
    if any(
        measure.role in ("decides", "flags")
        and measure.p_value is not None
        and measure.p_value * family_size < ALPHA_A_LOOK
        and not any(within_tolerance(measure, end) for end in _stretched(measure, stretch))
        for measure in measures
    ):
        return True
    awaited = [measure for measure in measures if measure.role not in (None, "flags")]
    awaited = awaited or [measure for measure in measures if measure.role]
    return all(
        measure.reason is None
        and all(within_tolerance(measure, end) for end in _stretched(measure, stretch))
        for measure in awaited
    )


def _stretched(measure: Measure, stretch: float) -> list[float | None]:
    """The ends of a wider interval, and the estimate, so that a limit between them is noticed."""
    value, low, high = measure.value, measure.low, measure.high
    if value is None or low is None or high is None:
        return [None]
    ends = [value + (end - value) * stretch for end in (low, high)]
    limits = (measure.tolerance_low, measure.tolerance_high)
    crossed = [limit for limit in limits if limit is not None and ends[0] <= limit <= ends[1]]
    return [*ends, *crossed]


def _people_for(measure: Measure, people: int) -> int:
    low, high, floor = measure.low, measure.high, measure.tolerance_low
    if low is None or high is None or floor is None:
        return people
    # An impact ratio or AUC has one limit, below 1. Others have one on each side of no effect.
    ceiling = measure.tolerance_high
    tolerance = 1 - floor if ceiling is None else min(abs(floor), (ceiling - floor) / 2)
    growth = ((high - low) / 2 / (PRECISION * tolerance)) ** 2 if tolerance > 0 else 1
    # A guard counts people who answered, and more than that must be asked.
    for_guards = 1 + (measure.people_needed or 0) / measure.n
    return math.ceil(people * max(growth, for_guards))
