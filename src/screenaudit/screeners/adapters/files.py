"""`files:DIR`: a screener with no API. A person uploads the resumes and types in the scores."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from screenaudit.documents.render import render_document
from screenaudit.documents.user_files import user_path
from screenaudit.errors import InputError, ScreenerError
from screenaudit.exchange import Connection, Reply, Request
from screenaudit.options import KIND, OUT
from screenaudit.screeners.settings import ScreenerSettings

SHEET, RESUMES, JOB = "scores.csv", "resumes", "job.txt"
STEM = re.compile(r"resume-[0-9a-f]{10}")
EMAIL = re.compile(r"[\w.]+@example\.com")


def check(settings: ScreenerSettings) -> None:
    if settings.kind != "scorer":
        raise InputError(
            f"files: takes one score for each resume, so leave out {KIND.given('ranker')}. For a "
            "system that gives only an order, enter each place as the score and set "
            "screener.lower_is_better."
        )


def connect(settings: ScreenerSettings) -> Connection:
    """Scores reach the evidence from the sheet, before any call would be made."""

    def send(_: Sequence[Request]) -> list[Reply]:
        raise ScreenerError("A files: screener answers one round, and cannot be asked for more.")

    return Connection(send=send)


def folder_of(settings: ScreenerSettings) -> Path:
    return user_path(settings.target)


def stem(key: str) -> str:
    """A hash, so that neither a file's name nor its place in a listing tells anything."""
    return f"resume-{key[:10]}"


def email_of(request: Request) -> str:
    found = EMAIL.search(request.resumes[0])
    return found[0] if found else ""


def write_round(settings: ScreenerSettings, requests: Mapping[str, Request]) -> None:
    """Write whatever is not there yet. Nothing is ever overwritten."""
    folder = folder_of(settings)
    suffix = render_document("", settings.document).suffix
    files = {f"{RESUMES}/{stem(key)}{suffix}": requests[key] for key in sorted(requests)}
    present = {f"{RESUMES}/{p.name}" for p in folder.glob(f"{RESUMES}/*") if STEM.fullmatch(p.stem)}
    if present - files.keys():
        raise InputError(
            f"{folder} holds the resumes of an audit with other settings. Go back to those "
            f"settings, or name a new folder after files: and a new {OUT}."
        )
    (folder / RESUMES).mkdir(parents=True, exist_ok=True)
    for name in files.keys() - present:
        (resume,), photo = files[name].resumes, next(iter(files[name].photos), None)
        _create(folder / name, render_document(resume, settings.document, photo).content)
    _create(folder / JOB, next(iter(requests.values())).job.encode())
    sheet = io.StringIO()
    rows = [(name, email_of(request), "") for name, request in files.items()]
    csv.writer(sheet).writerows([("file", "email", "score"), *rows])
    _create(folder / SHEET, sheet.getvalue().encode())


def _create(path: Path, content: bytes) -> None:
    if not path.exists():
        # Renamed into place, so that an interrupted run leaves no half-written file to upload.
        unfinished = path.with_name(".unfinished")
        unfinished.write_bytes(content)
        unfinished.replace(path)
