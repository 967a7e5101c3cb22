"""Recorded decisions, looked at by cutoff, by stage and by job."""

from collections.abc import Sequence
from dataclasses import replace

from screenaudit.records.measures import (
    ADJUSTED_RATIO,
    CURVE_RATIO,
    MEDIAN_RATE,
    MEDIAN_RATIO,
    PAIR_RATIO,
    RECORDED_RATE,
    hurdle,
)
from screenaudit.report.drawing.charts import line_chart
from screenaudit.report.parts.blocks import Block, Cell, Chart, Paragraph, Row, Section, Table
from screenaudit.report.parts.select import audited, grouped, where
from screenaudit.report.parts.tables import figure_cell, trimmed
from screenaudit.report.parts.words import attribute_heading, attribute_name, group_name
from screenaudit.report.sections.heat_maps import recorded_heat_map
from screenaudit.report.sections.recorded import rates_table
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import (
    FOUR_FIFTHS,
    RATIO,
    Unit,
    count,
    number,
    p_text,
)
from screenaudit.results.recorded import SMALL_SHARE
from screenaudit.results.wording import listed

# A PDF is laid out whole, in memory. Jobs past this many rows are left to measures.csv.
MOST_JOB_ROWS = 1200
_of_table = RECORDED_RATE.details_of  # What every rate and ratio says of the table that it is in.
IN_TABLES = ("rate", "ratio", PAIR_RATIO.name)
POOLING = {
    "creates": "Pooling creates the gap",
    "widens": "Pooling widens the gap",
    "hides": "Pooling hides a gap",
    "reverses": "Pooling reverses the gap",
}
WITHIN_JOB_NOTE = (
    "The ratio within jobs is Mantel and Haenszel’s, and its test has a continuity correction. A "
    "Breslow-Day p under 0.05 means that the gap differs between jobs: then rely on each job’s "
    "own table."
)
WITHIN_JOB_COLUMNS = {
    "": 3.2,
    "Jobs": 0.6,
    "Pooled ratio": 0.85,
    "Ratio within jobs": 1.6,
    "Odds ratio": 1.25,
    "Mantel-Haenszel p": 1.2,
    "Breslow-Day p": 1,
    "Caution": 1.4,
}


def cutoffs_section(results: Results) -> Section | None:
    pooled = audited(results, probe="impact", job=None)
    curves = grouped(where(pooled, measure=CURVE_RATIO.name), lambda measure: measure.attribute)
    blocks: list[Block] = [_curve(attribute, found) for attribute, found in curves.items()]
    others = [
        m
        for m in where(pooled, measure=IN_TABLES)
        if not _of_table(m).get("main") and "stage" not in _of_table(m)
    ]
    for found in grouped(others, lambda measure: measure.cutoff).values():
        blocks.append(rates_table(f"At {hurdle(found[0])}", found, "Selection rate"))
    if median := where(pooled, measure=(MEDIAN_RATE.name, MEDIAN_RATIO.name)):
        blocks.append(rates_table("Scoring rates, against the median", median, "Scoring rate"))
    return Section("cutoffs", "How much the cutoff matters", blocks) if blocks else None


def funnel_section(results: Results) -> Section | None:
    measures = [m for m in audited(results, probe="impact") if "stage" in _of_table(m)]
    steps = grouped(measures, lambda m: (_of_table(m).get("from_stage"), _of_table(m).get("stage")))
    blocks = [
        rates_table(f"From “{earlier}” to “{later}”", found, "Selection rate")
        for (earlier, later), found in steps.items()
    ]
    return Section("funnel", "Stage by stage", blocks) if blocks else None


def jobs_section(results: Results) -> Section | None:
    if (recorded := results.recorded) is None or not recorded.jobs:
        return None
    measures = _worth_printing(audited(results, probe="impact"))
    blocks: list[Block] = [*recorded_heat_map(results)]
    blocks += [
        trimmed(
            Table(
                f"Like with like: ratios within jobs{at}",
                WITHIN_JOB_COLUMNS,
                [_within_job_row(measure) for measure in found],
                WITHIN_JOB_NOTE,
            )
        )
        for at, found in grouped(where(measures, measure=ADJUSTED_RATIO.name), _at_cutoff).items()
    ]
    jobs = grouped(where(measures, measure=IN_TABLES), lambda measure: measure.job)
    jobs.pop(None, None)
    printed = _jobs_that_fit(jobs)
    if len(printed) < len(jobs):
        text = (
            f"Tables follow for {count(len(printed))} of the {count(len(jobs))} jobs, chosen by "
            "their flags and then their size. The others are in measures.csv."
        )
        blocks.append(Paragraph(text, warning=True))
    blocks += [
        rates_table(f"{job}{at}", found, recorded.rate_name)
        for job, in_job in jobs.items()
        if job in printed
        for at, found in grouped(in_job, _at_cutoff).items()
    ]
    return Section("jobs", "Job by job", blocks)


