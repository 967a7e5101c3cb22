"""Finding the header among a file's first rows, below any titles."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from screenaudit import groups
from screenaudit.errors import InputError
from screenaudit.exports.columns import FIELDS, guess_columns, option
from screenaudit.exports.labels import meaning_of
from screenaudit.exports.layout import Layout
from screenaudit.exports.text import key, listed, quoted, tidy

ROWS_SEARCHED = 50
MAX_COLUMNS = 2_000
_READ_OF_A_CELL = 200
_ONLY_IN_DATA = {*groups.SEXES, *groups.RACES} - {groups.HISPANIC}


class NoHeaderError(InputError):
    """The rows are all data. Its message speaks of applicants, which not every table holds."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Header:
    place: int
    cells: list[str]
    known: int  # How many cells name a column that the audit could use.

    @property
    def merit(self) -> tuple[int, int]:
        filled = _filled(self.cells)
        # A grid's header often leaves the corner above the rows' names empty.
        has_corner = len(filled) > 1 and not self.cells[0].strip()
        count = sum(bool(cell.strip()) for cell in self.cells)
        return self.known, count + (has_corner and not any(map(_is_data, filled)))


def likeliest_header(rows: Iterable[list[str]], layout: Layout) -> Header:
    candidates = (
        Header(place=place, cells=row, known=_known_names(_filled(row), layout))
        for place, row in enumerate(itertools.islice(rows, ROWS_SEARCHED))
    )
    return max(candidates, key=lambda each: each.merit, default=Header(place=0, cells=[], known=0))


def column_names(header: Header) -> list[str]:
    """Refuses a row of data, since later messages would print its cells as column names."""
    filled = _filled(header.cells)
    if not filled:
        raise InputError("The file is empty. Export it again.")
    if len(filled) == 1 or "\0" in filled[0]:
        raise InputError(
            "The file is not a table with columns. Open it in a spreadsheet, and save it as "
            "CSV UTF-8 or xlsx."
        )
    if not header.known and any(map(_is_data, filled)):
        raise NoHeaderError(
            f"None of the first {ROWS_SEARCHED} rows is recognised as the header. The file must be "
            "a table with one row an applicant, below a row of column names such as Gender, Race "
            "and Hired. Add that row, or give its names with --sex, --race and --selected."
        )
    return [tidy(cell) for cell in header.cells]


def is_filled(rows: Sequence[Sequence[str]]) -> bool:
    """Whether a sheet's first rows are a table, and not a page of notes."""
    widths = [width for row in rows if (width := len(_filled(row)))]
    return sum(width > 1 for width in widths) > len(widths) / 2


def lists_people(rows: Sequence[Sequence[str]]) -> bool:
    """Whether sexes or races recur in a sheet's first rows, unlike in a key to codes."""
    cells = Counter(cell for row in rows for cell in _filled(row))
    return any(count > 2 and _describes_someone(cell) for cell, count in cells.items())


def which_sheet(sheets: Sequence[str]) -> str:
    return (
        f"The sheets {listed(map(quoted, sheets))} could each hold the applicants. Choose one, "
        f"with {' or '.join(option('sheet', name) for name in sheets[:20])}, or combine them."
    )


def _filled(row: Sequence[str]) -> list[str]:
    return [cell[:_READ_OF_A_CELL] for cell in row[:MAX_COLUMNS] if cell.strip()]


def _known_names(cells: Sequence[str], layout: Layout) -> int:
    if len(cells) < 2:
        return 0
    named = [name for field in FIELDS if (name := getattr(layout, field))]
    named += layout.features + (() if layout.selected else layout.stages)
    named += itertools.chain(*guess_columns(cells).values())
    found = set(map(key, named)) & set(map(key, cells))
    # "Hired" and "Hispanic or Latino" are also what an applicant's row holds.
    labels = (meaning_of("selected", name) or meaning_of("race", name) for name in found)
    return 0 if all(labels) else len(found)


def _is_data(cell: str) -> bool:
    return _describes_someone(cell) or bool(re.search(r'@|^[\d\W]+$|^\s*[<\[{]|":', cell))


def _describes_someone(cell: str) -> bool:
    return bool({meaning_of("sex", cell), meaning_of("race", cell)} & _ONLY_IN_DATA)
