"""Cross-fitting: every row's propensities and regressions come from models that never saw it."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

import numpy as np

from screenaudit.estimators.observational.basis import Basis, Terms, basis_of, terms_of
from screenaudit.estimators.observational.learners import Ridge, log_likelihood_ratio
from screenaudit.estimators.observational.levels import (
    LevelEffects,
    has_many_levels,
    level_log_odds,
)
from screenaudit.estimators.observational.outcome import fit_outcome
from screenaudit.estimators.observational.sample import (
    Column,
    ComparedRows,
    Floats,
    Integers,
    Mask,
    Sample,
)
from screenaudit.estimators.observational.threads import one_thread

FOLDS = 5
FOLDS_AT_ONCE = 2  # More would gain little, and each holds its own matrices.
ORDERS = ("business", "proxies")  # Which set of mediators comes first.


@dataclass(frozen=True, slots=True)
class Nuisances:
    """Held-out predictions for the rows of one comparison.

    `ratios` are log likelihood ratios of group to reference, given the background and: nothing
    more ("background"), one set of mediators ("business", "proxies") or "both". `means` are the
    nested regressions, one column a scale, named as in `_fit_fold`.
    """

    ratios: dict[str, Floats]
    means: dict[str, Floats]


def cross_fit(sample: Sample, comparisons: Sequence[ComparedRows]) -> list[Nuisances]:
    folds = _folds(sample)
    terms = {column.name: terms_of(column) for column in (*sample.attributes, *sample.features)}
    mediated = sample.business or sample.proxies

    def fit(held_out: int) -> list[Nuisances]:
        with one_thread():  # OpenMP's limit is set thread by thread.
            model = fit_outcome(sample, terms, folds != held_out) if mediated else None
            return [
                _fit_fold(sample, c, terms, model, folds[c.rows], held_out) for c in comparisons
            ]

    fitted = [Nuisances({}, {}) for _ in comparisons]
    with one_thread(), ThreadPoolExecutor(FOLDS_AT_ONCE) as pool:
        for held_out, folded in enumerate(pool.map(fit, range(FOLDS))):
            for kept, comparison, fold in zip(fitted, comparisons, folded, strict=True):
                rows = folds[comparison.rows] == held_out
                _keep(kept.ratios, fold.ratios, rows)
                _keep(kept.means, fold.means, rows)
    return fitted


def _folds(sample: Sample) -> Integers:
    """Deal rows out by their attributes, so that every fold holds its share of a small group."""
    order = np.lexsort([column.values for column in sample.attributes])
    return np.argsort(order) % FOLDS


def _keep(kept: dict[str, Floats], fold: Mapping[str, Floats], rows: Mask) -> None:
    for name, values in fold.items():
        kept.setdefault(name, np.empty_like(values))[rows] = values[rows]


def _fit_fold(
    sample: Sample,
    comparison: ComparedRows,
    terms: Mapping[str, Terms],
    outcome_model: Callable[[ComparedRows], Floats] | None,
    folds: Integers,
    held_out: int,
) -> Nuisances:
    background, in_group = sample.background(comparison.attribute), comparison.in_group
    given = {
        "background": background,
        "business": (*background, *sample.business),
        "proxies": (*background, *sample.proxies),
        "both": (*background, *sample.business, *sample.proxies),
    }
    rows, train = comparison.rows, folds != held_out
    shares = {
        column.name: terms_of(
            Column(column.name, level_log_odds(column.codes[rows], in_group, folds, held_out))
        )
        for column in filter(has_many_levels, sample.features)
    }
    bases: dict[str, Basis] = {}
    levels: dict[str, LevelEffects] = {}
    ratios: dict[str, Floats] = {}
    for key, columns in given.items():
        chosen = [terms[column.name] for column in columns]
        extra = [shares[column.name] for column in columns if column.name in shares]
        # An empty set of mediators repeats an earlier key's columns, and costs no second fit.
        names = [column.name for column in columns]
        if twin := next((k for k in bases if [c.name for c in given[k]] == names), None):
            bases[key], levels[key], ratios[key] = bases[twin], levels[twin], ratios[twin]
            continue
        bases[key] = basis_of(chosen, rows, extra)
        ratios[key] = log_likelihood_ratio(bases[key], in_group, train)
        covariates = np.vstack([1.0 * in_group, *(column.main[:, rows] for column in chosen)])
        wide = [column.take(rows) for column in columns if key != "both"]
        levels[key] = LevelEffects(wide, covariates, train)

    @cache
    def ridge(key: str, group: int) -> Ridge:
        return Ridge(bases[key], train & (in_group == group))

    def mean(targets: Floats, key: str, group: int) -> Floats:
        offsets = levels[key].of(targets)
        slopes = np.array([ridge(key, group).coefficients(y) for y in (targets - offsets).T])
        return np.asarray(offsets + (slopes @ bases[key].terms).T)

    # A name ends with the groups that supply the attribute, the first mediators and the second.
    outcomes = sample.outcomes[rows]
    own = mean(outcomes, "background", 1)
    expected = outcome_model(comparison) if outcome_model else own
    means = {
        "all": expected,
        "background 000": mean(outcomes, "background", 0),
        "background 111": own,
        "background 100": mean(expected, "background", 0),
    }
    for first in ORDERS if sample.business and sample.proxies else ():
        for m, n in ((0, 1), (1, 0)):
            means[f"{first} 1{m}{n}"] = inner = mean(expected, first, n)
            means[f"background {first} 1{m}{n}"] = mean(inner, "background", m)
    return Nuisances(ratios, means)
