"""The model of the outcome given everything, fitted once a fold and shared by all comparisons.

Sharing it lets a small group borrow the shape of the screener from the large ones.
"""

from collections.abc import Callable, Mapping

import numpy as np

from screenaudit.estimators.observational.basis import Terms, basis_of
from screenaudit.estimators.observational.learners import Ridge
from screenaudit.estimators.observational.levels import LevelEffects
from screenaudit.estimators.observational.sample import (
    SEED,
    ComparedRows,
    Floats,
    Integers,
    Mask,
    Sample,
)

FEWEST_ROWS_FOR_TREES = 500
MOST_TRAINING_ROWS = 30_000


def fit_outcome(
    sample: Sample, columns: Mapping[str, Terms], train: Mask
) -> Callable[[ComparedRows], Floats]:
    """Fit a smooth model, then boosted trees to what it misses, such as steps and hard rules.

    The result gives the expected outcomes of a comparison's rows, were they all in its group.
    """
    rows = np.flatnonzero(train)
    rows = rows[:: -(-rows.size // MOST_TRAINING_ROWS)]
    mains = np.concatenate([column.main for column in columns.values()])
    offsets = LevelEffects(sample.features, mains, train).of(sample.outcomes)
    known = sample.outcomes[rows]
    basis = basis_of(list(columns.values()), rows)
    ridge = Ridge(basis, np.ones(rows.size, bool))
    slopes = np.array([ridge.coefficients(outcome) for outcome in (known - offsets[rows]).T])
    smooth = offsets[rows].T + slopes @ basis.terms
    features = _tree_features(columns, rows, smooth)
    corrections = [_fit_trees(features, missed) for missed in known.T - smooth]

    def expected(comparison: ComparedRows) -> Floats:
        own = columns[comparison.attribute]
        member = own.main[:, comparison.rows[comparison.in_group][:1]]
        joined = Terms(np.broadcast_to(member, own.main.shape), own.bends)
        as_group = {**columns, comparison.attribute: joined}
        smooth = slopes @ basis_of(list(as_group.values()), comparison.rows).terms
        smooth += offsets[comparison.rows].T
        features = _tree_features(as_group, comparison.rows, smooth)
        whole = smooth + np.array([correction(features) for correction in corrections])
        return np.asarray(whole.T)

    return expected


def _tree_features(columns: Mapping[str, Terms], rows: Integers, smooth: Floats) -> Floats:
    # With the smooth fit as a feature, one split can express a cutoff on a weighted sum.
    mains = [column.main[:, rows] for column in columns.values()]
    return np.ascontiguousarray(np.concatenate([smooth, *mains]).T)


def _fit_trees(features: Floats, target: Floats) -> Callable[[Floats], Floats]:
    from sklearn.ensemble import HistGradientBoostingRegressor

    if target.size < FEWEST_ROWS_FOR_TREES:
        return lambda rows: np.zeros(len(rows))
    trees = HistGradientBoostingRegressor(
        learning_rate=0.25,
        max_iter=60,
        max_leaf_nodes=8,
        max_bins=63,
        early_stopping=True,
        validation_fraction=0.15,
        n_iter_no_change=3,
        tol=1e-3 * target.var(),
        random_state=SEED,
    ).fit(features, target)
    return lambda rows: np.asarray(trees.predict(rows))
