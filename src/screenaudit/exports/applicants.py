"""From a file to the applicants in it, with every row accounted for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.categories import read_names
from screenaudit.exports.columns import find_header
from screenaudit.exports.demographics import read_demographics, read_unmatched
from screenaudit.exports.direction import refuse_reversed_outcome
from screenaudit.exports.funnels import BEFORE_THE_TOOL
from screenaudit.exports.grades import find_untabled_classes
from screenaudit.exports.layout import Layout
from screenaudit.exports.numbers import MISSING, read_numbers, share_of_numbers
from screenaudit.exports.outcomes import Outcomes, read_outcomes
from screenaudit.exports.repeats import REPEAT, find_repeats
from screenaudit.exports.rows import Rows
from screenaudit.exports.sentinels import spelled, usual_codes
from screenaudit.exports.sources import read_export
from screenaudit.exports.table import UserTable, matching
from screenaudit.exports.text import joined, quoted
from screenaudit.groups import Attribute
from screenaudit.results.numbers import counted
from screenaudit.results.recorded import LabelMapping, RowLine, Sources

MAX_JOBS = 1_000
MANY_JOBS = 20  # So many, with under two people each, look like names or IDs.
MAX_PEOPLE = 1_000_000_000
NO_JOB = "(blank)"
# A feature with this share of numbers is numeric, and its other cells are mistakes.
MOSTLY_NUMBERS = 0.9


class Untabled(NamedTuple):
    """People who are in no table. The fields are as in `Applicants`."""

    people: NDArray[np.int64]
    categories: dict[str, NDArray[np.int64]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Applicants:
    """The people with an outcome. Arrays run in parallel; an entry stands for `people` of them."""

    people: NDArray[np.int64]
    attributes: dict[str, Attribute]  # Those read, by key.
    # For each of them, codes into its categories, whose last is unknown.
    categories: dict[str, NDArray[np.int64]]
    outcomes: NDArray[np.float64]  # As in `Outcomes.values`, but never a count.
    jobs: NDArray[np.int64]  # Into `job_names`; all 0 where no job was read.
    lists: NDArray[np.int64] | None
    slots: NDArray[np.int64] | None
    features: dict[str, NDArray[Any]]  # By the name the user gave: floats, or text and None.
    undecided: Untabled  # They have no outcome.
    earlier: Untabled  # They were stopped before the tool's step.
    unmatched: Untabled  # Only the joined file has them.

    job_names: list[str]
    stages: tuple[str, ...]
    columns: dict[str, str]
    sha256: str
    accounting: list[RowLine]
    mappings: list[LabelMapping]
    warnings: list[str]
    repeats: int = 0  # Rows that repeat a person and were counted, as in some stored audits.
    sheet: str | None = None
    sources: Sources = Sources()  # noqa: RUF009 (It is frozen.)
    applied: NDArray[np.int64] | None = None  # As `dates` gives them.


def read_applicants(
    path: Path | Sequence[Path], layout: Layout, join: Path | None = None
) -> Applicants:
    export = read_export([path] if isinstance(path, Path) else path, layout, join)
    sorted_rows, columns = export.rows, export.columns
    table = sorted_rows.table
    people = people_in_rows(table, columns, layout)
    described = read_demographics(table, columns, layout, people)
    columns, categories = described.columns, described.categories
    job_names, jobs = _jobs(table, columns.get("by"), people)
    outcomes = read_outcomes(table, columns, layout, jobs=jobs, people=people)
    merit = _merit(outcomes, layout)
    if not (outcomes.stages or outcomes.selected_counts):
        refuse_reversed_outcome(table, columns, layout, merit=merit, jobs=jobs, people=people)
    repeats = find_repeats(
        table,
        columns,
        layout,
        within=jobs if outcomes.lists is None else outcomes.lists,
        merit=merit,
        attributes=described.attributes,
        categories=categories,
    )
    categories, set_aside = repeats.categories, {REPEAT: repeats.rows, **outcomes.set_aside}
    analysed, accounting = _account(people, set_aside, sorted_rows.nobody)
    remainders = _remainders(sorted_rows, people)

    def untabled(rows: NDArray[np.bool_]) -> Untabled:
        return Untabled(people[rows], {field: codes[rows] for field, codes in categories.items()})

    rows, aside = np.flatnonzero(analysed), ~analysed & ~repeats.rows
    before = set_aside.get(BEFORE_THE_TOOL, analysed)
    undecided, earlier = untabled(aside & ~before), untabled(aside & before)
    unmatched = untabled(np.zeros_like(aside))
    if strangers := export.unmatched:
        unmatched = Untabled(
            np.ones(strangers.cells.num_rows, np.int64),
            read_unmatched(strangers, described, layout),
        )
    values, people = outcomes.values[rows], people[rows]
    if outcomes.selected_counts:
        rows, values, people = _split_counts(table, rows, values, people)
    features = {name: _feature(table, name, columns, layout)[rows] for name in layout.features}
    features, blanked = _without_codes(features, people)
    classes = find_untabled_classes(table, columns, outcomes.mappings)
    return Applicants(
        people=people,
        attributes=described.attributes,
        categories={field: codes[rows] for field, codes in categories.items()},
        outcomes=values,
        jobs=jobs[rows],
        lists=None if outcomes.lists is None else outcomes.lists[rows],
        slots=None if outcomes.slots is None else outcomes.slots[rows],
        features=features,
        undecided=undecided,
        earlier=earlier,
        unmatched=unmatched,
        job_names=job_names,
        stages=outcomes.stages,
        columns=columns,
        sha256=export.sha256,
        accounting=accounting,
        mappings=described.mappings + outcomes.mappings,
        warnings=[
            *export.warnings,
            *described.warnings,
            *sorted_rows.warnings,
            *remainders,
            *outcomes.warnings,
            *blanked,
            *_unused_labels(layout, columns),
        ],
        sheet=table.sheet or (layout.sheet if table.parts else None),
        sources=export.sources.model_copy(update={"untabled_classes": classes}),
        applied=None if described.applied is None else described.applied[rows],
    )


def _jobs(
    table: UserTable, header: str | None, people: NDArray[np.int64]
) -> tuple[list[str], NDArray[np.int64]]:
    if header is None:
        return [], np.zeros(table.cells.num_rows, np.int64)
    column = table.column(header)
    if len(column.values) > MAX_JOBS:
        raise InputError(
            f"{named.BY}: {quoted(header)} has {len(column.values):,} different values, and the "
            f"limit is {MAX_JOBS:,}. Use a coarser column, such as the job family."
        )
    names, codes = read_names(column)
    filled = np.array([bool(name) for name in names])
    values, holders = int(filled.sum()), int(people[filled[codes]].sum())
    if values >= MANY_JOBS and holders < 2 * values:
        raise InputError(
            f"{named.BY}: {quoted(header)} has {values:,} different values for {holders:,} people, "
            "so the report could identify them. Use a coarser column, such as the job family."
        )
    return [name or NO_JOB for name in names], codes


def people_in_rows(
    table: UserTable, columns: Mapping[str, str], layout: Layout
) -> NDArray[np.int64]:
    if (header := columns.get("count")) is None:
        return np.ones(table.cells.num_rows, np.int64)
    try:
        counts = read_numbers(table, header, layout.decimal_mark, whole=True)
    except InputError as error:
        raise InputError(
            f"{error.message} If each row is one person, give {named.off('count')}."
        ) from error
    if np.isnan(counts).any():
        raise InputError(
            f"Row {table.row(np.isnan(counts).argmax())} has no number of people under "
            f"{quoted(header)}. Fill it in, with 0 if there were none."
        )
    if counts.sum() > MAX_PEOPLE:
        raise InputError(
            f"{quoted(header)} adds up to more than {MAX_PEOPLE:,} people, which is the limit. "
            f"Check that {named.COUNT} names the right column."
        )
    return counts.astype(np.int64)


def _merit(outcomes: Outcomes, layout: Layout) -> NDArray[np.float64]:
    """Higher is better, and NaN is no outcome."""
    is_aside = np.logical_or.reduce(list(outcomes.set_aside.values()))
    return np.where(is_aside, np.nan, layout.sign * outcomes.values)


def _remainders(rows: Rows, people: NDArray[np.int64]) -> list[str]:
    if not rows.remainders.any():
        return []
    more = counted(int(people[rows.remainders].sum()), "more person", "more people")
    return [
        f"The file’s totals, the first in row {rows.table.row(rows.remainders.argmax())}, hold "
        f"{more} than the rows that they cover. Those people were counted, as unknown wherever "
        "their total names no category."
    ]


def _account(
    people: NDArray[np.int64],
    set_aside: Mapping[str, NDArray[np.bool_]],
    nobody: Mapping[str, int],
) -> tuple[NDArray[np.bool_], list[RowLine]]:
    """Which rows are analyzed, and a line for each fate. A row goes to the first that fits it."""

    def line(label: str, rows: NDArray[np.bool_]) -> RowLine:
        return RowLine(label=label, rows=int(rows.sum()), people=int(people[rows].sum()))

    left = np.ones(len(people), bool)
    lines = []
    for reason, rows in set_aside.items():
        lines.append(line(reason, rows & left))
        left &= ~rows
    lines += [RowLine(label=kind, rows=rows, people=0) for kind, rows in nobody.items()]
    lines = [each for each in lines if each.rows]
    if not people[left].any():
        fates = "".join(f" {each.label}: {counted(each.rows, 'row')}." for each in lines)
        raise InputError(f"Nobody in the file has an outcome.{fates} Check the outcome column.")
    return left, [line("Analyzed", left), *lines]


def _split_counts(
    table: UserTable,
    rows: NDArray[np.intp],
    selected: NDArray[np.float64],
    people: NDArray[np.int64],
) -> tuple[NDArray[np.intp], NDArray[np.float64], NDArray[np.int64]]:
    """Make two entries of each row: those selected and the rest."""
    if (over := selected > people).any():
        place = over.argmax()
        raise InputError(
            f"Row {table.row(rows[place])} has {selected[place]:,.0f} selected out of "
            f"{people[place]:,}. {named.COUNT} must name the number who applied, selected or not."
        )
    parts = np.concatenate([selected, people - selected]).astype(np.int64)
    return np.tile(rows, 2), np.repeat([1.0, 0.0], len(rows)), parts


def _feature(
    table: UserTable, name: str, columns: Mapping[str, str], layout: Layout
) -> NDArray[Any]:
    header = find_header(table.headers, name, named.ANY_FEATURE)
    for field, used in columns.items():
        if used == header and (field != "by" or name not in layout.context):
            raise InputError(
                f"{quoted(header)} is already the {field} column, so it cannot also be given to "
                f"{named.ANY_FEATURE}."
            )
    column = table.column(header)
    # A postcode is a name, however much it looks like a number.
    postcode = matching(pa.array([header]), r".*(?:zip|post(?:al)?\W?code).*")[0]
    if share_of_numbers(column) >= MOSTLY_NUMBERS and not (
        postcode and matching(column.values, rf"\s*\d+(?:-\d+)?\s*|{MISSING}").all()
    ):
        return read_numbers(table, header, layout.decimal_mark)
    names, codes = read_names(column)
    # "None" is an answer here, as for a degree or a licence.
    missing = matching(pa.array(names), MISSING) & ~matching(pa.array(names), "none")
    return np.where(missing, None, np.array(names, dtype=object))[codes]  # type: ignore[call-overload,no-any-return]


def _without_codes(
    features: Mapping[str, NDArray[Any]], people: NDArray[np.int64]
) -> tuple[dict[str, NDArray[Any]], list[str]]:
    """The split gives blanks a term of their own, so a real value loses little as one."""
    cleaned, warnings = dict(features), []
    for name, values in features.items():
        if values.dtype != object and (codes := usual_codes(values, people)):
            coded = np.isin(values, codes)
            cleaned[name] = np.where(coded, np.nan, values)
            warnings.append(
                f"Under {quoted(name)}, {joined(map(spelled, codes), 'or')} was read as a blank "
                f"for {counted(int(people[coded].sum()), 'person', 'people')}: it stands apart "
                "from the other numbers, as a code for a missing one does."
            )
    return cleaned, warnings


def _unused_labels(layout: Layout, columns: Mapping[str, str]) -> list[str]:
    return [
        f"The meaning given for the label {quoted(next(iter(labels), ''))} had no effect: no "
        f"{field} column was read."
        for field, labels in layout.labels.items()
        if field not in columns
        and not (field == "selected" and layout.stages)
        and not (field == "group" and layout.groups)
    ]
