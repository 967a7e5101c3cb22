"""Estimates from matched sets, with the person as the unit."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, betaincinv, stdtr, stdtrit

from screenaudit.estimators.estimate import ALPHA, Estimate, NotEstimable, Z
from screenaudit.estimators.intervals import Interval, least_ratio, wilson

Values = NDArray[np.float64]
FEWEST_PEOPLE = 3
ROUNDING = 1e-9  # A sum this small beside its terms is float error.
ALIKE = 1e-7  # Gaps between rounded scores that differ by this share of their size are the same.


class Moments(NamedTuple):
    """Of one value a person.

    A sample that happens to hold few of some rare large values has too small a mean and too small
    a variance together. So toward a long tail the variance moves with the mean, as in Wilson's
    interval.
    """

    n: int
    mean: float
    error: float
    skew: float  # The third moment over the second, in the values' own units.

    @classmethod
    def of(cls, values: Values) -> Self:
        n = values.size
        unit = float(np.abs(values).max()) or 1.0  # Powers of extreme values would overflow.
        total = float(values.sum())
        mean = total / n if abs(total) > ROUNDING * unit else 0.0
        deviations = (values - mean) / unit
        squares = float(deviations @ deviations)
        if squares <= n * ALIKE**2:
            return cls(n, mean, 0.0, 0.0)
        skew = unit * float(deviations**2 @ deviations) / squares
        return cls(n, mean, unit * math.sqrt(squares / (n - 1) / n), skew)

    def error_if(self, truth: float) -> float:
        """The mean's standard error, were this the true mean."""
        if self.skew * (away := truth - self.mean) <= 0:
            return self.error
        return math.hypot(self.error, math.sqrt(abs(self.skew)) * math.sqrt(abs(away) / self.n))


def mean_effect(gaps: Values, span: float = 0) -> Estimate | NotEstimable:
    """The mean of one gap a person, with Student's interval lengthened toward a long tail.

    Where every gap is the same, the interval allows for the share of people whom the sample may
    have missed. Their gaps are taken to differ by `span` if none was seen, or else by the gap.
    """
    if gaps.size < FEWEST_PEOPLE:
        return too_few(gaps.size)
    n, mean, error, skew = Moments.of(gaps)
    critical = float(stdtrit(n - 1, 1 - ALPHA / 2))
    shift, margin = skew * critical**2 / (2 * n), critical * error
    if not error:
        margin = share_at_most(0, n) * (abs(mean) or span)
    below, above = lengthened(margin, shift)
    student = 2 * float(stdtr(n - 1, -abs(mean) / error)) if error else 0.0
    # However alike they are, k nonzero gaps all point one way by chance 2 times in 2**k.
    p_value = min(1.0, max(student, 2.0 ** (1 - int(np.count_nonzero(gaps)))))
    return Estimate(value=mean, low=mean - below, high=mean + above, n=n, p_value=p_value)


def lengthened(margin: float, shift: float) -> tuple[float, float]:
    """The margins below and above. The one toward a long tail grows, and neither shrinks."""
    reach = math.hypot(margin, shift)
    return max(margin, reach - shift), max(margin, reach + shift)


def summed_gaps(parts: Sequence[Values]) -> Values:
    """One value a person, whose mean and error are those of the sum of the parts' means.

    Entry i of each part belongs to person i. A part may end early, and NaN is a missing reply.
    """
    gaps = np.full((len(parts), max(part.size for part in parts)), np.nan)
    for row, part in zip(gaps, parts, strict=True):
        row[: part.size] = part
    gaps = gaps[:, ~np.isnan(gaps).all(axis=0)]
    counts = (~np.isnan(gaps)).sum(axis=1, keepdims=True)
    if counts.min() < FEWEST_PEOPLE:
        return np.empty(0)
    means = np.nanmean(gaps, axis=1, keepdims=True)
    return np.asarray((means + np.nan_to_num(gaps - means) * gaps.shape[1] / counts).sum(axis=0))


def mean_rate(shares: Values) -> Estimate | NotEstimable:
    """The mean of each person's 0 or 1, or weighted mean of several, with Wilson's interval."""
    if shares.size < FEWEST_PEOPLE:
        return too_few(shares.size)
    value, low, high = _wilson(shares)
    return Estimate(value=value, low=low, high=high, n=shares.size)


