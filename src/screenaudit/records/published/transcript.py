"""Reading the tables of a published summary, as someone typed or pasted them into one sheet."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from statistics import median

import numpy as np
import pyarrow as pa

from screenaudit.errors import InputError
from screenaudit.exports.columns import header_words
from screenaudit.exports.files import read_table
from screenaudit.exports.header import NoHeaderError
from screenaudit.exports.labels import is_total, meaning_of
from screenaudit.exports.layout import Layout
from screenaudit.exports.numbers import read_numbers
from screenaudit.exports.table import UserTable
from screenaudit.exports.text import key, listed, quoted, tidy
from screenaudit.groups import RACE, SEX, SEX_AND_RACE, intersection
from screenaudit.questions import UNKNOWN, look_up
from screenaudit.records.published.figures import Line, Printed, PublishedTable, Role

MOST_ROWS = 3_000
MOST_CATEGORIES = 60
MOST_PEOPLE = 10**9
USUAL_PLACES = 2  # A spreadsheet prints 1.00 as 1, and 0.80 as 0.8.
SHAPE = (
    "Give one row for each category, under the headers Category, Applicants, Selected, Rate and "
    "Impact ratio."
)
_NUMBER_OF = r"(?:(?:total |number |no |n )+(?:of )?)?"
_HEADERS = {
    "table": r"table|analysis|breakdown",
    "job": r"job(?: title| category| family)?|position|stratum|class",
    "sex": r"sex|gender",
    "race": r"race(?: (?:or )?ethnicity)?|ethnicity",
    "category": r"(?:.* )?(?:category|categories|group)|demographic",
    "applicants": rf"{_NUMBER_OF}(?:applicants|candidates|people|assessed|applied)|n|total|count",
    "selected": rf"{_NUMBER_OF}(?:(?:applicants|candidates) )?(?:selected|hired|passed|advanced"
    r"|(?:scor\w+ )?above (?:the )?median|beat the median|in this class)",
    "rate": r"(?:published )?(?:(?:selection|scoring|pass) )?rate|share in it",
    "ratio": r"(?:published )?(?:(?:adverse )?impact )?ratio",
}
_FIGURES = ("applicants", "selected", "rate", "ratio")
_TABLES: dict[str, str] = {
    SEX_AND_RACE.key: r".*intersect.*|(?:sex|gender).*\b(?:race|ethnic).*"
    r"|(?:race|ethnic).*\b(?:sex|gender).*",
    SEX.key: r"(?:sex|gender)\b.*",
    RACE.key: r"(?:race|ethnic).*",
}
_MARKS = re.compile(r"[*†‡¹²³]+$")  # Of footnotes.
_UNSTATED = re.compile(r"\D*|[<≤].*")
_FIGURE = re.compile(r"(\d{0,4})(?:[.,](\d{1,20}))?(?:e([+-]?\d{1,2}))? ?(%?)", re.IGNORECASE)
_WITH_SEX = re.compile(r"((?:fe)?males?|(?:wo)?men) (.+)|(.+) ((?:fe)?males?|(?:wo)?men)")


def read_transcript(path: Path) -> list[PublishedTable]:
    table, places = _open(path)
    cells = {
        field: [_plain(cell) for cell in table.cells.column(place).to_pylist()]
        for field, place in places.items()
    }
    cells = {field: cells.get(field, [""] * table.cells.num_rows) for field in _HEADERS}
    for field in _FIGURES:
        cells[field] = ["" if _UNSTATED.fullmatch(cell) else cell for cell in cells[field]]
    for row, cell in enumerate(cells["selected"]):  # As where some outcomes are withheld.
        if part := re.fullmatch(r"(.+) of (.+)", cell):
            cells["selected"][row], cells["applicants"][row] = part.groups()
    counts = {f: _counts(table, places.get(f), cells[f]) for f in ("applicants", "selected")}

    found: dict[tuple[str, str], list[tuple[int, str, Role]]] = {}
    for row, table_key, name, role in _categories(table, cells):
        rows = found.setdefault((cells["job"][row], table_key), [])
        if role == "category" and name in [other for _, other, _ in rows]:
            raise InputError(
                f"Row {table.row(row)} lists {quoted(name)} again. Fill in the sex of each "
                "intersection, and tell several sets of tables apart with a column headed Job."
            )
        if len(rows) == MOST_CATEGORIES:
            raise InputError(f"A table has over {MOST_CATEGORIES} categories. {SHAPE}")
        rows.append((row, name, role))
    if not found:
        raise InputError(f"{path.name} has no figures. {SHAPE}")

    tables = []
    for (job, table_key), rows in found.items():
        numbers = [row for row, _, _ in rows]
        rates, ratios = (
            _printed(table, places, cells, field, numbers) for field in ("rate", "ratio")
        )
        lines = [
            Line(
                name=name,
                role=role,
                applicants=counts["applicants"][row],
                selected=counts["selected"][row],
                rate=rates.get(row),
                ratio=ratios.get(row),
            )
            for row, name, role in rows
        ]
        tables.append(PublishedTable(job=job or None, key=table_key, lines=lines))
    return tables


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", _MARKS.sub("", tidy(cell))).strip()


def _open(path: Path) -> tuple[UserTable, dict[str, int]]:
    try:
        table = read_table(path, Layout(sheet="all", groups=("category", "rate", "impact ratio")))
    except NoHeaderError as error:
        raise InputError(f"{path.name} has no row of headers. {SHAPE}") from error
    if table.cells.num_rows > MOST_ROWS:
        raise InputError(f"{path.name} has over {MOST_ROWS:,} rows, so it is no summary. {SHAPE}")
    if table.unread_sheets or table.lacking:
        raise InputError(f"Put all the tables of {path.name} on one sheet, alone. {SHAPE}")
    places: dict[str, int] = {}
    for place, header in enumerate(table.headers):
        field = look_up(_HEADERS, header_words(header))
        if field and places.setdefault(field, place) != place:
            raise InputError(
                f"{quoted(table.headers[places[field]])} and {quoted(header)} could each hold the "
                f"{field}. Check one set of figures at a time."
            )
    has_rates = "rate" in places or places.keys() >= {"applicants", "selected"}
    if not (has_rates and places.keys() & {"category", "sex", "race"}):
        raise InputError(f"{SHAPE} The file’s are {listed(map(quoted, table.headers))}.")
    return table, places


def _counts(table: UserTable, place: int | None, cells: Sequence[str]) -> list[int | None]:
    if place is None:
        return [None] * len(cells)
    header = table.headers[place]
    read = read_numbers(
        table.with_column(header, pa.array(cells, pa.string())), header, None, whole=True
    )
    if (read > MOST_PEOPLE).any():
        raise InputError(f"Row {table.row((read > MOST_PEOPLE).argmax())} counts too many people.")
    return [None if np.isnan(count) else int(count) for count in read]


def _categories(
    table: UserTable, cells: Mapping[str, Sequence[str]]
) -> Iterator[tuple[int, str, str, Role]]:
    """Each row's table, name and role. A total, or the unknown, goes with the rows above it."""
    latest = None
    for row in range(table.cells.num_rows):
        apart = " ".join(filter(None, [cells["race"][row], cells["sex"][row]]))
        label, said = cells["category"][row] or apart, cells["table"][row]
        readings = filter(None, map(_category, (f"{apart} {label}", apart, label)))
        own, name, role = next(readings, (None, label, "category"))
        if not own and not any(cells[field][row] for field in _FIGURES):
            continue  # A title, a note or the headers again.
        stated = look_up(_TABLES, key(said)) or said
        if own and stated in _TABLES and own != stated:
            raise InputError(
                f"Row {table.row(row)} is in the table {quoted(said)}, but {quoted(label)} is no "
                "category of it. For an intersection, give both the sex and the race."
            )
        latest = stated or own or (latest if role != "category" else None)
        if not (latest and label):
            raise InputError(
                f"Row {table.row(row)} has the category {quoted(label)}, which is none of the "
                "rule’s. Correct it, or say which table it is in, under a column headed Table."
            )
        yield row, latest, name, role


