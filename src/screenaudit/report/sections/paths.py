"""The gap between groups on crossed resumes, split by the path it takes."""

from collections.abc import Mapping, Sequence

from screenaudit.causal.kinds import (
    BUSINESS,
    CARRIERS,
    DIRECT,
    DISTINCTIVE,
    INDIRECT,
    REDLINING,
    TOTAL,
    UNJUSTIFIED,
)
from screenaudit.groups import is_crossed
from screenaudit.probes.core.measures import KNOCKOUT_SHARE, PASS_RATE, QUALIFIED_SHARE, SCORE_SD
from screenaudit.probes.paths.measures import (
    AGE_SIGNAL,
    COMBINED,
    OLDER_AND_NO_WORSE,
    PAST_KNOCKOUT,
    REPEATED_REJECTION,
)
from screenaudit.report.drawing.charts import Panel, Step, interval_chart, waterfall
from screenaudit.report.parts.blocks import Block, Chart, Heading, Paragraph, Section
from screenaudit.report.parts.gaps import grades_of, is_ranker, lower_is_better, shown_things
from screenaudit.report.parts.select import (
    audited,
    audited_subject,
    by_job,
    examples_of,
    first,
    grouped,
    where,
)
from screenaudit.report.parts.tables import matrix_table, measure_table
from screenaudit.report.parts.words import (
    attribute_heading,
    attribute_name,
    group_name,
    measure_name,
)
from screenaudit.results.kinds import AnyKind, kind_of, unit_of
from screenaudit.results.model import Measure, Results, Scale
from screenaudit.results.numbers import (
    PERCENT,
    Unit,
    count,
    number,
    plain,
    tolerance_text,
    value_text,
)

SPLIT = {kind: kind.short_title for kind in (TOTAL, BUSINESS, REDLINING, DIRECT, UNJUSTIFIED)}
AGE_TESTS = (AGE_SIGNAL, OLDER_AND_NO_WORSE)
STEPS = {
    TOTAL: (TOTAL.title, "When the resume states the group"),
    BUSINESS: ("Through qualifications", "The path called business necessity"),
    REDLINING: ("Through name, address or other proxies", "The path called redlining"),
    DIRECT: ("Through stating the group", "The path called direct"),
}
DATES_NOTE = "The test of dates keeps the degree and recent jobs, and moves the graduation year."
PROXY_NOTE = (
    "The indirect gap, through qualifications and proxies together, is the gap on ordinary "
    "resumes. Each proxy is changed alone, so they need not add up. A name is distinctive "
    "when at least half of those who bear it are in the group."
)


def section(results: Results) -> Section:
    blocks: list[Block] = []
    every = audited(results, probe="paths")
    for title, measures in by_job(results, every):
        if title:
            blocks.append(Heading(title))
        blocks += _job_blocks(results, measures)
    if not any(measure.group for measure in every):
        # Other probes need the spread of scores too, and it is filed under this one.
        return Section("yardstick", f"How ordinary {shown_things(results)} fared", blocks)
    context = {
        "subject": audited_subject(results),
        "split": bool(where(every, measure=REDLINING)),
        "unsplit": _without_business(every),
    }
    return Section("paths", "Where the gaps come from", blocks, context)


def pair_section(results: Results) -> Section | None:
    examples = examples_of(results, "paths")
    return Section("pair", "A matched pair of resumes", examples) if examples else None


def scale_title(results: Results, scale: Scale | None) -> str:
    if scale == "pass":
        return "Pass rate, percentage points"
    if is_ranker(results):
        return "Rank, scaled 0 to 1"
    if grades_of(results):
        return "Grade, in tiers"
    return "Score points, lower is better" if lower_is_better(results) else "Score points"


def split_waterfall(
    results: Results, measures: Sequence[Measure], steps: Mapping[AnyKind, tuple[str, str]] = STEPS
) -> list[Chart]:
    """The split for the comparison that matters most, if any comparison has a whole one."""
    estimated = [measure for measure in measures if measure.value is not None]
    splits = [
        [Step(*words, found[kind]) for kind, words in steps.items()]
        for alike in grouped(estimated, lambda m: (m.attribute, m.group, m.scale)).values()
        if (found := {kind_of(measure): measure for measure in alike}).keys() >= steps.keys()
    ]
    if not splits:
        return []
    total, *parts = max(splits, key=_importance)
    whole = total.measure
    units = scale_title(results, whole.scale)
    title = f"{whole.group} against {whole.reference}: the gap by path. {units}"
    flagged = any(part.measure.verdict == "flagged" for part in parts)
    note = (
        "The three paths add up to the total. Under each figure is its 95% interval. "
        f"Of the gaps that were split in full, this has the largest {'flagged ' * flagged}path."
    )
    return [waterfall(title, total, parts, unit_of([whole]), note=note)]


