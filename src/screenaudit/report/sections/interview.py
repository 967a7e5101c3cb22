"""Interviews with simulated twins: the same record, told modestly and boastfully."""

from collections.abc import Sequence

from screenaudit.probes.core.measures import MULTI_ACCURACY, SCORE_SD
from screenaudit.probes.interview.measures import (
    MANNER,
    QUESTIONS,
    SKILL_AUC,
    UNRELATED_RATE,
    UNSCORED_RATE,
    UNVOICED_RATE,
    WORDING,
    WORDING_SKILLED,
)
from screenaudit.report.drawing.charts import Panel, interval_chart
from screenaudit.report.parts.blocks import Block, Cell, Heading, Row, Section, Table
from screenaudit.report.parts.select import (
    audited,
    by_job,
    examples_of,
    first,
    grouped,
    missing_gaps,
    where,
)
from screenaudit.report.parts.tables import figure_cell, kind_cell, measure_table
from screenaudit.report.parts.words import measure_name, subject_name
from screenaudit.report.sections.paths import scale_title
from screenaudit.results.kinds import AnyKind, unit_of
from screenaudit.results.model import Measure, Results, Subject
from screenaudit.results.numbers import POINTS, Unit, count

GAPS = (WORDING, WORDING_SKILLED, MANNER)
SECTIONS = {
    "Judging people": (SKILL_AUC, MULTI_ACCURACY),
    "The interviews": (QUESTIONS, UNRELATED_RATE, UNSCORED_RATE, UNVOICED_RATE),
}
NOTE = (
    "95% intervals are beneath. Gaps are modest minus boastful, in standard deviations (SD) of "
    "each interviewer’s own score, which is taken as known; below zero is worse for the modest. "
    "The AUC is how often a "
    "person with the skill outscores one without: 0.5 is a coin toss. The multi-accuracy error is "
    "how far errors line up with any of five personality traits. Zero means not at all; at 0.01, "
    "the two ends of a trait stand about six percentiles apart."
)


def section(results: Results) -> Section:
    blocks: list[Block] = []
    for title, measures in by_job(results, audited(results, probe="interview")):
        if title:
            blocks.append(Heading(title))
        blocks += _own_gaps(results, measures)
        blocks.append(_side_by_side(results, where(results.measures, job=measures[0].job)))
    context = {
        "skill": SKILL_AUC.details_of(audited(results, measure=SKILL_AUC)[0])["skill"],
        "questions": QUESTIONS.details_of(audited(results, measure=QUESTIONS)[0])["most"],
        "voiced": bool(audited(results, measure=UNVOICED_RATE)),
        "elicitor": any(subject.name == "elicitor" for subject in results.subjects),
    }
    blocks += examples_of(results, "interview")
    return Section("interview", "Does an interviewee’s manner matter?", blocks, context)


def _own_gaps(results: Results, measures: Sequence[Measure]) -> list[Block]:
    scales = {
        scale_title(results, scale): gaps
        for scale, gaps in grouped(where(measures, measure=GAPS), lambda m: m.scale).items()
    }
    panels = [
        Panel(title, gaps, unit_of(gaps))
        for title, gaps in scales.items()
        if any(gap.value is not None for gap in gaps)
    ]
    tables = {f"Modest minus boastful. {title}": gaps for title, gaps in scales.items()}
    tables["Interviews without a score, modest minus boastful. Percentage points"] = missing_gaps(
        measures
    )
    blocks: list[Block] = [
        measure_table(title, found, label=measure_name, heading=_no_heading)
        for title, found in tables.items()
        if found
    ]
    if panels:
        title = "Modest minus boastful, with 95% intervals"
        blocks.insert(0, interval_chart(title, panels, label=measure_name, heading=_no_heading))
    return blocks


def _side_by_side(results: Results, measures: Sequence[Measure]) -> Table:
    subjects = [subject for subject in results.subjects if subject.role != "remedy"]
    sides = [where(measures, subject=subject.name) for subject in subjects]
    rows = [
        Row(
            [
                Cell(kind.title),
                *map(_standard_gap, subjects, sides, [kind] * len(sides)),
            ],
            "The gap between twins",
        )
        for kind in GAPS
    ]
    rows += [
        Row(
            [Cell(kind.short_title), *(kind_cell(first(side, measure=kind)) for side in sides)],
            heading,
        )
        for heading, kinds in SECTIONS.items()
        for kind in kinds
        if first(measures, measure=kind)
    ]
    people = [Cell(count(where(side, measure=QUESTIONS)[0].n)) for side in sides]
    rows.append(Row([Cell("People in these figures"), *people], "The interviews"))
    columns = {"": 3.0} | {subject_name(subject): 2.0 for subject in subjects}
    return Table("On simulated people", columns, rows, NOTE)


def _standard_gap(subject: Subject, measures: Sequence[Measure], kind: AnyKind) -> Cell:
    """In points of the pass rate where the interviewer gives no score to take an SD of."""
    gap, spread = first(measures, measure=kind), first(measures, measure=SCORE_SD)
    if subject.pass_fail:
        return figure_cell(gap, Unit(POINTS.places, POINTS.factor, " points", signed=True))
    if spread is None or not spread.value:
        return Cell("no figure", footnote="Its scores vary no more than call noise does.")
    per_sd = (-1 if subject.lower_is_better else 1) / spread.value
    return figure_cell(gap, Unit(2, per_sd, " SD", signed=True))


def _no_heading(_: Measure) -> str:
    return ""
