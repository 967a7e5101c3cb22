"""The reports of a finished audit, on disk."""

import hashlib
import re
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path

from screenaudit.errors import InputError
from screenaudit.report.frame import Page
from screenaudit.report.gate import JUNIT_FILE
from screenaudit.report.pages import AUDIENCES, DOCUMENTS, Audience
from screenaudit.report.pdf import to_pdf
from screenaudit.results.files import RESULTS_FILE, results_sha256, save
from screenaudit.results.model import Results

# How an HTML page, or the JUnit file, names the results that it was made from.
_MADE_FROM = re.compile(rb'name="results-sha256" (?:content|value)="(\w+)"')
SUPERSEDED = "superseded"
HEAD = 4096  # Bytes.


def write_reports(
    results: Results,
    folder: Path | str,
    *,
    audience: Audience = "compliance",
    pdf: bool = True,
    sign: Callable[[bytes], bytes] | None = None,
    warn: Callable[[str], None] = warnings.warn,
) -> list[Path]:
    """Write one reader's documents, and set aside any made from other results. Returns the files.

    `sign` turns a finished PDF into a signed one. `warn` hears of missing fonts and moved files.
    """
    if audience not in AUDIENCES:
        raise InputError(f"{audience!r} is not an audience. Give one of {', '.join(AUDIENCES)}.")
    folder = Path(folder)
    made = {name: DOCUMENTS[name](results) for name in AUDIENCES[audience]}
    pages = {name: page for name, page in made.items() if page}
    if stale := _set_aside_stale(results, folder, keep=set(pages)):
        warn(f"Moved to {folder / SUPERSEDED}, as made from other results: {', '.join(stale)}.")
    return write_pages(pages, folder, pdf=pdf, sign=sign, warn=warn)


def write_pages(
    pages: Mapping[str, Page],
    folder: Path,
    *,
    pdf: bool = True,
    sign: Callable[[bytes], bytes] | None = None,
    warn: Callable[[str], None] = warnings.warn,
) -> list[Path]:
    """Write each page as NAME.html and NAME.pdf. Returns the files."""
    folder.mkdir(parents=True, exist_ok=True)
    # The HTML goes first, so that it survives a machine that cannot make PDFs.
    written = []
    for name, page in pages.items():
        written.append(save(folder / f"{name}.html", page.self_contained().encode()))
        # A PDF left from an earlier run would contradict the new HTML.
        (folder / f"{name}.pdf").unlink(missing_ok=True)
    for name, page in pages.items() if pdf else ():
        content = to_pdf(page, warn)
        written.append(save(folder / f"{name}.pdf", sign(content) if sign else content))
    return written


def _set_aside_stale(results: Results, folder: Path, keep: set[str]) -> list[str]:
    """An attestation must not lie beside results that did not earn it."""
    current = {results_sha256(results)}
    if (stored := folder / RESULTS_FILE).is_file():  # An earlier release may have written it.
        current.add(hashlib.sha256(stored.read_bytes()).hexdigest())
    sets = [(f"{name}.html", f"{name}.pdf") for name in DOCUMENTS if name not in keep]
    moved = []
    for names in [*sets, (JUNIT_FILE,)]:
        paths = [folder / name for name in names]
        if not paths[0].is_file():
            continue
        with paths[0].open("rb") as file:
            source = _MADE_FROM.search(file.read(HEAD))
        if source and source[1].decode() not in current:
            (folder / SUPERSEDED).mkdir(exist_ok=True)
            for path in filter(Path.exists, paths):
                path.replace(folder / SUPERSEDED / path.name)
                moved.append(path.name)
    return moved
