"""What a file's other columns say of who got further, as a check on how its outcome was read."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from screenaudit.exports import named
from screenaudit.exports.columns import guess_columns, header_words, names_stages, turned_off
from screenaudit.exports.labels import DATE, meaning_of
from screenaudit.exports.layout import Layout
from screenaudit.exports.stages import is_past_a_screen
from screenaudit.exports.table import Column, UserTable, matching
from screenaudit.options import COMMAND
from screenaudit.questions import YES

SURE_Z = 3
LEAST_GAP = 0.2  # In standard deviations of the outcome.
SET_ASIDE = COMMAND.advice(f"give {named.off('reached')}", "remove that column from the file")
# Whole headers, since "Previously hired" and "Available for interview" record no step.
_LATER_STEP = re.compile(
    r"(?:(?:is|was|date|of|first|final|invited|to|for|phone|on ?site) )*"
    r"(?:hired?|interview(?:ed)?|phone screen(?:ed)?|offer(?:ed)?)"
    r"(?: (?:date|on|at|made|extended|scheduled|completed|y n))*"
)
_PASSED = re.compile(r"(?:passed|advanced) .*")
Mask = NDArray[np.bool_]


def names_a_later_step(header: str) -> bool:
    """Such as "Interview date" or "Hired", which come after any screen of resumes."""
    return bool(_LATER_STEP.fullmatch(header_words(header)))


def names_progress(header: str) -> bool:
    is_decision = "selected" in guess_columns([header]) or _PASSED.fullmatch(header_words(header))
    return bool(is_decision) or names_stages(header) or names_a_later_step(header)


def other_columns(table: UserTable, outcome: str, layout: Layout) -> list[str]:
    """Those that may serve as a check: none, if the user says that no column shows progress."""
    return [] if turned_off(layout, "reached") else [h for h in table.headers if h != outcome]


def who_got_further(table: UserTable, headers: Iterable[str]) -> Iterator[tuple[str, Mask]]:
    """Each of these columns that tells some rows from the rest, and the rows that it marks."""
    for header in headers:
        column = table.column(header)
        if column.rows_matching(r"\s*(?:[2-9]|\d{2,4})\s*").any():
            continue  # Numbers of people, or marks out of ten.
        marked = _shows_progress(column)
        if marked.any() and not marked.all():
            yield header, marked


def _shows_progress(column: Column) -> Mask:
    marked = matching(column.values, DATE) & names_a_later_step(column.header)
    for place, label in enumerate(column.labels()):
        marked[place] |= meaning_of("selected", label) == YES or is_past_a_screen(label)
    return marked[column.codes]


def runs_against(
    merit: NDArray[np.float64], further: Mask, jobs: NDArray[np.int64], people: NDArray[np.int64]
) -> bool:
    """Whether those who got further surely did worse than others in their job.

    This is Mantel's test for trend. A row whose merit is NaN is left out.
    """
    weights = people * ~np.isnan(merit)

    def within_jobs(values: NDArray[np.float64]) -> NDArray[np.float64]:
        means = np.bincount(jobs, weights * values) / np.bincount(jobs, weights).clip(min=1)
        return np.asarray(values - means[jobs])

    x, y = within_jobs(np.nan_to_num(merit)), within_jobs(further.astype(float))
    xx, xy, yy = (float(weights @ product) for product in (x * x, x * y, y * y))
    if not (xx and yy):
        return False
    gap = xy / yy / np.sqrt(xx / weights.sum())
    return bool(gap < -LEAST_GAP and gap * np.sqrt(yy) < -SURE_Z)
