"""People whom a later step turned away, and who must not count as the tool's rejections."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.choice import final_outcome, stages_in, yes_labels
from screenaudit.exports.columns import names_stages
from screenaudit.exports.layout import Layout
from screenaudit.exports.progress import (
    SET_ASIDE,
    Mask,
    names_a_later_step,
    names_progress,
    other_columns,
    who_got_further,
)
from screenaudit.exports.stages import is_past_a_screen, names_a_step, names_hiring, says_no
from screenaudit.exports.table import Column, UserTable
from screenaudit.exports.text import key, quoted
from screenaudit.exports.withdrawals import names_reasons
from screenaudit.questions import YES
from screenaudit.results.numbers import counted

MOST_REASONS = 500  # With more, they are notes about single people.
FEWEST_PASSED = 5  # Fewer could be a recruiter's exceptions.


class _Late(NamedTuple):
    who: str
    remedy: str

    def refusal(self, otherwise: str) -> InputError:
        return InputError(
            f"{self.who} would count as turned away by the tool, though that comes after a screen "
            f"of resumes. If the tool passed those people, {self.remedy}.{otherwise}"
        )


def refuse_late_rejections(
    table: UserTable, outcome: Column, rejected: Mask, layout: Layout
) -> None:
    """Where a status is taken for the tool's decision, and the file shows that it is not."""
    passing, final = yes_labels(outcome, layout), final_outcome(outcome, layout)
    if layout.tool_stage:
        is_vouched = key(layout.tool_stage) in map(key, (final, *passing))
    else:  # The verdict doubts an outcome that is plainly hiring.
        is_vouched = names_hiring(outcome.header, *passing)
    # A column whose best status is "Advanced" holds no final decision, whatever the user says.
    can_be_final = names_hiring(final) or not names_a_step(*passing)
    if (is_vouched and can_be_final) or names_a_step(outcome.header) or not rejected.any():
        return
    if_final = f" If it makes the final decision, give {named.given('tool_stage', final)}."
    if not is_vouched and (label := _commonest_late(outcome, rejected)):
        raise _Late(_counted_in(outcome, label, rejected), _map_to_yes(label)).refusal(if_final)
    if late := next(_late_in_other_columns(table, outcome, rejected, layout), None):
        raise late.refusal(f" If it did turn them away, {SET_ASIDE}.{if_final * can_be_final}")


def _late_in_other_columns(
    table: UserTable, outcome: Column, rejected: Mask, layout: Layout
) -> Iterator[_Late]:
    others = other_columns(table, outcome.header, layout)
    for column in (table.column(h) for h in others if names_stages(h) or names_reasons(h)):
        if label := _commonest_late(column, rejected):
            rows = _labels_among(column, rejected)
            early = [stage for stage in stages_in(column) if not is_past_a_screen(stage)]
            stage = max(early, key=lambda each: rows.get(each, 0), default="STAGE")
            both = f"{named.given('reached', column.header)} and {named.given('tool_stage', stage)}"
            yield _Late(_counted_in(column, label, rejected), f"give {both}")

    for header, further in who_got_further(table, filter(names_a_later_step, others)):
        if rows := _labels_among(outcome, rejected & further):
            label = max(rows, key=rows.__getitem__)
            if not says_no(label):
                remedy = _map_to_yes(label)
            elif names_hiring(header):
                remedy = "name the column that holds the tool’s own decision"
            else:
                remedy = f"give {named.given('tool_stage', header)}"
            count = counted(rows[label], "row")
            yield _Late(f"{quoted(label)} with an entry under {quoted(header)} ({count})", remedy)


def refuse_passes_read_as_no(
    table: UserTable,
    outcome: Column,
    layout: Layout,
    *,
    passed: Mask,
    rejected: Mask,
    people: NDArray[np.int64],
) -> None:
    """In the tool's own column, a label such as "Review" may be one that lets people through."""
    doubtful = [label for label in _labels_among(outcome, rejected) if not says_no(label)]
    if not (doubtful and people[passed].any() and names_a_step(outcome.header)):
        return
    others = filter(names_progress, other_columns(table, outcome.header, layout))
    for header, further in who_got_further(table, others):
        usual = people[passed & further].sum() / people[passed].sum()
        for label in doubtful:
            rows = rejected & outcome.rows_where(label.__eq__)
            went, holders = people[rows & further].sum(), people[rows].sum()
            if went >= max(FEWEST_PASSED, usual * holders / 2):
                raise InputError(
                    f"{quoted(label)} under {quoted(outcome.header)} would count as turned away "
                    f"by the tool, yet {went / holders:.0%} of those people got further under "
                    f"{quoted(header)}, against {usual:.0%} of those selected. If the tool passed "
                    f"them, {_map_to_yes(label)}. If it did turn them away, {SET_ASIDE}."
                )


def _labels_among(column: Column, rows: Mask) -> dict[str, int]:
    labels = replace(column, codes=column.codes[rows]).labels(MOST_REASONS)
    return {label: count for label, count in labels.items() if count}


def _commonest_late(column: Column, rejected: Mask) -> str | None:
    rows = _labels_among(column, rejected)
    return max(filter(is_past_a_screen, rows), key=rows.__getitem__, default=None)


def _counted_in(column: Column, label: str, rejected: Mask) -> str:
    count = counted(_labels_among(column, rejected)[label], "row")
    return f"{quoted(label)} under {quoted(column.header)} ({count})"


def _map_to_yes(label: str) -> str:
    mapped = named.mapped("selected", label, YES)
    return named.MAP.advice(f"give {mapped}, and likewise for any other", "set it to yes")
