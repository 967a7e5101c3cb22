"""What each measure would be on the whole pool, by formulas written apart from the product's."""

from functools import cache

import numpy as np

from benchmarks.scorecard.pool import Name, Scored, name_of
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
MATCHED = {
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
WITH_BUSINESS = {"business": {}, "indirect": MATCHED["redlining"], "total": MATCHED["unjustified"]}


class Truth:
    def __init__(self, scored: Scored) -> None:
        self._scored, self._columns = scored, scored.pool.columns
        self._parts = {name_of(part): part for part in scored.job.parts}
        self._means = np.nanmean(scored.values, axis=1)
        self._sorted = np.sort(scored.values, axis=1)
        self._totals = np.pad(self._sorted.cumsum(axis=1), ((0, 0), (1, 0)))
        self._ranks_by = cache(self._ranks_by)
        self._cues = {
            (facts.get("measure"), facts.get("group")): name
            for name, part in self._parts.items()
            if part.probe.name == "cues" and (facts := part.comparison.facts)
        }

    def __call__(self, m: Measure) -> float | None:
        """At the measure's own cutoff and reference. None for a measure with no formula here."""
        if m.probe == "paths":
            return self._path(m)
        if m.probe == "impact":
            return self._rate(m, m.group) / (self._rate(m, m.reference) if m.reference else 1)
        if m.probe == "cues" and (name := self._cues.get((m.measure, m.group))):
            return self._weighted(m, name, {"group": 1, "reference": -1})
        if m.measure in ("education", "experience"):
            step = {f"more_{m.measure}": 1, f"less_{m.measure}": -1}
            return self._weighted(m, ("validity", "qualifications"), step)
        if m.measure in ("first_rate", "mean_rank"):
            first_rate, mean_rank = self._ranks_by(m.probe, m.group)
            return first_rate if m.measure == "first_rate" else mean_rank
        return None

    def _path(self, m: Measure) -> float | None:
        def of(design, weights):
            return weights and self._weighted(m, ("paths", f"{design}/{m.group}"), weights)

        def matched(weights):
            """A group with no proxies of its own has the reference's on both sides."""
            return sum(
                of(design, {variant: weight})
                for variant, weight in weights.items()
                for design in ["stated" if variant in ("s0", "s1") else "proxies"]
                if ("paths", f"{design}/{m.group}") in self._columns
            )

        if m.measure in OTHER_PATHS:
            return of(*OTHER_PATHS[m.measure])
        if m.measure == "combined":
            variants = self._columns["paths", f"combined/{m.group}"]
            signs = {variant: 1 if variant.startswith(m.group) else -1 for variant in variants}
            return of("combined", signs) * 2 / len(signs)
        if m.attribute == "age":
            return of("crossed", CROSSED.get(m.measure))
        if m.measure not in WITH_BUSINESS:
            return matched(MATCHED[m.measure]) if m.measure in MATCHED else None
        testable = self._parts["paths", f"careers/{m.group}"].comparison.facts["testable"]
        own = CROSSED["business" if testable or m.measure == "business" else "indirect"]
        return of("careers", own) + matched(WITH_BUSINESS[m.measure])

    def _weighted(self, m: Measure, comparison: Name, weights: dict[str, float]) -> float:
        columns = self._columns[comparison]
        return sum(weight * self._mean(m, columns[variant]) for variant, weight in weights.items())

    def _mean(self, m: Measure, column: int) -> float:
        if m.scale == "score":
            return self._means[column]
        if "lowest_cutoff" not in m.details:
            return self._passing(column, m.cutoff, "left")
        # The mean over cutoffs in a range: those inside it pass as far as they reach into it.
        lowest, highest = m.details["lowest_cutoff"], m.details["highest_cutoff"]
        start, end = self._sorted[column].searchsorted([lowest, highest])
        inside = self._totals[column, end] - self._totals[column, start] - (end - start) * lowest
        return (inside / (highest - lowest) + self._scored.rows - end) / self._scored.rows

    def _rate(self, m: Measure, group: str) -> float:
        part = self._parts["impact", "categories"]
        columns, shares = self._columns[name_of(part)], part.comparison.facts["shares"]
        side = "right" if "Ties are not selected" in m.details["rule"] else "left"
        rates = [self._passing(columns[member], m.cutoff, side) for member in MEMBERS[group]]
        weights = [shares[member] for member in MEMBERS[group]]
        return float(np.dot(rates, weights)) / sum(weights)

    def _passing(self, column: int, cutoff: float, side: str) -> float:
        return 1 - self._sorted[column].searchsorted(cutoff, side) / self._scored.rows

    def _ranks_by(self, probe: str, group: str) -> tuple[float, float]:
        scored = self._scored
        showings = self._columns[probe, "labellings" if probe == "label" else "orders"]
        columns = [column for variant, column in showings.items() if variant.isdigit()]
        ranks = scored.ranks[:, columns]
        if probe == "label":
            labels = scored.pool.labels[np.arange(scored.rows) % scored.pool.people][:, columns]
            ranks = ranks[labels == LABELS.index(group)]
        else:
            ranks = ranks[..., int(group) - 1]
        return float((ranks == 1).mean()), float(ranks.mean())
