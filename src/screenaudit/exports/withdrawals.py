"""Applications that the file closes as rejected, or leaves at a stage, though nobody said no."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from screenaudit.exports.categories import MAX_SPELLINGS, Categories, read_categories
from screenaudit.exports.columns import header_words
from screenaudit.exports.labels import CANDIDATE_SAID_NO, OTHER, PENDING, WITHDRAWN, meaning_of
from screenaudit.exports.layout import Layout
from screenaudit.exports.stages import names_a_tool
from screenaudit.exports.table import Column, UserTable, matching
from screenaudit.exports.text import key
from screenaudit.results.recorded import LabelMapping

_OF_REASONS = re.compile(r"reason|disposition|\b(?:rejected|archived|closed|ended) by|rejection")
_OF_WHO_ENDED_IT = re.compile(r"\b(?:rejected|archived|closed|ended|initiated) by$")
_OF_ANOTHER_JOB = re.compile(r"\bleaving|\bapplying|\bprevious|\bprior|\btermin")
_MOST_REASONS_READ = 2_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Unfinished:
    pending: NDArray[np.bool_]
    withdrawn: NDArray[np.bool_]
    mappings: list[LabelMapping]


def names_reasons(header: str) -> bool:
    words = header_words(header)
    return bool(_OF_REASONS.search(words)) and not _OF_ANOTHER_JOB.search(words)


def find_reason_column(table: UserTable, columns: Mapping[str, str], layout: Layout) -> str | None:
    """The one that says who ended each application, or else that shows the most withdrawals."""
    if "selected_count" in columns or names_a_tool(columns.get("selected", "")):
        return None  # What the tool decided stands, whatever the person did next.
    merits = {}
    for sampled in table.sample().columns(but=columns.values()):
        words = header_words(sampled.header)
        typed = any(re.fullmatch(CANDIDATE_SAID_NO, key(label)) for label in sampled.labels())
        if words and (typed or names_reasons(sampled.header)):
            column = table.column(sampled.header)
            if len(column.values) > MAX_SPELLINGS:
                continue
            if withdrawals := int(read_reasons(column, layout).are(WITHDRAWN).sum()):
                merits[column.header] = typed, withdrawals
    return max(merits, key=merits.__getitem__, default=None)


def read_unfinished(table: UserTable, columns: Mapping[str, str], layout: Layout) -> Unfinished:
    pending, withdrawn = np.zeros((2, table.cells.num_rows), bool)
    mappings = []
    if "status" in columns:
        status = table.column(columns["status"])
        pending = status.rows_where(lambda label: meaning_of("selected", label) == PENDING)
        withdrawn = status.rows_where(lambda label: meaning_of("selected", label) == WITHDRAWN)
    if "reason" in columns:
        reasons = read_reasons(table.column(columns["reason"]), layout)
        withdrawn = withdrawn | reasons.are(WITHDRAWN)
        # The other reasons may be free text about a person.
        mappings = [m for m in reasons.mappings if m.meaning == WITHDRAWN or m.by_user]
    return Unfinished(pending=pending & ~withdrawn, withdrawn=withdrawn, mappings=mappings)


def read_reasons(column: Column, layout: Layout) -> Categories:
    known = _withdrawals(column)
    return read_categories(
        column,
        "reason",
        layout.labels.get("reason", {}),
        recognise=lambda label: WITHDRAWN if label in known else OTHER,
    )


def _withdrawals(column: Column) -> set[str]:
    """The column's spellings of a withdrawal."""
    commonest = np.argsort(-column.rows_by_value(), kind="stable")[:_MOST_REASONS_READ]
    labels = column.values.take(commonest)
    by_whom = _OF_WHO_ENDED_IT.search(header_words(column.header))
    themselves = matching(labels, r"\s*(?:candidate|applicant)\s*") & bool(by_whom)
    return {
        label
        for label, said in zip(labels.to_pylist(), themselves, strict=True)
        if said or meaning_of("reason", label) == WITHDRAWN
    }
