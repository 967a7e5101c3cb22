"""The difference between two estimates that come from separate samples."""

import math

from scipy.special import ndtr

from screenaudit.estimators.estimate import Estimate, Z
from screenaudit.estimators.paired import ROUNDING


def unpaired_difference(first: Estimate, second: Estimate, *, related: bool = False) -> Estimate:
    """The second less the first, from their intervals (MOVER: Zou and Donner, 2008).

    For `related` samples the margins are added, which holds whatever their correlation.
    """
    combine = math.fsum if related else lambda margins: math.hypot(*margins)
    value, n = second.value - first.value, min(first.n, second.n)
    value = 0.0 if abs(value) < ROUNDING else value
    below = combine((second.value - second.low, first.high - first.value))
    above = combine((second.high - second.value, first.value - first.low))
    toward_zero = below if value > 0 else above
    normal = 2 * float(ndtr(-Z * abs(value) / toward_zero)) if toward_zero else 0.0
    p_value = min(1.0, max(normal, 2.0 ** (1 - n))) if value else 1.0
    return Estimate(value=value, low=value - below, high=value + above, n=n, p_value=p_value)
