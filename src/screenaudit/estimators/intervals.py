"""The intervals for a rate and for a ratio of two, which several estimators build on."""

import math
from functools import lru_cache
from typing import NamedTuple

from screenaudit.estimators.estimate import ALPHA


class Interval(NamedTuple):
    value: float
    low: float
    high: float


@lru_cache(maxsize=4096)  # A table compares every group with the same reference.
def wilson(rate: float, size: float, contenders: int = 1) -> Interval:
    """`size` is the number of independent people that the rate is worth, and need not be whole.

    The error rate is divided among the `contenders`.
    """
    from statsmodels.stats.proportion import proportion_confint

    low, high = proportion_confint(rate * size, size, ALPHA / contenders, method="wilson")
    return Interval(rate, min(float(low), rate), max(float(high), rate))


def least_ratio(top: Interval, bottom: Interval, correlation: float = 0) -> float:
    """The lower limit of top / bottom (MOVER: Donner and Zou, 2012), in a form safe near zero.

    The upper limit is one over the lower limit of bottom / top.
    """
    fall, rise = top.value - top.low, bottom.high - bottom.value
    middle = top.value * bottom.value - correlation * fall * rise
    constant = top.low * (top.value + fall)
    if constant <= 0:
        return 0.0
    discriminant = middle**2 - constant * bottom.high * (bottom.value - rise)
    return constant / (middle + math.sqrt(max(0.0, discriminant)))
