"""The short report on someone else's published tables."""

from screenaudit.report.documents.frame import Frame, Page, render
from screenaudit.report.parts.blocks import Cell, Row, Table
from screenaudit.report.parts.words import attribute_name
from screenaudit.results.numbers import FOUR_FIFTHS, PERCENT, Unit, column, count, counted
from screenaudit.results.presentation import Presentation
from screenaudit.results.published import CheckedTable, Remark, SummaryCheck

COLUMNS = {
    "": 4.6,
    "Applicants": 1.15,
    "Selected": 1,
    "Rate, as published": 1.15,
    "Rate, recomputed": 1.3,
    "Ratio, as published": 1.15,
    "Ratio, recomputed": 1.3,
}


def check_html(check: SummaryCheck, presentation: Presentation) -> Page:
    frame = Frame(
        kind="Check of a published audit",
        title=check.title,
        date=check.date,
        version=check.version,
        presentation=presentation,
    )
    return render(
        "published.html",
        frame,
        check=check,
        headline=headline(check),
        place=place,
        tables=[_table(table, check) for table in check.tables],
    )


def headline(check: SummaryCheck) -> str:
    if errors := len(check.of_level("error")):
        return f"{counted(errors, 'point does', 'points do')} not follow"
    if not check.rates_checked + check.ratios_checked:
        return "No rate or ratio to check"
    return "The arithmetic holds"


def place(about: Remark | CheckedTable) -> str:
    return " · ".join(filter(None, [about.job, attribute_name(about.table)]))


def _table(table: CheckedTable, check: SummaryCheck) -> Table:
    marks: dict[str, list[str]] = {}
    for number, remark in enumerate(check.of_level("error"), 1):
        for name in remark.categories if place(remark) == place(table) else ():
            marks.setdefault(name, []).append(str(number))
    rates = column([row.rate for row in table.rows], PERCENT)
    ratios = column([row.ratio for row in table.rows], Unit(3), [FOUR_FIFTHS])
    rows = []
    for row, rate, ratio in zip(table.rows, rates, ratios, strict=True):
        see = f" (see {', '.join(marks[row.category])})" if row.category in marks else ""
        counts = ("" if n is None else count(n) for n in (row.applicants, row.selected))
        texts = [row.category + see, *counts, row.published_rate, rate, row.published_ratio, ratio]
        rows.append(Row([Cell(text) for text in texts]))
    note = f"Recomputed ratios are against {table.benchmark}." if table.benchmark else ""
    return Table(place(table), COLUMNS, rows, note)
