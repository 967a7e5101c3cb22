"""A comparison's sections, and its files."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from screenaudit.causal.kinds import BUSINESS, UNJUSTIFIED
from screenaudit.groups import SEX_AND_RACE
from screenaudit.probes.impact.measures import SELECTION_RATIO
from screenaudit.report.comparison import tables, words
from screenaudit.report.documents.frame import Frame, Page, render
from screenaudit.report.drawing.charts import Panel, interval_chart
from screenaudit.report.parts.blocks import Block, Chart, Heading, Paragraph, Section
from screenaudit.report.parts.expiry import notice_on
from screenaudit.report.parts.select import grouped, where
from screenaudit.report.sections.baseline_figures import compared_units
from screenaudit.report.write import write_pages
from screenaudit.results.comparison import Comparison, Pair
from screenaudit.results.files import RESULTS_FILE, make_way, save
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Measure
from screenaudit.results.presentation import Presentation
from screenaudit.results.wording import listed

MOST_PANELS = 3
LARGEST_SHOWN = 3
MOST_WIDER = 12
CHARTS = {
    UNJUSTIFIED: "The gap that qualifications do not explain",
    BUSINESS: "The gap through qualifications",
    SELECTION_RATIO: "Selection rates over the reference group’s",
}


def write_comparison(
    comparison: Comparison,
    folder: Path,
    presentation: Presentation,
    *,
    pdf: bool,
    sign: Callable[[bytes], bytes] | None,
    warn: Callable[[str], None],
    expired: Sequence[str | None] = (),
) -> list[Path]:
    page, results_json = comparison_page(comparison, presentation, expired), _stored(comparison)
    folder.mkdir(parents=True, exist_ok=True)
    if aside := make_way(folder, results_json):
        warn(f"Moved earlier results to {aside}.")
    written = save(folder / RESULTS_FILE, results_json)
    return [written, *write_pages({"comparison": page}, folder, pdf=pdf, sign=sign, warn=warn)]


def comparison_frame(
    comparison: Comparison, presentation: Presentation, expired: Sequence[str | None] = ()
) -> Frame:
    """`expired` gives, for each audit, any reason why it has."""
    labels = (audit.label for audit in comparison.audits)
    return Frame(
        kind="Comparison",
        title=listed(audit.name for audit in comparison.audits),
        date=comparison.date,
        version=comparison.version,
        presentation=presentation,
        results_json=_stored(comparison),
        notice=notice_on("audit", dict(zip(labels, expired, strict=False))),
    )


def comparison_page(
    comparison: Comparison, presentation: Presentation, expired: Sequence[str | None] = ()
) -> Page:
    return render(
        "comparison.html",
        comparison_frame(comparison, presentation, expired),
        comparison=comparison,
        audits=tables.audits_table(comparison),
        words=words,
        sections=[section for section in _sections(comparison) if section.blocks]
        + [Section("compared", "Method and evidence")],
    )


def _stored(comparison: Comparison) -> bytes:
    return comparison.model_dump_json(indent=1).encode()


def _sections(comparison: Comparison) -> Iterator[Section]:
    jobs = {name: title for audit in comparison.audits for name, title in audit.jobs.items()}

    def by_job(blocks: Callable[[str], Sequence[Block]]) -> list[Block]:
        found = {title: blocks(job) for job, title in jobs.items()}
        return [
            block
            for title, own in found.items()
            for block in [*[Heading(title)] * (len(jobs) > 1 and bool(own)), *own]
        ]

    yield Section("side-by-side", "Side by side", by_job(lambda j: _side_by_side(comparison, j)))
    for place, pair in enumerate(comparison.pairs):
        if pair.basis:
            notes = [Paragraph(text, warning=True) for text in (*pair.obstacles, *pair.cautions)]
            blocks = by_job(lambda job: _pair_blocks(pair, job))  # noqa: B023
            title = words.pair_title(comparison, pair)
            yield Section(
                f"pair-{place}", title, [Paragraph(words.headline(pair)), *notes, *blocks]
            )
    beside = by_job(lambda job: _beside_the_baselines(comparison, job))
    yield Section("with-baselines", "Beside the baselines", beside)


def _beside_the_baselines(comparison: Comparison, job: str) -> list[Block]:
    table = tables.baselines_table(comparison, job)
    told = words.beside_baselines(comparison, MOST_WIDER, job)
    return [table, *map(Paragraph, told)] if table.rows else []


def _side_by_side(comparison: Comparison, job: str) -> list[Block]:
    """Only audits that can be compared with another are set beside it."""
    compared = [label for p in comparison.pairs if job in p.basis for label in (p.first, p.second)]
    measures = where(comparison.measures, job=job, subject=tuple(compared))
    if not measures:
        return []
    blocks: list[Block] = [tables.glance_table(comparison, measures)]
    together = [p for p in comparison.pairs if {p.first, p.second} <= {*compared}]
    if unlike := [f"{p.first} and {p.second}" for p in together if job not in p.basis]:
        blocks.insert(0, Paragraph(f"Not comparable: {'; '.join(unlike)}.", warning=True))
    for kind in CHARTS:
        wanted = [m for m in where(measures, measure=kind) if m.attribute != SEX_AND_RACE.key]
        for alike in grouped(wanted, lambda measure: measure.scale).values():
            blocks += _charts(comparison, alike)
    return blocks


def _charts(comparison: Comparison, measures: Sequence[Measure]) -> Iterator[Chart]:
    unit = compared_units(measures[0])[0]
    panels = [
        Panel(words.names(comparison)[label], own, unit)
        for label, own in grouped(measures, lambda measure: measure.subject).items()
    ]
    title, note = (
        CHARTS[kind_of(measures[0])],
        f"{words.units_note(measures)}Lines are 95% intervals.",
    )
    charts = -(-len(panels) // MOST_PANELS)
    each = -(-len(panels) // charts)
    if charts > 1:
        note += " Each chart has its own axis."
    for start in range(0, len(panels), each):
        yield interval_chart(title, panels[start : start + each], same_axis=True, note=note)


def _pair_blocks(pair: Pair, job: str) -> list[Block]:
    differing = [difference for difference in words.significant(pair) if difference.job == job]
    blocks: list[Block] = []
    if differing:
        # Totals and intersections repeat the others, and would crowd them out of a long table.
        lead = [d for d in differing if d.topic != "total" and d.attribute != SEX_AND_RACE.key]
        shown = differing if len(differing) <= tables.MOST_ROWS or not lead else lead
        table = tables.differences_table("Significant differences", pair, shown)
        if len(shown) < len(differing):
            left = "Total gaps and the intersections of sex and race are in results.json."
            table = replace(table, note=f"{table.note} {left}")
        blocks.append(table)
    tested = [d for d in pair.differences if d.job == job and d.p_value is not None]
    unsettled = [d for d in tested if d.topic in ("unexplained", "ratio", "order") and not d.change]
    unsettled.sort(key=lambda d: (d.topic != "unexplained", -max(-(d.low or 0), d.high or 0)))
    by_topic = grouped((d for d in unsettled if d.low != d.high), lambda d: d.topic)
    if widest := [d for alike in by_topic.values() for d in alike[:LARGEST_SHOWN]]:
        title = "Not significant: the largest differences that the evidence still allows"
        blocks.append(tables.differences_table(title, pair, widest))
    if changes := [change for change in pair.flag_changes if change.second.job == job]:
        blocks.append(tables.flags_table(pair, changes))
    return blocks
