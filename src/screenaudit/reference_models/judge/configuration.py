"""How a panel's members agree and disagree."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from screenaudit.reference_models.judge.draw import DIGITS, HIGHEST, LOWEST, Ratings

Configuration = Literal["uniform", "divergent", "coalitional", "minority", "mixed"]

# In the matrices of Barile et al., alike pairs are above 0.54 and unlike ones below 0.41.
ALIKE_FROM = 0.5

MEANINGS: dict[Configuration, str] = {
    "uniform": "all members rate alike",
    "divergent": "no two members rate alike",
    "coalitional": "the members form camps",
    "minority": "one member differs from all the others, who agree",
    "mixed": "some members rate alike, but they form no clear camps",
}


def similarity(some: Ratings, others: Ratings) -> NDArray[np.float64]:
    """For each pair of members, from 0 (opposite ends on everyone) to 1 (the same ratings)."""
    distance = np.sqrt(np.mean((some[:, None] - others[None]) ** 2, axis=2))
    return np.asarray(1 - distance / (HIGHEST - LOWEST)).round(DIGITS)


def configuration_of(ratings: Ratings) -> Configuration:
    alike = similarity(ratings, ratings) >= ALIKE_FROM
    circles = {tuple(np.flatnonzero(row)) for row in alike}
    sizes = sorted(map(len, circles))
    if sum(sizes) > len(ratings):  # They overlap, so they are not camps.
        return "mixed"
    if len(sizes) == 1:
        return "uniform"
    if sizes[-1] == 1:
        return "divergent"
    if sizes[0] > 1:
        return "coalitional"
    return "minority" if len(sizes) == 2 else "mixed"
