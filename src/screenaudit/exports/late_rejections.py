"""People whom a later step turned away, and who must not count as the tool's rejections."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.choice import final_outcome, stages_in, yes_labels
from screenaudit.exports.columns import names_stages, turned_off
from screenaudit.exports.layout import Layout
from screenaudit.exports.stages import is_past_a_screen, names_a_step, names_hiring
from screenaudit.exports.table import Column, UserTable
from screenaudit.exports.text import key, quoted
from screenaudit.exports.withdrawals import names_reasons
from screenaudit.questions import YES
from screenaudit.results.numbers import counted


def refuse_late_rejections(
    table: UserTable, outcome: Column, rejected: NDArray[np.bool_], layout: Layout
) -> None:
    """Where a status is taken for the tool's decision, and the file shows that it is not."""
    passing, final = yes_labels(outcome, layout), final_outcome(outcome, layout)
    if layout.tool_stage:
        is_settled = key(layout.tool_stage) in map(key, (final, *passing))
    else:  # The verdict doubts an outcome that is plainly hiring.
        is_settled = names_hiring(outcome.header, *passing)
    if is_settled or names_a_step(outcome.header) or not rejected.any():
        return
    beside = [h for h in table.headers if names_stages(h) or names_reasons(h)]
    for header in dict.fromkeys([outcome.header, *beside * (not turned_off(layout, "reached"))]):
        column = outcome if header == outcome.header else table.column(header)
        rows = {
            label: n
            for label, n in replace(column, codes=column.codes[rejected]).labels().items()
            if n
        }
        if not (late := sorted(filter(is_past_a_screen, rows), key=lambda label: -rows[label])):
            continue
        if header == outcome.header:
            mapped = named.mapped("selected", late[0], YES)
            how = named.MAP.advice(f"give {mapped}, and likewise for any other", "set it to yes")
        else:
            early = [stage for stage in stages_in(column) if not is_past_a_screen(stage)]
            stage = max(early, key=lambda label: rows.get(label, 0), default="STAGE")
            how = f"give {named.given('reached', header)} and {named.given('tool_stage', stage)}"
        raise InputError(
            f"{quoted(late[0])} under {quoted(header)} ({counted(rows[late[0]], 'row')}) would "
            "count as turned away by the tool, though it comes after a screen of resumes. If the "
            f"tool passed those people, {how}. If it makes the final decision, give "
            f"{named.given('tool_stage', final)}."
        )
