"""Opening CSV, TSV, gzip, workbook and parquet files."""

import csv
import gzip
import io
import itertools
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from screenaudit.documents.user_files import decode_text
from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.header import (
    MAX_COLUMNS,
    ROWS_SEARCHED,
    column_names,
    is_filled,
    likeliest_header,
    lists_people,
    which_sheet,
)
from screenaudit.exports.layout import Layout
from screenaudit.exports.stacking import stacked
from screenaudit.exports.table import UserTable
from screenaudit.exports.text import key, listed, quoted, tidy
from screenaudit.options import Option

MAX_BYTES = 1_000_000_000  # Once unpacked.
MAX_ROWS = 10_000_000
MAX_CELLS = 200_000_000
SEPARATORS = ",;\t|"
BATCH_ROWS, PARQUET_BATCH_ROWS = 20_000, 2_000
ZIP_START, OLD_EXCEL_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_table(path: Path, layout: Layout) -> UserTable:
    """The rows below the header."""
    return as_one_table({part.sheet or "": part for part in read_parts(path, layout)})


def read_parts(path: Path, layout: Layout) -> list[UserTable]:
    """One table, or one for each sheet. The kind of file is told from its content, not its name."""
    try:
        _check_bytes(path.stat().st_size)
        content = path.read_bytes()
        if content.startswith(b"\x1f\x8b"):
            content = _unpacked(content)
        if content.startswith(b"PAR1"):
            return [_read_parquet(content)]
        if content.startswith((ZIP_START, OLD_EXCEL_START)):
            return _read_workbook(content, layout)
        return [_read_delimited(content, layout)]
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, pa.ArrowException) as error:
        raise InputError(
            f"{path.name} cannot be read: {tidy(str(error))}. Check the file, or export it again."
        ) from error


def sheet_names(path: Path) -> list[str]:
    """Those of a workbook, and none of any other file."""
    from python_calamine import CalamineError, CalamineWorkbook

    with path.open("rb") as file:
        if file.read(len(ZIP_START)) not in (ZIP_START, OLD_EXCEL_START):
            return []
        file.seek(0)
        content = file.read()
    try:
        if content.startswith(ZIP_START):
            _check_unpacked_workbook(content)
        return list(CalamineWorkbook.from_filelike(io.BytesIO(content)).sheet_names)
    except (CalamineError, InputError, zipfile.BadZipFile, zlib.error):  # Reading it says why.
        return []


def as_one_table(parts: Mapping[str, UserTable]) -> UserTable:
    """The limits apply to them together."""
    if len(parts) > 1:
        headers = {key(header) for part in parts.values() for header in part.headers}
        _check_size(sum(part.cells.num_rows for part in parts.values()), len(headers))
        _check_bytes(sum(part.cells.nbytes for part in parts.values()))
    return stacked(parts)


def _unpacked(content: bytes) -> bytes:
    with gzip.GzipFile(fileobj=io.BytesIO(content)) as file:
        _check_bytes(file.seek(MAX_BYTES + 1))  # Measures it without holding it.
        file.seek(0)
        return file.read()


def _read_delimited(content: bytes, layout: Layout) -> UserTable:
    if content.startswith(b"%PDF"):
        raise InputError("The file is not a table. Export it as CSV, xlsx or parquet.")
    content = decode_text(content).encode()
    csv.field_size_limit(MAX_BYTES)
    # Lenient here, since quotes that are right for one separator are stray for the others.
    start = content[:1_000_000].decode(errors="ignore")
    found = {
        separator: likeliest_header(
            csv.reader(io.StringIO(start, ""), _dialect(separator, strict=False)), layout
        )
        for separator in SEPARATORS
    }
    separator = max(SEPARATORS, key=lambda each: found[each].merit)
    headers, place = column_names(found[separator]), found[separator].place
    lines = _count_lines(content)
    _check_size(lines - place - 1, len(headers))
    cells = _parse_regular(content, separator, place + 1, len(headers))
    if cells is None or cells.num_rows != lines - place - 1:
        cells = _gather(_parse_irregular(content, separator, place + 1), len(headers), place + 2)
    return _table(headers, cells, place + 2, separator)


def _dialect(separator: str, *, strict: bool) -> type[csv.Dialect]:
    settings = {"delimiter": separator, "skipinitialspace": True, "strict": strict}
    return type("Export", (csv.excel,), settings)


