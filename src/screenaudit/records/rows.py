"""Rows that are not a further applicant: blanks, totals, repeated headers and repeated people."""

import re
from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from screenaudit.records.columns import OUTCOMES
from screenaudit.records.layout import Layout
from screenaudit.records.numbers import MISSING
from screenaudit.records.table import Table, as_mask, as_numpy, matching
from screenaudit.records.text import key

_SPACE = r"[\s\pZ\pC]*"
_TOTAL = r"\W*(?:(?:grand|sub)\W?)?totals?(?: (?:applicants|rows|count|records))?[\W\d]*|.* total"
_SENTENCE = r"(?s).*:.*|\s*\S+\s+\S+\s+\S.*"


def find_non_applicants(
    table: Table, columns: Mapping[str, str], layout: Layout
) -> dict[str, NDArray[np.bool_]]:
    """Each kind of row that stands for nobody, with the rows of that kind."""
    rows = table.cells.num_rows
    undescribed, header, total = np.ones(rows, bool), np.ones(rows, bool), np.zeros(rows, bool)
    # A totals row may add up the ages, but it has no sex or race.
    for field in columns.keys() & {"sex", "race"} or {"age"}:
        column = table.column(columns[field])
        undescribed &= matching(column.values, _SPACE)[column.codes]
        header &= matching(column.values, rf"{_SPACE}{_literal(column.header)}\s*")[column.codes]
        total |= matching(column.values, f"{_TOTAL}|all")[column.codes]
    if "by" in columns:
        column = table.column(columns["by"])
        total |= matching(column.values, r"(?:grand )?total|all jobs")[column.codes]

    # Someone with a sex or race is an applicant, even if a former employer is called Total.
    others = table.where(undescribed)
    blank = [matching(cells, _SPACE) for cells in others.cells.columns]
    used = [blank[table.headers.index(h)] for f, h in columns.items() if f not in ("id", "by")]
    empty, note = np.zeros(rows, bool), np.zeros(rows, bool)
    empty[undescribed] = np.all(blank, axis=0)
    total[undescribed] |= np.any([matching(c, _TOTAL) for c in others.cells.columns[:3]], axis=0)
    if columns.keys() & OUTCOMES and all(map(key, layout.labels.get("selected", {}))):
        note[undescribed] = np.all(used, axis=0)
    else:
        # A blank is an outcome here, so only a lone sentence below the table is not an applicant.
        worded = np.any([matching(cells, _SENTENCE) for cells in others.cells.columns], axis=0)
        note[undescribed] = worded & (np.sum(blank, axis=0) == len(blank) - 1)
        note &= np.logical_and.accumulate((note | empty | total)[::-1])[::-1]
    return {
        "Empty row": empty,
        "Totals row": total,
        "Repeated header": header & ~total,
        "Neither demographics nor an outcome": note & ~empty & ~total,
    }


def find_repeats(
    table: Table, header: str, within: NDArray[np.int64], merit: NDArray[np.float64]
) -> NDArray[np.bool_]:
    """Every row of a person within one job or list but the one of highest merit."""
    names = pc.ascii_lower(pc.utf8_trim_whitespace(table.text(header)))
    rows = np.flatnonzero(suspects := _share_both_ends(names))
    repeats = np.zeros(len(names), bool)
    if not rows.size:
        return repeats
    encoded = pc.dictionary_encode(names.filter(as_mask(suspects))).combine_chunks()
    codes = as_numpy(encoded.indices, np.int32)
    person = within[rows] * len(encoded.dictionary) + codes
    order = np.lexsort((-merit[rows], person))
    repeats[rows[order[1:]]] = person[order[1:]] == person[order[:-1]]
    repeats[rows] &= ~matching(encoded.dictionary, MISSING)[codes]
    return repeats


def count_copies(table: Table) -> int:
    """Rows that are the same as an earlier one in every cell."""
    joined = pc.binary_join_element_wise(*table.cells.columns, "\0")
    return len(joined) - int(pc.count_distinct(joined).as_py())


def _share_both_ends(names: pa.ChunkedArray) -> NDArray[np.bool_]:
    """A quick sieve, by the first and last 8 bytes, that spares comparing a million IDs."""
    _, offsets, text = pa.concat_arrays(names.chunks).buffers()
    bounds = np.frombuffer(offsets, np.int32, len(names) + 1)
    starts, ends = bounds[:-1], bounds[1:]
    padded = text.to_pybytes() + bytes(8)
    word_at: NDArray[np.uint64] = np.ndarray(len(padded) - 7, "<u8", padded, strides=1)
    masks = np.array([256**size - 1 for size in range(9)], np.uint64)[(ends - starts).clip(max=8)]
    hashes = (word_at[starts] & masks) * np.uint64(0x9E3779B97F4A7C15)
    hashes += word_at[np.maximum(ends - 8, starts)] & masks
    ordered = np.sort(hashes)
    return np.isin(hashes, ordered[1:][ordered[1:] == ordered[:-1]])


def _literal(text: str) -> str:
    return re.sub(r"([!-/:-@\[-^`{-~])", r"\\\1", text)
