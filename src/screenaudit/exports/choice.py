"""Which column holds what, from the user's word, the headers and the values."""

import re
from collections.abc import Collection, Mapping

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.columns import (
    FIELDS,
    check_choice,
    choose_columns,
    header_words,
    names_stages,
    names_status,
    turned_off,
)
from screenaudit.exports.dates import find_date_columns
from screenaudit.exports.header import which_sheet
from screenaudit.exports.jobs import find_job_column
from screenaudit.exports.labels import BLANK_CELL, DATE, is_total, meaning_of
from screenaudit.exports.layout import GROUP_FIELDS, Layout
from screenaudit.exports.lookalikes import settle_demographics
from screenaudit.exports.numbers import share_of_numbers
from screenaudit.exports.stages import (
    find_tool_stage,
    in_likely_order,
    is_stage,
    names_a_step,
    names_hiring,
    place_of,
    which_stage,
)
from screenaudit.exports.table import Column, UserTable
from screenaudit.exports.text import key, listed, quoted
from screenaudit.exports.withdrawals import find_reason_column
from screenaudit.questions import NO, YES

NO_APPLICANTS = "The file has a header but no applicants. Export it again."
MOSTLY = 0.8
MOST_DECISIONS = 8
_AFTER_AN_OFFER = re.compile(r"\b(?:drug|background|health|medical)")


def settle_columns(table: UserTable, layout: Layout) -> tuple[dict[str, str], list[str]]:
    """The header for each field, and a warning for each demographic column that stays unread."""
    if table.rival_sheets:
        raise InputError(which_sheet([table.sheet or "", *table.rival_sheets], layout))
    columns = choose_columns(table.headers, layout)
    if not table.cells.num_rows:
        raise InputError(NO_APPLICANTS)
    columns, warnings = settle_demographics(
        table, find_date_columns(table, columns, layout), layout
    )
    check_choice(columns, table.headers)
    if layout.stages or columns.keys() & {"selected", "selected_count"}:
        columns = _with_steps(table, columns, layout)
        if not layout.reason and (reason := find_reason_column(table, columns, layout)):
            columns["reason"] = reason
    elif layout.tool_stage:
        raise InputError(
            f"{named.TOOL_STAGE} applies to decisions, and the outcome is "
            f"{quoted(columns['score'])}. Name the decisions with {named.SELECTED}, or leave "
            f"{named.TOOL_STAGE} out."
        )
    if job := find_job_column(table, columns, layout):
        columns["by"] = job
    _check_parts(table, [*columns.values(), *layout.features, *layout.stages])
    order = (*FIELDS, *GROUP_FIELDS, "status")
    return {field: columns[field] for field in order if field in columns}, warnings


def _check_parts(table: UserTable, read: Collection[str]) -> None:
    for part, header in table.lacking:
        if key(header) in map(key, read):
            raise InputError(
                f"{quoted(part)} has no column {quoted(header)}, which the others have. Head it "
                "alike in each, or leave that one out."
            )


def stages_in(column: Column) -> list[str]:
    spellings = {key(label): label.strip() for label in column.labels()}
    return in_likely_order(s for s in spellings.values() if is_stage(s) and not is_total(s))


def yes_labels(column: Column, layout: Layout) -> list[str]:
    said = {key(label): means for label, means in layout.labels.get("selected", {}).items()}
    labels = column.labels()
    return [each for each in labels if meaning_of("selected", said.get(key(each), each)) == YES]


def final_outcome(column: Column, layout: Layout) -> str:
    """What to call having been selected in the end."""
    return next(filter(names_hiring, yes_labels(column, layout)), column.header).strip()


def _with_steps(table: UserTable, columns: dict[str, str], layout: Layout) -> dict[str, str]:
    """Adds the columns that say how far each person got, and asks which step is the tool's."""
    if layout.stages:
        return _with_status(table, _for_listed_stages(table, columns, layout))
    field = "selected" if "selected" in columns else "selected_count"
    outcome = table.column(columns[field])
    names = [outcome.header, *yes_labels(outcome, layout)]
    wanted = key(layout.tool_stage or "")
    if wanted in map(key, names if layout.tool_stage else ()):
        return {name: header for name, header in columns.items() if name != "reached"}
    if names_a_step(*names) and not layout.tool_stage and not layout.reached:
        return columns

    reached = _stage_column(table, columns, layout) if field == "selected" else None
    stages = stages_in(table.column(reached) if reached else outcome)
    if "reached" in columns and not (reached and stages):
        raise InputError(
            f"{named.REACHED}: {quoted(columns['reached'])} does not name the stage of each "
            f"decision. Name another column, or give {named.off('reached')}."
        )
    if not reached and not (layout.tool_stage and field == "selected"):
        stages = []
    if wanted and wanted.removeprefix("past ") in map(key, stages):
        return _with_status(table, columns | ({"reached": reached} if reached else {}))
    spare = [header for header in table.headers if header not in columns.values()]
    if headed := [
        header for header in spare if wanted and key(header) == wanted != key(reached or "")
    ]:
        status = {"status": outcome.header} if field == "selected" else {}
        return columns | {field: headed[0]} | status

    if names_hiring(*names) or wanted:
        steps = _step_columns(table, columns)
    else:  # A guessed "Selected" or "Outcome" does not say of which step it is.
        steps = [] if layout.said(field) else _earlier_steps(table, columns, outcome, layout)
    final = final_outcome(outcome, layout)
    stages = [stage for stage in stages if key(stage) != key(final)]
    if stages and not steps:
        find_tool_stage(layout.tool_stage, [*stages, final])
    if steps or wanted:
        raise InputError(which_stage(layout.tool_stage, [*steps, *stages[:1], final]))
    return columns


