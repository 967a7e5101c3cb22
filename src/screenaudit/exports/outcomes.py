"""Reading what became of each row: a decision, a stage, a score, a grade or a rank."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.categories import read_categories, read_names
from screenaudit.exports.choice import yes_labels
from screenaudit.exports.funnels import dates_as_yes, is_funnel, read_funnel
from screenaudit.exports.grades import read_grades
from screenaudit.exports.labels import PENDING, UNDECIDED, WITHDRAWN, is_bare_answer, meaning_of
from screenaudit.exports.late_rejections import refuse_late_rejections, refuse_passes_read_as_no
from screenaudit.exports.layout import Layout
from screenaudit.exports.numbers import read_numbers, share_of_numbers
from screenaudit.exports.progress import names_a_later_step
from screenaudit.exports.sentinels import without_codes
from screenaudit.exports.table import UserTable
from screenaudit.exports.text import key, quoted
from screenaudit.exports.withdrawals import read_unfinished
from screenaudit.questions import NO, UNKNOWN, YES
from screenaudit.results.numbers import counted
from screenaudit.results.recorded import LabelMapping

NO_OUTCOME = UNDECIDED[UNKNOWN]
_ASKS_IF_REJECTED = re.compile(
    r"reject|disqualif|declin|fail|denied|eliminat|unsuccessful|(?:screen|knock|filter)(?:ed)? ?out"
    r"|\bnot\b"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcomes:
    # A score, a rank, the place of a grade or of the furthest stage, or 1 for selected and 0 not.
    values: NDArray[np.float64]
    set_aside: dict[str, NDArray[np.bool_]]  # Why some rows cannot be analysed.
    selected_counts: bool = False  # `values` holds how many of each row's people were selected.
    stages: tuple[str, ...] = ()
    lists: NDArray[np.int64] | None = None
    slots: NDArray[np.int64] | None = None
    mappings: list[LabelMapping] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def read_outcomes(
    table: UserTable,
    columns: Mapping[str, str],
    layout: Layout,
    *,
    jobs: NDArray[np.int64],
    people: NDArray[np.int64],
) -> Outcomes:
    if "rank" in columns:
        return _ranks(table, columns, layout, jobs)
    if "score" in columns:
        scores = read_numbers(table, columns["score"], layout.decimal_mark)
        said = layout.labels.get("score", {})
        scores, mappings = without_codes(columns["score"], scores, people, said)
        return Outcomes(values=scores, set_aside={NO_OUTCOME: np.isnan(scores)}, mappings=mappings)
    if "grade" in columns:
        grades = read_grades(table.column(columns["grade"]), layout)
        set_aside = {fate: grades.are(meaning) for meaning, fate in UNDECIDED.items()}
        values = grades.codes.astype(float)
        return Outcomes(values=values, set_aside=set_aside, mappings=grades.mappings)
    if is_funnel(table, columns, layout):
        funnel, set_aside = read_funnel(table, columns, layout)
        return Outcomes(
            values=funnel.furthest,
            set_aside=set_aside,
            stages=funnel.stages,
            mappings=funnel.mappings,
            warnings=funnel.warnings,
        )
    if header := columns.get("selected_count") or _selected_as_counts(table, columns, layout):
        counts = read_numbers(table, header, layout.decimal_mark, whole=True)
        return Outcomes(
            values=counts, set_aside={NO_OUTCOME: np.isnan(counts)}, selected_counts=True
        )
    return _decisions(table, columns, layout, people)


def _decisions(
    table: UserTable, columns: Mapping[str, str], layout: Layout, people: NDArray[np.int64]
) -> Outcomes:
    # Beside a status, the column records a step, and may hold the dates on which it was reached.
    header, of_a_step = columns["selected"], "status" in columns
    column = dates_as_yes(table, header) if of_a_step else table.column(header)
    # Such a column may mark only those who got that far.
    blank = NO if of_a_step and not column.rows_where(_is_a_no).any() else UNKNOWN
    decisions = read_categories(
        column,
        "selected",
        layout.labels.get("selected", {}),
        recognise=lambda label: meaning_of("selected", label) if key(label) else blank,
    )
    _check_direction(header, decisions.mappings)
    blanks = any(not key(m.label) and not m.by_user for m in decisions.mappings)
    if blanks and decisions.are(YES).any() and not decisions.are(NO).any():
        say = named.MAP.advice(
            f"give {named.mapped('selected', '', NO)}", "set the blank label to mean no"
        )
        raise InputError(
            f"{quoted(header)} marks who was selected but nobody as rejected, and a blank is not "
            f"taken for a rejection. If it is one, {say}."
        )
    unfinished = read_unfinished(table, columns, layout)
    # A no in a step's own column stands, whatever became of the application afterward.
    unsaid = column.rows_where(lambda label: not key(label)) if of_a_step else ~decisions.are(YES)
    withdrawn = decisions.are(WITHDRAWN) | (unfinished.withdrawn & unsaid)
    pending = decisions.are(PENDING) | (unfinished.pending & unsaid)
    passed, rejected = decisions.are(YES), decisions.are(NO) & ~withdrawn
    warnings = []
    if not of_a_step:
        refuse_late_rejections(table, column, rejected, layout)
    elif names_a_later_step(header):  # Someone who was advanced may not have a date yet.
        status = table.column(columns["status"])
        awaiting = rejected & unsaid & status.rows_where(yes_labels(status, layout).__contains__)
        passed, rejected = passed | awaiting, rejected & ~awaiting
        if awaiting.any():
            warnings.append(
                f"A blank under {quoted(header)} counts as selected where {quoted(status.header)} "
                f"says that the person moved on ({counted(int(awaiting.sum()), 'row')})."
            )
    refuse_passes_read_as_no(table, column, layout, passed=passed, rejected=rejected, people=people)
    return Outcomes(
        values=passed.astype(float),
        warnings=warnings,
        set_aside={
            UNDECIDED[PENDING]: pending & ~withdrawn,
            UNDECIDED[WITHDRAWN]: withdrawn,
            NO_OUTCOME: decisions.are(UNKNOWN),
        },
        mappings=decisions.mappings + unfinished.mappings,
    )


def _is_a_no(label: str) -> bool:
    return meaning_of("selected", label) == NO


def _check_direction(header: str, mappings: list[LabelMapping]) -> None:
    """A yes under "Rejected", taken as selected, would turn every ratio upside down."""
    bare = [m for m in mappings if is_bare_answer(m.label) and not m.by_user]
    names_both = re.match(r"(?:pass|accept|hire|select|advance)\w* (?:or )?\w+$", key(header))
    if bare and _ASKS_IF_REJECTED.search(key(header)) and not names_both:
        opposite = {m.label: NO if m.meaning == YES else YES for m in bare}
        each = " ".join(named.mapped("selected", *pair) for pair in opposite.items())
        blank = named.mapped("selected", "", YES)
        how = named.MAP.advice(
            f"as in {each}. If a blank means selected, add {blank}", "a blank included"
        )
        raise InputError(
            f"A yes under {quoted(header)} seems to mean not selected. Say for each value whether "
            f"the person was selected, {how}."
        )


def _selected_as_counts(table: UserTable, columns: Mapping[str, str], layout: Layout) -> str | None:
    """The `selected` header, if beside a count it holds numbers of people, not yes and no."""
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
        say = named.MAP.advice(named.mapped("selected", "1", YES), 'set the label "1" to mean yes')
        raise InputError(
            f"A 1 under {quoted(header)} could mean that one person in the row was selected, or "
            f"all of them. For one, give {named.SELECTED_COUNT.given(quoted(header))}; for all, "
            f"{say}."
        )
    return None


def _ranks(
    table: UserTable, columns: Mapping[str, str], layout: Layout, jobs: NDArray[np.int64]
) -> Outcomes:
    ranks = _places(table, columns["rank"], layout)
    names, codes = read_names(table.column(columns["list"]))
    if "" in names:
        raise InputError(
            f"Row {table.row(codes.argmin())} has nothing under "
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


def _places(table: UserTable, header: str, layout: Layout) -> NDArray[np.float64]:
    places = read_numbers(table, header, layout.decimal_mark, whole=True)
    if (places == 0).any():
        raise InputError(
            f"Row {table.row((places == 0).argmax())} has 0 under {quoted(header)}, "
            "which must count from 1. Add 1 throughout, or empty the cell if 0 means unranked."
        )
    return places


def _slots(
    table: UserTable, header: str, layout: Layout, lists: NDArray[np.int64]
) -> NDArray[np.int64]:
    slots = _places(table, header, layout)
    order = np.lexsort((slots, lists))
    expected = np.arange(len(order)) - np.searchsorted(lists[order], lists[order]) + 1
    if (wrong := slots[order] != expected).any():
        raise InputError(
            f"The list in row {table.row(order[wrong.argmax()])} does not number its "
            f"candidates 1, 2, 3 and so on under {quoted(header)}. Correct it, or if lists are "
            f"numbered afresh for each job, give {named.BY}."
        )
    return slots.astype(np.int64)
