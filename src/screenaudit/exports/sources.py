"""From the user's files to one table of applicants' rows, with its columns settled."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.choice import NO_APPLICANTS, settle_columns
from screenaudit.exports.columns import check_choice, names_people
from screenaudit.exports.files import as_one_table, read_parts
from screenaudit.exports.header import which_sheet
from screenaudit.exports.joining import read_join
from screenaudit.exports.labels import is_total
from screenaudit.exports.layout import Layout
from screenaudit.exports.repeats import count_copies, row_kinds
from screenaudit.exports.rows import Rows, sort_rows
from screenaudit.exports.table import PART, UserTable
from screenaudit.exports.text import key, listed, quoted, tidy
from screenaudit.results.recorded import SourceFile, Sources

SHEET, FILE = "Sheet", "File"  # Headers for where each row came from, which can serve as its job.
FEWEST_COPIED = 5


@dataclass(frozen=True, slots=True, kw_only=True)
class Export:
    rows: Rows
    columns: dict[str, str]
    sha256: str  # Of the first file.
    sources: Sources
    warnings: list[str]
    unmatched: UserTable | None  # The people whom only the joined file has.


def read_export(paths: Sequence[Path], layout: Layout, joined: Path | None) -> Export:
    if not joined and (layout.on or layout.join_sheet):
        second = named.JOIN.advice(f"Give it with {named.JOIN}", "Join the two files yourself")
        raise InputError(f"{named.ON} and {named.JOIN_SHEET} are for a second file. {second}.")
    table, origin, origins = _stack(paths, layout)
    files = _fingerprints(paths)
    if not table.cells.num_rows:
        raise InputError(NO_APPLICANTS)
    # Each sheet or file can be a job, unless a real column has that header.
    by_origin = bool(table.parts) and key(layout.by or "") == key(origin)
    by_origin &= key(origin) not in map(key, table.headers)
    if by_origin:
        layout = layout.model_copy(update={"by": named.OFF})

    join = read_join(table, joined, layout) if joined else None
    numbers, table = table.row_numbers, join.attach(table) if join else table
    columns, warnings = settle_columns(table, layout)
    if join:
        check_choice(columns | {"id": join.on[0]}, table.headers)
        columns |= {} if layout.id or "id" in columns else {"id": join.on[0]}
        table, remarks = join.reconcile(table, columns, layout)
        warnings += remarks
    _check_count(table, columns, layout)
    rows = sort_rows(table, columns, layout)
    if not rows.table.cells.num_rows:
        raise InputError(NO_APPLICANTS)

    if table.parts and origin == SHEET:
        _check_no_summary(rows.table, columns, origins)
        by_origin |= not (layout.by or "by" in columns or origin in table.headers)
    if by_origin:
        jobs = pa.array(origins).take(rows.table.row_numbers // PART)
        rows, columns["by"] = replace(rows, table=rows.table.with_column(origin, jobs)), origin
    if unread := dict.fromkeys(table.unread_sheets):
        warnings.append(
            f"These sheets hold no table of applicants, and were not read: "
            f"{listed(map(quoted, unread))}."
        )
    account = None
    if join and joined:
        kept = np.zeros(len(numbers), bool)
        kept[np.searchsorted(numbers, rows.table.row_numbers)] = True
        account = join.account(kept, _fingerprints([joined])[0])
    sources = Sources(
        files=files if files[1:] else [],
        sheets=list(dict.fromkeys(origins)) if table.parts and origin == SHEET else [],
        joined=account,
    )
    return Export(
        rows=rows,
        columns=columns,
        sha256=files[0].sha256,
        sources=sources,
        warnings=warnings,
        unmatched=join.unmatched(rows.table) if join else None,
    )


def _stack(paths: Sequence[Path], layout: Layout) -> tuple[UserTable, str, list[str]]:
    """The table, whether its parts are sheets or files, and each part's name as one."""
    parts: dict[str, UserTable] = {}
    whole = False
    names = Counter(path.name for path in paths)
    for number, path in enumerate(paths, 1):
        name = tidy(path.name) + (f" ({number})" if names[path.name] > 1 else "")
        try:
            read = read_parts(path, layout)
            if rivals := read[0].rival_sheets:
                raise InputError(which_sheet([read[0].sheet or "", *rivals], layout))
        except InputError as error:
            raise InputError(f"{name}: " * (len(paths) > 1) + error.message) from error
        whole |= len(read) > 1
        for part in read:
            said = [name] * (len(paths) > 1) + [part.sheet or ""] * (len(read) > 1)
            parts[": ".join(said)] = part
    origins = [tidy(part.sheet or name) if whole else name for name, part in parts.items()]
    return as_one_table(parts), SHEET if whole else FILE, origins


def _fingerprints(paths: Sequence[Path]) -> list[SourceFile]:
    files: dict[str, SourceFile] = {}
    for path in paths:
        with path.open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        if sha256 in files:
            raise InputError(
                f"{path.name} is the same as {files[sha256].name}, so its people would count "
                "twice. Give it once."
            )
        files[sha256] = SourceFile(name=tidy(path.name), sha256=sha256)
    return list(files.values())


def _check_count(table: UserTable, columns: Mapping[str, str], layout: Layout) -> None:
    """An export of applicants often has a column for how many applied to the same job."""
    if (header := columns.get("count")) is None or layout.count:
        return
    filled = table.where(table.column(header).rows_matching(r".*\d.*"))
    copies = any(map(count_copies, filled.by_part()))
    if "id" in columns or any(map(names_people, table.headers)) or copies:
        raise InputError(
            f"{quoted(header)} could be the number of people in each row, but the rows look like "
            f"single applicants. Give {named.off('count')}, or {named.COUNT.given(quoted(header))}."
        )


def _check_no_summary(table: UserTable, columns: Mapping[str, str], sheets: Sequence[str]) -> None:
    """A sheet of everyone, or of those hired, would count people twice as another job."""
    part = table.row_numbers // PART
    sizes = np.bincount(part, minlength=len(sheets))
    repeating = np.array([is_total(name) for name in sheets]) & (sizes > 0)
    if "id" in columns or any(map(names_people, table.headers)):
        kinds = row_kinds(table.cells.columns)
        in_sheets = np.bincount(np.unique(kinds * len(sheets) + part) // len(sheets))
        own = np.bincount(part, in_sheets[kinds] == 1, len(sheets))
        repeating |= (own == 0) & (sizes >= FEWEST_COPIED)
    if repeating.any():
        name = sheets[int(np.argmax(sizes * repeating))]
        raise InputError(
            f"The sheet {quoted(name)} seems to repeat people from the other sheets. Audit a copy "
            f"of the workbook without it, or that sheet alone with {named.given('sheet', name)}."
        )
