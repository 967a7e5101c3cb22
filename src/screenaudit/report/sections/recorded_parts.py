"""Recorded decisions, class by class and quarter by quarter."""

from collections.abc import Sequence

from screenaudit.records.measures import CLASS_RATE, CLASS_RATIO, QUARTER_RATIO
from screenaudit.report.parts.blocks import Cell, Row, Section, Table
from screenaudit.report.parts.select import audited, grouped
from screenaudit.report.parts.tables import trimmed
from screenaudit.report.parts.words import attribute_heading, group_name
from screenaudit.report.sections.recorded import CLASS_SHARE, rates_table
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import count, ratio_text

QUARTERS_ACROSS = 6


def classes_section(results: Results) -> Section | None:
    measures = audited(results, measure=(CLASS_RATE, CLASS_RATIO))
    classes = grouped(measures, lambda measure: CLASS_RATE.details_of(measure)["grade"])
    blocks = [
        trimmed(rates_table(f"Class “{grade}”", found, CLASS_SHARE))
        for grade, found in classes.items()
    ]
    return Section("classes", "Class by class", blocks) if blocks else None


def quarters_section(results: Results) -> Section | None:
    measures = audited(results, measure=QUARTER_RATIO)
    quarters = sorted(set(map(_quarter, measures)))
    blocks = [
        _quarters_table(measures, quarters[start : start + QUARTERS_ACROSS])
        for start in range(0, len(quarters), QUARTERS_ACROSS)
    ]
    return Section("quarters", "Quarter by quarter", blocks) if blocks else None


def _quarters_table(measures: Sequence[Measure], quarters: Sequence[str]) -> Table:
    rows = []
    for found in grouped(measures, lambda measure: (measure.attribute, measure.group)).values():
        cells = {_quarter(measure): _quarter_cell(measure) for measure in found}
        figures = [cells.get(quarter, Cell()) for quarter in quarters]
        rows.append(Row([Cell(group_name(found[0])), *figures], attribute_heading(found[0])))
    return Table("Ratios by quarter", {"": 2.4, **dict.fromkeys(quarters, 1)}, rows)


def _quarter_cell(ratio: Measure) -> Cell:
    return Cell(
        "no figure" if ratio.value is None else ratio_text(ratio.value, ratio),
        f"{count(ratio.selected or 0)} of {count(ratio.n)}",
        ratio.verdict if ratio.verdict == "flagged" else None,
        ratio.reason,
        [ratio],
    )


def _quarter(measure: Measure) -> str:
    return QUARTER_RATIO.details_of(measure)["quarter"]
