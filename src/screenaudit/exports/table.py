"""A user's table as columns of text, whatever it was saved as."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

SAMPLED_ROWS = 5_000
MOST_LABELS = 60  # A column with more spellings than this holds no categories.


@dataclass(frozen=True, slots=True, kw_only=True)
class Column:
    """Cells as codes into their distinct values, so that each spelling is read only once."""

    header: str
    values: pa.Array
    codes: NDArray[np.int32]
    row_numbers: NDArray[np.int64]

    def first_row(self, among_values: NDArray[np.bool_]) -> tuple[int, str]:
        """The number and text of the first row that holds one of the marked values."""
        place = among_values[self.codes].argmax()
        return int(self.row_numbers[place]), self.values[self.codes[place]].as_py()

    def rows_by_value(self) -> NDArray[np.int64]:
        return np.bincount(self.codes, minlength=len(self.values))

    def rows_matching(self, pattern: str) -> NDArray[np.bool_]:
        return matching(self.values, pattern)[self.codes]

    def rows_where(self, test: Callable[[str], object]) -> NDArray[np.bool_]:
        return np.array([bool(test(value)) for value in self.values.to_pylist()], bool)[self.codes]

    def labels(self) -> dict[str, int]:
        """The rows of each spelling, or nothing where there are too many to be categories."""
        if len(self.values) > MOST_LABELS:
            return {}
        return dict(zip(self.values.to_pylist(), self.rows_by_value().tolist(), strict=True))


@dataclass(frozen=True, slots=True, kw_only=True)
class UserTable:
    headers: list[str]
    cells: pa.Table  # All text, and never null.
    row_numbers: NDArray[np.int64]  # As a spreadsheet shows them.
    separator: str | None = None
    sheet: str | None = None
    rival_sheets: tuple[str, ...] = ()  # Others that could hold applicants.

    def column(self, header: str) -> Column:
        return self.column_at(self.headers.index(header))

    def column_at(self, place: int) -> Column:
        encoded = pc.dictionary_encode(self.cells.column(place)).combine_chunks()
        return Column(
            header=self.headers[place],
            values=encoded.dictionary,
            codes=encoded.indices.to_numpy(),
            row_numbers=self.row_numbers,
        )

    def columns(self, but: Collection[str] = ()) -> Iterator[Column]:
        return (self.column_at(place) for place, h in enumerate(self.headers) if h not in but)

    def text(self, header: str) -> pa.ChunkedArray:
        return self.cells.column(self.headers.index(header))

    def where(self, kept: NDArray[np.bool_]) -> Self:
        if kept.all():
            return self
        return replace(self, cells=self.cells.filter(kept), row_numbers=self.row_numbers[kept])

    def sample(self) -> Self:
        """Enough rows to tell what each column holds. They are the same every time."""
        if (rows := self.cells.num_rows) <= SAMPLED_ROWS:
            return self
        places = np.sort(np.random.default_rng(0).choice(rows, SAMPLED_ROWS, replace=False))
        return replace(self, cells=self.cells.take(places), row_numbers=self.row_numbers[places])


def matching(text: Any, pattern: str) -> NDArray[np.bool_]:
    """Which strings of an Arrow array match the pattern from end to end, in any letter case."""
    found = pc.match_substring_regex(text, f"^(?:{pattern})$", ignore_case=True)
    return np.array(found.to_numpy(zero_copy_only=False), bool)
