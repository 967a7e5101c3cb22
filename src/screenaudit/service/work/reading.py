"""How an export would be read, as far as it can be, so that a user can correct the rest."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from screenaudit.errors import InputError
from screenaudit.records.applicants import read_applicants
from screenaudit.records.categories import MOST_STRANGE_LABELS, read_categories
from screenaudit.records.columns import (
    DEMOGRAPHICS,
    FIELDS,
    OUTCOMES,
    choose_columns,
    find_header,
    guess_columns,
    names_people,
)
from screenaudit.records.files import read_table
from screenaudit.records.labels import MEANINGS, PENDING, UNKNOWN, WITHDRAWN, meaning_of, stage_of
from screenaudit.records.layout import Layout
from screenaudit.records.rows import find_non_applicants
from screenaudit.records.table import Table
from screenaudit.results.recorded import LabelMapping
from screenaudit.service.views import Label, LabelColumn, Reading
from screenaudit.service.wording import reworded

_UNSAID = "\0"  # Stands for a meaning while the labels are counted.


def reading(path: Path, layout: Layout) -> Reading:
    try:
        table = read_table(path, layout)
    except InputError as error:
        return Reading(problem=reworded(str(error).replace(str(path), path.name)))
    seen = Reading(
        problem=None, headers=[each for each in table.headers if each], rows=table.cells.num_rows
    )
    try:
        applicants = read_applicants(path, layout)
    except InputError as error:
        columns = _likely_columns(table.headers, layout)
        labels = _by_field(list(_mappings(table, columns, layout)), columns, layout)
        found = {"problem": reworded(str(error)), "columns": columns, "labels": labels}
        return seen.model_copy(update=found)
    return seen.model_copy(
        update={
            "columns": applicants.columns,
            "labels": _by_field(applicants.mappings, applicants.columns, layout),
            "accounting": applicants.accounting,
            "warnings": list(map(reworded, applicants.warnings)),
        }
    )


def _likely_columns(headers: Sequence[str], layout: Layout) -> dict[str, str]:
    """Where the whole choice is refused, the parts of it that are not in doubt."""
    with suppress(InputError):
        return choose_columns(headers, layout)
    given = {field: name for field in FIELDS if (name := getattr(layout, field))}
    settled = {*given, *(OUTCOMES if given.keys() & OUTCOMES or layout.stages else ())}
    guesses = guess_columns(headers, but=settled)
    if {"selected", "score"} <= guesses.keys():
        del guesses["selected"], guesses["score"]
    columns = {field: found[0] for field, found in guesses.items() if len(found) == 1}
    for field, name in given.items():
        with suppress(InputError):
            columns[field] = find_header(headers, name, field)
    return columns


def _meanings(field: str, layout: Layout) -> tuple[str, ...]:
    if field == "selected" and layout.stages:
        return (*layout.stages, PENDING, WITHDRAWN, UNKNOWN)
    return MEANINGS[field]


def _mappings(table: Table, columns: Mapping[str, str], layout: Layout) -> Iterator[LabelMapping]:
    """Nothing is shown of a column that seems to hold names or free text."""
    with suppress(InputError):
        nobody = find_non_applicants(table, columns, layout)
        table = table.where(~np.logical_or.reduce(list(nobody.values())))
    told = {str(field): labels for field, labels in layout.labels.items()}
    for field in (*DEMOGRAPHICS, "selected"):
        if field not in columns or names_people(columns[field]) or not table.cells.num_rows:
            continue
        staged = field == "selected" and layout.stages
        known = partial(stage_of, stages=layout.stages) if staged else partial(meaning_of, field)
        with suppress(InputError):
            mappings = read_categories(
                table.column(columns[field]),
                field,
                told.get(field, {}),
                meanings=(_UNSAID, *_meanings(field, layout)),
                recognise=lambda label: known(label) or _UNSAID,  # noqa: B023
            ).mappings
            if sum(each.meaning == _UNSAID for each in mappings) <= MOST_STRANGE_LABELS:
                yield from mappings


def _by_field(
    mappings: Sequence[LabelMapping], columns: Mapping[str, str], layout: Layout
) -> list[LabelColumn]:
    return [
        LabelColumn(
            field=field,
            header=columns[field],
            meanings=list(_meanings(field, layout)),
            labels=[_label(each) for each in mappings if each.field == field],
        )
        for field in dict.fromkeys(each.field for each in mappings)
        if field in columns
    ]


def _label(mapping: LabelMapping) -> Label:
    meaning = None if mapping.meaning == _UNSAID else mapping.meaning
    return Label(label=mapping.label, meaning=meaning, rows=mapping.rows, by_user=mapping.by_user)
