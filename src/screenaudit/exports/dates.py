"""Reading a column of dates. No message prints one, since it may be a date of birth.

A date is the number YYYYMMDD, so that subtraction gives an age. A year alone is YYYY0000, and no
date is 0.
"""

import datetime
import re
from collections.abc import Mapping
from typing import get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.columns import date_headers, turned_off
from screenaudit.exports.labels import is_unstated
from screenaudit.exports.layout import DateOrder, Layout
from screenaudit.exports.table import Column, UserTable, matching
from screenaudit.exports.text import joined, key, quoted
from screenaudit.groups import AGE, OLDER, PROTECTED_AGE, WORKING_AGES, YOUNGER
from screenaudit.questions import UNKNOWN
from screenaudit.results.numbers import counted

Dates = NDArray[np.int64]

YEAR = 10_000
EARLIEST_APPLICATION = 1990 * YEAR  # An earlier date is a system's stand-in for none.
MOST_DATES = 200_000
SWAPPED_SIGNS = 20  # So many dates, none with a day past the 12th, are no accident.
ORDERS: dict[DateOrder, str] = {"mdy": "month first", "dmy": "day first", "ymd": "year first"}
_MONTHS = "january february march april may june july august september october november december"
_MONTH = {
    name[:letters]: number
    for number, name in enumerate(_MONTHS.split(), 1)
    for letters in (3, 4, len(name))
}
_FILLER = re.compile(r"st|nd|rd|th|of|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*")
_TIME = r"(?i)(?:t|[\s\pZ,]+(?:at )?)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?[\s\pZ]*(?:[ap]\.?m\.?)?"
_ZONE = r"(?: ?(?:z|utc|gmt|[a-z]{1,3}t)?(?:[+-]\d\d?:?(?:\d\d)?)?)"
_EXCEL_EPOCH, _SECONDS_A_DAY = np.datetime64("1899-12-30"), 86_400


def find_date_columns(
    table: UserTable, columns: Mapping[str, str], layout: Layout
) -> dict[str, str]:
    """The columns with any obvious dates. A date of birth is of use only beside the other."""
    found, sample = dict(columns), table.sample()
    if "born" in found:
        found.pop(AGE.key, None)
    taken = set(map(key, (*columns.values(), *layout.features)))
    spare = [header for header in table.headers if key(header) not in taken]
    if not layout.applied:
        dated = (h for h in date_headers(spare, "applied") if _holds_dates(sample.column(h)))
        found |= {"applied": header} if (header := next(dated, None)) else {}
    wants_age = AGE.key not in found and not turned_off(layout, AGE.key) and not layout.born
    if wants_age and "applied" in found and (headers := date_headers(spare, "born")):
        found["born"] = headers[0]
    if "born" in found and "applied" not in found:
        raise InputError(
            f"{named.BORN} gives an age only beside the date of each application. Name that "
            f"column with {named.APPLIED}."
        )
    return found


def _holds_dates(column: Column) -> bool:
    dated = column.rows_matching(r".*\d\W+\w+\W+\d.*|.*[a-z]\W+\d+\w*\W+\d.*|\s*[1-4]\d{4,}\S*\s*")
    return bool(dated.sum() > (~dated & column.rows_matching(r".*\w.*")).sum())


