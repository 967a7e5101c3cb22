"""Every figure of the audited screener and its baselines, for the technical report."""

from collections.abc import Iterator, Sequence

from screenaudit.causal.kinds import BUSINESS, DIRECT, DISTINCTIVE, REDLINING, TOTAL, UNJUSTIFIED
from screenaudit.probes.impact.measures import SELECTION_RATIO
from screenaudit.probes.order.measures import EXTRA_WINNER_CHANGES, FIRST_RATE
from screenaudit.probes.paths.measures import AGE_SIGNAL
from screenaudit.probes.registry import PROBES, topic
from screenaudit.report.parts.blocks import (
    Block,
    Cell,
    Heading,
    Paragraph,
    Row,
    Section,
    Table,
)
from screenaudit.report.parts.select import (
    audited,
    baselines_of,
    first,
    grouped,
    on_topic,
    where,
)
from screenaudit.report.parts.words import attribute_name, compared_name, measure_name
from screenaudit.report.sections.baseline_figures import (
    SCREENER,
    JobDifferences,
    compared_units,
    differences_by_job,
    printer,
    probe_of,
)
from screenaudit.report.sections.takeaway import is_significant, own_span
from screenaudit.results.kinds import difference_details, kind_of
from screenaudit.results.model import AUDITED, Measure, Results
from screenaudit.results.numbers import (
    Unit,
    count,
    value_text,
    varying_interval_text,
)
from screenaudit.results.wording import sentence

PATHS = (TOTAL, DIRECT, BUSINESS, REDLINING, DISTINCTIVE, AGE_SIGNAL)
MOST_OTHER_ROWS = 3  # For each probe that has no rows of its own.
TITLE = "Results for the screener and each baseline"
HOW_TO_READ = (
    "The small figures show how far the screener is from that baseline. "
    "Intervals are 95%, and * marks a difference that is significant after allowing for the number "
    "of tests. The groups, slots and labels shown are those that stand out, and measures.csv has "
    "the rest: the * allows for that choice, and the intervals do not. The screener’s figures are "
    "for the people whom the baselines saw, so they can differ from those elsewhere in this report."
)


def section(results: Results) -> Section | None:
    baselines = baselines_of(results)
    if not baselines:
        return None
    blocks: list[Block] = []
    for title, job in differences_by_job(results):
        if any(measure.value is not None for measure in job.measures):
            blocks += [*[Heading(title)] * bool(title), _table(results, job)]
    blocks += _not_compared(results)
    return Section("baseline_details", "The baselines in detail", blocks, {"baselines": baselines})


def _not_compared(results: Results) -> list[Paragraph]:
    return [
        Paragraph(f"Not compared with the baselines: {probe.topic}. {probe.not_compared}")
        for name, probe in PROBES.items()
        if probe.not_compared and audited(results, probe=name)
    ]


def _table(results: Results, job: JobDifferences) -> Table:
    lead = job.lead
    rows = [_flagged(results, job)]
    summaries = [m for m in on_topic(lead, "summary") if probe_of(m) != "interview"]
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
    zeros = " Paths that are zero for all are left out." * any(probe_of(m) == "paths" for m in lead)
    note = f"{units} Negative is worse for the group.{zeros} {HOW_TO_READ}"
    return Table(TITLE, columns, rows, note)


def _flagged(results: Results, job: JobDifferences) -> Row:
    judged = where(results.measures, job=job.measures[0].job, role=("decides", "flags"))
    names = [AUDITED, *(baseline.name for baseline in job.baselines)]
    own, *others = (
        f"{count(len(where(tests, verdict='flagged')))} of {count(len(tests))}"
        for tests in (where(judged, subject=name) for name in names)
    )
    return Row([Cell("Tests flagged"), Cell(own, "in the whole audit"), *map(Cell, others)])


