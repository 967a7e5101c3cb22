"""Reading the scores that a person typed, pasted or exported."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from screenaudit.errors import InputError
from screenaudit.exports.columns import find_header
from screenaudit.exports.files import read_table
from screenaudit.exports.layout import Layout
from screenaudit.exports.numbers import MISSING, read_numbers, share_of_numbers
from screenaudit.exports.table import UserTable
from screenaudit.exports.text import key, quoted, tidy
from screenaudit.options import worded
from screenaudit.screeners.adapters.files import EMAIL, STEM
from screenaudit.screeners.settings import plain_label


def read_scores(path: Path, keys: Mapping[str, str], grades: Sequence[str] = ()) -> dict[str, str]:
    """Each scored request's reply, as JSON. `keys` has its key by file stem and by email."""
    try:
        return _scores(read_table(path, Layout(id="file", score="score")), keys, grades)
    except InputError as error:
        # The options that say how an export is laid out do not apply to this sheet.
        cause = worded(error.message, is_offered=lambda _: False)
        raise InputError(f"{path}: {cause}") from None


def _scores(table: UserTable, keys: Mapping[str, str], grades: Sequence[str]) -> dict[str, str]:
    headers = set(map(key, table.headers))
    if "score" not in headers or headers.isdisjoint({"file", "email"}):
        raise InputError('It needs a column headed "score", and one headed "file" or "email".')
    columns = [
        table.text(find_header(table.headers, name, "the sheet")).to_pylist()
        for name in ("file", "email")
        if name in headers
    ]
    named = [_named(" ".join(cells).lower()) for cells in zip(*columns, strict=True)]
    # Blank rows, totals and the real applicants in an export name none of this audit's resumes.
    ours = table.where(np.array(list(map(bool, named)), dtype=bool))
    answers = _answers(ours, find_header(table.headers, "score", "the sheet"), grades)

    scores: dict[str, str] = {}
    for row, names, answer in zip(ours.row_numbers, filter(None, named), answers, strict=True):
        if strange := [name for name in names if name not in keys]:
            raise InputError(
                f"Row {row:,} names {quoted(strange[0])}, which is not a resume of this audit. "
                "Correct or delete the row, or check that this is the right sheet."
            )
        request, *others = {keys[name] for name in names}
        if others:
            raise InputError(
                f"The file and the email in row {row:,} belong to different resumes, as when one "
                "column is sorted alone. Keep the column that the scores go with; delete the other."
            )
        if answer is not None and _differ(scores.setdefault(request, answer), answer):
            raise InputError(
                f"Row {row:,} gives {names[0]} a second, different score. Keep one of the two."
            )
    return scores


def _differ(one: str, other: str) -> bool:
    return plain_label(one) != plain_label(other)


def _named(cells: str) -> list[str]:
    return STEM.findall(cells) + EMAIL.findall(cells)


def _answers(table: UserTable, header: str, grades: Sequence[str]) -> list[str | None]:
    """Numbers where most are numbers. Otherwise words, such as pass and fail."""
    if grades:
        known = set(map(plain_label, grades))
        cells = [tidy(cell) for cell in table.text(header).to_pylist()]
        return [
            json.dumps(c) if plain_label(c) in known or not _is_missing(c) else None for c in cells
        ]
    if share_of_numbers(table.column(header)) > 0.5:
        numbers = read_numbers(table, header, None).tolist()
        return [None if math.isnan(number) else json.dumps(number) for number in numbers]
    words = [tidy(cell).lower() for cell in table.text(header).to_pylist()]
    return [None if _is_missing(word) else json.dumps(word) for word in words]


def _is_missing(cell: str) -> bool:
    return re.fullmatch(MISSING, cell.lower().replace(" ", "")) is not None
