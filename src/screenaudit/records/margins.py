"""Applicants as the few tables of counts that the figures need, and back again.

No figure crosses sex and race with another attribute, or a slot with any, so the tables do not.
They share only the list, the job and the outcome. A score or a rank is kept only as its band: how
many of the audit's hurdles it clears.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from screenaudit.exports.applicants import Applicants
from screenaudit.exports.merging import merged
from screenaudit.records.options import RecordsOptions
from screenaudit.records.public import CROSSED
from screenaudit.records.scores import Scores

Columns = Mapping[str, NDArray[Any]]
SHARED = ("outcome", "job", "list")  # The last sorts first.


def columns_of(applicants: Applicants) -> dict[str, NDArray[Any]]:
    a = applicants
    table = {"people": a.people, **a.categories, "outcome": a.outcomes, "job": a.jobs}
    return table | {name: v for name, v in (("list", a.lists), ("slot", a.slots)) if v is not None}


def margins(
    applicants: Applicants, scores: Scores | None, options: RecordsOptions
) -> list[Columns]:
    bands = applicants.outcomes
    if (lines := _hurdles(scores, options)) is not None:
        merit = np.nan_to_num(options.sign * applicants.outcomes, nan=-np.inf)
        bands = np.searchsorted(lines, merit, side="right").astype(float)
    bare = replace(applicants, outcomes=bands, categories={}, slots=None, features={})
    apart = [(field,) for field in applicants.categories if field not in CROSSED]
    tables = []
    for fields in (CROSSED, *apart):
        if kept := {f: codes for f, codes in applicants.categories.items() if f in fields}:
            tables.append(columns_of(merged(replace(bare, categories=kept))))
    if applicants.slots is not None:
        rank = {"rank": applicants.outcomes}
        placed = merged(replace(bare, slots=applicants.slots, features=rank))
        tables.append(columns_of(placed) | placed.features)
    return [_in_order(table) for table in tables]


def joined(
    tables: Sequence[Columns], scores: Scores | None, options: RecordsOptions
) -> dict[str, NDArray[Any]]:
    """Entries that give these tables. Beyond that, they are nobody's own.

    Raises ValueError unless the tables count the same people.
    """
    tables = [_in_order(table) for table in tables]
    totals = [np.cumsum(table["people"]) for table in tables]
    if len({total[-1] for total in totals}) > 1:
        raise ValueError("the tables count different numbers of people")
    ends = np.unique(np.concatenate(totals))
    columns: dict[str, NDArray[Any]] = {}
    for table, total in zip(tables, totals, strict=True):
        rows = np.searchsorted(total, ends)
        for name, column in table.items():
            if name in SHARED and (columns.setdefault(name, column[rows]) != column[rows]).any():
                raise ValueError("the tables disagree")
            columns[name] = column[rows]
    columns["people"] = np.diff(ends, prepend=0)
    if "rank" in columns:
        columns["outcome"] = columns.pop("rank")
    elif (lines := _hurdles(scores, options)) is not None:
        stand_ins = np.concatenate([[np.nextafter(lines[0], -np.inf)], lines])
        columns["outcome"] = options.sign * stand_ins[columns["outcome"].astype(np.int64)]
    return columns


def _hurdles(scores: Scores | None, options: RecordsOptions) -> NDArray[np.float64] | None:
    """The least that clears each hurdle, in order, with the sign that makes higher better."""
    sign = options.sign
    if scores is None:
        return np.array([sign * options.top], float) if options.rank else None
    medians = [scores.median]
    medians += [scores.public.cutoff] if scores.public and options.summary_by_job else []
    beaten = [np.nextafter(sign * median, np.inf) for median in medians]
    return np.unique([*beaten, *(sign * cutoff for cutoff in options.cutoffs)])


def _in_order(table: Columns) -> Columns:
    order = np.lexsort([table[name] for name in SHARED if name in table])
    order = order[table["people"][order] > 0]
    return {name: column[order] for name, column in table.items()}
