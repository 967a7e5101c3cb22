"""The gap between groups on crossed resumes, split by the path it takes."""

from collections.abc import Sequence

from screenaudit.report.blocks import Block, Chart, Heading, Paragraph, Section, Table
from screenaudit.report.charts import Panel, Step, interval_chart, waterfall
from screenaudit.report.gaps import score_units
from screenaudit.report.numbers import (
    PERCENT,
    POINTS,
    Unit,
    count,
    detail,
    number,
    plain,
    tolerance_text,
    unit_of,
)
from screenaudit.report.select import (
    audited,
    audited_subject,
    by_job,
    examples_of,
    first,
    grouped,
    where,
)
from screenaudit.report.tables import matrix_table, measure_table
from screenaudit.report.words import attribute_heading, measure_name
from screenaudit.results.model import Measure, Results

SPLIT = {
    "total": "Total",
    "business": "Business necessity",
    "redlining": "Redlining",
    "direct": "Direct",
    "unjustified": "Unjustified",
}
CLOSER_LOOK = {
    "indirect": "Ordinary resumes",
    "redlining_name": "Name alone",
    "redlining_address": "Address alone",
    "redlining_distinctive": "Distinctive names",
}
AGE_TESTS = ("age_signal", "business_equal_or_better")
STEPS = {
    "total": ("Total gap", "When the resume states the group"),
    "business": ("Business necessity", "Through qualifications"),
    "redlining": ("Redlining", "Through proxies for the group"),
    "direct": ("Direct", "What stating the group adds"),
}


def section(results: Results) -> Section | None:
    blocks: list[Block] = []
    for title, measures in by_job(results, audited(results, probe="paths")):
        if title:
            blocks.append(Heading(title))
        blocks += _job_blocks(results, measures)
    context = {"subject": audited_subject(results)}
    return Section("paths", "Where the gaps come from", blocks, context) if blocks else None


def pair_section(results: Results) -> Section | None:
    examples = examples_of(results, "paths")
    return Section("pair", "A matched pair of resumes", examples) if examples else None


def path_waterfall(
    measures: Sequence[Measure], unit: Unit, units: str, steps: dict[str, tuple[str, str]] = STEPS
) -> list[Chart]:
    """The split for the comparison that matters most, if any comparison has a whole one."""
    splits = [
        [Step(*words, found[name]) for name, words in steps.items()]
        for alike in grouped(measures, lambda m: (m.attribute, m.group)).values()
        if (found := {m.measure: m for m in alike if m.value is not None}).keys() >= steps.keys()
    ]
    if not splits:
        return []
    total, *parts = max(splits, key=_importance)
    title = f"From the total gap to its three paths: {total.measure.group} against "
    note = (
        f"In {units}, with 95% intervals. The three paths add up to the total. This is the "
        "comparison with the largest flagged path or, where none is flagged, the largest path."
    )
    return [waterfall(f"{title}{total.measure.reference}", total, parts, unit, note=note)]


def _importance(steps: Sequence[Step]) -> tuple[float, float]:
    parts = [step.measure for step in steps[1:]]
    flagged = [abs(part.value or 0) for part in where(parts, verdict="flagged")]
    return max(flagged, default=0), max(abs(part.value or 0) for part in parts)


