"""Second opinions on a split, from econml and dowhy, as measures that are never judged."""

from collections.abc import Sequence

import numpy as np

from screenaudit.causal.affected import affected_measures
from screenaudit.causal.kinds import (
    ADDED_NOISE,
    CONFOUNDER_STRENGTH,
    PLACEBO,
    SECOND_ESTIMATE,
    CheckDetails,
)
from screenaudit.causal.measures import Measured
from screenaudit.estimators.estimate import ALPHA, Estimate
from screenaudit.estimators.observational.crosscheck import econml_total
from screenaudit.estimators.observational.sample import Sample
from screenaudit.estimators.observational.threads import one_thread
from screenaudit.results.kinds import MeasureKind
from screenaudit.results.model import Measure

PROBE = "checks"
MOST_REFUTED = 2


def checked(sample: Sample, measured: Sequence[Measured]) -> list[Measure]:
    """The path measures, barred from `clear` where a check failed, and then the checks."""
    estimable = [one for one in measured if one.first("total").value is not None]
    refuted = _most_unjustified(estimable)[:MOST_REFUTED]
    paths, checks = [], []
    with one_thread():
        for one in measured:
            own = [_second_opinion(sample, one)] if one in estimable else []
            own += _refutations(sample, one) if one in refuted else []
            failed = [
                said["summary"] for said in map(PLACEBO.details_of, own) if not said["passed"]
            ]
            paths += [
                m.model_copy(update={"reason": m.reason or failed[0]}) if failed and m.role else m
                for m in one.measures
            ]
            if one in refuted and _is_significant(one.first("unjustified")):
                own.append(_sensitivity(sample, one))
            checks += own
        return paths + checks + most_affected_totals(sample, estimable)


def most_affected_totals(sample: Sample, measured: Sequence[Measured]) -> list[Measure]:
    # A slight total can hide a large effect on a few, so it need not be beyond the tolerance.
    searched = [one for one in measured if _is_significant(one.first("total"))]
    return [found for one in searched for found in _most_affected(sample, one, len(searched))]


def _most_unjustified(measured: Sequence[Measured]) -> list[Measured]:
    """By the size that the effect surely has, so that a small group's noise does not come first."""

    def sure_size(one: Measured) -> float:
        m = one.first("unjustified")
        return -float("inf") if m.low is None or m.high is None else max(m.low, -m.high)

    return sorted(measured, key=sure_size, reverse=True)


def _is_significant(measure: Measure) -> bool:
    return measure.p_value is not None and measure.p_value < ALPHA


def _total(one: Measured) -> Estimate:
    assert one.effects is not None
    return one.effects.business_first[0]["total"]


def _check(
    one: Measured,
    kind: MeasureKind[CheckDetails],
    value: float,
    passed: bool,
    summary: str,
    **details: str | float | None,
) -> Measure:
    kept = {"job", "attribute", "group", "reference", "scale", "cutoff", "n"}
    library = "econml" if kind is SECOND_ESTIMATE else "dowhy"
    return Measure(
        **one.first("total").model_dump(include=kept),
        probe=PROBE,
        measure=kind.name,
        value=value,
        details={"library": library, "passed": passed, "summary": summary, **details},
    )


def _signed(value: float, digits: int) -> str:
    return f"{value:+.{digits}g}" if value else "zero"


def _second_opinion(sample: Sample, one: Measured) -> Measure:
    ours, theirs = _total(one), econml_total(sample, one.comparison)
    # Both use the same rows, so they should differ by much less than either's margin of error.
    margin = max(ours.high - ours.value, theirs.high - theirs.value, 0.01 * abs(ours.value))
    agrees = abs(ours.value - theirs.value) <= margin
    summary = (
        f"A second estimator puts the total effect at {_signed(theirs.value, 3)}, which "
        f"{'agrees' if agrees else 'does not agree'} with the split's {_signed(ours.value, 3)}."
    )
    check = _check(one, SECOND_ESTIMATE, theirs.value, agrees, summary, ours=ours.value)
    return check.model_copy(update={"low": theirs.low, "high": theirs.high})


def _refutations(sample: Sample, one: Measured) -> list[Measure]:
    from screenaudit.estimators.observational.refute import refute_total

    placebo, noise = refute_total(sample, one.comparison, _total(one))
    shuffled = (
        f"With the group labels shuffled, the total effect is {_signed(placebo.value, 2)}, "
        + ("no more than chance." if placebo.passed else "where there should be none.")
    )
    added = (
        f"Adjusting for a column of noise moves the total effect by {_signed(noise.value, 2)}, "
        + ("within its standard error." if noise.passed else "so the estimate is unstable.")
    )
    return [
        _check(one, PLACEBO, placebo.value, placebo.passed, shuffled),
        _check(one, ADDED_NOISE, noise.value, noise.passed, added),
    ]


def _sensitivity(sample: Sample, one: Measured) -> Measure:
    from screenaudit.estimators.observational.refute import confounder_strength

    found = confounder_strength(sample, one.comparison)
    summary = (
        "To explain away the gap at equal qualifications in a linear model, a factor missing from "
        f"the file would have to account for {found.needed:.1%} of the remaining variation in both "
        "group and outcome"
    )
    if found.benchmark is not None:
        summary += (
            f"; the strongest column supplied, “{found.benchmark}”, accounts for "
            f"{found.benchmark_strength:.1%}"
        )
    return _check(
        one,
        CONFOUNDER_STRENGTH,
        found.needed,
        found.needed > found.benchmark_strength,
        summary + ".",
        benchmark=found.benchmark,
        benchmark_strength=found.benchmark_strength,
    )


def _most_affected(sample: Sample, one: Measured, searches: int) -> list[Measure]:
    assert one.effects is not None
    # Only the background: a subgroup defined by a mediator would differ between the groups.
    background = sample.background(one.comparison.attribute)
    columns = [column.take(one.comparison.rows) for column in background]
    total, each = one.first("total"), one.effects.total_scores
    sign = -1 if (total.standardised or 0) * (total.value or 0) < 0 else 1  # Lower may be better.
    outcomes = sign * sample.outcomes[one.comparison.rows, 0]
    unaffected = np.where(one.comparison.in_group, np.nan, outcomes)
    return affected_measures(total, each, columns, unaffected=[unaffected], searches=searches)
