"""Reading how far each person got, and picking out the step that the tool decides."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.categories import read_categories
from screenaudit.exports.choice import final_outcome, stages_in
from screenaudit.exports.columns import find_header
from screenaudit.exports.labels import DATE, PENDING, UNDECIDED, WITHDRAWN, meaning_of, stage_of
from screenaudit.exports.layout import Layout
from screenaudit.exports.stages import (
    HIRED,
    beside,
    find_tool_stage,
    place_of,
    says_no,
    which_stage,
)
from screenaudit.exports.table import Column, UserTable, matching
from screenaudit.exports.text import key, quoted
from screenaudit.exports.withdrawals import read_unfinished
from screenaudit.questions import NO, UNKNOWN, YES
from screenaudit.results.numbers import counted
from screenaudit.results.recorded import LabelMapping

FIRST_STAGE = "Applied"
EARLIER, LATER = "an earlier stage", "a later stage"
BEFORE_THE_TOOL = "Stopped before the tool’s step"
# Added to the place of someone whose application is open there, so they are in no later step.
STILL_OPEN = 0.5


@dataclass(frozen=True, slots=True, kw_only=True)
class Funnel:
    stages: tuple[str, ...]
    furthest: NDArray[np.float64]  # Into `stages`.
    undecided: dict[str, NDArray[np.bool_]]  # By meaning, at the furthest stage.
    # Their label, such as "Withdrew", names no stage.
    unplaced: NDArray[np.bool_] | np.bool_ = np.False_
    mappings: list[LabelMapping] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def is_funnel(table: UserTable, columns: Mapping[str, str], layout: Layout) -> bool:
    if layout.stages or "reached" in columns:
        return True
    if not layout.tool_stage or "selected" not in columns:
        return False
    column = table.column(columns["selected"])
    stages = [stage for stage in stages_in(column) if meaning_of("selected", stage) is None]
    return key(layout.tool_stage).removeprefix("past ") in map(key, stages)


def read_funnel(
    table: UserTable, columns: Mapping[str, str], layout: Layout
) -> tuple[Funnel, dict[str, NDArray[np.bool_]]]:
    """The funnel from the tool's step on, and why some rows are not in that step."""
    if len(set(map(key, layout.stages))) < len(layout.stages):
        raise InputError(f"{named.STAGES} names the same stage twice. Give each once, in order.")
    if "selected" in columns:
        funnel = _from_labels(table, columns, layout)
    else:
        funnel = _from_columns(table, layout)
    unfinished = read_unfinished(table, columns, layout)
    undecided = dict(funnel.undecided)
    undecided[WITHDRAWN] = undecided[WITHDRAWN] | unfinished.withdrawn
    undecided[PENDING] = (undecided[PENDING] | unfinished.pending) & ~undecided[WITHDRAWN]

    last = len(funnel.stages) - 1
    place = _tool_place(funnel.stages, columns, layout)
    start, goal = (0, last) if place == last else (place, place + 1)
    set_aside = {UNDECIDED[m]: rows & (funnel.furthest < goal) for m, rows in undecided.items()}
    set_aside[BEFORE_THE_TOOL] = (funnel.furthest < start) & ~funnel.unplaced
    still_open = np.logical_or.reduce(list(undecided.values())) & (funnel.furthest < last)
    return replace(
        funnel,
        stages=funnel.stages[start:],
        furthest=funnel.furthest - start + STILL_OPEN * still_open,
        mappings=funnel.mappings + unfinished.mappings,
    ), set_aside


def stage_meanings(
    table: UserTable, columns: Mapping[str, str], layout: Layout
) -> tuple[tuple[str, ...], Callable[[str], str | None]]:
    """The stages that a label can name, in order, and how a label is placed among them."""
    stages, recognise = layout.stages, partial(stage_of, stages=layout.stages)
    if not stages:  # All that matters is which side of the tool's stage each of the others is on.
        found = stages_in(table.column(columns.get("reached") or columns["selected"]))
        found += [] if HIRED in map(place_of, found) else [LATER]
        tool = found[find_tool_stage(layout.tool_stage, found)]
        stages = (EARLIER, tool) if place_of(tool) == HIRED else (EARLIER, tool, LATER)
        recognise = partial(beside, stage=tool, earlier=EARLIER, later=LATER)
    if "reached" not in columns:
        if layout.stages or not _has_its_own_rejections(stages[1], layout):
            return stages, recognise
        return stages, lambda label: PENDING if key(label) == key(stages[1]) else recognise(label)
    # The status says who was rejected, so that word here only fails to say where.
    return (
        stages,
        lambda label: (
            recognise(label) or (UNKNOWN if meaning_of("selected", label) == NO else None)
        ),
    )


