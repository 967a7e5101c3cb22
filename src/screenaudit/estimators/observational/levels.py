"""Columns with too many levels for one term each, such as the ZIP code.

Outcome models get each level's own effect, unshrunk. Shrinking it would leave some of a
neighbourhood's penalty in the residuals, where it would be read as a direct effect of the group
that lives there. Propensity models, which need no such care, get each level's shrunken group share.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit

from screenaudit.estimators.observational.basis import MOST_DUMMIES
from screenaudit.estimators.observational.sample import Column, Floats, Integers, Mask

SWEEPS = 8  # Passes over the columns, when there are several.
RARE_LEVEL, MOST_RARE_SHARE = 3, 0.05


def has_many_levels(column: Column) -> bool:
    return len(column.levels) > MOST_DUMMIES


def is_thin(column: Column) -> bool:
    """Whether many rows are at levels so rare that the other folds may not hold them at all."""
    if not has_many_levels(column):
        return False
    return bool(np.mean(np.bincount(column.codes)[column.codes] < RARE_LEVEL) > MOST_RARE_SHARE)


class LevelEffects:
    """Fixed effects of the many-levelled columns among those given, net of linear covariates."""

    def __init__(self, columns: Sequence[Column], covariates: Floats, train: Mask) -> None:
        self._codes = [column.codes for column in columns if has_many_levels(column)]
        self._train = train
        if self._codes:
            self._covariates = covariates[:, train]
            self._within = self._covariates - self._level_parts(self._covariates)[:, train]
            gram = self._within @ self._within.T
            # The small ridge silences a covariate that never varies within a level.
            self._gram = gram + 1e-4 * train.sum() * np.eye(len(gram))

    def of(self, targets: Floats) -> Floats:
        """Every row's effect on each target (one a column). A level never seen has none."""
        if not self._codes:
            return np.zeros_like(targets)
        known = targets[self._train].T
        slopes = np.linalg.solve(self._gram, self._within @ (known.T - known.mean(axis=1)))
        leftover = known - slopes.T @ self._covariates
        return self._level_parts(leftover - leftover.mean(axis=1, keepdims=True)).T

    def _level_parts(self, known: Floats) -> Floats:
        parts, left = np.zeros((len(known), self._train.size)), known.copy()
        for codes in self._codes * (SWEEPS if len(self._codes) > 1 else 1):
            seen, size = codes[self._train], codes.max() + 1
            counts = np.bincount(seen, minlength=size).clip(min=1)
            means = np.array([np.bincount(seen, row, size) for row in left]) / counts
            parts += means[:, codes]
            left -= means[:, seen]
        return parts


def level_log_odds(codes: Integers, in_group: Mask, folds: Integers, held_out: int) -> Floats:
    """The group's share at each row's level, shrunk toward its overall share at a rare level.

    No row sees its own fold or the held-out one, so a model cannot read its label back.
    """
    train = folds != held_out
    overall = in_group[train].mean()
    shape = (int(folds.max()) + 1, int(codes.max()) + 1)
    cells = np.ravel_multi_index((folds[train], codes[train]), shape)
    deviations = in_group[train] - overall
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    sums = np.bincount(cells, deviations, shape[0] * shape[1]).reshape(shape)
    level_counts, level_sums = counts.sum(axis=0), sums.sum(axis=0)

    squares = deviations @ deviations
    pairs = max(level_counts @ (level_counts - 1), 1)
    alike = (level_sums @ level_sums - squares) / pairs  # Covariance of two rows of one level.
    correlation = np.clip(alike * deviations.size / squares, 1e-3, 0.95)
    shrunk = (level_sums - sums) / (level_counts - counts + 1 / correlation - 1)
    return np.asarray(logit((overall + shrunk[folds, codes]).clip(1e-4, 1 - 1e-4)))
