"""A user's table as columns of text, whatever it was saved as."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray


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


@dataclass(frozen=True, slots=True, kw_only=True)
class Table:
    headers: list[str]
    cells: pa.Table  # All text, and never null.
    row_numbers: NDArray[np.int64]  # As a spreadsheet shows them.
    separator: str | None = None

    def column(self, header: str) -> Column:
        encoded = pc.dictionary_encode(self.text(header)).combine_chunks()
        return Column(
            header=header,
            values=encoded.dictionary,
            codes=as_numpy(encoded.indices, np.int32),
            row_numbers=self.row_numbers,
        )

    def text(self, header: str) -> pa.ChunkedArray:
        return self.cells.column(self.headers.index(header))

    def where(self, kept: NDArray[np.bool_]) -> Self:
        if kept.all():
            return self
        return replace(
            self, cells=self.cells.filter(as_mask(kept)), row_numbers=self.row_numbers[kept]
        )


def matching(text: Any, pattern: str) -> NDArray[np.bool_]:
    """Which strings of an Arrow array match the pattern from end to end, in any letter case."""
    found = pc.match_substring_regex(text, f"^(?:{pattern})$", ignore_case=True)
    return as_numpy(found.cast(pa.uint8()), np.uint8).astype(bool)


# Arrow's own conversions import pandas, which takes as long as reading a million rows.
def as_numpy(values: Any, kind: type[np.generic]) -> NDArray[Any]:
    """The values of a fixed-width Arrow array that has no nulls."""
    if not len(values):
        return np.zeros(0, kind)
    array = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
    width = array.type.bit_width // 8
    stored = array.buffers()[1].slice(array.offset * width, len(array) * width)
    return np.frombuffer(stored, kind)


def as_mask(marked: NDArray[np.bool_]) -> pa.Array:
    bits = pa.py_buffer(np.packbits(marked, bitorder="little"))
    return pa.Array.from_buffers(pa.bool_(), len(marked), [None, bits])
