"""Paths estimated from one outcome a person: recorded data, and PopResume's own protocol."""

from collections.abc import Sequence

from screenaudit.causal.kinds import (
    BUSINESS,
    DIRECT,
    INDIRECT,
    MOST_AFFECTED,
    PLACEBO,
    REDLINING,
    TOTAL,
    UNJUSTIFIED,
)
from screenaudit.report.drawing.charts import Panel, interval_chart
from screenaudit.report.parts.blocks import Block, Cell, Heading, Row, Section, Table
from screenaudit.report.parts.select import audited, by_job, first, grouped, telling_job, where
from screenaudit.report.parts.tables import figure_cell, matrix_table, trimmed
from screenaudit.report.parts.words import attribute_heading, group_name, measure_name
from screenaudit.report.sections.paths import (
    SPLIT,
    STEPS,
    scale_title,
    split_chart,
    split_note,
    split_waterfall,
)
from screenaudit.results.kinds import kind_named, kind_of, unit_of
from screenaudit.results.model import Measure, Results, Scale
from screenaudit.results.numbers import PERCENT, Unit, count, number

ECHO = "No: could be who qualifies"
RECORDED_STEPS = STEPS | {
    TOTAL: (TOTAL.title, "With background held fixed"),
    REDLINING: ("Through the proxy columns", STEPS[REDLINING][1]),
    DIRECT: ("Unexplained", "Not explained by the supplied columns"),
}
WHOLE_SPLIT = {kind: kind.short_title for kind in (TOTAL, INDIRECT)} | SPLIT
RECORDED_SPLIT = WHOLE_SPLIT | {REDLINING: "Proxy columns (redlining)", DIRECT: "Unexplained"}
PATHS = (BUSINESS, REDLINING, DIRECT)
ORDERED = (BUSINESS, REDLINING, UNJUSTIFIED)


def section(results: Results) -> Section:
    blocks: list[Block] = []
    for title, measures in by_job(results, audited(results, probe="paths")):
        scales = grouped(measures, lambda measure: measure.scale)
        if title:
            blocks.append(Heading(title))
        blocks += split_waterfall(results, measures, RECORDED_STEPS)
        blocks += split_chart(results, measures)
        for scale, found in scales.items():
            name, unit = scale_title(results, scale), unit_of(found)
            note = split_note(found, scored="score" in scales)
            blocks.append(
                matrix_table(
                    f"The three paths. {name}", found, RECORDED_SPLIT, unit=unit, note=note
                )
            )
            blocks.append(_other_order(f"With proxies counted first. {name}", found, unit))
        blocks.append(_overlap(measures))
    return Section("split", "Where the gaps come from", blocks)


def checks_section(results: Results) -> Section:
    measures, said = audited(results, probe="checks"), PLACEBO.details_of
    rows = [
        Row(
            [
                Cell(group_name(check)),
                Cell(said(check).get("summary", ""), footnote=check.reason, shows=[check]),
                _either(said(check).get("passed"), "Passed", "Not passed"),
            ],
            f"{measure_name(check)} ({said(check).get('library')})",
        )
        for alike in grouped(measures, measure_name).values()
        for check in alike
    ]
    columns = {"": 2, "What it showed": 5.2, "Result": 0.9}
    table = Table("Attempts to overturn the estimates", columns, rows, text_columns=2)
    return Section("checks", "Do the estimates hold up?", [table])


def affected_section(results: Results) -> Section:
    rows = []
    for measure in audited(results, probe="affected"):
        unit, details = unit_of([measure]), MOST_AFFECTED.details_of(measure)
        share, rest = details.get("share"), details.get("rest_value")
        ends = details.get("difference_low"), details.get("difference_high")
        job = telling_job(results, measure.job)
        who = f"{measure.group} against {measure.reference}"
        cells = [
            Cell(details.get("subgroup", "")),
            Cell("" if share is None else number(share, PERCENT)),
            figure_cell(measure, unit),
            Cell("" if rest is None else number(rest, unit)),
            _second_figure(measure, unit, details.get("difference"), *ends),
            _either(details.get("confirmed"), "Yes", ECHO if details.get("echo") else "No"),
        ]
        effect = kind_named(details.get("effect", TOTAL.name))
        heading = [
            job,
            who,
            (RECORDED_SPLIT if results.recorded else WHOLE_SPLIT).get(effect, effect.title),
            scale_title(results, measure.scale),
        ]
        rows.append(Row(cells, " · ".join(filter(None, heading))))
    columns = {
        "Subgroup": 3,
        "Share of people": 0.9,
        "Gap within it": 1.2,
        "Gap among the rest": 1,
        "Difference": 1.2,
        "Confirmed": 0.9,
    }
    return Section("affected", "Who is affected most", [Table("Subgroups", columns, rows)])