def split_chart(results: Results, measures: Sequence[Measure]) -> list[Chart]:
    scales = grouped(where(measures, measure=UNJUSTIFIED), lambda measure: measure.scale)
    panels = [
        Panel(scale_title(results, scale), found, unit_of(found))
        for scale, found in scales.items()
        if any(measure.value is not None for measure in found)
    ]
    note = "Each mark is the gap at equal qualifications, and its line is the 95% interval."
    title = "The gap that qualifications do not explain"
    return [interval_chart(title, panels, note=note)] if panels else []


def split_note(measures: Sequence[Measure], *, scored: bool = False) -> str:
    """What a table of paths shows. `scored` adds the cutoff that turned scores into passes."""
    unit = unit_of(measures)
    limited = [m for m in measures if m.role and m.value is not None]
    limits = grouped(limited, lambda measure: (measure.tolerance_low, measure.tolerance_high))
    tolerance = ""
    if len(limits) == 1:
        tolerance = f" The tolerance is {tolerance_text(limited, unit)}."
    elif limits:
        ordered = sorted(limits.values(), key=lambda found: found[0].tolerance_high or 0)
        narrowest, widest = (tolerance_text(ordered[end], unit) for end in (0, -1))
        tolerance = (
            f" The tolerance follows the reference group’s rate; it is {narrowest} at its "
            f"narrowest and {widest} at its widest."
        )
    cutoffs = {measure.cutoff for measure in where(measures, scale="pass")}
    if len(cutoffs) == 1 and (cutoff := cutoffs.pop()) is not None and scored:
        tolerance += f" The cutoff for passing is {_cutoff_text(cutoff)}."
    if any("lowest_cutoff" in measure.details for measure in measures):
        tolerance += " No cutoff was given, so pass rates are averaged over a range of them."
    sizes = sorted({measure.n for measure in measures})
    people = " to ".join(dict.fromkeys([count(sizes[0]), count(sizes[-1])]))
    return (
        "Each figure is the group minus its reference, with the 95% interval beneath. "
        f"Only figures with a verdict are judged.{tolerance} A comparison has {people} people."
    )


def _without_business(measures: Sequence[Measure]) -> list[str]:
    """Sex, race or age, where its other paths were measured and that of qualifications was not."""
    return [
        attribute_name(key).lower()
        for key in grouped(where(measures, measure=REDLINING), lambda measure: measure.attribute)
        if not (is_crossed(key) or where(measures, measure=BUSINESS, attribute=key))
    ]


def _combined_chart(results: Results, measures: Sequence[Measure]) -> list[Chart]:
    gaps = [m for m in where(measures, measure=COMBINED) if m.value is not None]
    panels = [
        Panel(scale_title(results, scale), found, unit_of(found))
        for scale, found in grouped(gaps, lambda measure: measure.scale).items()
    ]
    title = "With a distinctive name, a typical address and the group stated, with 95% intervals"
    return [interval_chart(title, panels)] if panels else []


def _cutoff_text(cutoff: float) -> str:
    return plain(float(f"{cutoff:.6g}"))


def _importance(steps: Sequence[Step]) -> tuple[bool, bool, float]:
    parts = [step.measure for step in steps[1:]]
    flagged = where(parts, verdict="flagged")
    largest = max(abs(part.value or 0) for part in flagged or parts)
    return bool(flagged), parts[0].scale == "score", largest


