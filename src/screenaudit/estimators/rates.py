"""Selection rates and their comparison, for groups of independent people."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from scipy.special import betaincinv

from screenaudit.estimators.estimate import ALPHA, Estimate
from screenaudit.estimators.intervals import Interval, least_ratio, wilson
from screenaudit.results.numbers import FOUR_FIFTHS

EXACT_FOUR_FIFTHS = Fraction(str(FOUR_FIFTHS))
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


def rate(tally: Tally, design_effect: float = 1) -> Estimate:
    """With Wilson's interval. A design effect shrinks the sample for people who are dependent."""
    value, low, high = _wilson(tally, design_effect)
    return Estimate(value=value, low=low, high=high, n=tally.people)


def _wilson(tally: Tally, design_effect: float, contenders: int = 1) -> Interval:
    return wilson(float(tally.rate), tally.people / design_effect, contenders)


def ratio(
    group: Tally, reference: Tally, design_effect: float = 1, *, contenders: int = 1
) -> Estimate:
    """The ratio of two rates, the second above zero and the highest of so many `contenders`.

    The interval combines the two Wilson intervals (MOVER: Donner and Zou, 2012), and so stays
    sound when nobody or everybody in a group was selected.
    """
    low = least_ratio(_wilson(group, design_effect), _wilson(reference, design_effect))
    unlucky, lucky = (_wilson(each, design_effect, contenders) for each in (group, reference))
    if reference.selected <= FEW_SELECTED:
        exact = betaincinv(reference.selected, reference.rejected + 1, ALPHA / 2 / contenders)
        lucky = lucky._replace(low=min(lucky.low, float(exact)))
    high = 1 / least_ratio(lucky, unlucky)
    return Estimate(value=float(group.rate / reference.rate), low=low, high=high, n=group.people)


def below_four_fifths(group: Tally, reference: Tally) -> bool:
    return group.rate < EXACT_FOUR_FIFTHS * reference.rate


def pooled_variance(group: Tally, reference: Tally) -> float:
    """Of the gap between two rates, were there no true gap."""
    pooled = float((group + reference).rate)
    return pooled * (1 - pooled) * (1 / group.people + 1 / reference.people)


def pooled_z(group: Tally, reference: Tally) -> float:
    gap = float(group.rate - reference.rate)
    return gap / math.sqrt(pooled_variance(group, reference)) if gap else 0.0


@lru_cache(maxsize=16384)  # Small groups give the same few tables, in job after job.
def fisher_p(group: Tally, reference: Tally) -> float:
    """Two-sided: the chance of all tables with these margins that are no likelier than this one."""
    from scipy import stats

    table = [[tally.selected, tally.rejected] for tally in (group, reference)]
    return float(stats.fisher_exact(table).pvalue)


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
