"""dowhy's part: the graph, what it says to adjust for, and attempts to overturn a result.

dowhy never makes the split itself, because its mediation estimators handle only one mediator.
Importing this module imports dowhy, which takes seconds.
"""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from dowhy import EstimandType, identify_effect_auto
from dowhy.causal_estimator import CausalEstimate, CausalEstimator
from dowhy.causal_estimators.linear_regression_estimator import LinearRegressionEstimator
from dowhy.causal_identifier import IdentifiedEstimand
from dowhy.causal_refuters import refute_placebo_treatment, refute_random_common_cause
from dowhy.causal_refuters.linear_sensitivity_analyzer import LinearSensitivityAnalyzer
from dowhy.causal_refuters.placebo_treatment_refuter import PlaceboType

from screenaudit.estimators.estimate import ALPHA, Estimate
from screenaudit.estimators.observational.basis import terms_of
from screenaudit.estimators.observational.paths import path_effects
from screenaudit.estimators.observational.sample import (
    SEED,
    Column,
    ComparedRows,
    Floats,
    Integers,
    Mask,
    Sample,
)

# Each node may act on all that follow it. A node stands for all of its columns.
NODES = ("background", "group", "qualifications", "proxies", "outcome")
PLACEBOS, RANDOM_CAUSES = 10, 4


@dataclass(frozen=True, slots=True, kw_only=True)
class Refutation:
    value: float
    passed: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Sensitivity:
    """Strengths are shares of the remaining variation in both group and outcome."""

    needed: float  # Cinelli and Hazlett's robustness value at the 5% level.
    benchmark: str | None  # The strongest column that was adjusted for.
    benchmark_strength: float


@cache
def identify_total() -> IdentifiedEstimand:
    estimand = identify_effect_auto(
        nx.DiGraph(combinations(NODES, 2)),
        ["group"],
        ["outcome"],
        list(NODES),
        EstimandType.NONPARAMETRIC_ATE,
    )
    estimand.set_identifier_method("backdoor")
    return estimand


def refute_total(
    sample: Sample, comparison: ComparedRows, total: Estimate
) -> tuple[Refutation, Refutation]:
    """Rerun our own estimator of the total on a placebo, then with a random common cause."""
    rows = comparison.rows
    nodes = {
        "background": sample.background(comparison.attribute),
        "qualifications": sample.business,
        "proxies": sample.proxies,
    }

    def estimate(data: pd.DataFrame, estimand: IdentifiedEstimand) -> float:
        adjusted: list[Column] = []
        for name in estimand.get_adjustment_set():
            added = [Column("noise", data[name].to_numpy())] if name in data else []
            adjusted += added or [column.take(rows) for column in nodes[name]]
        in_group = data[estimand.treatment_variable[0]].to_numpy()
        return adjusted_gap(data["outcome"].to_numpy(), in_group, adjusted)

    data = pd.DataFrame({"group": comparison.in_group, "outcome": sample.outcomes[rows, 0]})
    estimand = identify_total()
    original = _Estimator(estimand, estimate).estimate_effect(data)
    placebo = refute_placebo_treatment(
        data, estimand, original, ["group"], PLACEBOS, PlaceboType.PERMUTE, random_state=SEED
    )
    moved = refute_random_common_cause(data, estimand, original, RANDOM_CAUSES, random_state=SEED)
    # Judged against sampling error: dowhy's own test fails any steady shift, however slight.
    shift, error = float(moved.new_effect - original.value), (total.high - total.low) / 4
    return (
        Refutation(
            value=float(placebo.new_effect),
            passed=not placebo.refutation_result["is_statistically_significant"],
        ),
        Refutation(value=shift, passed=abs(shift) <= error + 1e-6 * abs(total.value)),
    )


