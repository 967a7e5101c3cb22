"""results.json and measures.csv on disk."""

import csv
import hashlib
import json
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Final

from screenaudit.errors import InputError, refuse_newer_format
from screenaudit.results.model import FORMAT, Measure, Results

RESULTS_FILE = "results.json"
MEASURES_FILE = "measures.csv"
JUNIT_FILE = "junit.xml"
ENGAGEMENT: Final = "engagement"  # The source of results that hold several audits, and their stem.
DOCUMENT_STEMS = (
    *("report", "summary", "attestation", "obstacles", "regulator"),
    *("comparison", ENGAGEMENT),
)
# What is made from results, and belongs with them.
MADE_FROM_RESULTS = (
    MEASURES_FILE,
    JUNIT_FILE,
    *(f"{stem}.{suffix}" for stem in DOCUMENT_STEMS for suffix in ("html", "pdf")),
)
SUPERSEDED = "superseded"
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


def set_aside(folder: Path, names: Iterable[str]) -> Path | None:
    """Move those of the files that exist into a new subfolder, and return it."""
    if not (found := [name for name in names if (folder / name).is_file()]):
        return None
    places = (folder / (SUPERSEDED if n == 1 else f"{SUPERSEDED}-{n}") for n in count(1))
    aside = next(place for place in places if not place.exists())
    for name in found:
        (aside / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).rename(aside / name)
    return aside


def make_way(folder: Path, results_json: bytes, evidence: Iterable[str] = ()) -> Path | None:
    """Move any other results aside, whole: with their documents and these files of evidence."""
    if holds(folder / RESULTS_FILE, results_json):
        return None
    return set_aside(folder, [*MADE_FROM_RESULTS, *evidence, RESULTS_FILE])


def holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


def stored_source(folder: Path) -> str | None:
    """What the folder's results say that they are of. None if there are none, or they do not."""
    try:
        return str(json.loads((folder / RESULTS_FILE).read_bytes())["source"])
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return None


def write_results(results: Results, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / RESULTS_FILE).exists():
        set_aside(folder, [MEASURES_FILE])  # Someone else's, then.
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
        raise InputError(f"{folder} holds no {RESULTS_FILE}. Give the folder of a finished audit.")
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
        if dict(stored).get("source") == ENGAGEMENT:
            raise InputError(f"{name} holds an engagement. Give one of the audits that it covers.")
        refuse_newer_format(name, stored["format"], FORMAT)
    except (KeyError, TypeError, RecursionError) as error:
        raise ValueError(name) from error
    return Results.model_validate(stored)


def spreadsheet_safe(cell: object) -> object:
    """Keep a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell
