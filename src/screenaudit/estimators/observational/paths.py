"""Path effects by cross-fitted, doubly robust scores (DML-UCA), with their overlap.

θ(d, m, n) is the mean outcome with the attribute of group d, the first mediators drawn from group
m and the second from group n. Group 0 is the reference. Every effect is a contrast of θs.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Literal

import numpy as np
from scipy.special import expit, logit

from screenaudit.estimators.estimate import Estimate
from screenaudit.estimators.observational.levels import has_many_levels
from screenaudit.estimators.observational.nuisances import ORDERS, Nuisances, cross_fit
from screenaudit.estimators.observational.sample import ComparedRows, Floats, Mask, Sample
from screenaudit.estimators.observational.scores import (
    mean_of_scores,
    robust_score,
    uncentred_score,
)

# Propensities are clipped as if both groups were equally large. Otherwise every row would be
# clipped when a group is under 1% of the file.
CLIP = 0.01
LARGEST_RATIO = float(logit(1 - CLIP))
WEAK_CLIPPED_SHARE, MOST_CLIPPED_SHARE = 0.02, 0.1
FEWEST_EFFECTIVE = 15


@dataclass(frozen=True, slots=True, kw_only=True)
class Overlap:
    """How far the two groups hold people who are alike in the columns adjusted for."""

    clipped_count: int
    clipped_share: float  # In whichever group has the larger share.
    effective_n: float  # The smallest effective sample size of any set of weights.

    @property
    def grade(self) -> Literal["good", "weak", "none"]:
        if self.clipped_share > MOST_CLIPPED_SHARE or self.effective_n < FEWEST_EFFECTIVE:
            return "none"
        return "weak" if self.clipped_share > WEAK_CLIPPED_SHARE else "good"

    @property
    def details(self) -> dict[str, str | int | float]:
        return {"overlap": self.grade, **asdict(self)}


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
    total_scores: Floats  # Each row's unbiased share of the total effect, on the first scale.

    def overlap_for(self, effect: str) -> Overlap:
        return self.background_overlap if effect == "total" else self.overlap


def path_effects(sample: Sample, comparisons: Sequence[ComparedRows]) -> list[PathEffects]:
    if not comparisons:
        return []
    fitted = cross_fit(sample, comparisons)
    return [_effects(sample, *pair) for pair in zip(comparisons, fitted, strict=True)]


def _effects(sample: Sample, comparison: ComparedRows, fitted: Nuisances) -> PathEffects:
    x, y = comparison.in_group, sample.outcomes[comparison.rows]
    ratios = {
        key: ratio.clip(-LARGEST_RATIO, LARGEST_RATIO) for key, ratio in fitted.ratios.items()
    }
    score = partial(_scores, sample, x, ratios)
    orders, weights = score(robust_score, y, fitted.means)

    # A row also moves the estimate through its level's effect, which other folds' scores rest on.
    # With few rows a level, that adds to the variance. It is centred, so the estimate stays.
    residuals = y - fitted.means["all"]
    for kind, columns in zip(ORDERS, (sample.business, sample.proxies), strict=True):
        for column in filter(has_many_levels, columns):
            codes = column.codes[comparison.rows]
            raised = {
                name: np.full((x.size, 1), float(name.startswith(("all", kind))))
                for name in fitted.means
            }
            every_slope, _ = score(uncentred_score, np.zeros((x.size, 1)), raised)
            for scores, slopes in zip(orders, every_slope, strict=True):
                for name, slope in slopes.items():
                    pull = np.bincount(codes, slope[:, 0])[codes] / np.bincount(codes)[codes]
                    influence = pull[:, None] * residuals
                    scores[name] = scores[name] + influence - influence.mean(axis=0)

    business_first, proxies_first = (
        [
            {name: mean_of_scores(rows[:, scale]) for name, rows in scores.items()}
            for scale in range(y.shape[1])
        ]
        for scores in orders
    )
    return PathEffects(
        business_first=business_first,
        proxies_first=proxies_first,
        background_overlap=_overlap([fitted.ratios["background"]], weights[:2], x),
        overlap=_overlap(list(fitted.ratios.values()), weights, x),
        separating=_separating(sample, fitted),
        total_scores=orders[0]["total"][:, 0],
    )


def _scores(
    sample: Sample,
    x: Mask,
    ratios: Mapping[str, Floats],
    score_of: Callable[[Sequence[Floats], Sequence[Floats]], Floats],
    y: Floats,
    means: Mapping[str, Floats],
) -> tuple[list[dict[str, Floats]], list[Floats]]:
    """Each effect's scores in each order, and every weight used, the two groups' own first."""
    chance = expit(ratios["background"] + logit(x.mean()))
    own = [~x / (1 - chance), x / chance]
    as_reference = own[1] * np.exp(ratios["background"] - ratios["both"])
    weights = [*own, as_reference]

    theta000 = score_of([y, means["background 000"]], [own[0]])
    theta111 = score_of([y, means["background 111"]], [own[1]])
    theta100 = score_of([y, means["all"], means["background 100"]], [as_reference, own[0]])
    shared = {"total": theta111 - theta000, "direct": theta100 - theta000}
    indirect = theta111 - theta100

    orders = []
    for first in ORDERS:
        if sample.business and sample.proxies:
            beyond = np.exp(ratios[first] - ratios["background"])
            # θ101: the group's own rows, weighted to the reference's first mediators.
            reweighted = own[1] / beyond
            chain = [y, means[f"{first} 101"], means[f"background {first} 101"]]
            theta101 = score_of(chain, [reweighted, own[0]])
            # θ110: the group's first mediators, with the reference's second given those.
            outer, inner = own[1] * np.exp(ratios[first] - ratios["both"]), own[0] * beyond
            chain = [y, means["all"], means[f"{first} 110"], means[f"background {first} 110"]]
            theta110 = score_of(chain, [outer, inner, own[1]])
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
        orders.append(scores)
    return orders, weights


def _separating(sample: Sample, fitted: Nuisances) -> list[str]:
    reach = {key: np.abs(ratio).mean() for key, ratio in fitted.ratios.items()}
    sets = {"business": sample.business, "proxies": sample.proxies}
    most = max(reach[key] for key in sets)
    return [column.name for key in sets if reach[key] >= most / 2 for column in sets[key]]


def _overlap(ratios: Sequence[Floats], weights: Sequence[Floats], in_group: Mask) -> Overlap:
    clipped = np.abs(ratios).max(axis=0) > LARGEST_RATIO
    return Overlap(
        clipped_count=int(clipped.sum()),
        clipped_share=float(max(clipped[in_group].mean(), clipped[~in_group].mean())),
        effective_n=float(min(weight.sum() ** 2 / (weight @ weight) for weight in weights)),
    )
