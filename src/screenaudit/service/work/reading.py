"""How an export would be read, as far as it can be, so that a user can correct the rest."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.applicants import people_in_rows, read_applicants
from screenaudit.exports.categories import is_free_text, read_categories
from screenaudit.exports.choice import settle_columns
from screenaudit.exports.columns import (
    DEMOGRAPHICS,
    FIELDS,
    OUTCOMES,
    choose_columns,
    find_header,
    guess_columns,
    names_people,
)
from screenaudit.exports.files import read_table, sheet_names
from screenaudit.exports.funnels import is_funnel, stage_meanings
from screenaudit.exports.grades import grade_meanings
from screenaudit.exports.joining import read_join
from screenaudit.exports.labels import ASKED, MEANINGS, UNDECIDED, reader_of
from screenaudit.exports.layout import LABELED, Layout
from screenaudit.exports.numbers import loose_numbers, read_numbers
from screenaudit.exports.rows import sort_rows
from screenaudit.exports.sentinels import score_labels, spelled
from screenaudit.exports.table import UserTable
from screenaudit.exports.withdrawals import read_reasons
from screenaudit.options import Mention, worded
from screenaudit.results.recorded import LabelMapping
from screenaudit.service.views import Label, LabelColumn, Reading
from screenaudit.service.wording import reworded

_UNSAID = "\0"  # Stands for a meaning while the labels are counted.

MOST_LISTED = 1000  # Labels of one column that have no meaning yet.


def reading(path: Path, layout: Layout, join: Path | None = None) -> Reading:
    sheets = {"sheets": sheet_names(path), "join_sheets": sheet_names(join) if join else []}
    return _reading(path, layout, join).model_copy(update=sheets)


def _reading(path: Path, layout: Layout, join: Path | None) -> Reading:
    try:
        table = read_table(path, layout)
    except InputError as error:
        return Reading(problem=reworded(error.message.replace(str(path), path.name)))
    theirs: list[str] = []
    joined = False
    if join:
        with suppress(InputError):  # Reading the applicants says what is wrong.
            theirs = read_table(
                join, layout.model_copy(update={"sheet": layout.join_sheet})
            ).headers
            table = read_join(table, join, layout).attach(table)
            joined = True
    headers = [*table.headers, *(each for each in theirs if each not in table.headers)]
    seen = Reading(
        problem=None,
        about_join=bool(join) and not joined,
        headers=[each for each in headers if each],
        rows=table.cells.num_rows,
    )
    try:
        applicants = read_applicants(path, layout, join)
    except InputError as error:
        if table.rival_sheets:  # Its columns may be those of the wrong sheet.
            return Reading(problem=reworded(error.message))
        columns = _likely_columns(table, layout)
        labels = _by_field(list(_mappings(table, columns, layout)), table, columns, layout)
        found = {"problem": reworded(error.message), "columns": columns, "labels": labels}
        unsaid = any(each.meaning is None for own in labels for each in own.labels)
        doubted = [] if unsaid else _doubted(error, columns)
        return seen.model_copy(update=found | {"to_confirm": doubted})
    mappings = _with_every_reason(applicants.mappings, table, applicants.columns, layout)
    return seen.model_copy(
        update={
            "columns": applicants.columns,
            "labels": _by_field(mappings, table, applicants.columns, layout),
            "accounting": applicants.accounting,
            "warnings": applicants.warnings,
        }
    )


def _doubted(error: InputError, columns: Mapping[str, str]) -> list[str]:
    """The guesses that the library wants the user to confirm, by the options that it names."""
    mentioned: set[str] = set()

    def note(mention: Mention) -> str:
        mentioned.add(named.LABELS.key if mention.key == named.MAP.key else mention.key)
        return ""

    worded(error.message, note)
    return [key for key in (*columns, named.LABELS.key) if key in mentioned]


def _likely_columns(table: UserTable, layout: Layout) -> dict[str, str]:
    """Where the whole choice is refused, the parts of it that are not in doubt."""
    headers = table.headers
    with suppress(InputError):
        return settle_columns(table, layout)[0]
    with suppress(InputError):
        return choose_columns(headers, layout)
    given = {field: name for field in FIELDS if (name := layout.said(field))}
    settled = {*given, *(OUTCOMES if given.keys() & OUTCOMES or layout.stages else ())}
    guesses = guess_columns(headers, but=settled)
    if {"selected", "score"} <= guesses.keys():
        del guesses["selected"], guesses["score"]
    columns = {field: found[0] for field, found in guesses.items() if len(found) == 1}
    for field, name in given.items():
        with suppress(InputError):
            columns[field] = find_header(headers, name, field)
    return columns


def _meanings(
    field: str, table: UserTable, columns: Mapping[str, str], layout: Layout
) -> tuple[tuple[str, ...], Callable[[str], str | None]]:
    """What a field's labels can mean, and how one is recognised."""
    if field == "grade":
        return grade_meanings(layout)
    holds_stages = field == ("reached" if "reached" in columns else "selected")
    if holds_stages and is_funnel(table, columns, layout):
        stages, recognise = stage_meanings(table, columns, layout)
        return (*stages, *UNDECIDED), recognise
    return MEANINGS[field], reader_of(field, table.column(columns[field]).labels())