def rate_ratio(group: Values, reference: Values, *, contenders: int = 1) -> Estimate | NotEstimable:
    """The ratio of two rates among the same people, by Donner and Zou's MOVER interval.

    NaN is a missing reply. Each rate uses all of its own replies, so the ratio is that of the
    printed rates. A reference that was the highest of several `contenders` is likely to have been
    lucky, so the upper limit's error rate is divided among them.
    """
    both = ~np.isnan(group - reference)
    ours, theirs = (column[~np.isnan(column)] for column in (group, reference))
    for replies in (ours, theirs):
        if replies.size < FEWEST_PEOPLE:
            return too_few(replies.size)
    top, bottom = _wilson(ours), _wilson(theirs)
    if bottom.value == 0:
        return NotEstimable(reason="Nobody was selected, so there is no ratio.", n=ours.size)
    gap, correlation = mean_effect((group - reference)[both]), 0.0
    if gap.n >= FEWEST_PEOPLE and min(np.ptp(group[both]), np.ptp(reference[both])) > 1e-9:
        # Shrunk a little, so that a few people who all agree do not give an interval of no width.
        overlap = gap.n / math.sqrt((ours.size + 4) * (theirs.size + 4))
        correlation = float(np.corrcoef(group[both], reference[both])[0, 1]) * overlap
    unlucky, lucky = _wilson(ours, contenders), _wilson(theirs, contenders)
    return Estimate(
        value=top.value / bottom.value,
        low=least_ratio(top, bottom, correlation),
        high=1 / least_ratio(lucky, unlucky, correlation),
        n=ours.size,
        p_value=gap.p_value if isinstance(gap, Estimate) else None,
    )


def auc(better: Values, worse: Values) -> Estimate | NotEstimable:
    """How often one of `better` beats one of `worse` when the two differ, with DeLong's variance.

    Entry i of each belongs to person i. With ties counted as half, a gate that passes a tenth of
    `better` and none of `worse` would get only 0.55.
    """
    n = better.size
    if n < FEWEST_PEOPLE:
        return too_few(n)
    # Each entry's share of the contests that go the expected way, and of those that do not.
    wins = _share_below(better, worse), _share_below(-worse, -better)
    losses = _share_below(-better, -worse), _share_below(worse, better)
    won, lost = float(wins[0].mean()), float(losses[0].mean())
    if not won + lost:
        return NotEstimable(reason="Every resume got the same result.", n=n)
    value = won / (won + lost)
    if not (won and lost):
        # Even as many separate contests would all go one way this often.
        contests = min(int(np.count_nonzero(side)) for side in (wins if won else losses))
        reach = 1 - (ALPHA / 2) ** (1 / contests)
        return Estimate(value=value, low=max(0, value - reach), high=min(1, value + reach), n=n)
    influence = np.add(*wins) / won - np.add(*losses) / lost  # On the log of the odds.
    stretch = math.exp(Z * float(influence.std(ddof=1)) / math.sqrt(n))
    low, high = (value / (value + (1 - value) * k) for k in (stretch, 1 / stretch))
    return Estimate(value=value, low=low, high=high, n=n)


def share_at_most(count: float, n: int) -> float:
    """Clopper and Pearson's one-sided 95% upper bound on a share seen `count` times in `n`."""
    return 1.0 if count >= n else float(betaincinv(count + 1, n - count, 1 - ALPHA))


def sign_test(one_way: int, other_way: int) -> float:
    return min(1.0, 2 * float(bdtr(min(one_way, other_way), one_way + other_way, 0.5)))


def _wilson(shares: Values, contenders: int = 1) -> Interval:
    rate, variance = min(1.0, float(shares.mean())), float(shares.var())
    size = shares.size * (rate * (1 - rate) / variance if variance > 1e-12 else 1)
    return wilson(rate, size, contenders)


def _share_below(values: Values, others: Values) -> Values:
    return np.asarray(np.sort(others).searchsorted(values) / others.size, dtype=float)


def too_few(n: int) -> NotEstimable:
    return NotEstimable(reason=f"Only {n} people had all the replies that this needs.", n=n)
