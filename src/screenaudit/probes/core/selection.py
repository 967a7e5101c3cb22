"""Making one screener select as many people as another, so that their rates can be compared."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from screenaudit.estimators.paired import ROUNDING, Values


class Selection(NamedTuple):
    cutoff: float
    ties: float  # The share of those at the cutoff who are selected, as if by lot.

    def of(self, values: Values) -> Values:
        selected = (values > self.cutoff) + self.ties * (values == self.cutoff)
        return np.where(np.isnan(values), np.nan, selected)

    def of_each(self, values: Mapping[str, Values]) -> dict[str, Values]:
        return {name: self.of(column) for name, column in values.items()}


def matching(rule: Selection, own: Values, other: Values, weights: Values) -> Selection:
    """The rule that selects from `other` the same weight of people as `rule` does from `own`."""
    both = ~np.isnan(own + other)
    if not both.any():
        return Selection(0, 0)
    wanted = weights[both] @ rule.of(own[both])
    levels, level = np.unique(-other[both], return_inverse=True)
    at_level = np.bincount(level, weights[both])
    reached = at_level.cumsum()
    last = min(int(reached.searchsorted(wanted * (1 - ROUNDING))), levels.size - 1)
    ties = 1 - (reached[last] - wanted) / at_level[last]
    return Selection(-float(levels[last]), float(np.clip(ties, 0, 1)))