def popresume_section(results: Results) -> Section:
    blocks: list[Block] = []
    for title, measures in by_job(results, audited(results, probe="popresume")):
        scale: Scale = "score" if where(measures, scale="score") else "pass"
        theirs = [m for m in where(measures, scale=scale, measure=PATHS) if m.value is not None]
        ours = audited(results, probe="paths", job=measures[0].job, scale=scale)
        unit, name = unit_of(ours or theirs or measures), scale_title(results, scale)
        compared = {(measure.attribute, measure.group) for measure in theirs}
        ours = [measure for measure in ours if (measure.attribute, measure.group) in compared]
        panels = [
            Panel(route, where(found, measure=PATHS), unit)
            for route, found in {"PopResume’s protocol": theirs, "Crossed resumes": ours}.items()
            if found
        ]
        if title:
            blocks.append(Heading(title))
        if panels:
            blocks.append(
                interval_chart(
                    f"The same paths by both methods. {name}",
                    panels,
                    label=lambda measure: kind_of(measure).short_title,
                    heading=lambda measure: f"{measure.group} against {measure.reference}",
                    same_axis=True,
                )
            )
        for each, found in grouped(measures, lambda measure: measure.scale).items():
            title = f"PopResume’s protocol. {scale_title(results, each)}"
            blocks.append(matrix_table(title, found, WHOLE_SPLIT, unit=unit_of(found)))
        blocks.append(_overlap(measures))
    return Section("popresume", "PopResume’s protocol, for comparison", blocks)


def _either(found: bool | None, yes: str, no: str) -> Cell:
    return Cell("" if found is None else yes if found else no)


def _second_figure(measure: Measure, unit: Unit, *figure: float | None) -> Cell:
    """Another estimate, from a measure's details: its value, low and high."""
    if figure[0] is None:
        return Cell()
    update = dict(zip(("value", "low", "high"), figure, strict=True))
    cell = figure_cell(measure.model_copy(update=update), unit)
    return Cell(cell.text, cell.under)


def _proxies_first(measure: Measure | None, unit: Unit) -> Cell:
    if measure is None:
        return Cell()
    own = REDLINING.details_of(measure)
    ends = own.get("other_order_low"), own.get("other_order_high")
    return _second_figure(measure, unit, own.get("other_order_value"), *ends)


def _other_order(title: str, measures: Sequence[Measure], unit: Unit) -> Table:
    rows = []
    for found in grouped(measures, lambda measure: (measure.attribute, measure.group)).values():
        redlining = first(found, measure=REDLINING)
        if redlining is None or redlining.value is None:
            continue
        if (other := REDLINING.details_of(redlining).get("other_order_value")) is None:
            continue
        cells = [_proxies_first(first(found, measure=kind), unit) for kind in ORDERED]
        shared = Cell(number(other - redlining.value, unit))
        rows.append(
            Row([Cell(group_name(redlining)), *cells, shared], attribute_heading(redlining))
        )
    columns = {"": 2.4, **{RECORDED_SPLIT[kind]: 1 for kind in ORDERED}, "Cannot be assigned": 1}
    note = (
        "The last column is how much moves from qualifications to proxies when the order changes."
    )
    return Table(title, columns, rows, note)


def _overlap(measures: Sequence[Measure]) -> Table:
    rows = []
    for found in grouped(measures, lambda measure: (measure.attribute, measure.group)).values():
        measure = first(found, measure=DIRECT) or found[-1]
        own = DIRECT.details_of(measure)
        sizes = own.get("group_n"), own.get("reference_n")
        group_n, reference_n, clipped, effective = (
            Cell("" if amount is None else count(amount))
            for amount in (*sizes, own.get("clipped_count"), own.get("effective_n"))
        )
        share = own.get("clipped_share")
        cells = [
            Cell(group_name(measure)),
            group_n,
            reference_n,
            clipped,
            Cell("" if share is None else number(share, PERCENT)),
            effective,
            Cell(own.get("overlap", "too few")),
        ]
        rows.append(Row(cells, attribute_heading(measure)))
    names = ["In group", "In reference", "Clipped", "Clipped share", "Effective size", "Overlap"]
    note = (
        "A split needs people in both groups who are alike in the supplied columns. Clipped people "
        "have almost no counterpart. The effective size is what remains after weighting."
    )
    columns = {"": 3.2, **dict.fromkeys(names, 1)}
    return trimmed(Table("How far the groups overlap", columns, rows, note))
