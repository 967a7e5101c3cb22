"""The judge fitted to people's judgments: least squares on a pick's mean and lowest rating."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from screenaudit.reference_models.judge.judging import POINTS, Judgments, Scenario

if TYPE_CHECKING:
    from screenaudit.reference_models.judge.human import Cell

Floats = NDArray[np.float64]


class Regression(NamedTuple):
    coefficients: Floats  # Rows: intercept, mean, lowest. A column for each dimension.
    spread: Floats  # The SD between people who judged the same scenario, for each dimension.

    def expected(self, pick_ratings: Floats) -> Floats:
        return np.clip(_features(pick_ratings) @ self.coefficients, POINTS[0], POINTS[-1])

    def assess(self, scenario: Scenario) -> Judgments:
        return self.expected(scenario.pick_ratings)[None]

    def shares(self, pick_ratings: Floats) -> Floats:
        """For each dimension, how often each point results from normal noise that is rounded."""
        gaps = POINTS[:-1] + 0.5 - self.expected(pick_ratings)[:, None]
        return np.asarray(np.diff(ndtr(gaps / self.spread[:, None]), prepend=0, append=1))


def fit(cells: Sequence["Cell"]) -> Regression:
    """Weighting each cell's means by its size equals a fit to the individual responses."""
    n = np.array([[cell.n] for cell in cells])
    features = np.array([_features(cell.scenario.pick_ratings) for cell in cells])
    means, sds = np.array([cell.means for cell in cells]), np.array([cell.sds for cell in cells])
    coefficients = np.linalg.lstsq(features * np.sqrt(n), means * np.sqrt(n))[0].astype(float)
    return Regression(coefficients, np.sqrt(((n - 1) * sds**2).sum(0) / (n - 1).sum()))


def _features(pick_ratings: Floats) -> Floats:
    return np.array([1, pick_ratings.mean(), pick_ratings.min()])
