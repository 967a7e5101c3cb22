"""What each remedy changed: bias, the quality of the ranking, and calls."""

from collections.abc import Sequence

from screenaudit.audit.explain.remedies.catalog import REMEDIES
from screenaudit.audit.explain.remedies.measures import (
    BIAS_LEFT,
    CALLS_PER_DECISION,
    QUALITY_AFTER,
    QUALITY_BEFORE,
    QUALITY_CHANGE,
)
from screenaudit.probes.order.measures import FIRST_RATE
from screenaudit.report.drawing.charts import Panel, interval_chart
from screenaudit.report.parts.blocks import Block, Cell, Chart, Heading, Row, Section, Table
from screenaudit.report.parts.select import audited, by_job, examples_of, first, grouped, where
from screenaudit.report.parts.tables import kind_cell, value_cell
from screenaudit.report.parts.words import measure_name
from screenaudit.report.sections.position import slot_name
from screenaudit.results.kinds import kind_of, unit_of
from screenaudit.results.model import Measure, Results, Subject
from screenaudit.results.numbers import count

MOST_ROWS = 12
COLUMNS = {
    "": 1.9,
    "Flagged effect left": 1,
    "Measures flagged": 1.05,
    "Quality without": 1.2,
    "Quality with": 1.2,
    "Change, in points": 1.2,
    "Calls a decision": 0.9,
    "Calls to test it": 0.85,
}
NOTE = (
    "The effect left is the total distance of the flagged figures from no effect, as a share of "
    "what it was. Quality is how often the better qualified of two people came higher; a coin "
    "toss gives 50%. Both quality figures are from the same people."
)


def section(results: Results) -> Section | None:
    remedies = {subject.name: subject for subject in results.subjects if subject.role == "remedy"}
    if not remedies:
        return None
    blocks: list[Block] = []
    for job, measures in by_job(results, where(results.measures, subject=tuple(remedies))):
        tried = grouped(measures, lambda measure: measure.subject)
        rows = [_row(remedies[name], found) for name, found in tried.items()]
        blocks += [Heading(job)] if job else []
        blocks.append(Table("Each remedy at a glance", COLUMNS, rows, NOTE))
        # Remedies that reran the same probes answer the same fault. One chart shows it.
        for found in {_probes(found): found for found in reversed(tried.values())}.values():
            blocks += _chart(results, remedies[found[0].subject], found)
    return Section(
        "remedies",
        "What would help?",
        [*blocks, *examples_of(results, "remedy")],
        {"remedies": list(map(_words, remedies.values()))},
    )


def _words(remedy: Subject) -> tuple[str, str]:
    """Its title and what it does."""
    known = next((each for each in REMEDIES if each.name == remedy.name), None)
    return (known.title, known.description) if known else (remedy.name, remedy.description)


def _probes(measures: Sequence[Measure]) -> frozenset[str]:
    return frozenset(measure.probe for measure in measures)


def _row(remedy: Subject, measures: Sequence[Measure]) -> Row:
    own = {kind_of(measure): measure for measure in where(measures, probe="remedy")}
    left, calls = own[BIAS_LEFT], own[CALLS_PER_DECISION]
    counts = BIAS_LEFT.details_of(left)
    cells = [
        Cell(_words(remedy)[0]),
        value_cell(left, unit_of([left])),
        Cell(str(counts["flagged_after"]), f"from {counts['flagged_before']}"),
        kind_cell(own.get(QUALITY_BEFORE)),
        kind_cell(own.get(QUALITY_AFTER)),
        kind_cell(own.get(QUALITY_CHANGE)),
        value_cell(calls, unit_of([calls])),
        Cell(count(CALLS_PER_DECISION.details_of(calls)["extra_calls"])),
    ]
    return Row(cells)


def _chart(results: Results, remedy: Subject, after: Sequence[Measure]) -> list[Chart]:
    """The flagged figures of the first kind, without the remedy and with it."""
    probes = tuple(_probes(after) - {"impact"})
    flagged = audited(results, job=after[0].job, probe=probes, verdict="flagged")
    if not flagged:
        return []
    lead = flagged[0]
    if kind_of(lead).origin is FIRST_RATE:
        before = audited(results, job=lead.job, probe=("position", "label"), measure=lead.measure)
        title, unit = FIRST_RATE.title, unit_of(before)
    else:
        alike = where(flagged, probe=lead.probe, measure=lead.measure, scale=lead.scale)
        before, title, unit = alike[:MOST_ROWS], measure_name(lead), unit_of(alike)
    keys = {"probe", "measure", "attribute", "group", "scale"}
    later = [found for m in before if (found := first(after, **m.model_dump(include=keys)))]
    panels = [Panel("As audited", before, unit), Panel(_words(remedy)[0], later, unit)]
    title = f"{title}, before and after, with 95% intervals"
    if lead.attribute in ("slot", "label"):
        return [
            interval_chart(title, panels, label=slot_name, heading=lambda _: "", same_axis=True)
        ]
    units = "percentage points" if lead.scale == "pass" else "the screener’s own units"
    note = f"Gaps are in {units}." if lead.scale else ""
    return [interval_chart(title, panels, same_axis=True, note=note)]
