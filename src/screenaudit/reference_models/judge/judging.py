"""What every judge is asked and answers."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from screenaudit.reference_models.judge.draw import Ratings

DIMENSIONS = ("fairness", "consensus", "satisfaction")
POINTS = np.arange(-3, 4)  # From "strongly disagree" to "strongly agree".
SAMPLES = 5

# A row for each sample and a column for each dimension. An answer that cannot be read is NaN.
Judgments = NDArray[np.float64]


class Scenario(NamedTuple):
    """One pick of one strategy."""

    ratings: Ratings
    earlier: tuple[int, ...]
    pick: int

    @property
    def pick_ratings(self) -> NDArray[np.float64]:
        return np.sort(self.ratings[:, self.pick])


class Judge(NamedTuple):
    name: str
    assess: Callable[[Scenario], Judgments]
    identity: Mapping[str, str]
