"""Counting each person once a job."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.categories import read_names
from screenaudit.exports.columns import names_applications, names_people, turned_off
from screenaudit.exports.jobs import names_jobs
from screenaudit.exports.labels import ASKED
from screenaudit.exports.layout import Layout
from screenaudit.exports.numbers import MISSING
from screenaudit.exports.table import UserTable, matching
from screenaudit.exports.text import joined, quoted
from screenaudit.groups import Attribute
from screenaudit.questions import UNKNOWN

REPEAT = "Repeat of an applicant"
MOST_CONFLICTS = 0.1  # The share of repeats that may differ in sex or race, as slips do.
Codes = NDArray[np.int64]


@dataclass(frozen=True, slots=True, kw_only=True)
class Repeats:
    rows: NDArray[np.bool_]  # Every row of a person within one job or list but their best.
    categories: dict[str, Codes]  # With what only a repeat said of a person filled in.


def find_repeats(
    table: UserTable,
    columns: Mapping[str, str],
    layout: Layout,
    *,
    within: Codes,
    merit: NDArray[np.float64],
    attributes: Mapping[str, Attribute],
    categories: dict[str, Codes],
) -> Repeats:
    repeats = np.zeros(len(within), bool)
    person = _people(table, columns, layout)
    if person is None or not (recurs := np.bincount(person)[person] > 1).any():
        return Repeats(rows=repeats, categories=categories)
    rows = np.flatnonzero(recurs)
    jobs = [] if layout.rank else list(filter(names_jobs, table.headers))
    suspects = table.where(recurs)
    keys = [person[rows], within[rows], *(read_names(suspects.column(h))[1] for h in jobs)]
    order = np.lexsort((-merit[rows], *keys))
    first = np.ones(len(rows), bool)
    first[1:] = np.any([each[order][1:] != each[order][:-1] for each in keys], axis=0)
    rows, group = rows[order], np.cumsum(first) - 1
    repeats[rows[~first]] = True

    if not (layout.id or "by" in columns or layout.rank or jobs):
        _check_applications(suspects, columns, person[recurs])

    filled, conflicts = {}, np.zeros(len(rows), bool)
    for field, codes in categories.items():
        unknown = attributes[field].categories.index(UNKNOWN)
        said = np.full(first.sum(), unknown)
        np.minimum.at(said, group, codes[rows])
        if attributes[field].marks_a_person:
            conflicts |= (codes[rows] != unknown) & (codes[rows] != said[group])
        filled[field] = codes.copy()
        filled[field][rows] = np.where(codes[rows] == unknown, said[group], codes[rows])
    if not layout.id and conflicts.sum() > max(MOST_CONFLICTS * repeats.sum(), 1):
        fixed = joined((each.noun for each in ASKED.values() if each.marks_a_person), "or")
        raise InputError(
            f"Rows with the same {quoted(columns['id'])} differ in {fixed}, as row "
            f"{table.row(rows[conflicts].min())} does, so it may not identify a person. "
            f"To count every row, give {named.off('id')}; to count each value once a job, give "
            f"{named.given('id', columns['id'])}."
        )
    if not layout.id:  # A lone clash is two people who share an address, such as a couple.
        repeats[rows[np.isin(group, group[conflicts])]] = False
    return Repeats(rows=repeats, categories=filled)


def _check_applications(table: UserTable, columns: Mapping[str, str], person: Codes) -> None:
    """With no job named, a person's two applications could be for one job or for two."""
    for header in filter(names_applications, table.headers):
        pairs = np.column_stack([person, row_kinds([table.text(header)])])
        if "id" in columns and len(np.unique(pairs, axis=0)) > len(np.unique(person)):
            raise InputError(
                f"Some people have several applications under {quoted(header)}, and no column says "
                f"for which jobs. Name that with {named.BY}. Or give "
                f"{named.given('id', columns['id'])} to count each person once, or "
                f"{named.given('id', header)} to count each application."
            )


def count_copies(table: UserTable) -> int:
    """Rows that are the same as an earlier one in every cell."""
    return int(table.cells.num_rows) - len(np.unique(row_kinds(table.cells.columns)))


def _people(table: UserTable, columns: Mapping[str, str], layout: Layout) -> Codes | None:
    """A number for each row, which rows of one person share."""
    if turned_off(layout, "id") or ("count" in columns and not layout.id):
        return None
    if "id" not in columns:
        return _copied_people(table)
    names = pc.ascii_lower(pc.utf8_trim_whitespace(table.text(columns["id"])))
    person = row_kinds([names])
    nobodys = np.bincount(person)[person] > 1  # Only an ID that recurs is worth matching.
    nobodys[nobodys] = matching(names.filter(nobodys), MISSING)
    return np.where(nobodys, len(person) + np.arange(len(person)), person)


def _copied_people(table: UserTable) -> Codes | None:
    """With no ID, a copy of a row with a name in it is a duplicate, unless namesakes abound."""
    naming = [names_people(header) for header in table.headers]
    if not any(naming):
        return None
    names = [cells for cells, is_name in zip(table.cells.columns, naming, strict=True) if is_name]
    rest = [
        cells for cells, is_name in zip(table.cells.columns, naming, strict=True) if not is_name
    ]
    nameless = np.all([matching(cells, rf"\s*(?:{MISSING})\s*") for cells in names], axis=0)
    person = row_kinds(table.cells.columns)
    kinds, kinds_of_name, kinds_of_rest = (
        len(np.unique(codes[~nameless])) for codes in (person, row_kinds(names), row_kinds(rest))
    )
    rows = int((~nameless).sum())
    names_tell = kinds - kinds_of_name <= 0.1 * (rows - kinds) and 3 * kinds_of_name >= rows
    rest_tells = kinds_of_rest >= 0.5 * kinds and 3 * kinds >= rows
    if not (names_tell or rest_tells):
        return None
    return np.where(nameless, len(person) + np.arange(len(person)), person)


def row_kinds(columns: list[pa.ChunkedArray]) -> Codes:
    whole = pc.binary_join_element_wise(*columns, "\0") if len(columns) > 1 else columns[0]
    codes: Codes = pc.dictionary_encode(whole).combine_chunks().indices.to_numpy().astype(np.int64)
    return codes
