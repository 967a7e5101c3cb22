"""Tests of an effect against the limits of its tolerance."""

import math
from typing import NamedTuple

from scipy.special import stdtr

from screenaudit.estimators.paired import Moments, Values


class LimitTests(NamedTuple):
    """One-sided p-values. A small one is evidence for what it is named after."""

    beyond: float
    within: float


def both_limits(distances: list[float], n: int) -> LimitTests:
    """Each is how many standard errors the estimate lies inside a limit. Beyond it is negative."""
    nearest = min(distances, default=math.inf)
    degrees = max(n - 1, 1)
    return LimitTests(float(stdtr(degrees, nearest)), float(stdtr(degrees, -nearest)))


class Tolerance(NamedTuple):
    """An estimate, with its standard errors as shares of it."""

    size: float
    downward_error: float = 0
    upward_error: float = 0


def against_tolerance(
    gaps: Values, tolerance: Tolerance, ways: tuple[int, ...] = (-1, 1)
) -> LimitTests:
    """`ways` are the signs of the gaps that it limits."""
    moments, (limit, downward, upward) = Moments.of(gaps), tolerance
    distances = []
    for way in ways:
        size = way * moments.mean
        # An SD errs by a factor, so a larger one is likelier than its plain error suggests.
        own = upward * _log_mean(size, limit) if size > limit > 0 else downward * limit
        distances.append(in_errors(limit - size, math.hypot(moments.error_if(way * limit), own)))
    return both_limits(distances, gaps.size)


def against_ratio(
    gaps: Values, reference: Values, ratio: float, ways: tuple[int, ...] = (-1, 1)
) -> LimitTests:
    """Fieller's test that a rate lies between `ratio` and 1 / `ratio` times the reference rate.

    Testing each person's `group - ratio * reference` counts the reference rate's own error.
    """
    shares = {-1: 1 - ratio, 1: 1 / ratio - 1}
    rooms = [Moments.of(shares[way] * reference - way * gaps) for way in ways]
    return both_limits([in_errors(room.mean, room.error_if(0)) for room in rooms], gaps.size)


def in_errors(distance: float, error: float) -> float:
    """An exact figure that sits on its limit is within it."""
    if error:
        return distance / error
    return math.inf if distance >= 0 else -math.inf


def _log_mean(larger: float, smaller: float) -> float:
    return (larger - smaller) / (math.log(larger / smaller) or math.inf) or smaller