def _job_blocks(results: Results, measures: list[Measure]) -> list[Block]:
    gaps = where(measures, measure=(*SPLIT, *CLOSER_LOOK, *AGE_TESTS))
    scales = grouped(gaps, lambda measure: measure.scale)
    if not scales:
        return []
    units = {scale: unit_of(found) for scale, found in scales.items()}
    score = "scaled rank" if score_units(results) != "score points" else "score points"
    names = {scale: score if scale == "score" else "percentage points" for scale in scales}
    titles = {
        scale: f"{'Score' if scale == 'score' else 'Pass rate'}, in {names[scale]}"
        for scale in scales
    }
    main = "score" if "score" in scales else next(iter(scales))

    blocks: list[Block] = [*_yardstick(results, measures)]
    blocks += path_waterfall(scales[main], units[main], names[main])
    if where(gaps, measure="unjustified"):
        panels = [
            Panel(titles[scale], where(found, measure="unjustified"), units[scale])
            for scale, found in scales.items()
        ]
        note = "Redlining plus direct, with 95% intervals. The tables that follow give the figures."
        blocks.append(
            interval_chart("The gap that qualifications do not explain", panels, note=note)
        )
    for scale, found in scales.items():
        title = f"The three paths. {titles[scale]}"
        blocks.append(matrix_table(title, found, SPLIT, unit=units[scale], note=_note(found)))
    for scale, found in scales.items():
        blocks.append(_closer_look(found, titles[scale], units[scale]))
    blocks.append(
        measure_table(
            "Two further tests of age",
            where(gaps, measure=AGE_TESTS),
            label=measure_name,
            heading=lambda measure: f"{attribute_heading(measure)}. {titles[measure.scale]}",
            note="The first keeps the degree and the recent jobs, and moves only the graduation "
            "year. The second takes the older people whose qualifications are at least as good.",
        )
    )
    return blocks


def _closer_look(measures: Sequence[Measure], title: str, unit: Unit) -> Table:
    return matrix_table(
        f"Which proxy carries the gap. {title}",
        measures,
        CLOSER_LOOK,
        unit=unit,
        note="Ordinary resumes do not state the group: their gap is business necessity plus "
        "redlining. Name and address are each changed alone, and need not add up to redlining. "
        "A distinctive name is one whose bearers are at least half of the group compared."
        if unit != POINTS or not where(measures, scale="score")
        else "",
    )


def _yardstick(results: Results, measures: Sequence[Measure]) -> list[Paragraph]:
    sentences = []
    shown = []
    spread, passing = first(measures, measure="score_sd"), first(measures, measure="pass_rate")
    if spread is not None and spread.value is not None:
        unit = Unit(unit_of([spread]).places)
        lowest, highest, mean = (detail(spread, key) for key in ("lowest", "highest", "mean"))
        if lowest is not None and highest is not None and mean is not None:
            sentences.append(
                f"Scores ran from {number(lowest, unit)} to {number(highest, unit)}, "
                f"with a mean of {number(mean, unit)}."
            )
        sentences.append(
            f"The standard deviation (SD) used as the yardstick is {number(spread.value, unit)}, "
            f"and the tolerance is {plain(results.limits.score_sd)} of it."
        )
        shown.append(spread)
    if passing is not None and passing.value is not None:
        subject = audited_subject(results)
        share = f"{number(passing.value, PERCENT)} of resumes passed"
        if passing.cutoff is not None and not (subject and subject.pass_fail):
            share += f" the cutoff of {plain(float(f'{passing.cutoff:.6g}'))}"
        sentences.append(f"{share}.")
        shown.append(passing)
    return [Paragraph(" ".join(sentences), shows=shown)] if sentences else []


def _note(measures: Sequence[Measure]) -> str:
    unit = unit_of(measures)
    limits = grouped(measures, lambda measure: (measure.tolerance_low, measure.tolerance_high))
    tolerance = ""
    if len(limits) == 1 and (text := tolerance_text(measures, unit)):
        tolerance = f" Tolerance: {text}."
    elif len(limits) > 1:
        firsts = grouped(where(measures, measure="unjustified"), lambda m: m.reference or "")
        tolerance = " Tolerance: {}.".format(
            "; ".join(f"against {name}, {_span(found, unit)}" for name, found in firsts.items())
        )
    sizes = sorted({measure.n for measure in measures if measure.value is not None} or {0})
    people = " to ".join(dict.fromkeys([count(sizes[0]), count(sizes[-1])]))
    return (
        "Group minus reference, over its 95% interval; a figure with none did not vary. "
        f"Only figures with a verdict are judged.{tolerance} Matched people in a row: {people}."
    )


def _span(measures: Sequence[Measure], unit: Unit) -> str:
    alike = len({measure.tolerance_low for measure in measures}) == 1
    return ("" if alike else "about ") + tolerance_text(measures, unit)
