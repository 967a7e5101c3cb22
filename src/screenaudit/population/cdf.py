"""Cumulative distributions, for drawing with `bisect(cdf, uniform)`."""

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Cdf = Sequence[float]


def cumulative(weights: NDArray[Any]) -> Cdf:
    """The last value is exactly 1, so a uniform number below 1 always lands on some weight."""
    totals = np.cumsum(weights, dtype=np.float64)
    return array("d", (totals / totals[-1]).tobytes())
