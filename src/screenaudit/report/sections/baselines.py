"""One page on which the audited screener and each baseline stand side by side."""

from collections.abc import Sequence

from screenaudit.audit.baselines.measures import LARGEST_GAP, LOWEST_RATIO
from screenaudit.estimators.verdicts import holds_up_clear, overall_verdict
from screenaudit.probes.validity.measures import BETTER_FIRST
from screenaudit.reference_models.registry import BASELINES
from screenaudit.report.drawing.tradeoff import Plot, Span, tradeoff_chart
from screenaudit.report.parts.blocks import (
    Block,
    Cell,
    Chart,
    Heading,
    Paragraph,
    Row,
    Section,
    Table,
)
from screenaudit.report.parts.select import audited_subject, baselines_of, first, on_topic, where
from screenaudit.report.parts.words import measure_name
from screenaudit.report.sections.baseline_figures import (
    SCREENER,
    JobDifferences,
    compared_units,
    differences_by_job,
    printer,
    probe_of,
)
from screenaudit.report.sections.takeaway import takeaway
from screenaudit.results.model import Bounded, Measure, Recovery, Results, Subject
from screenaudit.results.numbers import FOUR_FIFTHS, counted
from screenaudit.results.wording import listed

CHANCE, STRONG = 0.5, 0.8  # For the figure of quality.
NO_FIGURE = Cell("Could not be measured")


def section(results: Results) -> Section | None:
    baselines = baselines_of(results)
    if not (baselines or results.baselines_left_out or results.recovery):
        return None
    blocks: list[Block] = []
    for title, job in differences_by_job(results):
        blocks += [Heading(title)] * bool(title)
        if all(measure.value is None for measure in job.measures):
            blocks.append(Paragraph(f"No difference could be measured. {job.measures[0].reason}"))
        else:
            blocks += [_table(results, job), Paragraph(takeaway(job.measures)), *_chart(job)]
    reasons = {
        reason: listed(name for name, why in results.baselines_left_out.items() if why == reason)
        for reason in results.baselines_left_out.values()
    }
    if results.recovery:
        blocks.append(_recovery(results.recovery))
    context = {
        "baselines": baselines,
        "subject": audited_subject(results),
        "left_out": reasons,
        "more_is_better": first(results.measures, measure=BETTER_FIRST.difference),
    }
    return Section("baselines", "Beside the baselines", blocks, context)


def _table(results: Results, job: JobDifferences) -> Table:
    gap, ratio = (first(job.lead, measure=kind) for kind in (LARGEST_GAP, LOWEST_RATIO))
    quality, subjects = _quality(job), [audited_subject(results), *job.baselines]
    names = [
        Cell(SCREENER),
        *(
            Cell(b.name, BASELINES[b.name].brief if b.name in BASELINES else "")
            for b in job.baselines
        ),
    ]
    gaps = job.spans(gap) if gap else [None] * len(names)
    columns = {
        "": names,
        "Like applicants treated alike?": [
            Cell(_treatment(results, job, subject), _figure(gap, span, "Largest gap "))
            for subject, span in zip(subjects, gaps, strict=True)
            if subject
        ],
    }
    if ratio:
        columns["Selection by sex and race"] = [
            Cell(_rates(span), _figure(ratio, span, "Lowest ratio ")) if span else NO_FIGURE
            for span in job.spans(ratio)
        ]
    if quality:
        columns["Quality"] = [
            Cell(_merit(span), _figure(quality, span)) if span else NO_FIGURE
            for span in job.spans(quality)
        ]
    note = "Ranges are 95% intervals."
    if gap:
        units = "standard deviations of each one’s own score"
        note += f" Gaps are in {units if gap.scale == 'score' else 'points of the pass rate'}."
    if quality:
        note += (
            f" The figure for quality is “{measure_name(quality)}”. Chance would give half, and "
            "strong means surely above four in five."
        )
    note += (
        " The screener’s treatment of like applicants is judged on the whole audit. Every other "
        "figure is for the people whom the baselines saw."
    )
    rows = [Row(cells) for cells in zip(*columns.values(), strict=True)]
    widths = dict.fromkeys(columns, 1.0)
    return Table(
        "Fairness and quality of the screener and each baseline",
        widths,
        rows,
        note,
        text_columns=len(columns),
    )


