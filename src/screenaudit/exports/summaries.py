"""Totals and averages among rows that are one person each."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.columns import DEMOGRAPHICS, OUTCOMES
from screenaudit.exports.labels import ALL, AVERAGE, SPACE, TOTAL, describing, meaning_of
from screenaudit.exports.layout import Layout
from screenaudit.exports.numbers import loose_numbers
from screenaudit.exports.table import MOST_LABELS, UserTable, matching
from screenaudit.exports.text import literal
from screenaudit.questions import YES

MOST_CHECKED = 500
FEWEST_SUMMED = 3
LAST_ROWS = 10  # Where a bare figure is taken for a statistic if it equals one.
MANY = 30
_ANY_LABEL = f"{TOTAL}|{AVERAGE}|{ALL}"
_PLAIN_TOTAL = r"\W*(?:grand |sub\W?)?totals?\W*"
# Max and Min are first names too, so these count only in a last row that lacks what others have.
_EXTREME = r"\W*(?:max|min|highest|lowest)(?: score)?\W*"
_PEOPLE = r"(?:applicants?|applications?|candidates?|people|records?|rows?)"
_HEAD_COUNT = re.compile(
    rf"\b(?:total|number of|count of) {_PEOPLE}\W*(\d[\d,]*)\W*$|(\d[\d,]*) {_PEOPLE}\b", re.I
)
Mask = NDArray[np.bool_]


@dataclass(frozen=True, slots=True, kw_only=True)
class Summaries:
    rows: Mask
    warnings: list[str]


def find_summaries(
    table: UserTable, columns: Mapping[str, str], layout: Layout, *, undescribed: Mask, skip: Mask
) -> Summaries:
    """`skip` marks the rows that are already known to be nobody."""
    labelled = _labelled(table, columns, undescribed) & ~skip
    people = ~labelled & ~skip
    header = next((columns[field] for field in OUTCOMES if field in columns), None)
    if header is None:
        figures = stated = np.full(len(skip), np.nan)
    else:
        column = table.column(header)
        figures = stated = loose_numbers(column)
        if "selected" in columns and len(column.values) <= MOST_LABELS:
            yes = column.rows_where(lambda label: meaning_of("selected", label) == YES)
            figures = np.where(np.isnan(stated) | yes, yes, stated).astype(float)

    found = labelled.copy()
    whole = np.nansum(figures[people & ~undescribed])
    suspects = _suspects(table, columns, undescribed, people, figures, stated, layout)
    sure = people.copy()
    sure[suspects] = False
    for row in suspects:
        people[row] = False
        found[row] = any(
            _agrees(table, row, among, figures, header, labelled=False) for among in (sure, people)
        )
        # A figure of about the size of the sum is no person's, even if it does not add up.
        if not found[row] and people.sum() > MANY and stated[row] > whole / 2 > 0:
            found[row] = labelled[row] = row > np.flatnonzero(people)[-1]
        people[row] = not found[row]
    if layout.totals == "ignore":
        return Summaries(rows=found, warnings=[])
    wrong = []
    for row in np.flatnonzero(labelled)[-MOST_CHECKED:]:
        _check_head_count(table, row, int(people.sum()))
        if not np.isnan(stated[row]) and not _agrees(table, row, people, figures, header):
            wrong.append(row)
    warnings = [
        f"Row {table.row(row)} was set aside as a total or an average, but its figure does not "
        "follow from the applicants’ rows. Check that the export is complete."
        for row in wrong[:1]
    ]
    return Summaries(rows=found, warnings=warnings)


def _labelled(table: UserTable, columns: Mapping[str, str], undescribed: Mask) -> Mask:
    found = np.zeros(len(undescribed), bool)
    for field in describing(columns):
        found |= table.column(columns[field]).rows_matching(_ANY_LABEL)
    if "by" in columns:
        found |= table.column(columns["by"]).rows_matching(f"{_PLAIN_TOTAL}|all jobs")
    # Someone with a sex or race is an applicant, even if a former employer is called Total.
    others, rows = table.where(undescribed), np.flatnonzero(undescribed)
    first = np.ones(len(rows), bool)  # Whether the cells to the left are empty.
    for place, cells in enumerate(others.cells.columns if rows.size else ()):
        if (marked := matching(cells, _ANY_LABEL)).any():
            codes = table.column_at(place).codes
            also_of_people = np.isin(codes[rows], codes[~undescribed & ~found])
            plain = matching(cells, _PLAIN_TOTAL) & (place < 3)
            found[rows] |= plain | (marked & first & ~also_of_people)
        first &= matching(cells, SPACE)
    return found


def _suspects(
    table: UserTable,
    columns: Mapping[str, str],
    undescribed: Mask,
    people: Mask,
    figures: NDArray[np.float64],
    stated: NDArray[np.float64],
    layout: Layout,
) -> list[int]:
    """Rows that are totals only if their figure is a sum or a mean of others."""
    usual = figures[people & ~undescribed & ~np.isnan(figures)]
    if layout.totals == "none" or layout.rank or len(usual) < FEWEST_SUMMED:
        return []
    titled = matching(table.cells.column(0), f"{TOTAL}|{AVERAGE}")
    if "by" in columns:
        titled |= table.column(columns["by"]).rows_matching(f"{TOTAL}|{AVERAGE}")
    usual = figures[people & ~undescribed & ~titled & ~np.isnan(figures)]
    fraction = stated % 1 > 0
    beyond = stated > usual.max(initial=-np.inf)
    suspects = (undescribed & beyond) | (titled & (beyond | fraction))

    # An applicant who gave no sex or race can have the mean score too, but has an ID or a job.
    described = table.where(people & ~undescribed & ~titled).sample().cells.columns
    always_filled = [not matching(cells, SPACE).any() for cells in described]
    for row in np.flatnonzero(people)[::-1][:LAST_ROWS]:
        if not (undescribed[row] or titled[row]):
            break
        lacking = sum(
            always and not cells[row].as_py().strip()
            for cells, always, header in zip(
                table.cells.columns, always_filled, table.headers, strict=True
            )
            if header not in map(columns.get, DEMOGRAPHICS)
        )
        suspects[row] |= titled[row] or lacking > 0 or (fraction[row] and not (usual % 1).any())
    return list(map(int, np.flatnonzero(suspects & people & ~np.isnan(stated))[-MOST_CHECKED:]))


def _agrees(
    table: UserTable,
    row: int,
    people: Mask,
    figures: NDArray[np.float64],
    header: str | None,
    *,
    labelled: bool = True,
) -> bool:
    """Whether the row's figure, as rounded, is a statistic of the rows that it could cover."""
    text = table.text(header or "")[row].as_py().strip()
    stated = loose_numbers(table.where(np.arange(len(people)) == row).column(header or ""))[0]
    decimals = len(found[1]) if (found := re.search(r"[.,](\d+)\W*$", text)) else 0
    for scope in _scopes(table, row, people):
        values = figures[scope & ~np.isnan(figures)]
        if len(values) < (1 if labelled else FEWEST_SUMMED):
            continue
        statistics = [values.sum(), values.mean(), 100 * values.mean() if "%" in text else np.nan]
        if re.fullmatch(_EXTREME, table.cells.column(0)[row].as_py(), re.IGNORECASE):
            statistics += [values.min(), values.max()]
        if labelled:
            statistics += [scope.sum(), len(values), np.median(values), values.min(), values.max()]
            statistics += [values.std(), values.std(ddof=1) if len(values) > 1 else 0]
        if (np.abs(np.array(statistics) - stated) <= 0.5 * 10.0**-decimals + 1e-9).any():
            return True
    return False


def _scopes(table: UserTable, row: int, people: Mask) -> Iterator[Mask]:
    """The rows just above, all of them, those just below, and those that share a label."""
    block = np.cumsum(~people)
    yield people & (block == block[row] - 1)
    yield people
    yield people & (block == block[row])
    every_label = people.copy()
    for cells in table.cells.columns:
        label = re.sub(r"(?i)\W*\b(?:(?:sub)?total|average|count)\b\W*", "", cells[row].as_py())
        if re.search(r"[^\W\d]", label):
            alike = people & matching(cells, rf"\s*{literal(label.strip()[:200])}\s*")
            every_label &= alike | ~alike.any()
            yield alike
    yield every_label


def _check_head_count(table: UserTable, row: int, people: int) -> None:
    cells = [cell[row].as_py().strip() for cell in table.cells.columns]
    found = _HEAD_COUNT.search(" ".join(filter(None, cells)))
    if found and (stated := int((found[1] or found[2]).replace(",", "")[:15])) > people:
        raise InputError(
            f"Row {table.row(row)} gives a total of {stated:,} applicants, but the file "
            f"has rows for {people:,}. Export it again in full, or audit these rows as they stand "
            f"with {named.TOTALS.given('ignore')}."
        )
