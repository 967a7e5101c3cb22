"""Applicants who are alike in all that an audit reads become one entry, with a count.

The entries are sorted, so nothing is left of the order of the rows, which could identify people.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from screenaudit.exports.applicants import Applicants, Untabled

Codes = NDArray[np.int64]


def merged(applicants: Applicants) -> Applicants:
    a = applicants
    columns: list[NDArray[Any]] = [a.jobs, *a.categories.values(), a.outcomes]
    columns += [text_codes(v)[0] + 1 if v.dtype == object else v for v in a.features.values()]
    columns += [] if a.applied is None else [a.applied.astype(float)]
    if a.lists is not None:
        columns = [a.lists, *([] if a.slots is None else [a.slots]), *columns]
    rows, people = _alike(columns, a.people)
    return replace(
        a,
        people=people,
        categories={field: codes[rows] for field, codes in a.categories.items()},
        outcomes=a.outcomes[rows],
        jobs=a.jobs[rows],
        lists=None if a.lists is None else a.lists[rows],
        slots=None if a.slots is None else a.slots[rows],
        applied=None if a.applied is None else a.applied[rows],
        features={name: values[rows] for name, values in a.features.items()},
        undecided=_merged(a.undecided),
        earlier=_merged(a.earlier),
        unmatched=_merged(a.unmatched),
    )


def _merged(some: Untabled) -> Untabled:
    rows, people = _alike(list(some.categories.values()), some.people)
    return Untabled(people, {field: codes[rows] for field, codes in some.categories.items()})


def text_codes(texts: NDArray[Any]) -> tuple[Codes, list[str]]:
    """Each text's place among the distinct ones in order, or -1 for None."""
    column = pa.array(texts, pa.string())
    levels = sorted(column.unique().drop_null().to_pylist())
    places = pc.index_in(column, pa.array(levels, pa.string())).fill_null(-1)
    return places.to_numpy().astype(np.int64), levels


def _alike(columns: Sequence[NDArray[Any]], people: Codes) -> tuple[Codes, Codes]:
    """One row of each kind, and how many people are of that kind."""
    kinds = np.zeros(len(people), np.int64)
    for column in columns:
        codes = column if column.dtype.kind == "i" else _ranks(column)
        width = int(codes.max(initial=0)) + 1
        if int(kinds.max(initial=0)) * width > 2**62:
            kinds = _ranks(kinds)
        kinds = kinds * width + codes
    kinds = _ranks(kinds)
    rows = np.zeros(int(kinds.max(initial=-1)) + 1, np.int64)
    rows[kinds] = np.arange(len(kinds))
    return rows, np.bincount(kinds, people).astype(np.int64)


def _ranks(values: NDArray[Any]) -> Codes:
    return np.unique(values, return_inverse=True)[1].astype(np.int64, copy=False)
