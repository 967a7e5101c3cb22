"""results.json and measures.csv on disk."""

import csv
import hashlib
import json
from pathlib import Path

from screenaudit.errors import InputError
from screenaudit.results.model import FORMAT, Measure, Results

RESULTS_FILE = "results.json"
MEASURES_FILE = "measures.csv"
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def results_bytes(results: Results) -> bytes:
    return results.model_dump_json(indent=1).encode()


def results_sha256(results: Results) -> str:
    return hashlib.sha256(results_bytes(results)).hexdigest()


def save(path: Path, content: bytes) -> Path:
    """The file is renamed into place, so that a crash never leaves half of it."""
    unfinished = path.with_name(f"{path.name}.part")
    unfinished.write_bytes(content)
    return unfinished.replace(path)


def write_results(results: Results, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    save(folder / RESULTS_FILE, results_bytes(results))
    with (folder / MEASURES_FILE).open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(Measure.model_fields)
        for measure in results.measures:
            row = measure.model_dump()
            row["details"] = json.dumps(row["details"]) if row["details"] else None
            writer.writerow(map(spreadsheet_safe, row.values()))


def read_results(folder: Path | str) -> Results:
    """The results.json of the finished audit in `folder`."""
    path = Path(folder, RESULTS_FILE)
    if not path.is_file():
        raise InputError(
            f"{folder} holds no {RESULTS_FILE}. Give the --out folder of a finished audit."
        )
    try:
        return parse_results(path.read_bytes(), str(path))
    except ValueError as error:
        raise InputError(
            f"{path} is damaged or was not written by screenaudit. "
            "Run the audit's command again to rewrite it."
        ) from error


def parse_results(content: bytes, name: str) -> Results:
    """Raises ValueError where the content is damaged."""
    try:
        stored = json.loads(content)
        if dict(stored).get("source") == "comparison":
            raise InputError(f"{name} holds a comparison. Give one of the audits that it compares.")
        if stored["format"] > FORMAT:
            raise InputError(
                f"{name} has format {stored['format']}, and this screenaudit reads up to "
                f"format {FORMAT}. Upgrade screenaudit to open it."
            )
    except (KeyError, TypeError, RecursionError) as error:
        raise ValueError(name) from error
    return Results.model_validate(stored)


def spreadsheet_safe(cell: object) -> object:
    """Keep a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell
