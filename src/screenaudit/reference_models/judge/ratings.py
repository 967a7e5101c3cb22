"""A panel's ratings from a user's table: a grid either way round, or a row for each rating."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from screenaudit.errors import InputError
from screenaudit.exports.files import read_table
from screenaudit.exports.header import NoHeaderError
from screenaudit.exports.layout import Layout
from screenaudit.exports.numbers import MISSING, read_numbers, share_of_numbers
from screenaudit.exports.table import UserTable, matching
from screenaudit.exports.text import key, listed, quoted, tidy
from screenaudit.options import Option
from screenaudit.reference_models.judge.draw import Ratings, on_scale
from screenaudit.reference_models.judge.options import MOST_MEMBERS

SCALE, IGNORE = Option("scale"), Option("ignore")

MOST_CANDIDATES = 500
MOST_ROWS = 4 * MOST_CANDIDATES * MOST_MEMBERS  # Blank ones included.

_CANDIDATES = ("candidate", "applicant", "name")
_MEMBERS = (
    *("member", "panel member", "panelist", "panellist", "interviewer", "rater", "reviewer"),
    *("judge", "screener", "assessor", "evaluator"),
)
_CANDIDATE = re.compile(rf"(?:{'|'.join(_CANDIDATES)})s?(?: name| id| number| no)?|full name")
_MEMBER = re.compile(rf"(?:{'|'.join(_MEMBERS)})s?(?: name| id)?")
_RATING = re.compile(r"(?:overall )?(?:rating|score)(?: \d+ (?:to )?\d+)?")
_SUMMARY = re.compile(
    r"(?:(?:grand|sub|final|overall|panel|weighted) ?)?"
    r"(?:totals?|sum|averages?|avg|mean|median|m(?:in|ax)imum|overall|rank|ranking|sd|st ?dev)"
    r"(?: score| rating| points)?|final (?:score|rating)"
)
_NOT_A_RATER = re.compile(
    r"|id|no|nr|number|row|index|notes?|comments?|unnamed \d+|.* id"
    r"|age|sex|gender|race|ethnicity|zip(?: code)?"  # Coded as numbers, these would get a vote.
)
_LAYOUT = (
    "The table needs a header, then a row for each candidate: the candidate's name, and a column "
    "of ratings for each member. Or give a row for each rating, under Candidate, Member and Rating."
)

_Cells = dict[tuple[str, str], float]  # By member and candidate.


class Sheet(NamedTuple):
    members: list[str]
    candidates: list[str]
    ratings: Ratings
    unread: list[str]  # The columns and rows that were left out.


def read_ratings(
    path: Path, *, scale: tuple[float, float], sheet: str | None, ignore: Sequence[str]
) -> Sheet:
    """`scale` is the worst rating and the best. `ignore` names columns to leave out."""
    if scale[0] == scale[1] or not np.isfinite(scale).all():
        raise InputError(
            f"{SCALE} takes the worst rating and then the best, as in {SCALE.given('0 10')}."
        )
    table, unread = _open(path, sheet, ignore)
    candidate, member, rating = (_find(table, each) for each in (_CANDIDATE, _MEMBER, _RATING))
    if candidate and member and rating:
        table = _without_extra_rows(table, candidate, [member, rating], unread)
        unread += [quoted(h) for h in table.headers if h not in (candidate, member, rating)]
        cells = _rows_of_ratings(table, member, candidate, _ratings(table, rating, scale))
    else:
        cells = _grid(table, scale, unread)
    members, candidates = (list(dict.fromkeys(pair[side] for pair in cells)) for side in (0, 1))
    if not (2 <= len(members) <= MOST_MEMBERS and 2 <= len(candidates) <= MOST_CANDIDATES):
        raise InputError(
            f"{path.name} has ratings by {len(members):,} member(s) of {len(candidates):,} "
            f"candidate(s). A panel takes 2 to {MOST_MEMBERS} members and 2 to {MOST_CANDIDATES} "
            f"candidates. {_LAYOUT}"
        )
    ratings = np.array([[cells.get((m, c), np.nan) for c in candidates] for m in members])
    if gaps := np.argwhere(np.isnan(ratings)).tolist():
        pairs = (f"{quoted(candidates[c])} by {quoted(members[m])}" for m, c in gaps)
        raise InputError(
            f"There is no rating of {listed(pairs, 5)}. The strategies need every member's rating "
            "of every candidate. Fill it in, or remove that member or candidate."
        )
    shares = (ratings - scale[0]) / (scale[1] - scale[0])
    return Sheet(members, candidates, on_scale(shares), unread)


def _open(path: Path, sheet: str | None, ignore: Sequence[str]) -> tuple[UserTable, list[str]]:
    """The table with its usable columns, and the names of the others."""
    try:
        table = read_table(path, Layout(sheet=sheet, context=_CANDIDATES + _MEMBERS))
    except NoHeaderError:
        raise InputError(f"No row of {path.name} is recognized as the header. {_LAYOUT}") from None
    if table.cells.num_rows > MOST_ROWS:
        raise InputError(f"{path.name} has over {MOST_ROWS:,} rows. Give one panel's ratings.")
    ignored = set(map(key, ignore))
    if absent := [name for name in ignore if key(name) not in map(key, table.headers)]:
        raise InputError(
            f"{IGNORE}: there is no column {quoted(absent[0])}. "
            f"The table has {listed(map(quoted, table.headers))}."
        )
    filled = [n for n, cells in enumerate(table.cells.columns) if not matching(cells, r"\s*").all()]
    if not filled:
        raise InputError(f"{path.name} has no rows below its header. {_LAYOUT}")
    kept = [n for n in filled if key(table.headers[n]) not in ignored]
    headers = [table.headers[n] for n in kept]
    if twice := [
        h for n, h in enumerate(headers) if h.casefold() in map(str.casefold, headers[:n])
    ]:
        raise InputError(f"Two columns are headed {quoted(twice[0])}. Give each its own name.")
    unread = [quoted(header) for n, header in enumerate(table.headers) if header and n not in kept]
    return replace(table, headers=headers, cells=table.cells.select(kept)), unread


def _find(table: UserTable, pattern: re.Pattern[str]) -> str | None:
    """Where several fit, as an ID and a name do, the one with the fewest numbers."""
    found = [header for header in table.headers if pattern.fullmatch(key(header))]
    return min(found, key=lambda header: share_of_numbers(table.column(header)), default=None)


def _grid(table: UserTable, scale: tuple[float, float], unread: list[str]) -> _Cells:
    candidate, member = _find(table, _CANDIDATE), _find(table, _MEMBER)
    # The first column names the rows, unless a header says that another does.
    names = candidate or member or next(iter(table.headers), "")
    if names not in (candidate, member) and not _names_rows(table, names):
        raise InputError(f"No column names the candidates: head it Candidate. {_LAYOUT}")
    rated = [header for header in table.headers if header != names and _is_rated(table, header)]
    unread += [quoted(header) for header in table.headers if header not in (names, *rated)]
    table = _without_extra_rows(table, names, rated, unread)
    rows = _names(table, names)
    _refuse_repeats(table, [(name,) for name in rows])
    return {
        (name, header) if names == member else (header, name): rating
        for header in rated
        for name, rating in zip(rows, _ratings(table, header, scale), strict=True)
    }


def _names_rows(table: UserTable, header: str) -> bool:
    """Numbers under any other header may be the first member's ratings."""
    if header not in table.headers:
        return False
    return bool(_NOT_A_RATER.fullmatch(key(header))) or not _is_rated(table, header)


