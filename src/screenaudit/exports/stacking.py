"""Several sheets or exports of one shape, as one table."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa

from screenaudit.exports.table import PART, UserTable
from screenaudit.exports.text import key, tidy


def stacked(parts: Mapping[str, UserTable]) -> UserTable:
    """One table below another, with their columns matched by header, in whatever order."""
    first, *others = parts.values()
    if not others:
        return first
    places = [_places(part.headers) for part in parts.values()]
    headers: dict[tuple[str, int], str] = {}
    for part, own in zip(parts.values(), places, strict=True):
        headers |= {name: part.headers[at] for name, at in own.items() if name not in headers}
    tables = [
        pa.table(
            {
                str(at): part.cells.column(own[name]) if name in own else _blanks(part)
                for at, name in enumerate(headers)
            }
        )
        for part, own in zip(parts.values(), places, strict=True)
    ]
    numbers = [part.row_numbers + at * PART for at, part in enumerate(parts.values())]
    return UserTable(
        headers=list(headers.values()),
        cells=pa.concat_tables(tables),
        row_numbers=np.concatenate(numbers),
        separator=first.separator if all(first.separator == o.separator for o in others) else None,
        parts=tuple(map(tidy, parts)),
        lacking=tuple(
            (part, header)
            for part, own in zip(parts, places, strict=True)
            for name, header in headers.items()
            if name not in own
        ),
        unread_sheets=tuple(name for part in parts.values() for name in part.unread_sheets),
    )


def _places(headers: Sequence[str]) -> dict[tuple[str, int], int]:
    """Each column's place, by its header and how often that has come so far."""
    seen: Counter[str] = Counter()
    places = {}
    for place, name in enumerate(map(key, headers)):
        seen[name] += 1
        places[name, seen[name]] = place
    return places


def _blanks(table: UserTable) -> pa.Array:
    return pa.repeat("", table.cells.num_rows)
