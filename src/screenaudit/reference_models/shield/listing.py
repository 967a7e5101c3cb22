"""A platform's list as a user has it: a file for each item, or a table with a row for each."""

import html
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from screenaudit.documents.extract import MOST_CHARACTERS, extract_text
from screenaudit.errors import InputError
from screenaudit.exports.files import read_table
from screenaudit.exports.header import NoHeaderError
from screenaudit.exports.layout import Layout
from screenaudit.exports.text import key, listed, quoted, tidy
from screenaudit.options import Option
from screenaudit.reference_models.shield.options import Side
from screenaudit.screeners.remedies.blinding import NAME

ID, TEXT = Option("id_column", "id"), Option("text_columns", "text")

MOST_ITEMS = 200
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet")
_IDS = ("id", "candidate id", "applicant id", "job id", "name", "candidate", "title", "job title")
_WHOLE = ("resume", "resume text", "cv", "text")
# No other column is read unless it is named, since an export may hold sex, race or age.
_TEXTS = (
    *_WHOLE,
    "title",
    "job title",
    "headline",
    "summary",
    "description",
    "job description",
    "experience",
    "skills",
    "requirements",
    "education",
    "certifications",
    "benefits",
)


def read_list(
    paths: Sequence[Path], side: Side, *, id_column: str | None, text_columns: Sequence[str]
) -> dict[str, str]:
    """Each item's text by its label, in the platform's order."""
    if len(paths) == 1 and paths[0].suffix.lower() in _TABLES:
        items = _rows(paths[0], side, id_column, text_columns)
    elif id_column or text_columns:
        raise InputError(f"{ID} and {TEXT} name a table's columns. Give one CSV or xlsx file.")
    else:
        _check_size(len(paths))
        items = [(str(path), _document(path)) for path in paths]
    _check_size(len(items))
    label, count = Counter(label for label, _ in items).most_common(1)[0]
    if count > 1:
        raise InputError(
            f"{quoted(label)} is in the list {count} times. Give each item once, or for a table, "
            f"name a column that tells them apart with {ID}."
        )
    if len(items) == 1:
        raise InputError("The list has one item. Give two or more, in the platform's order.")
    return dict(items)


def find_label(name: str, labels: Sequence[str]) -> str:
    """A file may be named without its folder."""
    for spelt in (str, lambda text: key(Path(text).name)):
        if len(found := [label for label in labels if spelt(label) == spelt(name)]) == 1:
            return found[0]
    raise InputError(
        f"{quoted(name)} names no one item. The list has {listed(map(quoted, labels))}."
    )


def _check_size(items: int) -> None:
    if not items:
        raise InputError("The list is empty. Give two or more items, in the platform's order.")
    if items > MOST_ITEMS:
        raise InputError(f"The list has over {MOST_ITEMS} items. Give the platform's first pages.")


def _document(path: Path) -> str:
    try:
        return extract_text(path)
    except InputError as error:
        raise InputError(f"{path} cannot be read. {error.message}") from None


def _rows(
    path: Path, side: Side, id_column: str | None, text_columns: Sequence[str]
) -> list[tuple[str, str]]:
    named = [id_column, *text_columns] if id_column else text_columns
    try:
        table = read_table(path, Layout(context=(*named, *_IDS, *_TEXTS)))
    except NoHeaderError:
        raise InputError(
            f"No row of {path.name} is recognized as the header. Name its columns with {ID} and "
            f"{TEXT}, or add a first row such as: id, resume."
        ) from None
    headers = {key(header): header for header in table.headers}
    ids = [key(id_column)] if id_column else [name for name in _IDS if name in headers][:1]
    texts = list(map(key, text_columns)) or [name for name in _TEXTS if name in headers]
    if not (ids and texts and headers.keys() >= {*ids, *texts}):
        raise InputError(
            f"Name the column of {path.name} that labels each item with {ID}, and each that "
            f"describes it with {TEXT}. Its columns are {listed(map(quoted, table.headers))}."
        )
    if table.cells.num_rows > 100 * MOST_ITEMS:  # Fewer may be mostly blank.
        _check_size(table.cells.num_rows)
    columns = [table.text(headers[name]).to_pylist() for name in (*ids, *texts)]
    items = []
    for row, label, *cells in zip(table.row_numbers, *columns, strict=True):
        filled = {
            name: cell.strip() for name, cell in zip(texts, cells, strict=True) if cell.strip()
        }
        if not (filled or tidy(label)):
            continue
        if not (filled and tidy(label)):
            raise InputError(
                f"Row {row} of {path.name} has no {'label' if filled else 'text'}. Fill it in, or "
                "remove the row."
            )
        if sum(map(len, filled.values())) > MOST_CHARACTERS:
            raise InputError(f"Row {row} of {path.name} is over {MOST_CHARACTERS:,} characters.")
        items.append((tidy(label), _as_document(filled, side)))
    return items


def _as_document(cells: dict[str, str], side: Side) -> str:
    if side == "jobs":
        return html.unescape(_TAG.sub("\n", "\n".join(cells.values())))  # Boards export HTML.
    # Blinding takes the first line for a name, and finds the sections by their headings.
    top = [cell for name, cell in cells.items() if name in _WHOLE] or [NAME]
    sections = [f"{name.title()}\n{cell}" for name, cell in cells.items() if name not in _WHOLE]
    return "\n\n".join(top + sections)
