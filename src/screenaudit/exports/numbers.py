"""Reading a column of numbers under one convention for decimal and thousands marks."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.table import Column, UserTable, matching
from screenaudit.exports.text import quoted

# Matched after spaces are removed.
MISSING = (
    r"|[-–—.?]+|n\.?/?a\.?|nan|<na>|null|none|\\n|unknown|missing|pending|notscored|unranked"
    r"|#[a-z/0]+[!?]?"
)
_WRITTEN_WITH = {
    ".": r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?",
    ",": r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?|,\d+)(?:e[+-]?\d+)?",
}
LARGEST = 1e100  # So that sums and squares stay finite.


def read_numbers(
    table: UserTable, header: str, decimal_mark: str | None, *, whole: bool = False
) -> NDArray[np.float64]:
    """One number a row, NaN where the cell says that there is none."""
    column = table.column(header)
    text, missing = _bare(column.values)
    percent = matching(text, ".*%")
    if percent.any() and not (percent | missing).all():
        row, value = column.first_row(~percent & ~missing)
        raise InputError(
            f"{quoted(header)} mixes percentages with other values, such as {quoted(value)} in "
            f"row {row}. Write them all one way."
        )
    text = pc.utf8_rtrim(text, "%")
    mark = _decimal_mark(column, text, missing, decimal_mark, table.separator, whole=whole)
    values = _as_floats(text, mark, ~missing)
    unfit = ~missing & ~(np.abs(values) < LARGEST)
    if whole:
        unfit |= ~missing & ((values < 0) | (values != np.floor(values)))
    refuse(column, unfit, "a whole number of 0 or more" if whole else "a usable number")
    return values[column.codes]


def loose_numbers(column: Column, *, whole: bool = False) -> NDArray[np.float64]:
    """One number a row, NaN where there is none. It refuses nothing, so it serves only checks."""
    text = pc.utf8_rtrim(_bare(column.values)[0], "%")
    fits = {mark: matching(text, pattern) for mark, pattern in _WRITTEN_WITH.items()}
    thousands = whole and matching(text, r"\d{1,3}(?:\.\d{3})+").any()
    mark = "," if fits[","].sum() + thousands > fits["."].sum() else "."
    values = _as_floats(text, mark, fits[mark])
    return np.where(np.abs(values) < LARGEST, values, np.nan)[column.codes]


def share_of_numbers(column: Column) -> float:
    """Among the rows that are not blank."""
    text, missing = _bare(column.values)
    rows = column.rows_by_value()
    numeric = matching(text, "(?:{})%?".format("|".join(_WRITTEN_WITH.values())))
    return float(rows[numeric].sum() / max(rows[~missing].sum(), 1))


def refuse(column: Column, unfit: NDArray[np.bool_], wanted: str) -> None:
    if unfit.any():
        row, value = column.first_row(unfit)
        others = int(column.rows_by_value()[unfit].sum()) - 1
        raise InputError(
            f"Row {row} has {quoted(value)} under {quoted(column.header)}, which is not {wanted}"
            f"{f' (and {others:,} more like it)' if others else ''}. "
            "Correct or empty the cell, or delete the row if it is not an applicant."
        )


def _as_floats(text: pa.Array, mark: str, fit: NDArray[np.bool_]) -> NDArray[np.float64]:
    text = pc.replace_substring(text.filter(fit), "," if mark == "." else ".", "")
    values = np.full(len(fit), np.nan)
    values[fit] = pc.replace_substring(text, ",", ".").cast(pa.float64()).to_numpy()
    return values


def _bare(values: pa.Array) -> tuple[pa.Array, NDArray[np.bool_]]:
    if not matching(values, r"[\d.]*").all():
        values = pc.replace_substring(pc.utf8_normalize(values, "NFKC"), "−", "-")
        # A space only groups thousands: "70 80" is two numbers, and is kept from becoming 7080.
        values = pc.replace_substring_regex(values, r"\d[\s'’]+(?:\d{1,2}|\d{4,})\b", "two")
        values = pc.replace_substring_regex(values, r"[\s\pZ\pC'’$€£]", "")
    return values, matching(values, MISSING)


def _decimal_mark(
    column: Column,
    text: pa.Array,
    missing: NDArray[np.bool_],
    given: str | None,
    separator: str | None,
    *,
    whole: bool,
) -> str:
    fits = {mark: missing | matching(text, _WRITTEN_WITH[mark]) for mark in given or ".,"}
    possible = [mark for mark, fit in fits.items() if fit.all()]
    if not possible:
        if not share_of_numbers(column):
            raise InputError(
                f"{quoted(column.header)} holds no numbers. Name another column. For grades such "
                f"as A to D, give {named.GRADE} and {named.GRADES}."
            )
        refuse(column, ~np.logical_or.reduce(list(fits.values())), "a number")
        usual = max(fits, key=lambda mark: fits[mark].sum())
        refuse(column, ~fits[usual], f'written like the others, with "{usual}" as the decimal mark')
    marked = matching(text, ".*[.,].*") & ~missing
    if len(possible) == 1 or not marked.any():
        return possible[0]
    # Every mark has three digits after it, as in 1,234.
    row, value = column.first_row(marked)
    seen = "," if "," in value else "."
    if "e" in value.casefold():  # As in 1.400E+03.
        return seen
    if whole:
        return "." if seen == "," else ","
    if seen == ("," if separator == ";" else ".") or (seen == "." and (marked | missing).all()):
        return seen
    point = named.DECIMAL_MARK.given('"."')
    advice = named.DECIMAL_MARK.advice(
        f'Say which the decimals use: {point} or ",".',
        'Write the scores with "." for decimals and no mark for thousands.',
    )
    raise InputError(
        f'Row {row} has {quoted(value)} under {quoted(column.header)}, where "{seen}" could '
        f"mark decimals or thousands. {advice}"
    )
