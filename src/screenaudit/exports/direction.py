"""An outcome that was read upside down, so that each ratio would be one of those who did badly."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.columns import OUTCOMES
from screenaudit.exports.layout import Layout
from screenaudit.exports.progress import (
    SET_ASIDE,
    names_progress,
    other_columns,
    runs_against,
    who_got_further,
)
from screenaudit.exports.table import UserTable
from screenaudit.exports.text import quoted


def refuse_reversed_outcome(
    table: UserTable,
    columns: Mapping[str, str],
    layout: Layout,
    *,
    merit: NDArray[np.float64],
    jobs: NDArray[np.int64],
    people: NDArray[np.int64],
) -> None:
    field = next(field for field in OUTCOMES if field in columns)
    others = filter(names_progress, other_columns(table, columns[field], layout))
    for header, further in who_got_further(table, others):
        if runs_against(merit, further, jobs, people):
            raise InputError(
                f"{quoted(columns[field])} seems to have been read in reverse: those who did worse "
                f"by it more often got further under {quoted(header)}. If so, "
                f"{_remedy(field, layout)}. If it was read rightly, {SET_ASIDE}."
            )


def _remedy(field: str, layout: Layout) -> str:
    if field == "grade":
        return f"give {named.given('grades', ','.join(reversed(layout.grades)))}, worst first"
    if field == "score":
        return f"{'leave out' if layout.lower_is_better else 'give'} {named.LOWER_IS_BETTER}"
    if field == "rank":
        return "number the ranks so that 1 is the best"
    return f"say which values mean selected, with {named.LABELS}"