def _is_rated(table: UserTable, header: str) -> bool:
    """One cell that starts with a number is enough, so that slips in the others are reported."""
    is_other = any(pattern.fullmatch(key(header)) for pattern in (_NOT_A_RATER, _CANDIDATE))
    if is_other or _is_summary(header, table.headers):
        return False
    is_date = matching(values := table.column(header).values, r"\s*\d+([-/.]\d+){2}.*")
    return bool((matching(values, r"[^\pL\d]*\d.*") & ~is_date).any())


def _without_extra_rows(
    table: UserTable, names: str, rated: Sequence[str], unread: list[str]
) -> UserTable:
    """Without blank rows, totals, repeated headers and notes."""
    kept = []
    columns = [_texts(table, header) for header in (names, *rated)]
    for number, name, *cells in zip(table.row_numbers, *columns, strict=True):
        is_header = [key(cell) for cell in cells] == [key(header) for header in rated]
        is_extra = not any(cells) or _is_summary(name, columns[0])
        if is_extra and name:
            unread.append(f"row {number:,} ({quoted(name)})")
        kept.append(not is_extra and not (is_header and key(name) == key(names)))
    if not any(kept):
        raise InputError(f"The table holds no ratings in numbers. {_LAYOUT}")
    return table.where(np.array(kept))