def _for_listed_stages(table: UserTable, columns: dict[str, str], layout: Layout) -> dict[str, str]:
    """The stages may be values of the outcome, values of another column, or headers."""
    wanted = set(map(key, layout.stages))

    def held(header: str) -> int:
        return len(wanted & set(map(key, table.column(header).labels())))

    if "selected" not in columns and not layout.reached and wanted <= set(map(key, table.headers)):
        return columns
    if not (reached := _stage_column(table, columns, layout)):
        return columns
    if "selected" not in columns:
        others = {field: header for field, header in columns.items() if field != "reached"}
        statuses = _statuses(table, columns)
        if not held(reached):
            return others
        return others | (
            {"selected": statuses[0], "reached": reached} if statuses else {"selected": reached}
        )
    if layout.reached or held(reached) > held(columns["selected"]):
        return columns | {"reached": reached}
    return columns


def _with_status(table: UserTable, columns: dict[str, str]) -> dict[str, str]:
    """Stages alone do not tell a rejection from an application that is still open."""
    statuses = _statuses(table, columns)
    return columns | {"status": statuses[0]} if statuses and "reached" not in columns else columns


def _statuses(table: UserTable, columns: Mapping[str, str]) -> list[str]:
    return [h for h in table.headers if names_status(h) and h not in columns.values()]


def _stage_column(table: UserTable, columns: Mapping[str, str], layout: Layout) -> str | None:
    if "reached" in columns or turned_off(layout, "reached"):
        return columns.get("reached")
    used = [header for field, header in columns.items() if field != "reason"]
    found = [c.header for c in table.sample().columns(but=used) if c.header and _holds_stages(c)]
    found = [header for header in found if names_stages(header)] or found
    if len(found) > 1:
        raise InputError(
            f"The columns {listed(map(quoted, found))} could each say how far an applicant got. "
            f"Give {' or '.join(named.given('reached', header) for header in found)}."
        )
    return next(iter(found), None)


def _holds_stages(column: Column) -> bool:
    rows = {label: n for label, n in column.labels().items() if is_stage(label)}
    if names_stages(column.header):
        # A lone stage says something only if it is where some were stopped and others were not.
        return len(rows) > 1 or (bool(rows) and len(column.values) > 1)
    places = {label: place for label in rows if (place := place_of(label)) is not None}
    placed = sum(rows[label] for label in places)
    return len(set(places.values())) > 1 and placed >= MOSTLY * sum(rows.values())


def _step_columns(table: UserTable, columns: Mapping[str, str]) -> list[str]:
    """Columns such as "Passed screen" or "Interview date", which record an earlier step."""
    found = []
    for column in table.sample().columns(but=columns.values()):
        words = header_words(column.header)
        if not names_a_step(column.header) or _AFTER_AN_OFFER.search(words):
            continue
        blank = column.rows_matching(BLANK_CELL)
        counts = "count" in columns and share_of_numbers(column) == 1
        dates = blank.any() and (blank | column.rows_matching(DATE)).all()
        decisions = len(column.values) <= MOST_DECISIONS and any(
            meaning_of("selected", label) == YES or names_a_step(label) for label in column.labels()
        )
        if not blank.all() and (counts or dates or (decisions and not _graded(column))):
            found.append(column.header)
    return found


def _earlier_steps(
    table: UserTable, columns: Mapping[str, str], outcome: Column, layout: Layout
) -> list[str]:
    """The steps that tell apart people who were not selected in the end."""
    features = set(map(key, layout.features))
    steps = [header for header in _step_columns(table, columns) if key(header) not in features]
    if not steps:
        return []
    rejected = outcome.rows_where(lambda label: meaning_of("selected", label) == NO)
    others = table.where(rejected) if rejected.any() else table
    return [header for header in steps if len(others.column(header).values) > 1]


def _graded(column: Column) -> bool:
    return bool(column.rows_matching(r"\s*[2-9]\s*").any())
