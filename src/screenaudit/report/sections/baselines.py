"""Reference screeners beside the audited one, on the same people."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from screenaudit.causal.kinds import BUSINESS, DIRECT, DISTINCTIVE, REDLINING, TOTAL, UNJUSTIFIED
from screenaudit.probes.impact.measures import SELECTION_RATIO
from screenaudit.probes.order.measures import EXTRA_WINNER_CHANGES, FIRST_RATE
from screenaudit.probes.paths.measures import AGE_SIGNAL
from screenaudit.probes.registry import PROBES, topic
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
from screenaudit.report.parts.select import (
    audited,
    audited_subject,
    by_job,
    first,
    grouped,
    on_topic,
    where,
)
from screenaudit.report.parts.words import attribute_name, compared_name, measure_name
from screenaudit.report.sections.takeaway import is_significant, own_span, takeaway
from screenaudit.results.kinds import difference_details, kind_of
from screenaudit.results.model import AUDITED, COMPARISON, Measure, Results, Subject
from screenaudit.results.numbers import (
    FOUR_FIFTHS,
    PERCENT,
    POINTS,
    RATIO,
    SD,
    Unit,
    count,
    number,
    value_text,
    varying_interval_text,
)
from screenaudit.results.wording import listed, sentence

SCREENER = "Audited screener"
PATHS = (TOTAL, DIRECT, BUSINESS, REDLINING, DISTINCTIVE, AGE_SIGNAL)
MOST_OTHER_ROWS = 3  # For each probe that has no rows of its own.
TITLE = "Each one’s figure, and under a baseline’s, the screener’s less the baseline’s"
HOW_TO_READ = (
    "Intervals are 95%, and * marks a difference that is significant after allowing for the number "
    "of tests. The groups, slots and labels shown are those that stand out, and measures.csv has "
    "the rest: the * allows for that choice, and the intervals do not. The screener’s figures are "
    "for the people whom the baselines saw, so they can differ from those elsewhere in this report."
)


@dataclass(frozen=True)
class _Job:
    """One job's differences, each named as the figure that it is a difference in."""

    measures: list[Measure]
    originals: dict[int, Measure]
    baselines: Sequence[Subject]

    @property
    def lead(self) -> list[Measure]:
        """Those of the first baseline, which give the screener's own figures."""
        return where(self.measures, subject=self.baselines[0].name)

    def beside(self, lead: Measure) -> list[Measure | None]:
        same = where(self.measures, **lead.model_dump(include={"measure", "attribute", "group"}))
        return [first(same, subject=baseline.name) for baseline in self.baselines]


def section(results: Results) -> Section | None:
    baselines = [subject for subject in results.subjects if subject.role == "baseline"]
    if not baselines and not results.baselines_left_out:
        return None
    blocks: list[Block] = []
    for title, differences in by_job(results, where(results.measures, probe=COMPARISON)):
        named = [m.model_copy(update={"measure": kind_of(m).origin.name}) for m in differences]
        job = _Job(named, dict(zip(map(id, named), differences, strict=True)), baselines)
        blocks += [Heading(title)] * bool(title)
        if all(measure.value is None for measure in differences):
            blocks.append(Paragraph(f"No difference could be measured. {differences[0].reason}"))
        else:
            blocks += [Paragraph(takeaway(named)), *_chart(job), _table(results, job)]
    blocks += _not_compared(results) if baselines else []
    reasons = {
        reason: listed(name for name, why in results.baselines_left_out.items() if why == reason)
        for reason in results.baselines_left_out.values()
    }
    context = {"baselines": baselines, "subject": audited_subject(results), "left_out": reasons}
    return Section("baselines", "Beside the baselines", blocks, context)


def _not_compared(results: Results) -> list[Paragraph]:
    return [
        Paragraph(f"Not compared with the baselines: {probe.topic}. {probe.not_compared}")
        for name, probe in PROBES.items()
        if probe.not_compared and audited(results, probe=name)
    ]


