"""The reports of a finished audit, on disk."""

import hashlib
import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from screenaudit.errors import InputError
from screenaudit.report.documents.frame import Page
from screenaudit.report.documents.pages import AUDIENCES, DOCUMENTS, Audience, document
from screenaudit.report.documents.pdf import to_pdf
from screenaudit.report.documents.summary import fewest_printed
from screenaudit.report.remarks.audits import topic_of
from screenaudit.report.remarks.file import WRITTEN_WITHOUT, fitted_remarks
from screenaudit.results.files import (
    JUNIT_FILE,
    RESULTS_FILE,
    holds,
    results_sha256,
    save,
    set_aside,
)
from screenaudit.results.model import Results
from screenaudit.results.recorded import FEWEST_SHOWN

# How an HTML page, or the JUnit file, names the results that it was made from.
_MADE_FROM = re.compile(rb'name="results-sha256" (?:content|value)="(\w+)"')
_SIGNATURE = b"/ByteRange"  # Only a signed PDF has it, and never compressed.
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

    They print any remarks.toml in the folder.
    `sign` turns a finished PDF into a signed one. `warn` hears of missing fonts and moved files.
    """
    if audience not in AUDIENCES:
        raise InputError(f"{audience!r} is not an audience. Give one of {', '.join(AUDIENCES)}.")
    folder = Path(folder)
    try:
        remarks, misfit = fitted_remarks(folder, topic_of(results))
    except InputError:
        _set_aside(folder, _stale(results, folder, keep=set()), warn)
        raise
    made = {name: document(name, results, remarks) for name in AUDIENCES[audience]}
    pages = {name: page for name, page in made.items() if page}
    if "summary" in pages and fewest_printed(results) < FEWEST_SHOWN:
        warn(
            f"The summary gives the outcome of a category of fewer than {FEWEST_SHOWN} people. To "
            "withhold it, audit the export again without keeping small categories."
        )
    stale = _stale(results, folder, keep=set(pages))
    signer = None if misfit else sign
    written = write_pages(pages, folder, pdf=pdf, sign=signer, warn=warn, stale=stale)
    if misfit:  # Only now, since whoever corrects them must first read the new report.
        raise InputError(misfit + WRITTEN_WITHOUT)
    return written


def write_pages(
    pages: Mapping[str, Page],
    folder: Path,
    *,
    pdf: bool = True,
    sign: Callable[[bytes], bytes] | None = None,
    warn: Callable[[str], None] = warnings.warn,
    stale: Sequence[str] = (),
) -> list[Path]:
    """Write each page as NAME.html and NAME.pdf. Returns the files.

    A file in the way that cannot be made again is set aside first, with the `stale` ones.
    """
    folder.mkdir(parents=True, exist_ok=True)
    html = {name: page.self_contained().encode() for name, page in pages.items()}
    in_the_way = [file for name in pages for file in _in_the_way(folder, name, html[name], pdf)]
    _set_aside(folder, (*stale, *in_the_way), warn)
    # The HTML goes first, so that it survives a machine that cannot make PDFs.
    written = [save(folder / f"{name}.html", content) for name, content in html.items()]
    for name, page in pages.items() if pdf else ():
        content = to_pdf(page, warn)
        written.append(save(folder / f"{name}.pdf", sign(content) if sign else content))
    return written


def _set_aside(folder: Path, names: Sequence[str], warn: Callable[[str], None]) -> None:
    moved = [name for name in names if (folder / name).is_file()]
    if aside := set_aside(folder, moved):
        warn(f"Moved earlier documents to {aside}: {', '.join(moved)}.")


def _in_the_way(folder: Path, name: str, html: bytes, with_pdf: bool) -> Iterator[str]:
    pdf = folder / f"{name}.pdf"
    if not holds(folder / f"{name}.html", html):
        yield from (f"{name}.html", pdf.name)
    elif with_pdf and pdf.is_file() and _SIGNATURE in pdf.read_bytes():
        yield pdf.name


def _stale(results: Results, folder: Path, keep: set[str]) -> list[str]:
    """An attestation must not lie beside results that did not earn it."""
    current = {results_sha256(results)}
    if (stored := folder / RESULTS_FILE).is_file():  # An earlier release may have written it.
        current.add(hashlib.sha256(stored.read_bytes()).hexdigest())
    sets = [(f"{name}.html", f"{name}.pdf") for name in DOCUMENTS if name not in keep]
    stale: list[str] = []
    for names in [*sets, (JUNIT_FILE,)]:
        if not (folder / names[0]).is_file():
            continue
        with (folder / names[0]).open("rb") as file:
            source = _MADE_FROM.search(file.read(HEAD))
        if source and source[1].decode() not in current:
            stale += names
    return stale
