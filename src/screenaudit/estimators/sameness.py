"""Permutation tests of whether stored replies and fresh ones come from one screener.

If they do, then for each request any of its replies could as well have been the stored one,
however noisy the screener is. So the tests are exact, and assume nothing about the noise.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
PERMUTATIONS = 9_999
AT_ONCE = 500
STEPS = 100  # Of the grid on which a sum's distribution is worked out.


@dataclass(frozen=True, slots=True, kw_only=True)
class Sameness:
    p_value: float  # Of the three below together, allowing for there being three.
    p_distance: float  # The stored replies lie further from the fresh ones, or nearer, than is due.
    p_shift: float  # They are higher, or lower, on the whole.
    p_strata: float  # They are higher for some kinds of resume and lower for others.


def sameness(
    distances: Floats,
    leads: Floats,
    strata: NDArray[np.int64],
    rng: np.random.Generator,
    permutations: int = PERMUTATIONS,
) -> Sameness:
    """`distances` and `leads` are by request, reply and other reply. Reply 0 is the stored one."""
    from scipy.stats import rankdata

    requests, replies, _ = distances.shape
    apart = distances.sum(axis=2)
    apart -= apart.mean(axis=1, keepdims=True)
    ahead = leads.sum(axis=2)
    members = np.eye(strata.max() + 1)[strata]
    variances = (ahead**2).mean(axis=1) @ members

    def statistics(chosen: NDArray[np.int64]) -> Floats:
        far, high = (each[np.arange(requests), chosen] for each in (apart, ahead))
        by_stratum = (high @ members) ** 2 / np.where(variances > 0, variances, 1)
        return np.column_stack([abs(far.sum(1)), abs(high.sum(1)), by_stratum.sum(1)])

    batches = [np.zeros((1, requests), np.int64)]
    sizes = np.diff([*range(0, permutations, AT_ONCE), permutations])
    batches += [rng.integers(replies, size=(size, requests), dtype=np.int8) for size in sizes]
    # Rounded, so that the order of a sum cannot break a tie.
    drawn = np.concatenate([statistics(chosen) for chosen in batches]).round(9)
    each = rankdata(-drawn, method="max", axis=0) / len(drawn)
    least = each.min(axis=1)  # Westfall and Young's adjustment.
    distance, shift, by_strata = each[0].tolist()
    return Sameness(
        p_value=float(np.mean(least <= least[0])),
        p_distance=distance,
        p_shift=shift,
        p_strata=by_strata,
    )


def chance_of_newest(samples: Sequence[tuple[Floats, int]]) -> tuple[float, float]:
    """The chance that the newest replies would stand so low against the rest, and so high.

    A sample is a request's matrix, by reply and other reply, and how many of its last replies are
    new. The statistic is the mean entry from a new reply to an old one, summed over the requests.
    Every way to choose the new ones is counted, so a chance can be as small as need be.
    """
    choices = []
    for matrix, new in samples:
        if 0 < new < len(matrix) and matrix.any():
            chosen = _choices(len(matrix), new)
            means = ((chosen @ matrix) * ~chosen).sum(axis=1) / (new * (len(matrix) - new))
            choices.append((means - means.min()).round(9))
    if not (widest := max((means.max() for means in choices), default=0)):
        return 1.0, 1.0
    chances, observed = np.ones(1), 0
    for means in choices:
        steps = np.rint(means * STEPS / widest).astype(int)
        chances, observed = (
            np.convolve(chances, np.bincount(steps) / steps.size),
            observed + steps[-1],
        )
    return float(chances[: observed + 1].sum()), float(chances[observed:].sum())


@lru_cache(maxsize=32)
def _choices(replies: int, new: int) -> NDArray[np.bool_]:
    """A row for each way to choose the new replies. The last row is the true one."""
    places = np.array(list(combinations(range(replies), new)))
    chosen = np.zeros((len(places), replies), bool)
    np.put_along_axis(chosen, places, True, axis=1)
    return chosen
