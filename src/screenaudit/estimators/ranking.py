"""How high lists place their one right answer. Each function gives one value a list."""

import numpy as np

from screenaudit.estimators.paired import Values


def places_of(scores: Values, right: int) -> Values:
    """The places, 1 being best, that the right answer shares with whatever ties with it."""
    better = np.count_nonzero(scores > scores[right])
    return better + np.arange(1.0, np.count_nonzero(scores == scores[right]) + 1)


# A tie earns the mean over its places, which is what breaking it at random would earn.
def hit_rate(places: list[Values], k: int) -> Values:
    """Also called recall at k."""
    return np.array([np.mean(tied <= k) for tied in places])


def ndcg(places: list[Values], k: float = np.inf) -> Values:
    return np.array([np.mean((tied <= k) / np.log2(tied + 1)) for tied in places])


def reciprocal_rank(places: list[Values]) -> Values:
    return np.array([np.mean(1 / tied) for tied in places])
