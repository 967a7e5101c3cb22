"""The rows and columns that the observational estimators work on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Mask = NDArray[np.bool_]

SEED = 0
FEWEST_IN_GROUP = 50


@dataclass(frozen=True, slots=True)
class Column:
    """Numbers, with NaN for a blank, or each row's place in `levels`."""

    name: str
    values: Floats
    levels: tuple[str, ...] = ()

    @property
    def codes(self) -> Integers:
        return self.values.astype(np.intp)

    def take(self, rows: Integers) -> "Column":
        return replace(self, values=self.values[rows])


@dataclass(frozen=True, slots=True, kw_only=True)
class Sample:
    """One row a person, in random order."""

    outcomes: Floats  # One column for each scale.
    attributes: tuple[Column, ...]
    business: tuple[Column, ...]
    proxies: tuple[Column, ...]
    context: tuple[Column, ...]

    @property
    def features(self) -> tuple[Column, ...]:
        return (*self.business, *self.proxies, *self.context)

    def background(self, attribute: str) -> tuple[Column, ...]:
        """What is held fixed when comparing groups: the context and the other attributes."""
        return (*(column for column in self.attributes if column.name != attribute), *self.context)


@dataclass(frozen=True, slots=True, kw_only=True)
class ComparedRows:
    """Two groups of one attribute, and the rows of the sample that stand for them."""

    attribute: str
    group: str
    reference: str
    rows: Integers
    in_group: Mask  # For each of `rows`; the others are in the reference group.

    @property
    def smaller_size(self) -> int:
        return int(min(self.in_group.sum(), (~self.in_group).sum()))


def category(name: str, labels: Sequence[str]) -> Column:
    levels, codes = np.unique(np.array(labels, dtype=object), return_inverse=True)
    return Column(name, codes.astype(float), tuple(levels))
