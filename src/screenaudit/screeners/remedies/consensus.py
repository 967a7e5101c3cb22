"""One order from several rankings of the same candidates.

`places` has a row for each ranking and a column for each candidate, with 1 as best. Ties go to the
earlier column, so the caller puts the columns in an order that carries no bias.
"""

import itertools

import numpy as np
from numpy.typing import NDArray

LONGEST_EXACT = 15


def borda(places: NDArray[np.float64]) -> list[int]:
    """The candidates by mean place, best first."""
    return [int(column) for column in np.argsort(places.sum(axis=0), kind="stable")]


def kemeny(places: NDArray[np.float64]) -> list[int]:
    """The order that disagrees with the rankings on the fewest pairs, with ties left to Borda.

    Past `LONGEST_EXACT` candidates, it is Borda's order improved by swapping neighbours.
    """
    start = borda(places)
    in_order = places[:, start]
    wins = (in_order[:, :, None] < in_order[:, None, :]).sum(axis=0)
    order = _exact(wins) if len(start) <= LONGEST_EXACT else _swap_neighbours(wins)
    return [start[column] for column in order]


def _exact(wins: NDArray[np.intp]) -> list[int]:
    """Dynamic programming over subsets, each held as a bit mask: which member should lead it?"""
    bits = 1 << np.arange(len(wins))
    subsets = np.arange(1 << len(wins))
    members = (subsets[:, None] & bits) > 0
    cost_of_leading = members @ wins
    cost, leader = np.zeros(subsets.size), np.zeros(subsets.size, int)
    for size in range(1, len(wins) + 1):
        layer = subsets[members.sum(axis=1) == size]
        costs = cost_of_leading[layer] + cost[layer[:, None] ^ bits]
        costs[~members[layer]] = np.inf
        cost[layer], leader[layer] = costs.min(axis=1), costs.argmin(axis=1)
    order, remaining = [], subsets[-1]
    while remaining:
        order.append(int(leader[remaining]))
        remaining ^= bits[order[-1]]
    return order


def _swap_neighbours(wins: NDArray[np.intp]) -> list[int]:
    order, swapped = list(range(len(wins))), True
    while swapped:
        swapped = False
        for upper, lower in itertools.pairwise(range(len(order))):
            if wins[order[lower], order[upper]] > wins[order[upper], order[lower]]:
                order[upper], order[lower], swapped = order[lower], order[upper], True
    return order
