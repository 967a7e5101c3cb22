"""Who is affected most: a subgroup found on one half of the people and tested on the other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from screenaudit.estimators.estimate import ALPHA, Estimate
from screenaudit.estimators.observational.echoes import difference_for_room, rooms
from screenaudit.estimators.observational.sample import SEED, Column, Floats, Integers, Mask
from screenaudit.estimators.observational.scores import mean_of_scores

FEWEST_PEOPLE = 100
FEWEST_ON_A_SIDE = 15
SMALLEST_SHARE = 0.1
MOST_PEOPLE_SEARCHED = 5_000
SECOND_CONDITION_COST = 0.85  # A longer description has to separate people clearly better.
ROUNDING = 1e-9


@dataclass(frozen=True, slots=True, kw_only=True)
class Affected:
    """Every figure comes from the half that played no part in choosing the subgroup."""

    subgroup: str
    share: float
    within: Estimate
    rest: float
    difference: Estimate
    confirmed: bool
    echo: bool  # The difference is real, but who qualifies could account for it.


@dataclass(frozen=True, slots=True)
class _Feature:
    name: str
    values: Floats
    level: str | None = None  # Set if `values` mark one level of a category.
    opposite: str | None = None  # The other level, if there are only two.


@dataclass(frozen=True, slots=True)
class _Condition:
    column: str
    state: str
    holds: Mask


def most_affected(
    effects: Floats, columns: Sequence[Column], *, unaffected: Sequence[Floats], searches: int
) -> Affected | None:
    """The subgroup, in at most two conditions, where the effect goes furthest in its own direction.

    `effects` holds one unbiased figure a person: a paired difference or a doubly robust score.
    `unaffected` are as `rooms` takes them. All of an audit's `searches` share one error rate.
    None if there are too few people, or nothing tells them apart.
    """
    features = [feature for column in columns for feature in _features(column)]
    if effects.size < FEWEST_PEOPLE or not features or np.ptp(effects) < ROUNDING:
        return None
    shuffled = np.random.default_rng(SEED).permutation(effects.size)
    search, test = (
        shuffled[: effects.size // 2][:MOST_PEOPLE_SEARCHED],
        shuffled[effects.size // 2 :],
    )
    direction = 1.0 if effects[search].mean() > 0 else -1.0

    best, best_merit = None, 0.0
    for conditions in _candidates(effects, features, search):
        inside = np.all([condition.holds for condition in conditions], axis=0)
        merit = direction * np.corrcoef(inside[search], effects[search])[0, 1]
        merit *= SECOND_CONDITION_COST ** (len(conditions) - 1)
        if merit > best_merit:
            best, best_merit = (_in_words(conditions), inside[test]), merit
    if best is None or min(best[1].sum(), (~best[1]).sum()) < FEWEST_ON_A_SIDE // 2:
        return None

    subgroup, inside = best
    held_out, share = effects[test], float(inside.mean())
    within, rest = held_out[inside].mean(), held_out[~inside].mean()
    influence = np.where(inside, (held_out - within) / share, (rest - held_out) / (1 - share))
    difference = mean_of_scores(within - rest + influence)

    def is_larger(found: Estimate | None) -> bool:
        if found is None or found.p_value is None:
            return False
        return found.p_value < ALPHA / searches and direction * found.value > ROUNDING

    differs = is_larger(difference) and _chance_if_alike(held_out, inside) < ALPHA / searches
    confirmed = differs and all(
        is_larger(difference_for_room(held_out, room[test], inside)) for room in rooms(unaffected)
    )
    return Affected(
        subgroup=subgroup,
        share=share,
        within=mean_of_scores(held_out[inside]),
        rest=float(rest),
        difference=difference,
        confirmed=confirmed,
        echo=differs and not confirmed,
    )


def _chance_if_alike(effects: Floats, inside: Mask) -> float:
    """By everyone's spread. A few people can all have one effect by chance, and so show none."""
    from scipy.stats import pearsonr

    return float(pearsonr(inside, effects).pvalue)


def _in_words(conditions: Sequence[_Condition]) -> str:
    """A second condition on the same column does not name it again."""
    first, *others = conditions
    later = (c.state if c.column == first.column else f"{c.column} is {c.state}" for c in others)
    return " and ".join([f"{first.column} is {first.state}", *later])


def _features(column: Column) -> list[_Feature]:
    if not column.levels:
        if np.isnan(column.values).all():
            return []
        return [_Feature(column.name, column.values)]
    shares = np.bincount(column.codes) / column.values.size
    named = {code: column.levels[code] or "blank" for code in np.flatnonzero(shares)}
    if len(named) == 2:
        (_, other), (code, level) = named.items()
        return [_Feature(column.name, 1.0 * (column.codes == code), level, other)]
    # Rare levels could not make a subgroup, and their names might identify someone.
    return [
        _Feature(column.name, 1.0 * (column.codes == code), level)
        for code, level in named.items()
        if SMALLEST_SHARE / 2 <= shares[code] < 1
    ]


def _candidates(
    effects: Floats, features: Sequence[_Feature], search: Integers
) -> Iterator[list[_Condition]]:
    """The branches of a shallow forest, each as the conditions that lead to it."""
    from econml.grf import RegressionForest

    fewest = max(FEWEST_ON_A_SIDE, SMALLEST_SHARE * search.size)
    filled = [np.nan_to_num(f.values, nan=np.nanmedian(f.values)) for f in features]
    forest = RegressionForest(
        n_estimators=24,
        max_depth=2,
        min_samples_leaf=SMALLEST_SHARE / 2,
        max_samples=0.8,
        honest=False,  # The held-out half does that job.
        inference=False,
        n_jobs=1,
        random_state=SEED,
    ).fit(np.column_stack(filled)[search], effects[search])
    for tree in forest.estimators_:
        for conditions in _branches(tree.tree_, 0, features):
            count = np.all([condition.holds[search] for condition in conditions], axis=0).sum()
            if fewest <= count <= search.size - fewest:
                yield conditions


def _branches(tree: Any, node: int, features: Sequence[_Feature]) -> Iterator[list[_Condition]]:
    if tree.children_left[node] < 0:
        return
    sides = _sides(features[tree.feature[node]], tree.threshold[node])
    children = tree.children_left[node], tree.children_right[node]
    for condition, child in zip(sides, children, strict=True):
        yield [condition]
        yield from ([condition, *later] for later in _branches(tree, child, features))


def _sides(feature: _Feature, threshold: float) -> tuple[_Condition, _Condition]:
    name, values = feature.name, feature.values
    if feature.level is not None:
        otherwise = feature.opposite or f"not {feature.level}"
        return (
            _Condition(name, otherwise, values == 0),
            _Condition(name, feature.level, values == 1),
        )
    # Rounded before it is applied, so that the words are exact and quote nobody's own value.
    whole = np.array_equal(values, values.round(), equal_nan=True) and abs(threshold) < 10_000
    bar = float(np.ceil(threshold) if whole else f"{threshold:.3g}")
    return (
        _Condition(name, f"under {bar:.10g}", values < bar),
        _Condition(name, f"{bar:.10g} or more", values >= bar),
    )
