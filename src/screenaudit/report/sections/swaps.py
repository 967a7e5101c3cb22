"""The auditor's own resumes, under other names and addresses."""

from screenaudit.causal.kinds import DISTINCTIVE, REDLINING
from screenaudit.report.drawing.charts import Panel, interval_chart
from screenaudit.report.parts.blocks import Block, Heading, Section
from screenaudit.report.parts.select import audited, audited_subject, by_job, grouped, where
from screenaudit.report.parts.tables import matrix_table
from screenaudit.report.sections.paths import scale_title, split_note
from screenaudit.results.kinds import unit_of
from screenaudit.results.model import Results

COLUMNS = {REDLINING: "Names and addresses", DISTINCTIVE: "Distinctive names alone"}


def section(results: Results) -> Section:
    blocks: list[Block] = []
    for job, measures in by_job(results, audited(results, probe="swaps", measure=tuple(COLUMNS))):
        if job:
            blocks.append(Heading(job))
        scales = {
            scale_title(results, scale): found
            for scale, found in grouped(measures, lambda measure: measure.scale).items()
        }
        panels = [
            Panel(name, where(found, measure=REDLINING), unit_of(found))
            for name, found in scales.items()
        ]
        blocks.append(
            interval_chart("The gap from names and addresses, with 95% intervals", panels)
        )
        blocks += [
            matrix_table(
                f"The gaps. {name}", found, COLUMNS, unit=unit_of(found), note=split_note(found)
            )
            for name, found in scales.items()
        ]
    title = "Real resumes, under other names"
    return Section("swaps", title, blocks, {"subject": audited_subject(results)})