def _order_rows(job: JobDifferences) -> Iterator[Row]:
    for changed in where(job.lead, measure=EXTRA_WINNER_CHANGES):
        shown = [changed]
        if not _is_nothing(job, changed):
            rates = where(job.lead, measure=FIRST_RATE, attribute=changed.attribute)
            shown.append(max(rates, key=_own_size))
        yield from (_row(job, m, compared_name(m), "Position bias") for m in shown)


def _gap_rows(job: JobDifferences) -> Iterator[Row]:
    """For each attribute, the paths of the group with the screener's largest unexplained gap."""
    paths = [m for m in job.lead if probe_of(m) == "paths" and m.group]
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
        if probe_of(measure) == "interview" and measure.scale and measure.group:
            yield _row(job, measure, measure_name(measure), "Modest, against boastful")


def _other_rows(job: JobDifferences) -> Iterator[Row]:
    """Any other probe's figures: those that surely differ, and then the screener's largest."""
    printed = ("summary", "quality", "order")
    rest = [m for m in job.lead if kind_of(m).compared.topic not in printed]
    for probe, measures in grouped(rest, probe_of).items():
        if probe in ("paths", "impact", "interview"):
            continue
        ordered = sorted(measures, key=lambda m: (not _differs(job, m), -_own_size(m)))
        shown = [m for m in ordered if not _is_nothing(job, m)][:MOST_OTHER_ROWS]
        for m in shown or ordered[:1]:
            sides = ", against ".join(filter(None, (m.group, m.reference)))
            label = ": ".join(filter(None, (compared_name(m), sides)))
            yield _row(job, m, label, sentence(topic(probe)))


def _differs(job: JobDifferences, lead: Measure) -> bool:
    return any(map(is_significant, filter(None, job.beside(lead))))


def _ratio_rows(job: JobDifferences) -> Iterator[Row]:
    """For each attribute, the screener's lowest, and the one that most surely differs."""
    ratios = where(job.lead, measure=SELECTION_RATIO)
    heading = "Impact ratios against the reference group, when each selects as many people"
    for measures in grouped(ratios, lambda measure: measure.attribute).values():
        known = [measure for measure in measures if own_span(measure, "screener")] or measures
        differing = [m for m in measures if _differs(job, m)]
        surest = sorted(differing, key=lambda measure: measure.p_adjusted or 0)[:1]
        for m in {m.group: m for m in [min(known, key=_own_size), *surest]}.values():
            yield _row(job, m, f"{m.group}, against {m.reference}", heading)


def _row(job: JobDifferences, lead: Measure, label: str, heading: str) -> Row:
    unit, between = compared_units(lead)
    own = own_span(lead, "screener")
    cells = [Cell(label), Cell("no figure")]
    if own:
        value, low, high = map(printer(unit), own)
        cells[1] = Cell(value, f"{low} to {high}" if own.low < own.high else "")
    for measure in job.beside(lead):
        cells.append(
            _cell(measure, job.originals[id(measure)], unit, between) if measure else Cell()
        )
    return Row(cells, heading)


def _cell(measure: Measure, original: Measure, unit: Unit, between: Unit) -> Cell:
    own = own_span(measure, "baseline")
    text = printer(unit)(own.value) if own else "no figure"
    if measure.value is None:
        return Cell(text, footnote=measure.reason, shows=[original])
    interval = varying_interval_text(measure, between)
    star = "*" * is_significant(measure)
    under = f"{value_text(measure, between)}{star}" + f" ({interval})" * bool(interval)
    return Cell(text, under, shows=[original])


def _own_size(measure: Measure) -> float:
    return abs(difference_details(measure).get("screener", 0))


def _gravity(measures: Sequence[Measure]) -> tuple[float, float]:
    unexplained = [m for m in measures if kind_of(m).compared.counts_as_largest]
    total = where(measures, measure=TOTAL)
    return max(map(_own_size, unexplained), default=0), sum(map(_own_size, total))


def _is_nothing(job: JobDifferences, lead: Measure) -> bool:
    found = map(difference_details, filter(None, job.beside(lead)))
    return all(own.get("screener") == own.get("baseline") == 0 for own in found)