def read_applied(table: UserTable, header: str, layout: Layout) -> Dates:
    today = as_number(datetime.date.today())
    years = range(EARLIEST_APPLICATION // YEAR, today // YEAR + 2)
    dates = _read(table, header, layout, "applied", years)
    real = (dates >= EARLIEST_APPLICATION) & (dates % YEAR > 0) & (dates < today + YEAR)
    return np.where(real, dates, 0)


def read_ages(
    table: UserTable, header: str, applied: Dates, layout: Layout
) -> tuple[NDArray[np.int64], list[str]]:
    """Codes into the categories of `AGE`, by age on the day of applying, and any warnings."""
    born = _read(table, header, layout, "born", _years_of_birth())
    codes, possible = age_codes(born, applied)
    youngest, oldest = WORKING_AGES
    both = (born > 0) & (applied > 0)
    if possible.sum() < both.sum() / 2:
        raise InputError(
            f"Most dates under {quoted(header)} give an age on applying that is under {youngest} "
            f"or over {oldest}, as row {table.row((both & ~possible).argmax())} does. Check "
            f"{named.BORN} and {named.APPLIED}."
        )
    causes = {
        "a date of birth but no date of application": (born > 0) & ~both,
        f"dates that give an age under {youngest} or over {oldest}": both & ~possible,
        f"a year of birth that could be on either side of {PROTECTED_AGE}": (
            possible & (codes == AGE.categories.index(UNKNOWN))
        ),
    }
    return codes, [
        f"Age is unknown in {counted(int(rows.sum()), 'row')} with {cause}."
        for cause, rows in causes.items()
        if rows.any()
    ]


def age_codes(born: Dates, applied: Dates) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Codes into the categories of `AGE`, and whose dates give a working age."""
    youngest, oldest = WORKING_AGES
    year_only = born % YEAR == 0
    most = (applied - born - 101 * year_only) // YEAR
    least = (applied - born - 1231 * year_only) // YEAR
    possible = (born > 0) & (applied > 0) & (most >= youngest) & (least <= oldest)
    younger, older = possible & (most < PROTECTED_AGE), possible & (least >= PROTECTED_AGE)
    code = AGE.categories.index
    return np.select([younger, older], [code(YOUNGER), code(OLDER)], code(UNKNOWN)), possible


def likely_dates(table: UserTable, header: str, layout: Layout) -> Dates:
    """In the order that fits most of them. It refuses nothing, so it serves only checks."""
    column = _days(table, header)
    readings = _readings([_parts(text) for text in column.values.to_pylist()], _years_of_birth())
    order = layout.date_order or min(readings, key=lambda order: (readings[order] < 0).sum())
    return readings[order].clip(min=0)[column.codes]


def _years_of_birth() -> range:
    this_year = datetime.date.today().year
    return range(this_year - 99, this_year + 1)


def as_number(date: datetime.date) -> int:
    return date.year * YEAR + date.month * 100 + date.day


def as_date(number: int) -> datetime.date:
    return datetime.date(number // YEAR, number // 100 % 100, number % 100)


def _read(table: UserTable, header: str, layout: Layout, field: str, years: range) -> Dates:
    """`years` are those that two digits can stand for."""
    column = _days(table, header)
    if len(column.values) > MOST_DATES:
        raise InputError(_not_a_date(column, np.ones(len(column.values), bool), field))
    parts = [_parts(text) for text in column.values.to_pylist()]
    in_doubt = np.array([isinstance(each, tuple) for each in parts], bool)
    readings = _readings(parts, years)
    never = np.all([dates < 0 for dates in readings.values()], axis=0)
    if never.any():
        raise InputError(_not_a_date(column, never, field))
    fitting = {order: dates for order, dates in readings.items() if (dates >= 0).all()}
    if not fitting:
        usual = min(readings, key=lambda order: (readings[order] < 0).sum())
        row, _ = column.first_row(readings[usual] < 0)
        raise InputError(
            f"Most dates under {quoted(header)} are written {ORDERS[usual]}, but that in row {row} "
            "cannot be. Write them all one way, such as year-month-day."
        )
    if layout.date_order in fitting:
        fitting = {layout.date_order: fitting[layout.date_order]}
    dates = next(iter(fitting.values()))
    if (differ := np.any([each != dates for each in fitting.values()], axis=0)).any():
        choices = (f"{named.DATE_ORDER.given(order)} for {ORDERS[order]}" for order in fitting)
        raise InputError(
            f"The date under {quoted(header)} in row {column.first_row(differ)[0]} can be read in "
            f"more than one way, and no other row settles it. Give {joined(choices, 'or')}."
        )
    _check_not_swapped(header, dates, in_doubt)
    return dates[column.codes]


def _readings(parts: list[int | tuple[str, ...]], years: range) -> dict[DateOrder, Dates]:
    return {
        order: np.array(
            [_dated(p, order, years) if isinstance(p, tuple) else p for p in parts], np.int64
        )
        for order in get_args(DateOrder)
    }


def _days(table: UserTable, header: str) -> Column:
    """The column without its times of day, which would make every cell a spelling of its own."""
    column = table.column(header)
    text = pc.utf8_trim_whitespace(column.values)
    if matching(text, ".*:.*").any():
        text = pc.replace_substring_regex(text, _TIME + _ZONE, "")
    # Excel's days, and seconds or milliseconds from 1970.
    for pattern, a_day, epoch in (
        (r"[1-7]\d{4}(?:[.,]\d+)?", 1, _EXCEL_EPOCH),
        (r"1\d{9}", _SECONDS_A_DAY, np.datetime64(0, "D")),
        (r"-?\d{11,13}", 1000 * _SECONDS_A_DAY, np.datetime64(0, "D")),
    ):
        if (counts := matching(text, pattern)).any():
            figures = pc.replace_substring(text.filter(counts), ",", ".").cast(pa.float64())
            days = epoch + (figures.to_numpy() // a_day).astype("timedelta64[D]")
            text = pc.replace_with_mask(text, pa.array(counts), pa.array(days).cast(pa.string()))
    days = pc.dictionary_encode(text)
    return Column(
        header=header,
        values=days.dictionary,
        codes=days.indices.to_numpy()[column.codes],
        row_numbers=column.row_numbers,
        parts=column.parts,
    )


def _parts(text: str) -> int | tuple[str, ...]:
    """The date, or -1 for what is none, or three parts whose order the whole column must settle."""
    words = [w for w in re.findall(r"\d+|[^\W\d_]+", text.casefold()) if not _FILLER.fullmatch(w)]
    if len(words) == 1 and re.fullmatch(r"(?:19|20)\d{6}", words[0]):
        words = [words[0][:4], words[0][4:6], words[0][6:]]
    if words[1:] in ([], ["0"]) and re.fullmatch(r"(?:19|20)\d\d", "".join(words[:1])):
        return int(words[0]) * YEAR
    if len(words) != 3 or not all(word in _MONTH or _is_figure(word) for word in words):
        return 0 if is_unstated(text) or not "".join(words).strip("0") else -1
    if not any(word.strip("0") for word in words):
        return 0
    return _dated(tuple(words), "ymd", range(0)) if _is_year(words[0]) else tuple(words)


def _dated(parts: tuple[str, ...], order: DateOrder, years: range) -> int:
    if parts[0] in _MONTH:
        order = "mdy"
    elif parts[1] in _MONTH and not _is_year(parts[0]):
        order = "dmy"
    day, month, year = (parts[order.index(letter)] for letter in "dmy")
    if not (_is_figure(year) and _is_figure(day) and len(year) in (2, 4) and len(day) < 3):
        return -1
    number = int(year) if len(year) == 4 else years.start + (int(year) - years.start) % 100
    if len(year) == 2 and number not in years:
        return -1
    try:
        return as_number(datetime.date(number, _MONTH.get(month) or int(month), int(day)))
    except ValueError:
        return -1


def _is_figure(word: str) -> bool:
    return word.isdecimal() and len(word) <= 4


def _is_year(word: str) -> bool:
    return word.isdecimal() and len(word) == 4


def _not_a_date(column: Column, unfit: NDArray[np.bool_], field: str) -> str:
    others = int(column.rows_by_value()[unfit].sum()) - 1
    more = f", nor do {others:,} more" if others else ""
    return (
        f"Row {column.first_row(unfit)[0]} does not hold a date under {quoted(column.header)}"
        f"{more}. Write it as year-month-day or empty the cell, or give {named.off(field)}."
    )


def _check_not_swapped(header: str, dates: Dates, in_doubt: NDArray[np.bool_]) -> None:
    """Another country's Excel converts the dates that it can, wrongly, and leaves the rest."""
    converted, left = dates[~in_doubt & (dates % YEAR > 0)] % 100, dates[in_doubt] % 100
    if min(len(converted), len(left)) >= SWAPPED_SIGNS and converted.max() <= 12 < left.min():
        raise InputError(
            f"Under {quoted(header)}, only dates up to the 12th of a month are stored as dates, so "
            "a spreadsheet may have swapped their day and month. Export the file again, and audit "
            "it without saving it from a spreadsheet."
        )
