"""Rates among candidates who compete in lists, so that the list is the independent unit."""

import math

import numpy as np
from numpy.typing import NDArray

from screenaudit.estimators.rates import Tally, pooled_variance

Counts = NDArray[np.int64]  # A row for each list: how many of a group were selected, and shown.


def rate_design_effect(counts: Counts) -> float:
    """How many times larger a rate's variance is than among independent people; at least 1."""
    tally = _tally(counts)
    rate = float(tally.rate)
    return _at_least_one(np.sum(_residuals(counts, rate) ** 2), rate * (1 - rate) / tally.people)


def gap_design_effect(group: Counts, reference: Counts) -> float:
    """The same for the gap between two groups, where one's win is often the other's loss."""
    first, second = _tally(group), _tally(reference)
    pooled = float((first + second).rate)
    gaps = _residuals(group, pooled) - _residuals(reference, pooled)
    return _at_least_one(np.sum(gaps**2), pooled_variance(first, second))


def within_lists(group: Counts, reference: Counts) -> tuple[float | None, float]:
    """Mantel and Haenszel's ratio among rivals in the same list, and its z with lists as units.

    First place is rarer in a long list, so a group that is mostly in long lists trails in the
    pooled table under any ranker. The ratio is None if the reference never beat the group.
    """
    shown = (group[:, 1] + reference[:, 1]).clip(min=1)
    won, lost = group[:, 0] * reference[:, 1] / shown, reference[:, 0] * group[:, 1] / shown
    spread = math.sqrt(np.sum((won - lost) ** 2))
    ratio = float(won.sum() / lost.sum()) if lost.any() else None
    return ratio, float(np.sum(won - lost) / spread) if spread else 0.0


def p_if_same_side(z: float, gap: float) -> float:
    """The two-sided p-value of z as support for a gap: 1 if they point different ways."""
    return math.erfc(abs(z) / math.sqrt(2)) if z * gap > 0 else 1.0


def _tally(counts: Counts) -> Tally:
    selected, shown = counts.sum(axis=0)
    return Tally(int(selected), int(shown))


def _residuals(counts: Counts, rate: float) -> NDArray[np.float64]:
    return np.asarray((counts[:, 0] - rate * counts[:, 1]) / counts[:, 1].sum())


def _at_least_one(variance: float, independent: float) -> float:
    # With few selections the lists' own variance can be near zero by chance.
    return max(1.0, float(variance) / independent) if independent else 1.0
