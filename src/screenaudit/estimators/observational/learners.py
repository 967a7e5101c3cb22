"""Penalised regressions that choose their own penalties.

A split needs about a thousand fits, too many for boosted trees or a cross-validated search. Each
block of terms gets the penalty that makes the data most likely (MacKay's evidence updates), so
bends and products that the data do not support fade out.
"""

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri
from scipy.special import expit

from screenaudit.estimators.observational.basis import Basis
from screenaudit.estimators.observational.sample import Floats, Integers, Mask

FIRST_PENALTY = 10.0
PENALTY_RANGE = (1e-3, 1e6)
PENALTY_UPDATES = 4
MOST_NEWTON_STEPS = 25
SETTLED_LOG_ODDS = 0.03
LARGEST_STEP = 2.0
MOST_CONTROLS_PER_CASE = 4  # More rows of the larger group add time and almost no precision.


class Ridge:
    """Least squares on chosen rows of a basis, for any number of targets."""

    def __init__(self, basis: Basis, train: Mask) -> None:
        self._blocks = basis.blocks
        self._train = train
        self._terms = basis.terms[:, train]
        self._gram = self._terms @ self._terms.T

    def coefficients(self, target: Floats) -> Floats:
        known = target[self._train]
        centred = known - known.mean()
        moments, squares = self._terms @ centred, centred @ centred
        penalties = _first_penalties(self._blocks)
        for _ in range(PENALTY_UPDATES):
            slopes, freedom = _solve(self._gram, moments, penalties[self._blocks])
            unexplained = squares - slopes @ (2 * moments - self._gram @ slopes)
            noise = max(unexplained, 0) / max(known.size - freedom.sum(), 1)
            penalties = _likelier_penalties(slopes, freedom, self._blocks, noise)
        slopes[0] += known.mean()
        return slopes


def log_likelihood_ratio(basis: Basis, in_group: Mask, train: Mask) -> Floats:
    """For every row, the log odds of being in the group if both groups were equally large."""
    cases, controls = np.flatnonzero(train & in_group), np.flatnonzero(train & ~in_group)
    most = max(MOST_CONTROLS_PER_CASE * min(cases.size, controls.size), 500)
    cases, controls = cases[:most], controls[:most]
    rows = np.concatenate([cases, controls])
    terms, labels = basis.terms[:, rows], in_group[rows]
    coarse = terms.astype(np.float32)  # The curvature only steers the steps, so may be rough.
    base = np.log(cases.size / controls.size)

    slopes, log_odds = np.zeros(len(terms)), np.full(rows.size, base)
    penalties = _first_penalties(basis.blocks)
    for _ in range(MOST_NEWTON_STEPS):
        chance = expit(log_odds)
        weighted = coarse * np.sqrt(chance * (1 - chance)).astype(np.float32)
        curvature = (weighted @ weighted.T).astype(float)
        curvature[np.diag_indices_from(curvature)] *= 1 + 1e-4  # Outweighs the rounding.
        moments = curvature @ slopes + terms @ (labels - chance)
        for _ in range(2):
            proposed, freedom = _solve(curvature, moments, penalties[basis.blocks])
            penalties = _likelier_penalties(proposed, freedom, basis.blocks, 1.0)
        change = (proposed - slopes) @ terms
        size = np.sqrt(np.mean(change**2))
        step = LARGEST_STEP / max(size, LARGEST_STEP)
        slopes, log_odds = slopes + step * (proposed - slopes), log_odds + step * change
        if size < SETTLED_LOG_ODDS:
            break
    return np.asarray(slopes @ basis.terms)


def _first_penalties(blocks: Integers) -> Floats:
    penalties = np.full(blocks[-1] + 1, FIRST_PENALTY)
    penalties[0] = PENALTY_RANGE[0]
    return penalties


def _solve(gram: Floats, moments: Floats, penalties: Floats) -> tuple[Floats, Floats]:
    """The penalised slopes, and the degrees of freedom that each uses."""
    factor, _ = dpotrf(gram + np.diag(penalties), lower=True)
    root, _ = dtrtri(factor, lower=True)
    return root.T @ (root @ moments), 1 - penalties * np.einsum("ij,ij->j", root, root)


def _likelier_penalties(slopes: Floats, freedom: Floats, blocks: Integers, noise: float) -> Floats:
    sizes = np.bincount(blocks, slopes**2) + 1e-200
    penalties = np.clip(noise * np.bincount(blocks, freedom) / sizes, *PENALTY_RANGE)
    penalties[0] = PENALTY_RANGE[0]
    return np.asarray(penalties)