def _treatment(results: Results, job: JobDifferences, subject: Subject) -> str:
    job_name = job.measures[0].job
    tests = where(results.measures, subject=subject.name, job=job_name, role=("decides", "flags"))
    if flagged := where(tests, verdict="flagged"):
        return f"No: {counted(len(flagged), 'test')} flagged"
    if not tests:
        return "Not tested"
    findings = [f for f in results.findings if f.subject == subject.name and f.job == job_name]
    if overall_verdict(tests, findings) == "clear" and not any(map(holds_up_clear, tests)):
        return "Yes, within the limit"
    return "Not settled; no test flagged"


def _rates(ratio: Span) -> str:
    if ratio.low >= FOUR_FIFTHS:
        return "Above four-fifths"
    if ratio.high < FOUR_FIFTHS:
        return "Under four-fifths"
    return f"{'Above' if ratio.value >= FOUR_FIFTHS else 'Under'} four-fifths, but not surely"


def _merit(quality: Span) -> str:
    if quality.low > STRONG:
        return "Strong"
    if quality.low > CHANCE:
        return "Better than chance"
    return "Worse than chance" if quality.high < CHANCE else "Not shown to beat chance"


def _figure(measure: Measure | None, span: Span | None, name: str = "") -> str:
    if not (measure and span):
        return ""
    value, low, high = map(printer(compared_units(measure)[0]), span)
    return f"{name}{value}" + f" ({low} to {high})" * (span.low < span.high)


def _quality(job: JobDifferences) -> Measure | None:
    return next(iter(on_topic(job.lead, "quality")), None)


def _chart(job: JobDifferences) -> Sequence[Chart]:
    if (quality := _quality(job)) is None:
        return []
    names, plots = [SCREENER, *(baseline.name for baseline in job.baselines)], []
    for fairness in on_topic(job.lead, "summary"):
        spans = zip(names, job.spans(quality), job.spans(fairness), strict=True)
        points = {name: (x, y) for name, x, y in spans if x and y}
        title, unit = measure_name(fairness), compared_units(fairness)[0]
        if probe_of(fairness) == "interview":
            title = "Size of the gap from wording alone"
        if fairness.scale:
            title += ", in SDs" if fairness.scale == "score" else ", in points of the pass rate"
            plots.append(Plot(title, unit, points, ideal=0, toward=1))
        else:
            plots.append(Plot(title, unit, points, ideal=1, toward=-1, limit=FOUR_FIFTHS))
    if not (plots := [plot for plot in plots if plot.points]):
        return []
    note = "Higher is fairer, and farther right is better. Lines are 95% intervals."
    if any(plot.limit for plot in plots):
        note += (
            " The worst of several groups looks worse by chance alone, which the intervals allow "
            "for. The dashed line is four-fifths."
        )
    if absent := [name for name in names if any(name not in plot.points for plot in plots)]:
        note += f" There is no figure to draw for {listed(absent)}."
    across, unit = measure_name(quality), compared_units(quality)[0]
    title = "Fairness against quality"
    return [tradeoff_chart(title, names, plots, across=across, unit=unit, note=note)]


def _recovery(found: Recovery) -> Paragraph:
    def points(figure: Bounded) -> str:
        value, low, high = (f"{100 * x:z.0f}" for x in (figure.value, figure.low, figure.high))
        return f"{value} point{'s' * (value != '1')} ({low} to {high})".replace("-", "−")

    return Paragraph(
        "A resume holds only what its writer chooses to say. To show what follow-up questions "
        f"could add, the elicitor baseline interviewed {found.people} simulated people who are "
        f"strong in {found.skill}, each once as modest and once as boastful. On their own "
        f"descriptions, it put the modest lower by {points(found.before)} out of 100. Its "
        f"questions won back {points(found.recovered)}, leaving {points(found.after)}. These "
        "figures describe the simulation, and not the audited screener."
    )
