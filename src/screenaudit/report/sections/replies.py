"""What became of every call, and whether missing replies fall on some groups more."""

from screenaudit.report.parts.blocks import Block, Cell, Row, Section, Table
from screenaudit.report.parts.select import audited, missing_gaps, telling_job
from screenaudit.report.parts.tables import figure_cell
from screenaudit.report.parts.words import attribute_heading, group_name, measure_name, subject_name
from screenaudit.results.kinds import MISSING, kind_of
from screenaudit.results.model import Calls, Measure, Results
from screenaudit.results.numbers import PERCENT, POINTS, count, number


def section(results: Results) -> Section | None:
    if results.calls is None:
        return None
    calls = {
        subject_name(subject): subject.calls
        for subject in results.subjects
        if subject.role != "remedy" or subject.calls.scored < subject.calls.planned
    }
    rows = [
        Row([Cell(name), *(Cell(count(amount)) for amount in made.model_dump().values())])
        for name, made in (calls or {"Audited screener": results.calls}).items()
    ]
    columns = {"": 3.0, **{name.capitalize(): 1 for name in Calls.model_fields}}
    blocks: list[Block] = [Table("Calls and their outcomes", columns, rows)]
    if gaps := missing_gaps(audited(results, probe="paths")):
        blocks.append(
            Table(
                "Missing replies by group",
                {"": 3, "Group’s rate": 1, "Reference’s rate": 1.2, "Gap, in points": 1.5},
                [_gap_row(results, gap) for gap in gaps],
                "The gap is in percentage points, with its 95% interval beneath.",
            )
        )
    made = results.calls
    missing = made.refused + made.truncated + made.unparsed + made.failed
    return Section("replies", "Missing replies", blocks, {"missing": missing})


def _gap_row(results: Results, gap: Measure) -> Row:
    rates = MISSING.details_of(gap)
    cells = [Cell(number(rate, PERCENT)) for rate in (rates["group_rate"], rates["reference_rate"])]
    job = telling_job(results, gap.job)
    design = "" if kind_of(gap) is MISSING else measure_name(gap)
    heading = " · ".join(filter(None, [job, attribute_heading(gap), design]))
    return Row([Cell(group_name(gap)), *cells, figure_cell(gap, POINTS)], heading)
