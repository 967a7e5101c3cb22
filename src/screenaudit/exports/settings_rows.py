"""Rows, mostly below the table, that hold a figure but no person, such as `Cutoff,,,60`."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from screenaudit.exports.columns import DEMOGRAPHICS, OUTCOMES
from screenaudit.exports.layout import GROUP_FIELDS
from screenaudit.exports.table import UserTable, matching
from screenaudit.exports.text import key, listed, literal

LAST_ROWS = 20
FEWEST_COMPARED = 3
_SETTING = re.compile(
    r"(?:\w+ ){0,3}(?:cut ?offs?|thresholds?|benchmark|target|percentile|quota|pass(?:ing)? "
    r"(?:mark|score|grade|rate)|(?:cut|minimum|min|maximum|max|top|lowest|highest) score)"
    r"(?: \w+){0,3}"
)
_PLAIN_SETTING = r"\W*(?:cut\W?off|threshold|pass(?:ing)? (?:mark|score))\b.*"
_MARKS = (r".*\d.*", r".*@.*", r"\s*\S+\s+\S.*")  # Of an ID, an address and a full name.
Mask = NDArray[np.bool_]


class Settings(NamedTuple):
    rows: Mask
    warnings: list[str]


def find_settings(
    table: UserTable, columns: Mapping[str, str], *, undescribed: Mask, nobody: Mask
) -> Settings:
    """Where a last row could also be someone who answered no question, it is kept, and named."""
    found, doubted = np.zeros(len(nobody), bool), []
    last = np.flatnonzero(~nobody)[::-1][:LAST_ROWS]
    last = last[np.logical_and.accumulate(undescribed[last])]
    # Exports that were pasted together have such rows further up too.
    anywhere = np.flatnonzero(undescribed & ~nobody)
    anywhere = anywhere[matching(table.cells.column(0).take(anywhere), _PLAIN_SETTING)]
    suspects = np.union1d(last, anywhere[-LAST_ROWS:])
    if not suspects.size:
        return Settings(found, [])
    people = table.where(~nobody & ~np.isin(np.arange(len(nobody)), suspects)).sample()
    # Anyone may lack these, and an outcome has checks of its own.
    optional = {columns.get(field) for field in (*DEMOGRAPHICS, "born", *GROUP_FIELDS, *OUTCOMES)}
    optional |= table.borrowed.headers if table.borrowed else set()
    places = [place for place, header in enumerate(table.headers) if header not in optional]
    for row in suspects.tolist():
        cells = {place: table.cells.column(place)[row].as_py().strip() for place in places}
        label = next((place for place, cell in cells.items() if cell), None)
        if label is not None and _is_setting(cells[label], people, label):
            found[row] = True
        elif people.cells.num_rows >= FEWEST_COMPARED and any(_oddities(cells, people)):
            doubted.append(row)
    warnings = []
    if found.any():
        warnings.append(
            "A setting, such as a cutoff, was found among the rows and not counted as an "
            f"applicant: {_named(table, np.flatnonzero(found).tolist())}."
        )
    if doubted:
        warnings.append(
            f"Some rows state no category and are unlike the rest: "
            f"{_named(table, doubted)}. Each was read as an applicant. Delete any that is a note."
        )
    return Settings(found, warnings)


def _is_setting(cell: str, people: UserTable, place: int) -> bool:
    """Unless applicants have the same there: a former employer may be called Target."""
    if not _SETTING.fullmatch(key(cell[:200])):
        return False
    return not matching(people.cells.column(place), rf"\s*{literal(cell)}\s*").any()


def _oddities(cells: Mapping[int, str], people: UserTable) -> Iterator[bool]:
    """For each thing that all the applicants' cells share, whether this row's lacks it."""
    for place, cell in cells.items():
        for mark in (r"(?s).*\S.*", *_MARKS):
            shared = bool(matching(people.cells.column(place), mark).all())
            yield shared and not re.fullmatch(mark, cell)
        # A word where every other row has one of a few, such as a job.
        usual = people.column_at(place)
        few = 10 * len(usual.values) <= people.cells.num_rows
        yield few and key(cell) not in map(key, usual.values.to_pylist())


def _named(table: UserTable, rows: list[int]) -> str:
    return f"row{'s' * (len(rows) > 1)} {listed(map(table.row, rows))}"
