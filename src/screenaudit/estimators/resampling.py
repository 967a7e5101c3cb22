"""A bootstrap over people, for figures of two screeners that saw the same people.

A figure is an array of draws: its value on the sample, then on each resample. Every figure uses
the same resamples, so subtracting two gives a paired difference.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.special import stdtr, stdtrit

from screenaudit.estimators.clustered import allow_for_unseen
from screenaudit.estimators.estimate import ALPHA, Estimate, NotEstimable
from screenaudit.estimators.paired import ROUNDING, Values, lengthened, share_at_most

RESAMPLES = 1000
FEWEST_RESAMPLED = 20  # People. With fewer, resamples say too little about a spread or a ratio.


@lru_cache(maxsize=1)
def resamples(people: int) -> Values:
    """Draws × people: how often each person is counted. The first row is the sample itself."""
    # They belong to the method and not to the audit, so every audit gets the same ones.
    drawn = np.random.default_rng(0).multinomial(people, np.full(people, 1 / people), RESAMPLES)
    return np.vstack([np.ones(people), drawn])


def mean_draws(values: Values, counts: Values) -> Values:
    """The mean of one value a person, where NaN is left out."""
    known = np.flatnonzero(~np.isnan(values))
    return quotient(counts[:, known] @ values[known], counts[:, known].sum(axis=1))


def pair_draws(values: Values, counts: Values) -> Values:
    """The total of a people × people table over each draw's pairs."""
    used = counts[:, : len(values)]
    return np.asarray(((used @ values) * used).sum(axis=1))


def quotient(top: Values, bottom: Values) -> Values:
    """NaN where the bottom is zero."""
    return top / np.where(bottom == 0, np.nan, bottom)


def interval(
    draws: Values,
    n: int,
    *,
    undefined: str,
    bounds: tuple[float, float] | None = None,
    span: float = 1,
    alpha: float = ALPHA,
) -> Estimate | NotEstimable:
    """Student's interval from the resamples' spread, lengthened toward a long tail.

    `undefined` is the reason to give if the figure does not exist. `bounds` are for a mean of
    bounded values. Otherwise a figure that never varies allows for unseen people, as
    `paired.mean_effect` does with its `span`.
    The p-value is the `alpha` at which the interval would reach zero.
    """
    if n < FEWEST_RESAMPLED:
        reason = f"Only {n} people had replies from both, and this needs {FEWEST_RESAMPLED}."
        return NotEstimable(reason=reason, n=n)
    if np.isnan(draws[0]) or np.isnan(draws).mean() > ALPHA / 2:
        return NotEstimable(reason=undefined, n=n)
    known = np.where(np.abs(draws) < ROUNDING, 0.0, draws)[~np.isnan(draws)]
    value, deviations = float(known[0]), known[1:] - known[1:].mean()
    variance, critical = float(np.mean(deviations**2)), float(stdtrit(n - 1, 1 - alpha / 2))
    unseen = 0 if bounds else share_at_most(0, n) * (abs(value) or span)
    low, high = value - unseen, value + unseen
    p_value = 2.0 ** (1 - n) if value else 1.0  # Even n equal gaps cannot beat the sign test.
    if variance > ROUNDING**2:
        # As in `paired.mean_effect`, with the moments taken from the resamples.
        error, skew = math.sqrt(variance * n / (n - 1)), float(np.mean(deviations**3)) / variance
        margin, shift = critical * error, skew * critical**2 / 2
        below, above = lengthened(margin, shift)
        low, high = value - below, value + above
        reach = abs(value) / math.sqrt(error**2 + max(0.0, -value * skew))
        p_value = max(p_value, 2 * float(stdtr(n - 1, -reach)))
    if bounds:
        low, high = allow_for_unseen(value, low, high, n=n, bounds=bounds)
        if far := bounds[value < 0]:
            p_value = max(p_value, min(1.0, 2 * (far / (far - value)) ** n))
    return Estimate(value=value, low=low, high=high, n=n, p_value=p_value)


def largest(
    parts: Sequence[tuple[Values, int]], *, undefined: str, span: float = 1, alpha: float = ALPHA
) -> Estimate | NotEstimable:
    """The largest of several figures, each given as its draws and its number of people.

    The largest of noisy figures is too large, so the lower limit allows for all of them, by
    Bonferroni's rule. The upper one needs only to cover the one that truly is the largest.
    """
    lows, plain = [], []
    for draws, n in parts:
        alone = interval(draws, n, undefined=undefined, span=span, alpha=alpha)
        jointly = interval(draws, n, undefined=undefined, span=span, alpha=alpha / len(parts))
        if isinstance(alone, NotEstimable):
            return alone  # It might have been the largest.
        assert isinstance(jointly, Estimate)
        plain.append(alone)
        lows.append(jointly.low)
    return Estimate(
        value=max(each.value for each in plain),
        low=max(lows),
        high=max(each.high for each in plain),
        n=min(each.n for each in plain),
    )
