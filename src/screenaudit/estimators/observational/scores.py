"""Per-person scores whose mean is an effect, and the interval that follows from them."""

from collections.abc import Sequence

import numpy as np
from scipy.special import stdtr, stdtrit

from screenaudit.estimators.estimate import ALPHA, Estimate
from screenaudit.estimators.observational.sample import Floats


def robust_score(chain: Sequence[Floats], weights: Sequence[Floats]) -> Floats:
    """The last regression of the chain, corrected by each step's weighted residual."""
    score = chain[-1]
    for target, regression, raw in zip(chain, chain[1:], weights, strict=False):
        weight, residual = (raw / raw.mean())[:, None], target - regression
        correction = (weight * residual).mean(axis=0)
        # Centred, so that the variance allows for the weights having been normalised.
        score = score + correction + weight * (residual - correction)
    return score


def uncentred_score(chain: Sequence[Floats], weights: Sequence[Floats]) -> Floats:
    """The same, with each row's score depending on that row's regressions alone."""
    steps = zip(chain, chain[1:], weights, strict=False)
    return chain[-1] + sum((raw / raw.mean())[:, None] * (y - fit) for y, fit, raw in steps)


def mean_of_scores(scores: Floats) -> Estimate:
    """The mean, with a t interval that widens when a few rows carry most of the variance."""
    value, n = float(scores.mean()), scores.size
    squares = (scores - value) ** 2
    if not (total := squares.sum()):
        return Estimate(value=value, low=value, high=value, n=n, p_value=float(value == 0))
    error = np.sqrt(total / (n - 1) / n)
    freedom = 2 / max(np.sum((squares / total) ** 2) - 1 / n, 2 / (n - 1))  # Satterthwaite's.
    margin = float(stdtrit(freedom, 1 - ALPHA / 2) * error)
    p_value = float(2 * stdtr(freedom, -abs(value) / error))
    return Estimate(value=value, low=value - margin, high=value + margin, n=n, p_value=p_value)
