"""Means of bounded values that come in clusters, such as the candidates of one list."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from screenaudit.estimators.estimate import ALPHA, Estimate, NotEstimable

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

ROUNDING = 1e-9


def clustered_mean(
    values: Floats, units: Ints, *, bounds: tuple[float, float]
) -> Estimate | NotEstimable:
    """The mean of the values that are not NaN, tested against zero, with `units` independent."""
    known = ~np.isnan(values)
    totals, counts = unit_totals(values[known], units[known])
    n = totals.size
    if n < 2:
        return too_few(n)
    mean = float(totals.sum() / counts.sum())
    error = standard_error((totals - mean * counts) / counts.sum())
    margin = float(stdtrit(n - 1, 1 - ALPHA / 2)) * error
    low, high = allow_for_unseen(mean, mean - margin, mean + margin, n=n, bounds=bounds)
    return Estimate(value=mean, low=low, high=high, n=n, p_value=_p_value(mean, error, totals))


def clustered_difference(
    values: Floats, units: Ints, *, first: NDArray[np.bool_], second: NDArray[np.bool_], span: float
) -> Estimate | NotEstimable:
    """The mean of the `first` rows less that of the `second`. A unit may hold rows of both.

    `span` is the furthest that one unit's difference can be from zero.
    """
    sides = [rows & ~np.isnan(values) for rows in (first, second)]
    n = min(np.unique(units[rows]).size for rows in sides)
    if n < 2:
        return too_few(n)
    influence = np.zeros(values.size)
    difference = 0.0
    for sign, rows in zip((1, -1), sides, strict=True):
        mean = float(values[rows].mean())
        difference += sign * mean
        influence[rows] += sign * (values[rows] - mean) / rows.sum() * np.sqrt(n / (n - 1))
    totals, _ = unit_totals(influence, units)
    error = float(np.sqrt(totals @ totals))
    margin = float(stdtrit(n - 1, 1 - ALPHA / 2)) * error
    p_value = max(_student_p(difference, error, n), 2.0 ** (1 - n))
    low, high = allow_for_unseen(
        difference, difference - margin, difference + margin, n=n, bounds=(-span, span)
    )
    return Estimate(value=difference, low=low, high=high, n=n, p_value=p_value)


def unit_totals(values: Floats, units: Ints) -> tuple[Floats, Ints]:
    """The sum and the number of values in each unit that has any."""
    counts = np.bincount(units)
    present = counts > 0
    return np.bincount(units, values).astype(float)[present], counts[present]


def standard_error(influence: Floats) -> float:
    return float(np.sqrt(influence @ influence * influence.size / (influence.size - 1)))


def allow_for_unseen(
    value: float, low: float, high: float, *, n: int, bounds: tuple[float, float]
) -> tuple[float, float]:
    """Widen an interval to hold extreme units too rare to have turned up among `n`.

    Without this, ten lists that all agree would give an interval of no width.
    """
    unseen = 1 - (ALPHA / 2) ** (1 / n)
    floor, ceiling = bounds
    return (
        max(floor, min(low, value - unseen * (value - floor))),
        min(ceiling, max(high, value + unseen * (ceiling - value))),
    )


def too_few(n: int) -> NotEstimable:
    return NotEstimable(reason="It takes at least two independent lists with an answer.", n=n)


def _p_value(mean: float, error: float, totals: Floats) -> float:
    # However alike they are, k units that differ from zero cannot beat the sign test.
    differing = int((np.abs(totals) > ROUNDING).sum())
    return min(1.0, max(_student_p(mean, error, totals.size), 2.0 ** (1 - differing)))


def _student_p(value: float, error: float, n: int) -> float:
    if abs(value) < ROUNDING:
        return 1.0
    return float(2 * stdtr(n - 1, -abs(value) / error)) if error else 0.0
