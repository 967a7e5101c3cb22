"""Cross-fitting: every row's propensities and regressions come from models that never saw it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import logit

from screenaudit.estimators.observational.basis import (
    Terms,
    basis_of,
    has_many_levels,
    level_means,
    terms_of,
)
from screenaudit.estimators.observational.learners import Ridge, log_likelihood_ratio
from screenaudit.estimators.observational.outcome import fit_outcome
from screenaudit.estimators.observational.sample import (
    Column,
    Comparison,
    Floats,
    Integers,
    Mask,
    Sample,
)

FOLDS = 5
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


def cross_fit(sample: Sample, comparisons: Sequence[Comparison]) -> list[Nuisances]:
    folds = _folds(sample)
    every = (*sample.attributes, *sample.business, *sample.proxies, *sample.context)
    plain = {column.name: terms_of(column) for column in every}
    mediated = sample.business or sample.proxies
    fitted = [Nuisances({}, {}) for _ in comparisons]
    for held_out in range(FOLDS):
        train = folds != held_out
        summaries = _summaries(sample, comparisons, plain, folds, held_out)
        extra = {f"{name}\0{about}": terms for (name, about), terms in summaries.items()}
        expected = fit_outcome(plain | extra, sample.outcomes, train) if mediated else None
        for place, comparison in enumerate(comparisons):
            terms = {name: [column] for name, column in plain.items()}
            for (name, about), summary in summaries.items():
                if about < 0 or about == place:
                    terms[name].append(summary)
            seen = train[comparison.rows]
            fold = _fit_fold(sample, comparison, terms, expected, seen)
            _keep(fitted[place].ratios, fold.ratios, ~seen)
            _keep(fitted[place].means, fold.means, ~seen)
    return fitted


def _folds(sample: Sample) -> Integers:
    """Deal rows out by their attributes, so that every fold holds its share of a small group."""
    order = np.lexsort([column.values for column in sample.attributes])
    return np.argsort(order) % FOLDS


def _keep(kept: dict[str, Floats], fold: Mapping[str, Floats], rows: Mask) -> None:
    for name, values in fold.items():
        kept.setdefault(name, np.empty_like(values))[rows] = values[rows]


def _summaries(
    sample: Sample,
    comparisons: Sequence[Comparison],
    plain: Mapping[str, Terms],
    folds: Integers,
    held_out: int,
) -> dict[tuple[str, int], Terms]:
    """Numbers that stand for a column with many levels, such as the ZIP code.

    They say how each level fares on each outcome (keys below zero), and how it divides between
    the two groups of each comparison (keyed by the comparison's place).
    """
    wide = list(filter(has_many_levels, (*sample.business, *sample.proxies, *sample.context)))
    if not wide:
        return {}
    everyone = np.ones(folds.size, bool)
    others = [plain[name] for name in plain if name not in {column.name for column in wide}]
    basis = basis_of([Terms(t.main, t.bends, False) for t in others], np.arange(folds.size))
    ridge = Ridge(basis, folds != held_out)
    leftovers = [y - ridge.coefficients(y) @ basis.terms for y in sample.outcomes.T]
    summaries = {}
    for column in wide:
        for scale, leftover in enumerate(leftovers):
            fares = level_means(column.codes, leftover, everyone, folds, held_out)
            summaries[column.name, -1 - scale] = fares
        for place, comparison in enumerate(comparisons):
            member, compared = np.zeros(folds.size), ~everyone
            member[comparison.rows], compared[comparison.rows] = comparison.in_group, True
            share = level_means(column.codes, member, compared, folds, held_out)
            summaries[column.name, place] = logit(share.clip(1e-4, 1 - 1e-4))
    return {
        key: terms_of(Column(key[0], values), in_products=False)
        for key, values in summaries.items()
    }


def _fit_fold(
    sample: Sample,
    comparison: Comparison,
    terms: Mapping[str, list[Terms]],
    outcome_model: Callable[[Comparison], Floats] | None,
    train: Mask,
) -> Nuisances:
    background, in_group = sample.background(comparison.attribute), comparison.in_group
    given = {
        "background": background,
        "business": (*background, *sample.business),
        "proxies": (*background, *sample.proxies),
        "both": (*background, *sample.business, *sample.proxies),
    }
    names = {key: tuple(column.name for column in columns) for key, columns in given.items()}
    # Keyed by column names, so that an empty set of mediators costs no second fit.
    bases = {
        chosen: basis_of([part for name in chosen for part in terms[name]], comparison.rows)
        for chosen in set(names.values())
    }
    ratios = {chosen: log_likelihood_ratio(bases[chosen], in_group, train) for chosen in bases}

    @cache
    def ridge(key: str, group: int) -> Ridge:
        return Ridge(bases[names[key]], train & (in_group == group))

    def mean(targets: Floats, key: str, group: int) -> Floats:
        slopes = np.array([ridge(key, group).coefficients(target) for target in targets.T])
        return np.asarray((slopes @ bases[names[key]].terms).T)

    # A name ends with the groups that supply the attribute, the first mediators and the second.
    outcomes = sample.outcomes[comparison.rows]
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
    return Nuisances({key: ratios[chosen] for key, chosen in names.items()}, means)