def _mappings(
    table: UserTable, columns: Mapping[str, str], layout: Layout
) -> Iterator[LabelMapping]:
    """Nothing is shown of a column that seems to hold names or free text."""
    if columns.keys() & ASKED:
        with suppress(InputError):
            table = sort_rows(table, columns, layout.model_copy(update={"totals": "ignore"})).table
    for field in (*DEMOGRAPHICS, "selected", "reached", "grade"):
        if field not in columns or names_people(columns[field]) or not table.cells.num_rows:
            continue
        if field == "selected" and "count" in columns and _holds_counts(table, columns[field]):
            continue
        with suppress(InputError):
            meanings, known = _meanings(field, table, columns, layout)
            mappings = read_categories(
                table.column(columns[field]),
                field,
                layout.labels.get(field, {}),
                meanings=(_UNSAID, *meanings),
                recognise=lambda label: known(label) or _UNSAID,  # noqa: B023
            ).mappings
            strange = [each.rows for each in mappings if each.meaning == _UNSAID]
            if len(strange) <= MOST_LISTED and not is_free_text(strange):
                yield from mappings
    if "score" in columns:
        with suppress(InputError):
            yield from _odd_scores(table, columns, layout)


def _with_every_reason(
    mappings: list[LabelMapping], table: UserTable, columns: Mapping[str, str], layout: Layout
) -> list[LabelMapping]:
    """The results keep only the withdrawals, but a user may need to add to them."""
    if "reason" not in columns or not (column := table.column(columns["reason"])).labels():
        return mappings
    return [m for m in mappings if m.field != "reason"] + read_reasons(column, layout).mappings


def _holds_counts(table: UserTable, header: str) -> bool:
    return bool((loose_numbers(table.column(header), whole=True) > 1).any())


def _odd_scores(
    table: UserTable, columns: Mapping[str, str], layout: Layout
) -> Iterator[LabelMapping]:
    scores = read_numbers(table, columns["score"], layout.decimal_mark)
    people = people_in_rows(table, columns, layout)
    for value, meaning, rows in score_labels(scores, people, layout.labels.get("score", {})):
        yield LabelMapping(
            field="score",
            label=spelled(value),
            meaning=meaning or _UNSAID,
            rows=rows,
            by_user=meaning is not None,
        )


def _by_field(
    mappings: list[LabelMapping], table: UserTable, columns: Mapping[str, str], layout: Layout
) -> list[LabelColumn]:
    return [
        LabelColumn(
            field=field,
            header=columns[field],
            meanings=list(_meanings(field, table, columns, layout)[0]),
            labels=[_label(each) for each in mappings if each.field == field],
        )
        for field in dict.fromkeys(each.field for each in mappings)
        if field in columns and field in LABELED
    ]


def _label(mapping: LabelMapping) -> Label:
    meaning = None if mapping.meaning == _UNSAID else mapping.meaning
    return Label(label=mapping.label, meaning=meaning, rows=mapping.rows, by_user=mapping.by_user)