def _rows_of_ratings(table: UserTable, member: str, candidate: str, ratings: list[float]) -> _Cells:
    pairs = list(zip(_names(table, member), _names(table, candidate), strict=True))
    _refuse_repeats(table, pairs)
    return dict(zip(pairs, ratings, strict=True))


def _names(table: UserTable, header: str) -> list[str]:
    """Spellings that differ only in case become the first of them."""
    names, spellings = _texts(table, header), dict[str, str]()
    if "" in names:
        raise InputError(
            f"Row {table.row_numbers[names.index('')]:,} has ratings but no name under "
            f"{quoted(header)}. Fill it in, or delete the row."
        )
    return [spellings.setdefault(name.casefold(), name) for name in names]


def _ratings(table: UserTable, header: str, scale: tuple[float, float]) -> list[float]:
    column = table.column(header)
    low, high = sorted(scale)
    is_written = matching(
        column.values, r"[\s\pZ\pC']*[-+−]?\d*[.,]?\d+(?:[eE][-+]?\d+)?[\s\pZ\pC%]*"
    )
    if (unfit := ~is_written & ~matching(column.values, rf"[\s\pZ]*(?:{MISSING})\s*")).any():
        row, value = column.first_row(unfit)
        raise InputError(
            f"Row {row} has {quoted(value)} under {quoted(header)}, which is not one plain "
            f"number. Correct it, or leave the column out with {IGNORE}."
        )
    # No rating runs to thousands, so a comma marks decimals.
    mark = "," if matching(column.values, ".*,.*").any() else "."
    ratings = read_numbers(table, header, mark)
    if (outside := np.flatnonzero((ratings < low) | (ratings > high))).size:
        raise InputError(
            f"Row {table.row_numbers[outside[0]]:,} has {ratings[outside[0]]:g} under "
            f"{quoted(header)}, outside {low:g} to {high:g}. Correct it, state the scale as in "
            f"{SCALE.given('0 10')}, or leave the column out with {IGNORE}."
        )
    return list(ratings.tolist())


def _texts(table: UserTable, header: str) -> list[str]:
    return list(map(tidy, table.text(header).to_pylist()))


def _refuse_repeats(table: UserTable, rows: Sequence[tuple[str, ...]]) -> None:
    seen: dict[tuple[str, ...], int] = {}
    for number, names in zip(table.row_numbers.tolist(), rows, strict=True):
        if (first := seen.setdefault(names, number)) < number:
            raise InputError(
                f"Rows {first:,} and {number:,} both hold {' and '.join(map(quoted, names))}. "
                "Remove one, or tell them apart."
            )


def _is_summary(name: str, others: Sequence[str]) -> bool:
    """Max and Min are also people, so they count only as a pair."""
    is_end = key(name) in ("min", "max") and {"min", "max"} <= set(map(key, others))
    return is_end or bool(_SUMMARY.fullmatch(key(name)))
