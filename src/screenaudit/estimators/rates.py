"""Selection rates and their comparison, for groups of independent people.

Wilson's interval and Fisher's test are written out, and tested against statsmodels and SciPy,
because importing those takes longer than auditing a million rows.
"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from statistics import NormalDist

import numpy as np
from scipy.special import betaincinv, ndtr

from screenaudit.estimators.estimate import ALPHA, Estimate
from screenaudit.estimators.picking import upper_z

Z = NormalDist().inv_cdf(1 - ALPHA / 2)
FOUR_FIFTHS = Fraction(4, 5)
SMALL_GROUP = 30
SMALL_EXPECTED_CELL = 5
FEW_SELECTED = 3  # Up to here, Wilson's lower limit is too high (Brown, Cai and DasGupta, 2001).


@dataclass(frozen=True, slots=True)
class Tally:
    selected: int
    people: int

    @property
    def rate(self) -> Fraction:
        return Fraction(self.selected, self.people)

    @property
    def rejected(self) -> int:
        return self.people - self.selected

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.selected + other.selected, self.people + other.people)


@dataclass(frozen=True, slots=True, kw_only=True)
class AgainstShare:
    expected: float
    sd: float
    z: float
    lower_tail: float
    p_value: float


def rate(tally: Tally, design_effect: float = 1, z: float = Z) -> Estimate:
    """With Wilson's interval. A design effect shrinks the sample for people who are dependent."""
    value, prior = float(tally.rate), z**2 * design_effect / tally.people
    centre = (value + prior / 2) / (1 + prior)
    margin = math.sqrt(prior * value * (1 - value) + prior**2 / 4) / (1 + prior)
    return Estimate(
        value=value,
        low=centre - margin if tally.selected else 0.0,
        high=centre + margin if tally.rejected else 1.0,
        n=tally.people,
    )


def ratio(
    group: Tally, reference: Tally, design_effect: float = 1, *, contenders: int = 1
) -> Estimate:
    """The ratio of two rates, the second above zero and the highest of so many `contenders`.

    The interval combines the two Wilson intervals (MOVER: Donner and Zou, 2012), and so stays
    sound when nobody or everybody in a group was selected.
    """
    top, bottom = rate(group, design_effect), rate(reference, design_effect)
    z = upper_z(contenders)
    unlucky, lucky = rate(group, design_effect, z), rate(reference, design_effect, z)
    if reference.selected <= FEW_SELECTED:
        exact = float(betaincinv(reference.selected, reference.rejected + 1, ndtr(-z)))
        lucky = replace(lucky, low=min(lucky.low, exact))
    product = top.value * bottom.value

    def spread(estimate: Estimate, limit: float) -> float:
        return limit * (2 * estimate.value - limit)

    def root(top_limit: float, bottom_limit: float) -> float:
        under = product**2 - spread(top, top_limit) * spread(bottom, bottom_limit)
        return math.sqrt(max(under, 0))

    low = spread(top, top.low) / (product + root(top.low, bottom.high)) if product else 0.0
    high = (product + root(unlucky.high, lucky.low)) / spread(bottom, lucky.low)
    return Estimate(value=float(group.rate / reference.rate), low=low, high=high, n=group.people)


def below_four_fifths(group: Tally, reference: Tally) -> bool:
    return group.rate < FOUR_FIFTHS * reference.rate


def pooled_variance(group: Tally, reference: Tally) -> float:
    """Of the gap between two rates, were there no true gap."""
    pooled = float((group + reference).rate)
    return pooled * (1 - pooled) * (1 / group.people + 1 / reference.people)


def pooled_z(group: Tally, reference: Tally) -> float:
    gap = float(group.rate - reference.rate)
    return gap / math.sqrt(pooled_variance(group, reference)) if gap else 0.0


def fisher_p(group: Tally, reference: Tally) -> float:
    """Two-sided: the chance of all tables with these margins that are no likelier than this one."""
    both = group + reference
    expected = int(group.people * both.rate)
    # Counts further than this from the expected one are too improbable for a float to hold.
    reach = int(40 * math.sqrt(expected)) + 750
    least = max(0, both.selected - reference.people, expected - reach)
    most = min(group.people, both.selected, expected + reach)
    if not least <= group.selected <= most:
        return 0.0
    count = np.arange(least, most, dtype=float)
    to_next = (group.people - count) * (both.selected - count)
    to_next /= (count + 1) * (reference.people - both.selected + count + 1)
    logs = np.concatenate([[0], np.cumsum(np.log(to_next))])
    chances = np.exp(logs - logs.max())
    no_likelier = logs <= logs[group.selected - least] + 1e-7
    return float(chances[no_likelier].sum() / chances.sum())


def is_small_sample(group: Tally, reference: Tally) -> bool:
    both, fewest = group + reference, min(group.people, reference.people)
    smallest_cell = fewest * min(both.selected, both.rejected) / both.people
    return fewest < SMALL_GROUP or smallest_cell < SMALL_EXPECTED_CELL


def flip_flops(group: Tally, reference: Tally) -> bool:
    """Whether moving one selection from the reference would give the group the higher rate."""
    gained = Fraction(group.selected + 1, group.people)
    return gained > Fraction(reference.selected - 1, reference.people)


def shortfall(group: Tally, reference: Tally) -> float:
    """Selections that the group would gain at the two groups' pooled rate."""
    return float(group.people * (group + reference).rate - group.selected)


def unknown_bounds(group: Tally, reference: Tally, unknown: Tally) -> tuple[float, float]:
    """The least and greatest ratio, over every way to place the people of unknown category."""
    chosen, passed_over = Tally(unknown.selected, unknown.selected), Tally(0, unknown.rejected)
    return (
        float((group + passed_over).rate / (reference + chosen).rate),
        float((group + chosen).rate / (reference + passed_over).rate),
    )


def against_share(tally: Tally, share: float) -> AgainstShare:
    """Compare a count with a population share, as in Castaneda v. Partida."""
    from scipy import stats

    expected = tally.people * share
    sd = math.sqrt(expected * (1 - share))
    return AgainstShare(
        expected=expected,
        sd=sd,
        z=(tally.selected - expected) / sd,
        lower_tail=float(stats.binom.cdf(tally.selected, tally.people, share)),
        p_value=float(stats.binomtest(tally.selected, tally.people, share).pvalue),
    )