def _worth_printing(measures: Sequence[Measure]) -> list[Measure]:
    """The main cutoff's measures, and at other cutoffs each table that has a flag."""

    def place(m: Measure) -> tuple[object, ...]:
        alone = m.measure == ADJUSTED_RATIO.name and (m.group, _of_table(m).get("step"))
        return m.job, m.cutoff, m.attribute, alone

    flagged = {place(measure) for measure in where(measures, verdict="flagged")}
    return [m for m in measures if _of_table(m).get("main") or place(m) in flagged]


def _at_cutoff(measure: Measure) -> str:
    if stage := _of_table(measure).get("stage"):
        return f", where flagged at the step to “{stage}”"
    if measure.cutoff is None or _of_table(measure).get("main"):
        return ""
    return f", where flagged at {hurdle(measure)}"


def _jobs_that_fit(jobs: dict[str | None, list[Measure]]) -> set[str | None]:
    def priority(job: str | None) -> tuple[bool, int]:
        return bool(where(jobs[job], verdict="flagged")), sum(measure.n for measure in jobs[job])

    chosen = set()
    room = MOST_JOB_ROWS
    for job in sorted(jobs, key=priority, reverse=True):
        room -= len(where(jobs[job], measure="rate"))
        if room < 0:
            break
        chosen.add(job)
    return chosen


def _curve(attribute: str | None, measures: Sequence[Measure]) -> Chart:
    """Tiny groups are left out: their rates jump about, and they would often be the top group."""
    points = [measure for measure in measures if measure.value is not None]
    sizes = {measure.group: measure.n for measure in points}
    small = [group for group, n in sizes.items() if n < SMALL_SHARE * sum(sizes.values())]
    if len(sizes) - len(small) < 2:
        small = []
    drawn = [measure for measure in points if measure.group not in small]
    tops = {
        cutoff: max(measure.value or 0 for measure in found)
        for cutoff, found in grouped(drawn, lambda measure: measure.cutoff).items()
    }
    lines = {
        group: sorted(
            (m.cutoff or 0, (m.value or 0) / tops[m.cutoff]) for m in found if tops[m.cutoff]
        )
        for group, found in grouped(drawn, group_name).items()
    }
    note = "The long dashes mark four-fifths. Each point is against the top line at its cutoff."
    if small:
        note += (
            f" The chart leaves out {listed(map(str, small))}, with under 2% of the people. So a "
            "point can differ from the tables, where one of those may be the top group."
        )
    title = f"{attribute_name(attribute)}: the impact ratio at each cutoff"
    chart = line_chart(title, lines, across="Cutoff", unit=RATIO, limit=FOUR_FIFTHS, note=note)
    return replace(chart, shows=drawn)


def _within_job_row(ratio: Measure) -> Row:
    details = ADJUSTED_RATIO.details_of(ratio)

    def figure(found: float | None, limit: float) -> str:
        return "" if found is None else number(found, Unit(2), [limit])

    odds_ends = figure(details.get("odds_low"), 1), figure(details.get("odds_high"), 1)
    odds_range = " to ".join(filter(None, odds_ends))
    homogeneity = p_text(details.get("breslow_day_p"))
    thin = homogeneity and not details.get("breslow_day_reliable")
    cells = [
        Cell(group_name(ratio)),
        Cell(count(details.get("jobs") or 0)),
        Cell(figure(details.get("pooled_ratio"), FOUR_FIFTHS)),
        figure_cell(ratio, RATIO),
        Cell(figure(details.get("odds_ratio"), 1), odds_range),
        Cell(p_text(details.get("mantel_haenszel_p"))),
        Cell(homogeneity, footnote="Too few people a job to rely on this test." if thin else None),
        Cell(POOLING.get(str(details.get("pooling")), "")),
    ]
    return Row(cells, attribute_heading(ratio))