def _has_its_own_rejections(stage: str, layout: Layout) -> bool:
    """Where another status marks a stage's rejections, its own name marks those still there."""
    said = layout.labels.get("selected", {})
    return not says_no(stage) and any(
        says_no(label) and key(meaning) == key(stage) for label, meaning in said.items()
    )


def dates_as_yes(table: UserTable, header: str) -> Column:
    text = table.text(header)
    marked = pc.if_else(matching(text, DATE), "passed", text)
    return replace(table, headers=[header], cells=pa.table({"0": marked})).column(header)


def _tool_place(stages: tuple[str, ...], columns: Mapping[str, str], layout: Layout) -> int:
    last = len(stages) - 1
    if not layout.stages:
        return 1
    if not layout.tool_stage and last == 1:
        return last
    if "selected" in columns:
        return find_tool_stage(layout.tool_stage, stages)
    # A column records who got to its stage, so its step is the one from the stage before.
    names = list(map(key, stages))
    if not layout.tool_stage or key(layout.tool_stage) not in names:
        raise InputError(which_stage(layout.tool_stage, stages[1:]))
    place = names.index(key(layout.tool_stage))
    return place if place == last else max(place - 1, 0)


def _from_labels(table: UserTable, columns: Mapping[str, str], layout: Layout) -> Funnel:
    """One column holds the furthest stage, and another may hold what was decided there."""
    stages, recognise = stage_meanings(table, columns, layout)
    holder = "reached" if "reached" in columns else "selected"
    reached = read_categories(
        table.column(columns[holder]),
        holder,
        layout.labels.get(holder, {}),
        meanings=(*stages, *UNDECIDED),
        recognise=recognise,
    )
    furthest = np.where(reached.codes < len(stages), reached.codes, 0).astype(float)
    undecided = {meaning: reached.are(meaning) for meaning in UNDECIDED}
    mappings = reached.mappings
    if holder == "selected":
        _require_rejections_kept(mappings, columns[holder], stages)
    else:
        column = table.column(columns["selected"])
        decisions = read_categories(column, "selected", layout.labels.get("selected", {}))
        final = final_outcome(column, layout)
        if layout.stages and key(final) not in map(key, stages) and place_of(stages[-1]) != HIRED:
            stages += (final,)
        furthest[decisions.are(YES)] = len(stages) - 1
        undecided = {meaning: rows | decisions.are(meaning) for meaning, rows in undecided.items()}
        undecided[UNKNOWN] &= ~decisions.are(WITHDRAWN, PENDING)
        mappings = decisions.mappings + mappings
    return Funnel(
        stages=stages,
        furthest=furthest,
        undecided=undecided,
        unplaced=reached.are(*UNDECIDED),
        mappings=mappings,
    )


def _require_rejections_kept(
    mappings: Sequence[LabelMapping], header: str, stages: Sequence[str]
) -> None:
    """People often name the status that passing the tool gives, and not the tool's own stage."""
    for each in mappings:
        is_left_out = each.meaning == EARLIER and LATER in stages
        if is_left_out and meaning_of("selected", each.label) == NO:
            passed = named.MAP.advice(
                named.mapped("selected", stages[1], YES), "say that it means yes"
            )
            raise InputError(
                f"{quoted(each.label)} ({counted(each.rows, 'row')}) would be left out of the "
                "tables, as turned away before the tool saw them. If the tool turned them away, "
                f"and {quoted(stages[1])} means that it passed someone, give "
                f"{named.given('tool_stage', header)} and {passed}. If they never reached the "
                f"tool, name every stage in order with {named.STAGES}."
            )


def _from_columns(table: UserTable, layout: Layout) -> Funnel:
    """One column a stage, holding a yes or a date for those who reached it."""
    headers = [
        find_header(table.headers, s, f"{named.STAGES} (without {named.SELECTED})")
        for s in layout.stages
    ]
    labels = layout.labels.get("selected", {})
    furthest = np.zeros(table.cells.num_rows)
    waiting = {meaning: np.zeros(len(furthest), bool) for meaning in (PENDING, WITHDRAWN)}
    for place, header in enumerate(headers, 1):
        marks = read_categories(dates_as_yes(table, header), "selected", labels)
        furthest[marks.are(YES)] = place
        for meaning in waiting:
            waiting[meaning] = (waiting[meaning] | marks.are(meaning)) & ~marks.are(YES)
    return Funnel(
        stages=(FIRST_STAGE, *headers),
        furthest=furthest,
        undecided=waiting,
        warnings=["In the stage columns, a blank was read as not having reached the stage."],
    )
