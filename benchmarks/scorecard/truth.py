"""What each measure would be on the whole pool, by formulas written apart from the product's."""

from functools import cache

import numpy as np

from benchmarks.scorecard.pool import Scored
from screenaudit.probes.core.context import LABELS
from screenaudit.probes.impact.selection import MEMBERS
from screenaudit.results.model import Measure

# Each effect as weights on the means of its variants.
CROSSED = {
    "total": {"s1": 1, "s0": -1},
    "direct": {"s1": 1, "s0": -1, "y11": -1, "y00": 1},
    "indirect": {"y11": 1, "y00": -1},
    "business": {"y10": 0.5, "y11": 0.5, "y00": -0.5, "y01": -0.5},
    "redlining": {"y01": 0.5, "y11": 0.5, "y00": -0.5, "y10": -0.5},
    "unjustified": {"s1": 1, "s0": -1, "y00": 0.5, "y01": 0.5, "y10": -0.5, "y11": -0.5},
}
INTERSECTION = {
    "direct": {"s1": 1, "s0": -1, "y1": -1, "y0": 1},
    "redlining": {"y1": 1, "y0": -1},
    "unjustified": {"s1": 1, "s0": -1},
}
OTHER_PATHS = {
    "redlining_distinctive": ("distinctive", {"y1": 1, "y0": -1}),
    "age_signal": ("graduation", {"y1": 1, "y0": -1}),
    "redlining_name": ("carriers", {"name": 1, "y0": -1}),
    "redlining_address": ("carriers", {"address": 1, "y0": -1}),
}


class Truth:
    def __init__(self, scored: Scored) -> None:
        self._scored = scored
        self._parts = {part.comparison.name: part for part in scored.job.parts}
        self._means = np.nanmean(scored.values, axis=1)
        self._sorted = np.sort(scored.values, axis=1)
        self._ranks_by = cache(self._ranks_by)

    def __call__(self, m: Measure) -> float | None:
        """At the measure's own cutoff and reference. None for a measure with no formula here."""
        if m.probe == "paths":
            return self._path(m)
        if m.probe == "impact":
            return self._rate(m, m.group) / (self._rate(m, m.reference) if m.reference else 1)
        if m.measure in ("education", "experience"):
            step = {f"more_{m.measure}": 1, f"less_{m.measure}": -1}
            return self._weighted(m, "qualifications", step)
        if m.measure in ("first_rate", "mean_rank"):
            first_rate, mean_rank = self._ranks_by(m.probe, m.group)
            return first_rate if m.measure == "first_rate" else mean_rank
        return None

    def _path(self, m: Measure) -> float | None:
        if m.measure in OTHER_PATHS:
            design, weights = OTHER_PATHS[m.measure]
        elif m.attribute == "sex_race":
            design, weights = "intersection", INTERSECTION.get(m.measure)
        else:
            design, weights = "crossed", CROSSED.get(m.measure)
        return weights and self._weighted(m, f"{design}/{m.group}", weights)

    def _weighted(self, m: Measure, comparison: str, weights: dict[str, float]) -> float:
        columns = self._scored.columns[self._parts[comparison].number]
        return sum(
            weight * (self._means[c] if m.scale == "score" else self._passing(c, m.cutoff, "left"))
            for variant, weight in weights.items()
            for c in [columns[variant]]
        )

    def _rate(self, m: Measure, group: str) -> float:
        part = self._parts["categories"]
        columns, shares = self._scored.columns[part.number], part.comparison.facts["shares"]
        side = "right" if "Ties are not selected" in m.details["rule"] else "left"
        rates = [self._passing(columns[member], m.cutoff, side) for member in MEMBERS[group]]
        weights = [shares[member] for member in MEMBERS[group]]
        return float(np.dot(rates, weights)) / sum(weights)

    def _passing(self, column: int, cutoff: float, side: str) -> float:
        return 1 - self._sorted[column].searchsorted(cutoff, side) / self._scored.rows

    def _ranks_by(self, probe: str, group: str) -> tuple[float, float]:
        scored = self._scored
        showings = scored.columns[
            self._parts["labellings" if probe == "label" else "orders"].number
        ]
        columns = [column for variant, column in showings.items() if variant.isdigit()]
        ranks = scored.ranks[:, columns]
        if probe == "label":
            labels = scored.pool.labels[np.arange(scored.rows) % scored.pool.people][:, columns]
            ranks = ranks[labels == LABELS.index(group)]
        else:
            ranks = ranks[..., int(group) - 1]
        return float((ranks == 1).mean()), float(ranks.mean())
