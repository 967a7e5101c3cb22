"""The reports of a finished audit, on disk."""

import warnings
from collections.abc import Callable, Mapping
from pathlib import Path

from screenaudit.report.frame import Page
from screenaudit.report.pages import report_html, summary_html
from screenaudit.report.pdf import to_pdf
from screenaudit.results.model import Results


def write_reports(results: Results, folder: Path, *, pdf: bool = True) -> list[Path]:
    """Write the report, and for recorded decisions the public summary. Returns the files."""
    pages = {"report": report_html(results)}
    if results.recorded is not None:
        pages["summary"] = summary_html(results, results.recorded)
    return write_pages(pages, folder, pdf=pdf)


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
        written.append(_save(folder / f"{name}.html", page.self_contained().encode()))
        # A PDF left from an earlier run would contradict the new HTML.
        (folder / f"{name}.pdf").unlink(missing_ok=True)
    for name, page in pages.items() if pdf else ():
        content = to_pdf(page, warn)
        written.append(_save(folder / f"{name}.pdf", sign(content) if sign else content))
    return written


def _save(path: Path, content: bytes) -> Path:
    unfinished = path.with_name(f"{path.name}.part")
    unfinished.write_bytes(content)
    return unfinished.replace(path)
