"""Two figures for each way of selecting, and whether one way is surely better than another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from screenaudit.estimators.estimate import Estimate, NotEstimable
from screenaudit.estimators.intervals import wilson
from screenaudit.groups import BY_KEY, AttributeKey
from screenaudit.probes.core.answers import Values
from screenaudit.probes.impact.probe import by_group, ratios_to_top
from screenaudit.probes.impact.selection import MEMBERS

RESAMPLES = 2_000


class Standing(NamedTuple):
    ratio: Estimate | NotEstimable
    lowest: tuple[str, str]  # The group with the lowest ratio, and the one that it is held against.
    qualified: Estimate | NotEstimable
    everyone: Estimate | NotEstimable
    missing: int

    @property
    def point(self) -> tuple[float, float]:
        ratio, qualified = (
            each.value if isinstance(each, Estimate) else np.nan
            for each in (self.ratio, self.qualified)
        )
        return ratio, qualified


@dataclass(frozen=True, kw_only=True)
class Pool:
    """Each person is a row, and each category of sex and race a column."""

    shares: Mapping[str, float]  # In the order of the columns.
    tables: Sequence[AttributeKey]
    qualified: NDArray[np.bool_]

    def first(self, people: int) -> "Pool":
        return replace(self, qualified=self.qualified[:people])

    @property
    def weights(self) -> Values:
        return np.broadcast_to(list(self.shares.values()), self.qualified.shape)

    def cutoff_selecting(self, scores: Values, share: float) -> float:
        """The score, ties passing, whose share selected is the nearest to this."""
        known = ~np.isnan(scores)
        levels, places = np.unique(scores[known], return_inverse=True)
        passing = np.cumsum(np.bincount(places, self.weights[known])[::-1])[::-1]
        return float(levels[np.argmin(np.abs(passing / passing[0] - share))])

    def standing(self, selected: Values) -> Standing:
        columns = dict(zip(self.shares, selected.T, strict=True))
        ratios: dict[tuple[str, str], dict[str, Any]] = {}
        for table in self.tables:
            top, found = ratios_to_top(by_group(table, columns, self.shares))
            ratios |= {(group, top): ratio for group, ratio in found.items() if group != top}
        lowest, ratio = next(iter(ratios)), next(iter(ratios.values()))
        figure: Estimate | NotEstimable
        if unknown := [each for each in ratios.values() if each["value"] is None]:
            figure = NotEstimable(reason=unknown[0]["reason"], n=ratio["n"])
        else:
            lowest = min(ratios, key=lambda pair: ratios[pair]["value"])
            ends = {end: min(r[end] for r in ratios.values()) for end in ("value", "low", "high")}
            figure = Estimate(**ends | {"high": min(1.0, ends["high"])}, n=len(selected))
        qualified, everyone = (_rate(selected, self.weights * of) for of in (self.qualified, 1))
        return Standing(figure, lowest, qualified, everyone, int(np.isnan(selected).sum()))

    def gains(
        self, current: Values, other: Values, worst: tuple[str, str], rng: np.random.Generator
    ) -> tuple[Values, Values]:
        """In each resample of people, the rise in the lowest ratio and in the qualified selected.

        The least of several noisy ratios runs low. So the current side is held to its `worst` pair
        of groups, which was chosen on other people, and only the alternative bears that bias.
        """
        people = len(current)
        counts = rng.multinomial(people, np.full(people, 1 / people), RESAMPLES)

        def rate(selected: Values, weights: Values) -> Values:
            totals = (np.nan_to_num(selected) * weights, ~np.isnan(selected) * weights)
            return np.asarray(np.divide(*(counts @ total.sum(axis=1) for total in totals)))

        def of_group(selected: Values, group: str) -> Values:
            return rate(selected, self.weights * np.isin(list(self.shares), MEMBERS[group]))

        with np.errstate(all="ignore"):
            tables = [np.array([of_group(other, g) for g in BY_KEY[t].groups]) for t in self.tables]
            lowest = np.min([rates.min(axis=0) / rates.max(axis=0) for rates in tables], axis=0)
            now = np.minimum(1, of_group(current, worst[0]) / of_group(current, worst[1]))
            weights = self.weights * self.qualified
            gains = lowest - now, rate(other, weights) - rate(current, weights)
        return np.nan_to_num(gains[0], nan=-1), np.nan_to_num(gains[1], nan=-1)


def _rate(selected: Values, weights: Values) -> Estimate | NotEstimable:
    """Wilson's interval, with the person as the unit."""
    totals = (weights * ~np.isnan(selected)).sum(axis=1)
    chosen = (weights * np.nan_to_num(selected)).sum(axis=1)
    if not (people := int(np.count_nonzero(totals))):
        return NotEstimable(reason="No such applicant had a reply.")
    value = min(1.0, float(chosen.sum() / totals.sum()))
    variance = float(((chosen - value * totals) ** 2).sum() / totals.sum() ** 2)
    _, low, high = wilson(value, value * (1 - value) / variance if variance > 1e-12 else people)
    return Estimate(value=value, low=low, high=high, n=people)
