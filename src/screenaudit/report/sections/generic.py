"""The section of any probe that has none of its own."""

from collections.abc import Sequence

from screenaudit.probes.registry import PROBES, topic
from screenaudit.report.drawing.charts import Panel, interval_chart
from screenaudit.report.parts.blocks import Block, Heading, Section
from screenaudit.report.parts.select import audited, by_job, examples_of, grouped
from screenaudit.report.parts.tables import kind_heading, measure_table
from screenaudit.report.parts.words import measure_name, titled
from screenaudit.results.kinds import unit_of
from screenaudit.results.model import Measure, Results
from screenaudit.results.wording import sentence


def generic_section(results: Results, probe: str) -> Section:
    blocks = generic_blocks(results, audited(results, probe=probe))
    return Section(
        probe,
        sentence(topic(probe)) if probe in PROBES else titled(probe),
        [*blocks, *examples_of(results, probe)],
    )


def generic_blocks(results: Results, measures: Sequence[Measure]) -> list[Block]:
    """For each job, a chart of the measure most often judged, and a table of every measure."""
    blocks: list[Block] = []
    for title, found in by_job(results, measures):
        if title:
            blocks.append(Heading(title))
        drawable = [measure for measure in found if measure.low is not None]
        kinds = grouped(drawable, lambda measure: (measure.measure, measure.scale))
        if kinds:
            charted = max(kinds.values(), key=lambda kind: sum(m.role is not None for m in kind))
            name = measure_name(charted[0])
            panel = Panel(name, charted, unit_of(charted))
            blocks.append(interval_chart(f"{name}, with 95% intervals", [panel]))
        blocks.append(measure_table("Every measure", found, heading=kind_heading))
    return blocks