def _category(label: str) -> tuple[str | None, str, Role] | None:
    """With the table that it can only be in, if there is one."""
    if not key(label):
        return None
    if is_total(label):
        return None, "Total", "total"
    sex, race = meaning_of(SEX.key, label), meaning_of(RACE.key, label)
    if sex in SEX.groups:
        return SEX.key, str(sex), "category"
    if race in RACE.groups:
        return RACE.key, str(race), "category"
    if UNKNOWN in (sex, race) or re.search(r"\b(?:unknown|undisclosed|unspecified)\b", key(label)):
        return None, "Unknown", "unknown"
    if sex:
        return None, sex, "beside"
    if both := _WITH_SEX.fullmatch(key(label)):
        sex = meaning_of(SEX.key, both[1] or both[4])
        race = meaning_of(RACE.key, both[2] or both[3])
        if race in RACE.groups:
            return SEX_AND_RACE.key, intersection(str(race), str(sex)), "category"
    return None


def _printed(
    table: UserTable,
    places: Mapping[str, int],
    cells: Mapping[str, Sequence[str]],
    field: str,
    rows: Sequence[int],
) -> dict[int, Printed]:
    """One table's rates or ratios, as fractions whether or not they were percentages."""
    read = {}
    for row in (row for row in rows if cells[field][row]):
        if not (found := _FIGURE.fullmatch(cells[field][row])):
            raise InputError(
                f"Row {table.row(row)} has {quoted(cells[field][row])} under "
                f"{quoted(table.headers[places[field]])}, which is not a number. Correct it."
            )
        whole, decimals, power, percent = found.groups("")
        step = Fraction(10) ** (int(power or 0) - len(decimals))
        read[row] = int(whole + decimals) * step, step, bool(percent)
    if not read:
        return {}
    bare = [value for value, _, percent in read.values() if not percent] or [Fraction(0)]
    headed = field == "rate" and "%" in table.headers[places[field]]
    in_percent = headed or median(bare) > (1 if field == "rate" else 10)
    scales = {row: 100 if percent or in_percent else 1 for row, (_, _, percent) in read.items()}
    finest = min(step / scales[row] for row, (_, step, _) in read.items())
    coarsest = max(finest, Fraction(1, 10**USUAL_PLACES))
    return {
        row: Printed(cells[field][row], value / scales[row], min(step / scales[row], coarsest))
        for row, (value, step, _) in read.items()
    }
