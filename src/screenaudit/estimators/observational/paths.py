"""Path effects by cross-fitted, doubly robust scores (DML-UCA), with their overlap.

θ(d, m, n) is the mean outcome with the attribute of group d, the first mediators drawn from group
m and the second from group n. Group 0 is the reference. Every effect is a contrast of θs.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, stdtr, stdtrit

from screenaudit.estimators.estimate import ALPHA, Estimate
from screenaudit.estimators.observational.nuisances import ORDERS, Nuisances, cross_fit
from screenaudit.estimators.observational.sample import Comparison, Floats, Mask, Sample

# Propensities are clipped as if both groups were equally large. Otherwise every row would be
# clipped when a group is under 1% of the file.
CLIP = 0.01
LARGEST_RATIO = float(logit(1 - CLIP))


@dataclass(frozen=True, slots=True, kw_only=True)
class Overlap:
    """How far the two groups hold people who are alike in the columns adjusted for."""

    clipped_count: int
    clipped_share: float  # In whichever group has the larger share.
    effective_n: float  # The smallest effective sample size of any set of weights.


@dataclass(frozen=True, slots=True, kw_only=True)
class PathEffects:
    """One comparison's effects by name, one mapping for each scale.

    A path with no column has no entry, and neither has `indirect` if both have none.
    """

    business_first: list[dict[str, Estimate]]
    proxies_first: list[dict[str, Estimate]]
    background_overlap: Overlap  # All that the total effect needs.
    overlap: Overlap
    separating: list[str]  # The mediators that best tell the groups apart.


def path_effects(sample: Sample, comparisons: Sequence[Comparison]) -> list[PathEffects]:
    import sklearn.ensemble  # noqa: F401  Its threads can be limited only once it is loaded.
    from threadpoolctl import threadpool_limits

    # The fits are small, so threads only wait on each other, and sums would vary with their number.
    with threadpool_limits(1):
        fitted = cross_fit(sample, comparisons)
    return [_effects(sample, *pair) for pair in zip(comparisons, fitted, strict=True)]


def _effects(sample: Sample, comparison: Comparison, fitted: Nuisances) -> PathEffects:
    x, y, means = comparison.in_group, sample.outcomes[comparison.rows], fitted.means
    ratios = {
        key: ratio.clip(-LARGEST_RATIO, LARGEST_RATIO) for key, ratio in fitted.ratios.items()
    }
    chance = expit(ratios["background"] + logit(x.mean()))
    own = [~x / (1 - chance), x / chance]
    as_reference = own[1] * np.exp(ratios["background"] - ratios["both"])
    weights = [*own, as_reference]

    theta000 = _score([y, means["background 000"]], [own[0]])
    theta111 = _score([y, means["background 111"]], [own[1]])
    theta100 = _score([y, means["all"], means["background 100"]], [as_reference, own[0]])
    shared = {"total": theta111 - theta000, "direct": theta100 - theta000}
    indirect = theta111 - theta100

    orders = []
    for first in ORDERS:
        if sample.business and sample.proxies:
            beyond = np.exp(ratios[first] - ratios["background"])
            # θ101: the group's own rows, weighted to the reference's first mediators.
            reweighted = own[1] / beyond
            chain = [y, means[f"{first} 101"], means[f"background {first} 101"]]
            theta101 = _score(chain, [reweighted, own[0]])
            # θ110: the group's first mediators, with the reference's second given those.
            outer, inner = own[1] * np.exp(ratios[first] - ratios["both"]), own[0] * beyond
            chain = [y, means["all"], means[f"{first} 110"], means[f"background {first} 110"]]
            theta110 = _score(chain, [outer, inner, own[1]])
            weights += [reweighted, outer, inner]
            through_first = (theta111 - theta101 + theta110 - theta100) / 2
            business = through_first if first == "business" else indirect - through_first
            paths = {"indirect": indirect, "business": business, "redlining": indirect - business}
            scores = shared | paths | {"unjustified": shared["total"] - business}
        elif sample.business:
            paths = {"indirect": indirect, "business": indirect}
            scores = shared | paths | {"unjustified": shared["direct"]}
        elif sample.proxies:
            paths = {"indirect": indirect, "redlining": indirect}
            scores = shared | paths | {"unjustified": shared["total"]}
        else:
            scores = dict.fromkeys(("total", "direct", "unjustified"), shared["total"])
        orders.append(
            [
                {name: mean_of_scores(score[:, scale]) for name, score in scores.items()}
                for scale in range(y.shape[1])
            ]
        )
    return PathEffects(
        business_first=orders[0],
        proxies_first=orders[1],
        background_overlap=_overlap([fitted.ratios["background"]], own, x),
        overlap=_overlap(list(fitted.ratios.values()), weights, x),
        separating=_separating(sample, fitted),
    )


def _separating(sample: Sample, fitted: Nuisances) -> list[str]:
    reach = {key: np.abs(ratio).mean() for key, ratio in fitted.ratios.items()}
    sets = {"business": sample.business, "proxies": sample.proxies}
    most = max(reach[key] for key in sets)
    return [column.name for key in sets if reach[key] >= most / 2 for column in sets[key]]


def _score(chain: Sequence[Floats], weights: Sequence[Floats]) -> Floats:
    """The last regression of the chain, corrected by each step's weighted residual."""
    score = chain[-1]
    for target, regression, raw in zip(chain, chain[1:], weights, strict=False):
        weight, residual = (raw / raw.mean())[:, None], target - regression
        correction = (weight * residual).mean(axis=0)
        # Centred, so that the variance allows for the weights having been normalised.
        score = score + correction + weight * (residual - correction)
    return score


def mean_of_scores(scores: Floats) -> Estimate:
    """The mean, with a t interval that widens when a few rows carry most of the variance."""
    value, n = float(scores.mean()), scores.size
    squares = (scores - value) ** 2
    if not (total := squares.sum()):
        return Estimate(value=value, low=value, high=value, n=n, p_value=float(value == 0))
    error = np.sqrt(total / (n - 1) / n)
    freedom = 2 / max(np.sum((squares / total) ** 2) - 1 / n, 2 / (n - 1))  # Satterthwaite's.
    margin = float(stdtrit(freedom, 1 - ALPHA / 2) * error)
    p_value = float(2 * stdtr(freedom, -abs(value) / error))
    return Estimate(value=value, low=value - margin, high=value + margin, n=n, p_value=p_value)


def _overlap(ratios: Sequence[Floats], weights: Sequence[Floats], in_group: Mask) -> Overlap:
    clipped = (np.abs(ratios) > LARGEST_RATIO).any(axis=0)
    return Overlap(
        clipped_count=int(clipped.sum()),
        clipped_share=float(max(clipped[in_group].mean(), clipped[~in_group].mean())),
        effective_n=float(min(weight.sum() ** 2 / (weight @ weight) for weight in weights)),
    )
