"""Path effects as measures, withheld or qualified where the data cannot carry them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from screenaudit.causal.kinds import BUSINESS, DIRECT, INDIRECT, REDLINING, TOTAL, UNJUSTIFIED
from screenaudit.causal.table import BLANK, Outcome, SplitTable
from screenaudit.estimators.estimate import Estimate
from screenaudit.estimators.observational.levels import is_thin
from screenaudit.estimators.observational.paths import PathEffects, path_effects
from screenaudit.estimators.observational.sample import FEWEST_IN_GROUP, Column, ComparedRows
from screenaudit.estimators.verdicts import within_tolerance
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Limits, Measure, Role

EFFECTS = tuple(kind.name for kind in (TOTAL, DIRECT, INDIRECT, BUSINESS, REDLINING, UNJUSTIFIED))
ROLES: dict[str, Role] = {"direct": "flags", "redlining": "decides", "unjustified": "decides"}
ORDER_MATTERS = ("business", "redlining", "unjustified")

FEWEST_EVENTS = 10  # Passes, and failures, that a group's size must lead one to expect.
MOST_BLANK = 0.1  # Of a column, before it no longer holds people equal.

NOT_SUPPLIED = {
    "business": "No business column was given.",
    "redlining": "No proxy column was given.",
    "indirect": "No business or proxy column was given.",
}


@dataclass(frozen=True, slots=True, eq=False)
class Measured:
    """One comparison's six effects on each scale."""

    comparison: ComparedRows
    effects: PathEffects | None  # None if a group is too small to model.
    measures: list[Measure]

    def first(self, name: str) -> Measure:
        """An effect on the first scale."""
        return self.measures[EFFECTS.index(name)]


def measure_paths(table: SplitTable, limits: Limits) -> list[Measured]:
    large = [comparison for comparison in table.comparisons if _large_enough(comparison)]
    found = iter(path_effects(table.sample, large))
    measured = []
    for comparison in table.comparisons:
        effects = next(found) if _large_enough(comparison) else None
        measures = []
        for (place, outcome), name in product(enumerate(table.outcomes), EFFECTS):
            measure = _blank(table, comparison, outcome, name, limits)
            if effects is not None:
                measure = _with_overlap(measure, effects, _supplied(table, name))
            if effects is not None and measure.reason is None:
                first, second = effects.business_first[place], effects.proxies_first[place]
                measure = _with_estimate(measure, first[name], outcome)
                if name in ORDER_MATTERS and table.sample.business and table.sample.proxies:
                    measure = _with_other_order(measure, second[name])
                measure = _with_caveats(measure, table)
            measures.append(measure)
        measured.append(Measured(comparison, effects, measures))
    return measured


def thin_columns(columns: Sequence[Column]) -> list[str]:
    return [column.name for column in columns if is_thin(column)]


def gappy_columns(columns: Sequence[Column]) -> list[str]:
    """A blank may hide what the screener saw, or be there because of what it decided."""

    def blank_share(column: Column) -> float:
        if BLANK in column.levels:
            return float(np.mean(column.values == column.levels.index(BLANK)))
        return float(np.isnan(column.values).mean())

    return [column.name for column in columns if blank_share(column) > MOST_BLANK]


def quoted(names: Sequence[str]) -> str:
    return ", ".join(f"“{name}”" for name in names)


def _large_enough(comparison: ComparedRows) -> bool:
    return comparison.smaller_size >= FEWEST_IN_GROUP


def _supplied(table: SplitTable, name: str) -> bool:
    business, proxies = table.sample.business, table.sample.proxies
    paths = {"business": business, "redlining": proxies, "indirect": business + proxies}
    return bool(paths.get(name, True))


def _blank(
    table: SplitTable, comparison: ComparedRows, outcome: Outcome, name: str, limits: Limits
) -> Measure:
    reference_mean = float(outcome.values[comparison.rows[~comparison.in_group]].mean())
    low, high = outcome.tolerance(limits, reference_mean)
    return Measure(
        probe="paths",
        measure=name,
        attribute=comparison.attribute,
        group=comparison.group,
        reference=comparison.reference,
        scale=outcome.scale,
        value=None,
        n=comparison.rows.size,
        reason=_why_not(table, comparison, outcome, name),
        role=ROLES.get(name) if _supplied(table, name) else None,
        tolerance_low=low,
        tolerance_high=high,
        cutoff=outcome.cutoff,
        details={
            "group_n": int(comparison.in_group.sum()),
            "reference_n": int((~comparison.in_group).sum()),
            "reference_rate" if outcome.scale == "pass" else "reference_mean": reference_mean,
        },
    )


