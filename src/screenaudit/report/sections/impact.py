"""Selection rates and impact ratios on generated resumes."""

from collections.abc import Sequence

from screenaudit.probes.impact.measures import IMPACT_RATIO, RATE
from screenaudit.report.drawing.ratios import rate_cell, ratio_cells, ratio_charts, with_ratios
from screenaudit.report.parts.blocks import Block, Cell, Heading, Row, Section, Table
from screenaudit.report.parts.select import audited, by_job, grouped
from screenaudit.report.parts.tables import trimmed
from screenaudit.report.parts.words import attribute_name, group_name
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import PERCENT, count, number

COLUMNS = {
    "": 4.5,
    "Share of workers": 1,
    "Selected": 1.4,
    "Rate": 0.9,
    "Impact ratio": 0.9,
    "95% interval": 1.4,
    "Below 4/5": 0.8,
    "Verdict": 1.4,
}


def section(results: Results) -> Section | None:
    measures = audited(results, probe="impact", measure=(RATE, IMPACT_RATIO))
    blocks: list[Block] = []
    for title, in_job in by_job(results, measures):
        if title:
            blocks.append(Heading(title))
        for place, found in enumerate(grouped(in_job, lambda measure: measure.cutoff).values()):
            if place == 0 and not title:
                blocks += ratio_charts(found)
            blocks.append(_table(found))
    return Section("impact", "Adverse impact", blocks) if blocks else None


def _table(measures: Sequence[Measure]) -> Table:
    rows = []
    for rate, ratio in with_ratios(measures):
        share = RATE.details_of(rate).get("share")
        selected = "" if rate.selected is None else f"{count(rate.selected)} of {count(rate.n)}"
        cells = [
            Cell(group_name(rate)),
            Cell("" if share is None else number(share, PERCENT)),
            Cell(selected),
            rate_cell(rate),
            *ratio_cells(ratio),
        ]
        rows.append(Row(cells, attribute_name(rate.attribute)))
    rule = RATE.details_of(measures[0]).get("rule", "")
    note = (
        f"{rule.rstrip('.') + '. ' if rule else ''}To redo a ratio, divide the group’s rate by the "
        "top group’s. A rate for a sex or a race is a mean over its categories of sex and race "
        "together, weighted by their share of workers."
    )
    return trimmed(Table("The counts behind each ratio", COLUMNS, rows, note))
