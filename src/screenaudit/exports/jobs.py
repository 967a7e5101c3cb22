"""The column that says which job each person applied for."""

import re
from collections.abc import Mapping

import numpy as np

from screenaudit.exports.categories import read_names
from screenaudit.exports.columns import header_words
from screenaudit.exports.labels import BLANK_CELL, TOTAL, is_total
from screenaudit.exports.layout import Layout
from screenaudit.exports.numbers import loose_numbers
from screenaudit.exports.table import UserTable, matching
from screenaudit.exports.text import key

MOST_FOUND = 200  # Each job adds tests, and so makes a gap in the pooled tables harder to flag.
FEWEST_A_JOB = 10  # On average.
# A job that is filled in only for those who got on would explain away any gap.
MOST_BLANK = 0.05

_WORD = r"job|req|requisition|position|posting|role|opening|vacancy|department"
_NUMBER = r"id|number|no|code|ref|reference"
_JOB = re.compile(
    rf"(?:applied (?:for )?)?(?:(?:{_WORD}) ?)+(?:{_NUMBER}|title|name)?(?: applied(?: for| to)?)?"
)


def names_jobs(header: str) -> bool:
    return bool(_JOB.fullmatch(header_words(header)))


def find_job_column(table: UserTable, columns: Mapping[str, str], layout: Layout) -> str | None:
    """Titles before numbers, and departments last. Beside ranks, a position may be a slot."""
    if layout.by or "rank" in columns:
        return None
    taken = set(map(key, (*columns.values(), *layout.business, *layout.proxies)))
    found = [h for h in table.headers if names_jobs(h) and key(h) not in taken]
    found.sort(key=lambda header: _coarseness(header_words(header)))
    return next((header for header in found if _sorts_into_jobs(table, header, columns)), None)


def _coarseness(words: str) -> tuple[bool, bool]:
    return "department" in words, bool(re.search(rf"(?:{_NUMBER})$", words))


def _sorts_into_jobs(table: UserTable, header: str, columns: Mapping[str, str]) -> bool:
    column = table.column(header)
    if table.headers.count(header) > 1 or len(column.values) > 2 * MOST_FOUND:
        return False
    people = np.ones(len(column.codes))
    if "count" in columns:
        people = np.nan_to_num(loose_numbers(table.column(columns["count"]), whole=True))
    blank, total = column.rows_matching(BLANK_CELL), column.rows_where(is_total)
    for cells in table.cells.columns if "count" in columns else ():
        total |= matching(cells, TOTAL)  # It leaves the job blank, and counts everyone again.
    named, blank = ~blank & ~total, blank & ~total
    jobs, holders = len(np.unique(read_names(column)[1][named])), people[named].sum()
    filled = people[blank].sum() <= MOST_BLANK * holders
    return bool(filled and 1 < jobs <= min(MOST_FOUND, holders / FEWEST_A_JOB))
