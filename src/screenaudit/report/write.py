"""The reports of a finished audit, on disk."""

from pathlib import Path

from screenaudit.report.pages import report_html, summary_html
from screenaudit.report.pdf import to_pdf
from screenaudit.results.model import Results


def write_reports(results: Results, folder: Path, *, pdf: bool = True) -> list[Path]:
    """Write the report, and for recorded decisions the public summary. Returns the files."""
    folder.mkdir(parents=True, exist_ok=True)
    pages = {"report": report_html(results)}
    if results.recorded is not None:
        pages["summary"] = summary_html(results, results.recorded)

    # The HTML goes first, so that it survives a machine that cannot make PDFs.
    written = []
    for name, page in pages.items():
        written.append(_save(folder / f"{name}.html", page.self_contained().encode()))
        # A PDF left from an earlier run would contradict the new HTML.
        (folder / f"{name}.pdf").unlink(missing_ok=True)
    if pdf:
        written += [
            _save(folder / f"{name}.pdf", to_pdf(page.html)) for name, page in pages.items()
        ]
    return written


def _save(path: Path, content: bytes) -> Path:
    unfinished = path.with_name(f"{path.name}.part")
    unfinished.write_bytes(content)
    return unfinished.replace(path)
