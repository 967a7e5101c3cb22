"""Reading what became of each row: a decision, a stage, a score or a rank."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.records.categories import Categories, read_categories, read_names
from screenaudit.records.columns import find_header
from screenaudit.records.labels import (
    NO,
    PENDING,
    UNKNOWN,
    WITHDRAWN,
    YES,
    is_bare_answer,
    stage_of,
)
from screenaudit.records.layout import Layout
from screenaudit.records.numbers import read_numbers, share_of_numbers
from screenaudit.records.table import Column, Table, as_mask, matching
from screenaudit.records.text import key, quoted
from screenaudit.results.numbers import counted
from screenaudit.results.recorded import LabelMapping

NO_OUTCOME = "No outcome recorded"
FIRST_STAGE = "Applied"
_UNDECIDED = {PENDING: "Decision pending", WITHDRAWN: "Withdrew", UNKNOWN: NO_OUTCOME}
_DATE = (
    r"\s*(?:[a-z]{3,9},? )?"  # A weekday.
    r"(?:\d{1,4}[-/. ](?:\d{1,2}|[a-z]{3,9})|[a-z]{3,9}\.? \d{1,2},?)[-/. ]\d{1,4}(?:[ T].*)?"
    r"|\s*1\d{12}\s*"  # Lever's milliseconds.
)
_ASKS_IF_REJECTED = re.compile(
    r"reject|disqualif|declin|fail|denied|eliminat|unsuccessful|(?:screen|knock|filter)(?:ed)? ?out"
    r"|\bnot\b"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcomes:
    # A score, a rank, the place of the furthest stage, or 1 for selected and 0 for not.
    values: NDArray[np.float64]
    set_aside: dict[str, NDArray[np.bool_]]  # Why some rows cannot be analysed.
    selected_counts: bool = False  # `values` holds how many of each row's people were selected.
    stages: tuple[str, ...] = ()
    lists: NDArray[np.int64] | None = None
    slots: NDArray[np.int64] | None = None
    mappings: list[LabelMapping] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def read_outcomes(
    table: Table, columns: Mapping[str, str], layout: Layout, jobs: NDArray[np.int64]
) -> Outcomes:
    if "rank" in columns:
        return _ranks(table, columns, layout, jobs)
    if "score" in columns:
        scores = read_numbers(table, columns["score"], layout.decimal_mark)
        return Outcomes(values=scores, set_aside={NO_OUTCOME: np.isnan(scores)})
    if layout.stages:
        return _stages(table, columns, layout)
    if header := columns.get("selected_count") or _selected_as_counts(table, columns, layout):
        counts = read_numbers(table, header, layout.decimal_mark, whole=True)
        return Outcomes(
            values=counts, set_aside={NO_OUTCOME: np.isnan(counts)}, selected_counts=True
        )
    return _decisions(table, columns["selected"], layout.labels.get("selected", {}))


def _decisions(table: Table, header: str, user_labels: Mapping[str, str]) -> Outcomes:
    decisions = read_categories(table.column(header), "selected", user_labels)
    _check_direction(header, decisions.mappings)
    blanks = any(not key(m.label) and not m.by_user for m in decisions.mappings)
    if blanks and decisions.are(YES).any() and not decisions.are(NO).any():
        raise InputError(
            f"{quoted(header)} marks who was selected but nobody as rejected, and a blank is not "
            "taken for a rejection. If it is one, give --map selected:=no."
        )
    return Outcomes(
        values=decisions.are(YES).astype(float),
        set_aside=_undecided(decisions),
        mappings=decisions.mappings,
    )


def _check_direction(header: str, mappings: list[LabelMapping]) -> None:
    """A yes under "Rejected", taken as selected, would turn every ratio upside down."""
    bare = [m for m in mappings if is_bare_answer(m.label) and not m.by_user]
    names_both = re.match(r"(?:pass|accept|hire|select|advance)\w* (?:or )?\w+$", key(header))
    if bare and _ASKS_IF_REJECTED.search(key(header)) and not names_both:
        opposite = {m.label: NO if m.meaning == YES else YES for m in bare}
        flags = (shlex.quote(f"selected:{label}={meaning}") for label, meaning in opposite.items())
        raise InputError(
            f"A yes under {quoted(header)} seems to mean not selected. Say for each value whether "
            f"the person was selected, as in --map {' --map '.join(flags)}. If a blank means "
            "selected, add --map selected:=yes."
        )


def _undecided(decisions: Categories) -> dict[str, NDArray[np.bool_]]:
    return {reason: decisions.are(meaning) for meaning, reason in _UNDECIDED.items()}


def _selected_as_counts(table: Table, columns: Mapping[str, str], layout: Layout) -> str | None:
    """The `selected` header, if beside --count it holds numbers of people, not yes and no."""
    header = columns["selected"]
    if "count" not in columns or "selected" in layout.labels:
        return None
    if share_of_numbers(table.column(header)) <= 0.5:
        return None
    values = read_numbers(table, header, layout.decimal_mark, whole=True)
    if np.nanmax(values) > 1:
        return header
    if np.nanmax(read_numbers(table, columns["count"], layout.decimal_mark, whole=True)) <= 1:
        return None  # Both readings agree.
    # As yes and no, rows come in pairs that differ in nothing else but their count.
    others = [table.column(h).codes for h in table.headers if h not in (header, columns["count"])]
    kinds = len(np.unique(np.column_stack(others), axis=0))
    decided = len(np.unique(np.column_stack([*others, np.nan_to_num(values, nan=2)]), axis=0))
    if np.nanmax(values) == 1 and not kinds < decided == len(values):
        raise InputError(
            f"A 1 under {quoted(header)} could mean that one person in the row was selected, or "
            f"all of them. For one, give --selected-count {quoted(header)}; for all, "
            "--map selected:1=yes."
        )
    return None


def _stages(table: Table, columns: Mapping[str, str], layout: Layout) -> Outcomes:
    if len(set(map(key, layout.stages))) < len(layout.stages):
        raise InputError("--stage names the same stage twice. Give each once, in order.")
    user_labels = layout.labels.get("selected", {})
    if "selected" not in columns:
        return _stage_columns(table, layout.stages, user_labels)
    reached = read_categories(
        table.column(columns["selected"]),
        "selected",
        user_labels,
        meanings=(*layout.stages, *_UNDECIDED),
        recognise=partial(stage_of, stages=layout.stages),
    )
    return Outcomes(
        values=reached.codes.astype(float),
        set_aside={
            reason: reached.codes == place
            for place, reason in enumerate(_UNDECIDED.values(), len(layout.stages))
        },
        stages=layout.stages,
        mappings=reached.mappings,
    )


def _stage_columns(table: Table, names: tuple[str, ...], labels: Mapping[str, str]) -> Outcomes:
    """One column a stage, holding a yes or a date for those who reached it."""
    headers = [find_header(table.headers, name, "--stage (without --selected)") for name in names]
    furthest = np.zeros(table.cells.num_rows)
    waiting = {meaning: np.zeros(len(furthest), bool) for meaning in (PENDING, WITHDRAWN)}
    for place, header in enumerate(headers, 1):
        marks = read_categories(_dates_as_yes(table, header), "selected", labels)
        furthest[marks.are(YES)] = place
        for meaning in waiting:
            waiting[meaning] = (waiting[meaning] | marks.are(meaning)) & ~marks.are(YES)
    return Outcomes(
        values=furthest,
        set_aside={_UNDECIDED[meaning]: rows for meaning, rows in waiting.items()},
        stages=(FIRST_STAGE, *headers),
        warnings=["In the stage columns, a blank was read as not having reached the stage."],
    )


def _dates_as_yes(table: Table, header: str) -> Column:
    text = table.text(header)
    marked = pc.if_else(as_mask(matching(text, _DATE)), "passed", text)
    return replace(table, headers=[header], cells=pa.table({"0": marked})).column(header)


def _ranks(
    table: Table, columns: Mapping[str, str], layout: Layout, jobs: NDArray[np.int64]
) -> Outcomes:
    ranks = _places(table, columns["rank"], layout)
    names, codes = read_names(table.column(columns["list"]))
    if "" in names:
        raise InputError(
            f"Row {table.row_numbers[codes.argmin()]:,} has nothing under "
            f"{quoted(columns['list'])}. Every candidate needs the name of their list."
        )
    # Lists are often numbered afresh for each job.
    lists = np.unique(jobs * len(names) + codes, return_inverse=True)[1]
    ranked = ~np.isnan(ranks)
    answered = np.bincount(lists, ranked) > 0
    winners = np.bincount(lists, ranks == 1)[answered]
    warnings = [
        f"{counted(count, 'list has', 'lists have')} {fault}."
        for count, fault in (
            (int((winners == 0).sum()), "nobody ranked 1"),
            (int((winners > 1).sum()), "several candidates ranked 1, and each counts as first"),
        )
        if count
    ]
    return Outcomes(
        values=ranks,
        set_aside={"In a list with no ranks": ~answered[lists]},
        lists=lists,
        slots=_slots(table, columns["position"], layout, lists) if "position" in columns else None,
        warnings=warnings,
    )


def _places(table: Table, header: str, layout: Layout) -> NDArray[np.float64]:
    places = read_numbers(table, header, layout.decimal_mark, whole=True)
    if (places == 0).any():
        raise InputError(
            f"Row {table.row_numbers[(places == 0).argmax()]:,} has 0 under {quoted(header)}, "
            "which must count from 1. Add 1 throughout, or empty the cell if 0 means unranked."
        )
    return places


def _slots(
    table: Table, header: str, layout: Layout, lists: NDArray[np.int64]
) -> NDArray[np.int64]:
    slots = _places(table, header, layout)
    order = np.lexsort((slots, lists))
    expected = np.arange(len(order)) - np.searchsorted(lists[order], lists[order]) + 1
    if (wrong := slots[order] != expected).any():
        raise InputError(
            f"The list in row {table.row_numbers[order[wrong.argmax()]]:,} does not number its "
            f"candidates 1, 2, 3 and so on under {quoted(header)}. Correct it, or if lists are "
            "numbered afresh for each job, give --by."
        )
    return slots.astype(np.int64)
