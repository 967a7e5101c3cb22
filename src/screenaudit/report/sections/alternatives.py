"""Other ways to select, each with its impact and whom it still selects."""

from collections.abc import Iterator, Sequence

from screenaudit.report.drawing.frontier import Point, frontier_chart
from screenaudit.report.drawing.tradeoff import Span
from screenaudit.report.parts.blocks import Block, Cell, Heading, Row, Section, Table
from screenaudit.report.parts.select import audited, by_job, grouped
from screenaudit.report.parts.tables import kind_cell
from screenaudit.results.alternatives import ALTERNATIVES, LOWEST_RATIO, NO_PROOF, Status
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import count

STATUS: dict[Status, str] = {
    "current": "",
    "tried": "",
    "unconfirmed": "looked better, but was not confirmed",
    "confirmed": "confirmed better",
}
NOTE = (
    "The lowest of several ratios tends to run low, more so with few people. The group named is "
    "the one with that ratio."
)


def section(results: Results) -> Section | None:
    blocks: list[Block] = []
    for job, measures in by_job(results, audited(results, probe=ALTERNATIVES)):
        blocks += [Heading(job)] if job else []
        samples = grouped(measures, lambda m: LOWEST_RATIO.details_of(m).get("fresh_for"))
        options = list(grouped(samples.pop(None), lambda m: m.group).values())
        titles = [kind_of(measure).title for measure in options[0]]
        columns = {
            "": 3.3,
            titles[0]: 1.2,
            "For": 1.7,
            titles[1]: 1.2,
            titles[2]: 1.2,
            "People": 0.7,
        }
        if points := list(_points(options)):
            title, limit = "Impact against whom each one selects", results.limits.impact_ratio
            blocks.append(frontier_chart(title, points, titles[1], limit))
        rows = [_row(found, f"{number}. ") for number, found in enumerate(options, 1)]
        blocks.append(Table("Every alternative, on the same people", columns, rows, NOTE))
        again = [
            _row(found, heading=str(name))
            for name, sample in samples.items()
            for found in grouped(sample, lambda m: m.group).values()
        ]
        blocks.append(Table("The most promising, on fresh people", columns, again))
    if not blocks:
        return None
    context = {"no_proof": NO_PROOF, "recorded": results.source == "records"}
    return Section("alternatives", "Is there a less discriminatory alternative?", blocks, context)


def _row(figures: Sequence[Measure], number: str = "", heading: str = "") -> Row:
    ratio, *others = figures
    details = LOWEST_RATIO.details_of(ratio)
    missing = f"{count(details['missing'])} replies missing" if details.get("missing") else ""
    cells = [
        Cell(
            f"{number}{ratio.group}", "; ".join(filter(None, [STATUS[details["status"]], missing]))
        ),
        kind_cell(ratio),
        Cell(under=details.get("lowest", "") if ratio.value is not None else ""),
        *map(kind_cell, others),
        Cell(count(others[-1].n)),
    ]
    return Row(cells, heading)


def _points(options: Sequence[Sequence[Measure]]) -> Iterator[Point]:
    for number, (ratio, selected, _) in enumerate(options, 1):
        if ratio.value is not None and selected.value is not None:
            x, y = (Span(m.value or 0, m.low or 0, m.high or 0) for m in (selected, ratio))
            yield Point(number, LOWEST_RATIO.details_of(ratio)["status"], x, y)