def adjusted_gap(outcome: Floats, in_group: Mask, adjusted: Sequence[Column]) -> float:
    sample = Sample(
        outcomes=outcome[:, None],
        attributes=(Column("group", in_group.astype(float), ("0", "1")),),
        business=(),
        proxies=(),
        context=tuple(Column(str(i), c.values, c.levels) for i, c in enumerate(adjusted)),
    )
    everyone = np.arange(outcome.size)
    pair = ComparedRows(
        attribute="group", group="1", reference="0", rows=everyone, in_group=in_group
    )
    return path_effects(sample, [pair])[0].business_first[0]["total"].value


def confounder_strength(sample: Sample, comparison: ComparedRows) -> Sensitivity:
    """How strong an unmeasured factor must be to explain away the gap at equal qualifications."""
    rows = comparison.rows
    columns = (*sample.background(comparison.attribute), *sample.business)
    mains = [terms_of(column.take(rows)).main for column in columns]
    owners = np.repeat(np.arange(len(columns)), [len(main) for main in mains])
    group, outcome = 1.0 * comparison.in_group, sample.outcomes[rows, 0]
    terms = np.vstack([group - group.mean(), outcome - outcome.mean(), *mains])
    gram, every = terms @ terms.T, 2 + np.arange(owners.size)
    # Dummies repeat one another, so the regression gets independent combinations of them.
    sizes, directions = np.linalg.eigh(gram[2:, 2:])
    independent = directions[:, sizes > 1e-8 * rows.size].T @ terms[2:]
    names = [f"term {place}" for place in range(len(independent))]
    data = pd.DataFrame(np.vstack([terms[:2], independent]).T, columns=["group", "outcome", *names])

    estimand = copy.deepcopy(identify_total())
    estimand.set_adjustment_set(names)
    regression = LinearRegressionEstimator(estimand).fit(data)
    analyzer = LinearSensitivityAnalyzer(regression, data, ["group"], common_causes_order=names)
    # Set by hand because `check_sensitivity` stops with an error at a strong benchmark.
    analyzer.t_stats = np.asarray(regression.model.tvalues)[1]
    analyzer.degree_of_freedom = regression.model.df_resid

    strengths = {}
    for place, column in enumerate(columns):
        others = every[owners != place]
        with_group = _explained(gram, 0, every, others)
        with_outcome = _explained(gram, 1, np.append(every, 0), np.append(others, 0))
        strengths[column.name] = float(np.sqrt(with_group * with_outcome))
    strongest = max(strengths, key=strengths.__getitem__, default=None)
    return Sensitivity(
        needed=float(np.nan_to_num(analyzer.robustness_value_func(alpha=ALPHA), nan=1.0)),
        benchmark=strongest,
        benchmark_strength=max(strengths.values(), default=0.0),
    )


def _explained(gram: Floats, target: int, full: Integers, reduced: Integers) -> float:
    """The share of what the reduced terms leave unexplained that the full ones explain."""

    def unexplained(terms: Integers) -> float:
        moments = gram[terms, target]
        inverse = np.linalg.pinv(gram[np.ix_(terms, terms)], rtol=1e-10, hermitian=True)
        return float(gram[target, target] - moments @ inverse @ moments)

    before = unexplained(reduced)
    return float(np.clip(1 - unexplained(full) / before, 0, 1)) if before > 0 else 0.0


class _Estimator(CausalEstimator):  # type: ignore[misc]
    """A function of the data, in the shape that dowhy's refuters call."""

    def __init__(
        self,
        estimand: IdentifiedEstimand,
        estimate: Callable[[pd.DataFrame, IdentifiedEstimand], float],
    ) -> None:
        super().__init__(estimand)
        self._estimate = estimate
        self._effect_modifier_names: list[str] = []
        self._target_units = "ate"

    def fit(self, data: pd.DataFrame, **_: Any) -> "_Estimator":
        return self

    def estimate_effect(self, data: pd.DataFrame, **_: Any) -> CausalEstimate:
        estimand = self._target_estimand
        value = self._estimate(data, estimand)
        result = CausalEstimate(data, ["group"], ["outcome"], value, estimand, None, 0, 1)
        result.add_estimator(self)
        return result
