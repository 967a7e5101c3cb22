"""Finding the header among a file's first rows, below any titles."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.columns import FIELDS, guess_columns
from screenaudit.exports.labels import ASKED, FOLLOW_UPS, meaning_of
from screenaudit.exports.layout import Layout
from screenaudit.exports.text import joined, key, listed, quoted, tidy
from screenaudit.options import Option

ROWS_SEARCHED = 50
MAX_COLUMNS = 2_000
_READ_OF_A_CELL = 200
_MARKING = [field for field, attribute in ASKED.items() if attribute.marks_a_person]
# A follow-up's group also heads the column that asks about it.
_ONLY_IN_DATA = {group for field in _MARKING for group in ASKED[field].groups} - {
    follow_up.group for follow_up in FOLLOW_UPS.values()
}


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
        options = [f"{Option(field)}" for field in (*_MARKING, "selected")]
        raise NoHeaderError(
            f"None of the first {ROWS_SEARCHED} rows is recognized as the header. The file must be "
            "a table with one row an applicant, below a row of column names such as Gender, Race "
            f"and Hired. Add that row, or give its names with {joined(options, 'and')}."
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


def which_sheet(sheets: Sequence[str], layout: Layout) -> str:
    choices = " or ".join(named.given(layout.sheet_option, name) for name in sheets[:20])
    return (
        f"The sheets {listed(map(quoted, sheets))} could each hold the applicants. Choose one, "
        f"with {choices}. If they hold different people, as with a sheet for each job, "
        f"{named.given(layout.sheet_option, named.EVERY_SHEET)} reads them together."
    )


def _filled(row: Sequence[str]) -> list[str]:
    return [cell[:_READ_OF_A_CELL] for cell in row[:MAX_COLUMNS] if cell.strip()]


def _known_names(cells: Sequence[str], layout: Layout) -> int:
    if len(cells) < 2:
        return 0
    names = [name for field in FIELDS if (name := layout.said(field))]
    names += layout.groups + layout.id_headers
    names += layout.features + (() if layout.selected else layout.stages)
    names += itertools.chain(*guess_columns(cells).values())
    found = set(map(key, names)) & set(map(key, cells))
    # "Hired" and "Hispanic or Latino" are also what an applicant's row holds.
    labels = (any(meaning_of(f, name) for f in ("selected", *FOLLOW_UPS)) for name in found)
    return 0 if all(labels) else len(found)


def _is_data(cell: str) -> bool:
    return _describes_someone(cell) or bool(re.search(r'@|^[\d\W]+$|^\s*[<\[{]|":', cell))


def _describes_someone(cell: str) -> bool:
    return any(meaning_of(field, cell) in _ONLY_IN_DATA for field in _MARKING)
