"""Who each row is: their category under every attribute that the file allows."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.categories import Categories, read_categories, read_names
from screenaudit.exports.dates import Dates, age_codes, likely_dates, read_ages, read_applied
from screenaudit.exports.labels import ASKED, FOLLOW_UPS, MEANINGS, QUESTIONS, reader_of
from screenaudit.exports.layout import GROUP_FIELDS, Layout
from screenaudit.exports.own_groups import read_own_groups
from screenaudit.exports.sentinels import check_codes
from screenaudit.exports.table import Column, UserTable
from screenaudit.exports.text import folded, quoted
from screenaudit.groups import AGE, Attribute
from screenaudit.questions import UNKNOWN, YES
from screenaudit.results.recorded import LabelMapping


@dataclass(frozen=True, slots=True, kw_only=True)
class Demographics:
    attributes: dict[str, Attribute]
    own: dict[str, Attribute]  # Those that the user added, by field.
    categories: dict[str, NDArray[np.int64]]
    applied: Dates | None
    columns: dict[str, str]  # Less any guess that came to nothing.
    mappings: list[LabelMapping]
    warnings: list[str]


def read_demographics(
    table: UserTable, columns: Mapping[str, str], layout: Layout, people: NDArray[np.int64]
) -> Demographics:
    codes, mappings = _answers(table, columns, layout)
    applied, warnings = _applied(table, columns, layout)
    if "born" in columns and applied is not None:
        codes[AGE.key], unknown_ages = read_ages(table, columns["born"], applied, layout)
        warnings += unknown_ages
    attributes = {key: attribute for key, attribute in ASKED.items() if key in codes}
    added = {}
    for field in (field for field in GROUP_FIELDS if field in columns):
        column, said = table.column(columns[field]), layout.labels.get("group", {})
        own, found, labels = read_own_groups(column, field, people, said)
        if own.key in attributes:
            raise InputError(
                f"{named.GROUPS}: two columns are headed {quoted(own.key)}. Rename one."
            )
        attributes[own.key], added[field], codes[own.key] = own, own, found
        mappings += labels
    return Demographics(
        attributes=attributes,
        own=added,
        categories={key: codes[key] for key in attributes},
        applied=applied,
        columns={
            f: header for f, header in columns.items() if f != "applied" or applied is not None
        },
        mappings=mappings,
        warnings=warnings,
    )


def read_unmatched(
    table: UserTable, described: Demographics, layout: Layout
) -> dict[str, NDArray[np.int64]]:
    """The categories of people whom only a joined file has, as far as its answers tell.

    They are in no table, so an answer that cannot be read is unknown, and nobody is asked about it.
    """
    held = {field: h for field, h in described.columns.items() if h in table.headers}
    codes = {
        key: np.full(table.cells.num_rows, attribute.categories.index(UNKNOWN))
        for key, attribute in described.attributes.items()
    }
    answers = {
        field: _leniently(table.column(held[field]), field, layout.labels.get(field, {}))
        for field in QUESTIONS
        if field in held
    }
    codes = _with_answers(codes, answers)
    if "born" in held and described.applied is not None:
        # When they applied is seldom in that file. The middle of the period is near enough.
        middle = np.quantile(described.applied[described.applied > 0], 0.5, method="lower")
        born = likely_dates(table, held["born"], layout)
        codes[AGE.key] = age_codes(born, np.full_like(born, middle))[0]
    for field, attribute in described.own.items():
        if field in held:
            groups = {folded(m.label): m.meaning for m in described.mappings if m.field == field}
            names, places = read_names(table.column(held[field]))
            found = [attribute.categories.index(groups.get(folded(n), UNKNOWN)) for n in names]
            codes[attribute.key] = np.array(found)[places]
    return codes


def _leniently(column: Column, field: str, user_labels: Mapping[str, str]) -> Categories:
    recognise = reader_of(field, column.labels())
    return read_categories(
        column, field, user_labels, recognise=lambda label: recognise(label) or UNKNOWN
    )


def _answers(
    table: UserTable, columns: Mapping[str, str], layout: Layout
) -> tuple[dict[str, NDArray[np.int64]], list[LabelMapping]]:
    read = {
        field: read_categories(table.column(columns[field]), field, layout.labels.get(field, {}))
        for field in QUESTIONS
        if field in columns
    }
    for field in read:
        if figures := QUESTIONS[field].figures:
            check_codes(table.column(columns[field]), field, figures, layout.labels.get(field, {}))
    return _with_answers({}, read), [each for found in read.values() for each in found.mappings]


def _with_answers(
    codes: dict[str, NDArray[np.int64]], read: Mapping[str, Categories]
) -> dict[str, NDArray[np.int64]]:
    codes = codes | {field: found.codes for field, found in read.items() if field in ASKED}
    for field, follow_up in FOLLOW_UPS.items():
        if follow_up.key in read:
            codes[field][read[follow_up.key].are(YES)] = MEANINGS[field].index(follow_up.group)
    return codes


def _applied(
    table: UserTable, columns: Mapping[str, str], layout: Layout
) -> tuple[Dates | None, list[str]]:
    if "applied" not in columns:
        return None, []
    header = columns["applied"]
    try:
        dates = read_applied(table, header, layout)
        if not dates.any():
            raise InputError(
                f"{quoted(header)} holds no date on which someone could have applied. Name another "
                f"column with {named.APPLIED}, or give {named.off('applied')}."
            )
    except InputError:
        if layout.applied or "born" in columns:
            raise
        # Nobody asked for it, and no table needs it.
        return None, [
            f"The dates under {quoted(header)} could not be read with certainty, so there are no "
            "figures by quarter. Name it as the date of application to see why."
        ]
    return dates, []
