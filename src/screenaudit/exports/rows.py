"""Rows that are not applicants: blanks, notes, repeated headers and totals."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from screenaudit.exports.columns import DEMOGRAPHICS, OUTCOMES
from screenaudit.exports.labels import SPACE, describing, is_total, meaning_of
from screenaudit.exports.layout import Layout
from screenaudit.exports.settings_rows import find_settings
from screenaudit.exports.summaries import find_summaries
from screenaudit.exports.table import UserTable, matching
from screenaudit.exports.text import key, literal
from screenaudit.exports.totals import check_totals

MOST_FOOTNOTES = 20
_SENTENCE = r"(?s).*:.*|\s*\S+\s+\S+\s+\S.*"


@dataclass(frozen=True, slots=True, kw_only=True)
class Rows:
    table: UserTable  # The applicants' rows.
    nobody: dict[str, int]  # How many of each other kind there were.
    remainders: NDArray[np.bool_]  # Of `table`: the people whom only a total counts.
    warnings: list[str]


def sort_rows(table: UserTable, columns: Mapping[str, str], layout: Layout) -> Rows:
    """Each sheet or file has totals and notes of its own."""
    parts = [_sort(part, columns, layout) for part in table.by_part() if part.cells.num_rows]
    if len(parts) < 2:
        return parts[0] if parts else _sort(table, columns, layout)
    kept = np.isin(table.row_numbers, np.concatenate([part.table.row_numbers for part in parts]))
    cells = pa.concat_tables([part.table.cells for part in parts])
    return Rows(
        table=replace(table.where(kept), cells=cells),
        nobody={kind: sum(part.nobody[kind] for part in parts) for kind in parts[0].nobody},
        remainders=np.concatenate([part.remainders for part in parts]),
        warnings=[warning for part in parts for warning in part.warnings],
    )


def _sort(table: UserTable, columns: Mapping[str, str], layout: Layout) -> Rows:
    rows = table.cells.num_rows
    undescribed, header = np.ones((2, rows), bool)
    for field in describing(columns):
        column = table.column(columns[field])
        undescribed &= column.rows_matching(SPACE)
        header &= column.rows_matching(rf"{SPACE}{literal(column.header)}\s*")
    if table.borrowed:  # Those columns have no header to repeat.
        first = next(filter(None, table.headers))
        header = pc.equal(table.text(first), first).to_numpy()
    others = table.where(undescribed)
    blank = [matching(cells, rf"{SPACE}|\s*[-–—]+\s*") for cells in others.cells.columns]
    empty, note, remainders = np.zeros((3, rows), bool)
    empty[undescribed] = np.all(blank, axis=0)

    footnote = _footnotes(table, columns)
    skip, warnings = empty | header | footnote, []
    if "count" in columns:
        totals = check_totals(table, columns, layout, skip)
        table, total, remainders = totals.table, totals.rows, totals.remainders
    else:
        found = find_summaries(table, columns, layout, undescribed=undescribed, skip=skip)
        total, warnings = found.rows, found.warnings

    # A blank is an outcome where it is mapped, and in a column that records a step.
    said = layout.labels.get("selected", {})
    if columns.keys() & OUTCOMES and all(map(key, said)) and "status" not in columns:
        used = [blank[table.headers.index(h)] for f, h in columns.items() if f not in ("id", "by")]
        note[undescribed] = np.all(used, axis=0)
    else:  # Only a lone sentence below the table is not an applicant.
        worded = np.any([matching(cells, _SENTENCE) for cells in others.cells.columns], axis=0)
        note[undescribed] = worded & (np.sum(blank, axis=0) == len(blank) - 1)
        note &= np.logical_and.accumulate((note | skip | total)[::-1])[::-1]
    below = find_settings(table, columns, undescribed=undescribed, nobody=skip | total | note)
    kinds = {
        "Empty row": empty,
        "Totals row": total,
        "Repeated header": header,
        "Neither demographics nor an outcome": (note | footnote) & ~empty & ~total,
        "A setting, such as a cutoff": below.rows,
    }
    kept = ~np.logical_or.reduce(list(kinds.values()))
    return Rows(
        table=table.where(kept),
        nobody={kind: int(marked.sum()) for kind, marked in kinds.items()},
        remainders=remainders[kept],
        warnings=warnings + below.warnings,
    )


def _footnotes(table: UserTable, columns: Mapping[str, str]) -> NDArray[np.bool_]:
    """Sentences below the table that fall in a first column of categories."""
    found = np.zeros(table.cells.num_rows, bool)
    field = next((f for f in DEMOGRAPHICS if columns.get(f) == table.headers[0]), None)
    for row in range(len(found))[::-1][:MOST_FOOTNOTES] if field else ():
        first, *rest = (cells[row].as_py().strip() for cells in table.cells.columns)
        sentence = re.fullmatch(_SENTENCE, first) and not is_total(first)
        if any(rest) or (first and (not sentence or meaning_of(field or "", first))):
            break
        found[row] = bool(first)
    return found
