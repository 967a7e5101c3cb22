"""A user's table as columns of text, whatever it was saved as."""

import itertools
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

SAMPLED_ROWS = 5_000
PART = 10**8  # Added to a row's number for each sheet or file that is stacked above its own.
MOST_LABELS = 60  # A column with more spellings than this holds no categories.


class Borrowed(NamedTuple):
    """The columns that were joined on from a second file."""

    parts: tuple[str, ...]  # Its name, or its sheets' where there are several.
    headers: frozenset[str]
    row_numbers: NDArray[np.int64]  # In that file. 0 where a row has no match.


@dataclass(frozen=True, slots=True, kw_only=True)
class Column:
    """Cells as codes into their distinct values, so that each spelling is read only once."""

    header: str
    values: pa.Array
    codes: NDArray[np.int32]
    row_numbers: NDArray[np.int64]
    parts: tuple[str, ...] = ()

    def first_row(self, among_values: NDArray[np.bool_]) -> tuple[str, str]:
        """The name and text of the first row that holds one of the marked values."""
        place = among_values[self.codes].argmax()
        text: str = self.values[self.codes[place]].as_py()
        return _row_name(self.row_numbers[place], self.parts), text

    def rows_by_value(self) -> NDArray[np.int64]:
        return np.bincount(self.codes, minlength=len(self.values))

    def rows_matching(self, pattern: str) -> NDArray[np.bool_]:
        return matching(self.values, pattern)[self.codes]

    def rows_where(self, test: Callable[[str], object]) -> NDArray[np.bool_]:
        return np.array([bool(test(value)) for value in self.values.to_pylist()], bool)[self.codes]

    def labels(self, most: int = MOST_LABELS) -> dict[str, int]:
        """The rows of each spelling, or nothing where there are too many to be categories."""
        if len(self.values) > most:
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
    parts: tuple[str, ...] = ()  # The sheets or files that it was stacked from, if several.
    lacking: tuple[tuple[str, str], ...] = ()  # A part, and a header that only others have.
    unread_sheets: tuple[str, ...] = ()  # Those that stacking left out.
    borrowed: Borrowed | None = None

    def row(self, place: int | np.integer[Any]) -> str:
        """How a message names a row, after the word "row"."""
        return _row_name(self.row_numbers[place], self.parts)

    def column(self, header: str) -> Column:
        return self.column_at(self.headers.index(header))

    def column_at(self, place: int) -> Column:
        encoded = pc.dictionary_encode(self.cells.column(place)).combine_chunks()
        numbers, parts = self.row_numbers, self.parts
        if self.borrowed and self.headers[place] in self.borrowed.headers:
            numbers, parts = self.borrowed.row_numbers, self.borrowed.parts
        return Column(
            header=self.headers[place],
            values=encoded.dictionary,
            codes=encoded.indices.to_numpy(),
            row_numbers=numbers,
            parts=parts,
        )

    def columns(self, but: Collection[str] = ()) -> Iterator[Column]:
        return (self.column_at(place) for place, h in enumerate(self.headers) if h not in but)

    def text(self, header: str) -> pa.ChunkedArray:
        return self.cells.column(self.headers.index(header))

    def where(self, kept: NDArray[np.bool_]) -> Self:
        return self if kept.all() else self._rows(self.cells.filter(kept), kept)

    def by_part(self) -> Iterator[Self]:
        edges = np.searchsorted(self.row_numbers, PART * np.arange(max(len(self.parts), 1) + 1))
        for start, end in itertools.pairwise(edges.tolist()):
            yield self._rows(self.cells[start:end], slice(start, end))

    def with_column(self, header: str, text: pa.Array | pa.ChunkedArray) -> Self:
        """In place of any column with that header."""
        if header in self.headers:
            place = self.headers.index(header)
            return replace(self, cells=self.cells.set_column(place, str(place), text))
        cells = self.cells.append_column(str(len(self.headers)), text)
        return replace(self, headers=[*self.headers, header], cells=cells)

    def sample(self) -> Self:
        """Enough rows to tell what each column holds. They are the same every time."""
        if (rows := self.cells.num_rows) <= SAMPLED_ROWS:
            return self
        places = np.sort(np.random.default_rng(0).choice(rows, SAMPLED_ROWS, replace=False))
        return self._rows(self.cells.take(places), places)

    def _rows(self, cells: pa.Table, which: NDArray[Any] | slice) -> Self:
        borrowed = self.borrowed
        if borrowed:
            borrowed = borrowed._replace(row_numbers=borrowed.row_numbers[which])
        return replace(self, cells=cells, row_numbers=self.row_numbers[which], borrowed=borrowed)


def _row_name(number: int, parts: Sequence[str]) -> str:
    part, row = divmod(int(number), PART)
    return f'{row:,} of "{parts[part]}"' if parts else f"{row:,}"


def matching(text: Any, pattern: str) -> NDArray[np.bool_]:
    """Which strings of an Arrow array match the pattern from end to end, in any letter case."""
    found = pc.match_substring_regex(text, f"^(?:{pattern})$", ignore_case=True)
    return np.array(found.to_numpy(zero_copy_only=False), bool)
