"""Results to HTML, through the templates."""

from screenaudit.report.frame import Frame, Page, render
from screenaudit.report.outline import outline
from screenaudit.report.overview import overview
from screenaudit.report.sections.recorded import set_aside_sentence
from screenaudit.report.select import audited
from screenaudit.report.summary import summary_tables
from screenaudit.results.files import results_bytes
from screenaudit.results.model import Results
from screenaudit.results.recorded import Recorded


def report_html(results: Results) -> Page:
    return render(
        "report.html",
        _frame("Fairness audit", results),
        results=results,
        overview=overview(results),
        sections=outline(results),
        real_resumes=bool(audited(results, probe="swaps")),
    )


def summary_html(results: Results, recorded: Recorded) -> Page:
    # It is posted in public, and results.json holds far more than the rule asks for.
    return render(
        "summary.html",
        _frame("Summary of results", results, attached=False),
        results=results,
        recorded=recorded,
        tables=summary_tables(results, recorded),
        set_aside=set_aside_sentence(recorded),
    )


def _frame(kind: str, results: Results, *, attached: bool = True) -> Frame:
    return Frame(
        kind=kind,
        title=results.title,
        date=results.date,
        version=results.version,
        presentation=results.presentation,
        results_json=results_bytes(results) if attached else None,
    )