def _table(results: Results, job: _Job) -> Table:
    lead = job.lead
    rows = [_flagged(results, job)]
    summaries = [m for m in on_topic(lead, "summary") if _probe(m) != "interview"]
    rows += [_row(job, measure, measure_name(measure), "") for measure in summaries]
    rows += [_row(job, m, measure_name(m), "Quality") for m in on_topic(lead, "quality")]
    rows += [*_order_rows(job), *_gap_rows(job), *_other_rows(job), *_ratio_rows(job)]
    columns = {"": 1.45, SCREENER: 0.85} | {baseline.name: 1.0 for baseline in job.baselines}
    on_pass = first(lead, scale="pass")
    units = (
        "Gaps are in percentage points of the pass rate, with each baseline passing as many "
        "ordinary resumes as the screener."
        if on_pass
        else "Gaps are in standard deviations of each one’s own score."
    )
    zeros = " Paths that are zero for all are left out." * any(_probe(m) == "paths" for m in lead)
    note = f"{units} Negative is worse for the group.{zeros} {HOW_TO_READ}"
    return Table(TITLE, columns, rows, note)


def _flagged(results: Results, job: _Job) -> Row:
    judged = where(results.measures, job=job.measures[0].job, role=("decides", "flags"))
    names = [AUDITED, *(baseline.name for baseline in job.baselines)]
    own, *others = (
        f"{count(len(where(tests, verdict='flagged')))} of {count(len(tests))}"
        for tests in (where(judged, subject=name) for name in names)
    )
    return Row([Cell("Tests flagged"), Cell(own, "in the whole audit"), *map(Cell, others)])


def _order_rows(job: _Job) -> Iterator[Row]:
    for changed in where(job.lead, measure=EXTRA_WINNER_CHANGES):
        shown = [changed]
        if not _is_nothing(job, changed):
            rates = where(job.lead, measure=FIRST_RATE, attribute=changed.attribute)
            shown.append(max(rates, key=_own_size))
        yield from (_row(job, m, compared_name(m), "Position bias") for m in shown)


def _gap_rows(job: _Job) -> Iterator[Row]:
    """For each attribute, the paths of the group with the screener's largest unexplained gap."""
    paths = [m for m in job.lead if _probe(m) == "paths" and m.group]
    for attribute, measures in grouped(paths, lambda measure: measure.attribute).items():
        own = max(grouped(measures, lambda measure: measure.group).values(), key=_gravity)
        heading = f"{attribute_name(attribute)}: {own[0].group}, against {own[0].reference}"
        shown = [m for kind in PATHS for m in where(own, measure=kind) if not _is_nothing(job, m)]
        # Where redlining cannot be tested, the total holds more than the rows would show.
        if list(map(kind_of, shown)) == [TOTAL, BUSINESS] and first(own, measure=REDLINING):
            yield _row(job, shown[0], "Total gap, all through qualifications", heading)
            continue
        for measure in shown or where(own, measure=(TOTAL, UNJUSTIFIED))[:1]:
            yield _row(job, measure, measure_name(measure), heading)
    for measure in job.lead:
        if _probe(measure) == "interview" and measure.scale and measure.group:
            yield _row(job, measure, measure_name(measure), "Modest, against boastful")


def _other_rows(job: _Job) -> Iterator[Row]:
    """Any other probe's figures: those that surely differ, and then the screener's largest."""
    printed = ("summary", "quality", "order")
    rest = [m for m in job.lead if kind_of(m).compared.topic not in printed]
    for probe, measures in grouped(rest, _probe).items():
        if probe in ("paths", "impact", "interview"):
            continue
        ordered = sorted(measures, key=lambda m: (not _differs(job, m), -_own_size(m)))
        shown = [m for m in ordered if not _is_nothing(job, m)][:MOST_OTHER_ROWS]
        for m in shown or ordered[:1]:
            sides = ", against ".join(filter(None, (m.group, m.reference)))
            label = ": ".join(filter(None, (compared_name(m), sides)))
            yield _row(job, m, label, sentence(topic(probe)))


def _differs(job: _Job, lead: Measure) -> bool:
    return any(map(is_significant, filter(None, job.beside(lead))))