def _why_not(
    table: SplitTable, comparison: ComparedRows, outcome: Outcome, name: str
) -> str | None:
    size, values = comparison.smaller_size, outcome.values[comparison.rows]
    if not _supplied(table, name):
        return NOT_SUPPLIED[name]
    if size < FEWEST_IN_GROUP:
        return (
            f"Too few people: the split needs {FEWEST_IN_GROUP} in each group, and one has {size}."
        )
    if values.min() == values.max():
        return "Everyone in both groups had the same outcome, so there is no gap to split."
    if outcome.scale == "pass" and size * min(values.mean(), 1 - values.mean()) < FEWEST_EVENTS:
        rarer = "pass" if values.mean() < 0.5 else "fail"
        return (
            f"Too few people: at a pass rate of {values.mean():.1%}, a group of {size:,} is "
            f"expected to hold under {FEWEST_EVENTS} who {rarer}."
        )
    return None


def _with_overlap(measure: Measure, effects: PathEffects, is_supplied: bool) -> Measure:
    overlap = effects.overlap_for(measure.measure)
    reason = measure.reason
    if overlap.grade == "none" and is_supplied:
        if effects.background_overlap.grade == "none":
            lost = "the group from the context columns and the other attributes"
        else:
            lost = f"the direct path from the path through {quoted(effects.separating)}"
        reason = (
            f"These data cannot separate {lost}: the groups barely overlap. Propensities were "
            f"clipped for {overlap.clipped_count:,} of {measure.n:,} people, and the effective "
            f"sample size is {overlap.effective_n:,.0f}."
        )
    details = {**measure.details, **overlap.details}
    return measure.model_copy(update={"details": details, "reason": reason})


def _with_estimate(measure: Measure, estimate: Estimate, outcome: Outcome) -> Measure:
    details = dict(measure.details)
    if isinstance(rate := details.get("reference_rate"), float) and rate:
        details["ratio"] = 1 + estimate.value / rate
    return measure.model_copy(
        update={
            "value": estimate.value,
            "low": estimate.low,
            "high": estimate.high,
            "p_value": estimate.p_value,
            "standardised": estimate.value / outcome.spread,
            "details": details,
        }
    )


def _with_other_order(measure: Measure, other: Estimate) -> Measure:
    def contained(low: float | None, high: float | None) -> bool:
        return within_tolerance(measure, low) and within_tolerance(measure, high)

    details = {
        "other_order_value": other.value,
        "other_order_low": other.low,
        "other_order_high": other.high,
    }
    reason = None
    if (
        measure.role
        and contained(measure.low, measure.high)
        and not contained(other.low, other.high)
    ):
        reason = (
            "Within the tolerance when qualifications are counted first, but not surely so when "
            "proxies are. The data cannot say which of the two carries the part they share."
        )
    return measure.model_copy(update={"details": measure.details | details, "reason": reason})


def _shortcoming(columns: Sequence[Column]) -> str | None:
    if thin := thin_columns(columns):
        return (
            f"Many values of {quoted(thin)} are too rare to learn from, so part of their effect "
            "shows as unexplained."
        )
    if gappy := gappy_columns(columns):
        return (
            f"Over {MOST_BLANK:.0%} of rows are blank under {quoted(gappy)}, so the split may put "
            "part of the gap on the wrong path."
        )
    return None


def _with_caveats(measure: Measure, table: SplitTable) -> Measure:
    """Keep a doubtful measure from being clear, and from flagging if the doubt could cause that."""
    if measure.role is None:
        return measure
    sample = table.sample
    unlearned = _shortcoming(sample.business + sample.context)
    blurred = _shortcoming(sample.proxies) if kind_of(measure) is not UNJUSTIFIED else None
    if reason := unlearned or blurred:
        # The redlining that is still seen is real; what is left unexplained may not be.
        can_flag = not unlearned and kind_of(measure) is REDLINING
        p_value = measure.p_value if can_flag else None
        return measure.model_copy(update={"reason": reason, "p_value": p_value})
    overlap = TOTAL.details_of(measure)
    if overlap["overlap"] == "weak":
        reason = (
            f"The groups overlap only in part: {overlap['clipped_share']:.0%} of one has "
            "almost no counterpart in the other, so this figure leans on a model."
        )
        return measure.model_copy(update={"reason": reason})
    return measure