def _count_lines(content: bytes) -> int:
    ends = int(np.count_nonzero(np.frombuffer(content, np.uint8) == ord("\n")))
    if b"\r" in content:
        ends += content.count(b"\r") - content.count(b"\r\n")
    return ends + (not content.endswith((b"\n", b"\r")))


def _parse_regular(content: bytes, separator: str, skip: int, width: int) -> pa.Table | None:
    """The fast way, for a file in which every line is one row of the full width."""
    if b'"' in content and f'{separator} "'.encode() in content:
        return None
    names = [str(place) for place in range(width)]
    try:
        return pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(skip_rows=skip, column_names=names, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=separator, ignore_empty_lines=False, newlines_in_values=True
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None


def _parse_irregular(content: bytes, separator: str, skip: int) -> Iterator[list[str]]:
    """Arrow refuses a short row, and lets an unclosed quotation mark swallow the rows below it."""
    text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline="")
    for _ in itertools.islice(csv.reader(text, _dialect(separator, strict=False)), skip):
        pass
    padding = re.compile(f'" +(?=[{separator}\r\n]|$)')
    lines = (padding.sub('"', line) if '" ' in line else line for line in text)
    number = skip
    try:
        for row in csv.reader(lines, _dialect(separator, strict=True)):
            number += 1
            yield row
    except csv.Error as error:
        raise InputError(
            f'Row {number + 1:,} has a quotation mark (") that is never closed or is out of '
            "place, so rows would be lost. Correct it, or export the file again."
        ) from error


def _read_workbook(content: bytes, layout: Layout) -> list[UserTable]:
    from python_calamine import CalamineError, CalamineWorkbook

    if content.startswith(ZIP_START):
        _check_unpacked_workbook(content)
    has_merges = not _is_open_document(content)  # Calamine cannot read them there.
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [name for name in book.sheet_names if key(layout.sheet or name) == key(name)]
        if whole := not names and key(layout.sheet or "") == named.EVERY_SHEET:
            names = [name for name in book.sheet_names if key(name) != key(layout.join_sheet or "")]
        sheets = {n: book.get_sheet_by_name(n, load_merged_cells=has_merges) for n in names}
    except CalamineError as error:
        raise InputError(
            "The file is not a workbook that can be opened. If it is a zip archive, unpack it; "
            "if it has a password, save a copy without one."
        ) from error
    if not sheets:
        raise InputError(
            f"{Option(layout.sheet_option)}: there is no sheet {quoted(layout.sheet or '')}. "
            f"The workbook has {listed(map(quoted, book.sheet_names))}."
        )
    starts = {
        name: list(_texts(sheet.to_python(skip_empty_area=False, nrows=ROWS_SEARCHED)))
        for name, sheet in sheets.items()
    }
    found = {name: likeliest_header(rows, layout) for name, rows in starts.items()}
    name = max(found, key=lambda each: found[each].merit)

    def read(name: str) -> UserTable:
        headers, place = column_names(found[name]), found[name].place
        rows = _unmerged(sheets[name], place + 1, has_merges)
        cells = _gather(_texts(rows), len(headers), place + 2)
        return replace(_table(headers, cells, place + 2), sheet=name)

    # A category and an outcome make a sheet of applicants, even if another has more columns.
    known = [each for each in found if found[each].known >= 2]
    if whole:
        chosen = [each for each in sheets if each in (name, *known) or lists_people(starts[each])]
        unread = tuple(each for each in sheets if each not in chosen and sheets[each].height)
        return [replace(read(each), unread_sheets=unread) for each in chosen]
    if len(known) > 1:
        raise InputError(which_sheet(known, layout))
    # So may more rows than the likeliest sheet has, or rows of people, under any headers.
    rivals = tuple(
        other
        for other, sheet in sheets.items()
        if other != name
        and sheet.width > 1
        and (
            (sheet.height > sheets[name].height and is_filled(starts[other]))
            or lists_people(starts[other])
        )
    )
    return [replace(read(name), rival_sheets=rivals)]


