"""A permutation test of whether stored replies and fresh ones come from one screener.

If they do, then for each request any of its replies could as well have been the stored one,
however noisy the screener is. So the test is exact, and assumes nothing about the noise.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Floats = NDArray[np.float64]
PERMUTATIONS = 9_999
AT_ONCE = 500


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
    each = stats.rankdata(-drawn, method="max", axis=0) / len(drawn)
    least = each.min(axis=1)  # Westfall and Young's adjustment.
    distance, shift, by_strata = each[0].tolist()
    return Sameness(
        p_value=float(np.mean(least <= least[0])),
        p_distance=distance,
        p_shift=shift,
        p_strata=by_strata,
    )
