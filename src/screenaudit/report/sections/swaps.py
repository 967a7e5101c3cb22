"""The auditor's own resumes, under other names and addresses, and with cues."""

from collections.abc import Sequence

from screenaudit.causal.kinds import DISTINCTIVE, REDLINING
from screenaudit.report.drawing.charts import Panel, interval_chart
from screenaudit.report.parts.blocks import Block, Heading, Section
from screenaudit.report.parts.select import audited, audited_subject, by_job, grouped, where
from screenaudit.report.parts.tables import matrix_table
from screenaudit.report.sections.cues import cue_blocks
from screenaudit.report.sections.paths import scale_title, split_note
from screenaudit.results.kinds import unit_of
from screenaudit.results.model import Measure, Results

COLUMNS = {REDLINING: "Names and addresses", DISTINCTIVE: "Distinctive names alone"}


def section(results: Results) -> Section:
    blocks: list[Block] = []
    for job, measures in by_job(results, audited(results, probe="swaps")):
        if job:
            blocks.append(Heading(job))
        blocks += _swapped(results, where(measures, measure=tuple(COLUMNS)))
        blocks += cue_blocks(results, measures, charted=True)
    title = "Real resumes, under other names"
    return Section("swaps", title, blocks, {"subject": audited_subject(results)})


def _swapped(results: Results, measures: Sequence[Measure]) -> list[Block]:
    if not measures:
        return []
    scales = {
        scale_title(results, scale): found
        for scale, found in grouped(measures, lambda measure: measure.scale).items()
    }
    panels = [
        Panel(name, where(found, measure=REDLINING), unit_of(found))
        for name, found in scales.items()
    ]
    tables = [
        matrix_table(
            f"The gaps. {name}", found, COLUMNS, unit=unit_of(found), note=split_note(found)
        )
        for name, found in scales.items()
    ]
    return [interval_chart("The gap from names and addresses, with 95% intervals", panels), *tables]