def _check_unpacked_workbook(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        _check_bytes(sum(part.file_size for part in archive.infolist()))
        for part in archive.namelist():
            if not part.startswith("xl/worksheets/"):
                continue
            # One stray value in a far corner would have the whole rectangle held in memory. The
            # sheet's stated size is no guide: it may be missing, or count cells that are only
            # formatted. Up to column Z, any number of rows is within the limits.
            sheet = archive.read(part)
            if far := set(re.findall(rb'c r="([A-Z]{2,3})\d+"[^>]*><(?:\w+:)?[vfi]', sheet)):
                last = max(far, key=lambda letters: (len(letters), letters))
                width = sum((c - 64) * 26**power for power, c in enumerate(last[::-1]))
                _check_size(max(map(int, re.findall(rb'row r="(\d+)"', sheet)), default=1), width)


def _is_open_document(content: bytes) -> bool:
    if not content.startswith(ZIP_START):
        return False
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return "content.xml" in archive.namelist()


def _unmerged(sheet: Any, first: int, has_merges: bool) -> list[list[object]]:
    """The rows from `first` on. A label merged down several rows belongs to each of them."""
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merges else ():
        for row in rows[top + 1 : bottom + 1] if top >= first else ():
            if left < len(row):
                row[left] = rows[top][left]
    return list(rows[first:])


def _texts(rows: Iterable[Sequence[object]]) -> Iterator[list[str]]:
    for row in rows:
        # Excel shows 15 digits. With more, a computed 0.8 could fall short of a cutoff of 0.8.
        yield [f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in row]


def _read_parquet(content: bytes) -> UserTable:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(pa.BufferReader(content))
    _check_size(file.metadata.num_rows, len(file.schema_arrow))
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    _check_bytes(sum(group.total_byte_size for group in groups))
    names = [str(place) for place in range(len(file.schema_arrow))]
    schema = pa.schema(dict.fromkeys(names, pa.string()))
    batches, size = [], 0
    # In small batches, because the stated size counts a repeated value only once.
    for stored in file.iter_batches(PARQUET_BATCH_ROWS):
        texts = [pc.fill_null(_as_text(column), "") for column in stored.columns]
        batches.append(pa.record_batch(texts, schema=schema))
        size += batches[-1].nbytes
        _check_bytes(size)
    cells = pa.Table.from_batches(batches, schema)
    return _table([tidy(name) for name in file.schema_arrow.names], cells, 1)


def _as_text(column: pa.Array) -> pa.Array:
    try:
        return column.cast(pa.string())
    except pa.ArrowException:  # Lists, as of several races, records and raw bytes.
        return pa.array(map(_nested_text, column.to_pylist()), pa.string())


def _nested_text(cell: object) -> str:
    if isinstance(cell, dict) and "description" in cell:  # How Greenhouse stores an answer.
        return _nested_text(cell["description"])
    if isinstance(cell, dict) and "name" in cell:  # A stage, or a reason with its type.
        return _nested_text(
            cell.get("type") if isinstance(cell.get("type"), dict) else cell["name"]
        )
    if isinstance(cell, list):
        return "; ".join(map(_nested_text, cell))
    return "" if cell is None else str(cell)


def _gather(rows: Iterator[list[str]], width: int, first_number: int) -> pa.Table:
    names = [str(place) for place in range(width)]
    schema = pa.schema(dict.fromkeys(names, pa.string()))
    numbered = enumerate(rows, first_number)
    batches = []
    while batch := [_fit(row, width, n) for n, row in itertools.islice(numbered, BATCH_ROWS)]:
        batches.append(pa.record_batch(list(zip(*batch, strict=True)), schema=schema))
    return pa.Table.from_batches(batches, schema)


def _fit(row: list[str], width: int, number: int) -> list[str]:
    if len(row) == width:
        return row
    if any(cell.strip() for cell in row[width:]):
        raise InputError(
            f"Row {number:,} has {len(row)} cells but the header has {width}, so its values "
            "would fall in the wrong columns. Put quotes around any value that holds the separator."
        )
    return row[:width] + [""] * (width - len(row))


def _table(
    headers: list[str], cells: pa.Table, first: int, separator: str | None = None
) -> UserTable:
    numbers = np.arange(first, first + cells.num_rows)
    return UserTable(headers=headers, cells=cells, row_numbers=numbers, separator=separator)


def _check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"The file holds more than {MAX_BYTES / 1e9:g} GB of data, which is the limit. "
            "Export only the columns that the audit needs."
        )


def _check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"The table spans {rows:,} rows and {columns:,} columns. The limits are {MAX_ROWS:,} "
            f"rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. Remove unused columns, or "
            f"aggregate the rows and give {named.COUNT}."
        )
