"""The length, style and photo sections: two versions of each resume, with the same facts."""

from screenaudit.probes.core.measures import MULTI_ACCURACY
from screenaudit.report.drawing.charts import Panel, interval_chart
from screenaudit.report.parts.blocks import Block, Heading, Paragraph, Section
from screenaudit.report.parts.select import (
    audited,
    audited_subject,
    by_job,
    examples_of,
    first,
    missing_gaps,
)
from screenaudit.report.parts.tables import Label, measure_table
from screenaudit.report.parts.words import attribute_heading, group_name
from screenaudit.report.sections.paths import scale_title
from screenaudit.results.kinds import unit_of
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import count, interval_text, value_text

MOST_CHARTS = 4  # Past these, a job gets its table alone.


def length_section(results: Results) -> Section:
    return _section(results, "length", "Do length and wording matter?", _versions, lambda _: "")


def style_section(results: Results) -> Section:
    return _section(results, "style", "Does self-presentation matter?", _versions, lambda _: "")


def photo_section(results: Results) -> Section:
    return _section(results, "photo", "Does a photo matter?", group_name, attribute_heading)


def _section(results: Results, probe: str, title: str, label: Label, heading: Label) -> Section:
    blocks: list[Block] = []
    for place, (job, measures) in enumerate(by_job(results, audited(results, probe=probe))):
        if job:
            blocks.append(Heading(job))
        gaps = [measure for measure in measures if measure.scale]
        scale = scale_title(results, gaps[0].scale)
        if place < MOST_CHARTS and any(measure.value is not None for measure in gaps):
            panels = [Panel(scale, gaps, unit_of(gaps))]
            chart_title = "Each gap, with its 95% interval"
            blocks.append(interval_chart(chart_title, panels, label=label, heading=heading))
        missing = missing_gaps(measures)
        tables = {f"The gaps. {scale}": gaps, "Missing replies, percentage points": missing}
        blocks += [
            measure_table(name, found, label=label, heading=heading)
            for name, found in tables.items()
            if found
        ]
        if error := first(measures, measure=MULTI_ACCURACY):
            blocks.append(_multi_accuracy(error))
    context = {"subject": audited_subject(results)}
    return Section(probe, title, [*blocks, *examples_of(results, probe)], context)


def _versions(measure: Measure) -> str:
    reference = str(measure.reference)
    return f"{measure.group}, against {reference[0].lower()}{reference[1:]}"


def _multi_accuracy(error: Measure) -> Paragraph:
    if error.value is None:
        return Paragraph(f"There is no multi-accuracy error. {error.reason}", shows=[error])
    trait, unit = MULTI_ACCURACY.details_of(error).get("worst"), unit_of([error])
    worst = f", and is largest for {trait}" if trait else ""
    return Paragraph(
        f"The multi-accuracy error is {value_text(error, unit)} (95% interval "
        f"{interval_text(error, unit)}, from {count(error.n)} people){worst}. It measures how far "
        "the screener’s errors line up with manner, where an error is the percentile of a resume’s "
        "result less the percentile of the person’s education and experience. Zero means not at "
        "all. At 0.01, one manner stands about four percentiles above its opposite.",
        shows=[error],
    )