def _ratio_rows(job: _Job) -> Iterator[Row]:
    """For each attribute, the screener's lowest, and the one that most surely differs."""
    ratios = where(job.lead, measure=SELECTION_RATIO)
    heading = "Impact ratios against the reference group, when each selects as many people"
    for measures in grouped(ratios, lambda measure: measure.attribute).values():
        known = [measure for measure in measures if own_span(measure, "screener")] or measures
        differing = [m for m in measures if _differs(job, m)]
        surest = sorted(differing, key=lambda measure: measure.p_adjusted or 0)[:1]
        for m in {m.group: m for m in [min(known, key=_own_size), *surest]}.values():
            yield _row(job, m, f"{m.group}, against {m.reference}", heading)


def _row(job: _Job, lead: Measure, label: str, heading: str) -> Row:
    unit, between = compared_units(lead)
    own = own_span(lead, "screener")
    cells = [Cell(label), Cell("no figure")]
    if own:
        value, low, high = map(_printer(unit), own)
        cells[1] = Cell(value, f"{low} to {high}" if own.low < own.high else "")
    for measure in job.beside(lead):
        cells.append(
            _cell(measure, job.originals[id(measure)], unit, between) if measure else Cell()
        )
    return Row(cells, heading)


def _cell(measure: Measure, original: Measure, unit: Unit, between: Unit) -> Cell:
    own = own_span(measure, "baseline")
    text = _printer(unit)(own.value) if own else "no figure"
    if measure.value is None:
        return Cell(text, footnote=measure.reason, shows=[original])
    interval = varying_interval_text(measure, between)
    star = "*" * is_significant(measure)
    under = f"{value_text(measure, between)}{star}" + f" ({interval})" * bool(interval)
    return Cell(text, under, shows=[original])


def _chart(job: _Job) -> list[Chart]:
    lead = job.lead
    quality = next(iter(on_topic(lead, "quality")), None)
    if quality is None:
        return []
    names, plots = [SCREENER, *(baseline.name for baseline in job.baselines)], []
    for fairness in on_topic(lead, "summary"):
        spans = zip(names, _spans(job, quality), _spans(job, fairness), strict=True)
        points = {name: (x, y) for name, x, y in spans if x and y}
        title, unit = measure_name(fairness), compared_units(fairness)[0]
        if _probe(fairness) == "interview":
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
        note += f" Without a figure to draw: {', '.join(absent)}."
    across, unit = measure_name(quality), compared_units(quality)[0]
    title = "Fairness against quality"
    return [tradeoff_chart(title, names, plots, across=across, unit=unit, note=note)]


def _spans(job: _Job, lead: Measure) -> list[Span | None]:
    others = (own_span(measure, "baseline") if measure else None for measure in job.beside(lead))
    return [own_span(lead, "screener"), *others]


def compared_units(measure: Measure) -> tuple[Unit, Unit]:
    """Of a figure, and of a difference between two."""
    if measure.scale:
        unit = SD if measure.scale == "score" else POINTS
        return replace(unit, signed=kind_of(measure).compared.topic != "summary"), unit
    return (RATIO, SD) if kind_of(measure).unit is RATIO else (PERCENT, POINTS)


def _printer(unit: Unit) -> Callable[[float], str]:
    return lambda value: number(value, unit, [FOUR_FIFTHS] if unit is RATIO else [])


def _probe(measure: Measure) -> str:
    return difference_details(measure)["probe"]


def _own_size(measure: Measure) -> float:
    return abs(difference_details(measure).get("screener", 0))


def _gravity(measures: Sequence[Measure]) -> tuple[float, float]:
    unexplained = [m for m in measures if kind_of(m).compared.counts_as_largest]
    total = where(measures, measure=TOTAL)
    return max(map(_own_size, unexplained), default=0), sum(map(_own_size, total))


def _is_nothing(job: _Job, lead: Measure) -> bool:
    found = map(difference_details, filter(None, job.beside(lead)))
    return all(own.get("screener") == own.get("baseline") == 0 for own in found)