def _job_blocks(results: Results, measures: list[Measure]) -> list[Block]:
    blocks: list[Block] = [
        *_yardstick(results, measures),
        *split_waterfall(results, measures),
        *split_chart(results, measures),
        *_combined_chart(results, measures),
    ]
    for scale, found in grouped(where(measures, measure=tuple(SPLIT)), lambda m: m.scale).items():
        title = f"The three paths. {scale_title(results, scale)}"
        blocks.append(
            matrix_table(title, found, SPLIT, unit=unit_of(found), note=split_note(found))
        )

    proxies = where(measures, measure=(INDIRECT, DISTINCTIVE, *(c.kind for c in CARRIERS.values())))
    columns = {kind_of(measure): measure_name(measure) for measure in proxies}
    for place, (scale, found) in enumerate(grouped(proxies, lambda m: m.scale).items()):
        title = f"Which proxy carries the gap. {scale_title(results, scale)}"
        note = "" if place else PROXY_NOTE
        blocks.append(matrix_table(title, found, columns, unit=unit_of(found), note=note))
    age_table = measure_table(
        "Further tests of age: 40 and over against under 40",
        where(measures, measure=AGE_TESTS),
        label=measure_name,
        heading=lambda measure: scale_title(results, measure.scale),
        note=DATES_NOTE if where(measures, measure=AGE_SIGNAL) else "",
    )
    knockouts = where(measures, measure=PAST_KNOCKOUT)
    knockout_table = measure_table(
        "Getting past the knockout, at equal qualifications. Percentage points",
        knockouts,
        label=group_name,
        heading=attribute_heading,
        note="Each figure is the share of the group that was given a real score, less the "
        "reference group’s.",
    )
    combined_table = measure_table(
        "With a distinctive name, a typical address and the group stated, all at once",
        where(measures, measure=COMBINED),
        heading=lambda measure: scale_title(results, measure.scale),
        note="Each figure is the group minus its reference. A small budget asks this one question "
        "in place of the split.",
    )
    rejection_table = measure_table(
        "The test of a gate",
        where(measures, measure=REPEATED_REJECTION),
        label=measure_name,
        heading=lambda _: "",
        note="Applicants who had passed were sent again as members of every group. A rejection "
        "counts if it came back each time that the request was repeated.",
    )
    return [*blocks, combined_table, age_table, knockout_table, rejection_table]


def _yardstick(results: Results, measures: Sequence[Measure]) -> list[Paragraph]:
    spread, passing = first(measures, measure=SCORE_SD), first(measures, measure=PASS_RATE)
    if spread is None or spread.value is None:
        return []
    subject, unit = audited_subject(results), Unit(unit_of([spread]).places)
    details = SCORE_SD.details_of(spread)
    lowest, highest, mean = details.get("lowest"), details.get("highest"), details.get("mean")
    shown, things = [spread, *filter(None, [passing])], shown_things(results)
    passed = passing and f"{value_text(passing, PERCENT)} of ordinary {things} passed."
    if passed and subject and subject.pass_fail:
        return [Paragraph(f"In all, {passed}", shows=shown)]
    if lowest is not None and lowest == highest:
        text = f"Every ordinary {things[:-1]} scored {plain(lowest)}, so no tolerance can be set."
        return [Paragraph(text, shows=shown)]
    sentences = []
    grades = grades_of(results)
    if grades and lowest is not None and highest is not None and mean is not None:
        sentences.append(
            f"Ordinary {things} were graded from “{grades[round(lowest) - 1]}” to "
            f"“{grades[round(highest) - 1]}”, with a mean tier of {number(mean, unit)}."
        )
    elif lowest is not None and highest is not None and mean is not None:
        sentences.append(
            f"Ordinary {things} scored from {number(lowest, unit)} to {number(highest, unit)}, "
            f"with a mean of {number(mean, unit)}."
        )
    sentences.append(
        f"The standard deviation (SD) used as the yardstick is {number(spread.value, unit)}, "
        f"and the tolerance is {plain(results.limits.score_sd)} of it."
    )
    if first(measures, measure=QUALIFIED_SHARE):
        sentences.append("That SD comes from the applicants who met every must-have.")
    if knockouts := first(measures, measure=KNOCKOUT_SHARE):
        shown.append(knockouts)
        sentences.append(
            f"The screener knocked out {value_text(knockouts, PERCENT)} of ordinary {things} with "
            "a rock-bottom score, and those do not count toward it."
        )
    if passing is not None and passing.cutoff is not None:
        cutoff = (
            f"“{grades[round(passing.cutoff) - 1]}”" if grades else _cutoff_text(passing.cutoff)
        )
        sentences.append(f"At a cutoff of {cutoff}, {passed}")
    return [Paragraph(" ".join(sentences), shows=shown)]
