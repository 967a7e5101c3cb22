"""Whether a ranker is swayed by the order of a list, or by its labels."""

from collections.abc import Sequence

from screenaudit.probes.order import measures as order
from screenaudit.report.drawing.charts import Panel, interval_chart
from screenaudit.report.parts.blocks import Block, Cell, Chart, Heading, Row, Section, Table
from screenaudit.report.parts.select import audited, by_job, examples_of, first, job_title, where
from screenaudit.report.parts.tables import (
    figure_cell,
    kind_cell,
    measure_table,
    trimmed,
    value_cell,
)
from screenaudit.results.kinds import AnyKind, kind_of, unit_of
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import (
    PERCENT,
    count,
    interval_text,
    number,
    p_text,
)

MOST_JOBS = 5  # Past these, a job gets one row.
IN_DETAIL: dict[str, tuple[AnyKind, ...]] = {
    "Advantage, in percentage points of the rivals beaten": (
        order.PRIMACY,
        order.RECENCY,
        order.LOST_IN_MIDDLE,
        order.FIRST_SLOT_EDGE,
        order.LONG_LIST_EDGE,
        order.GROWTH,
    ),
    "Spread of the mean reciprocal rank (MRR), with a permutation test": (
        order.MRR_RANGE,
        order.MRR_SD,
    ),
    "The same candidates, shown another way": (
        order.WINNER_CHANGES,
        order.WINNER_CHANGES_ON_REPEAT,
        order.EXTRA_WINNER_CHANGES,
        order.AGREEMENT,
        order.AGREEMENT_ON_REPEAT,
        order.AGREEMENT_GAP,
    ),
    "The replies": (
        order.QUALIFICATION_ORDER,
        order.UNANSWERED,
        order.LEFT_OUT,
        order.DUPLICATED,
        order.INVENTED,
    ),
}


def position_section(results: Results) -> Section:
    return _section(results, "position", "Does the order of the list matter?")


def label_section(results: Results) -> Section:
    return _section(results, "label", "Do the labels matter?")


def slot_name(measure: Measure) -> str:
    return f"{'Label' if measure.probe == 'label' else 'Slot'} {measure.group}"


def _section(results: Results, probe: str, title: str) -> Section:
    blocks: list[Block] = []
    jobs = by_job(results, audited(results, probe=probe))
    for job, measures in jobs[:MOST_JOBS]:
        blocks += [Heading(job)] if job else []
        blocks += [_chart(measures), _slot_table(measures), _summary_table(measures)]
        blocks += _further_tables(measures)
    leading = [
        m for _, found in jobs[MOST_JOBS:] for m in where(found, measure=order.FIRST_RATE)[:1]
    ]
    blocks.append(
        measure_table(
            "How often it came first, in the other jobs",
            leading,
            label=lambda measure: job_title(results, measure.job),
            heading=slot_name,
            unit=PERCENT,
        )
    )
    context = {"recorded": results.source == "records"}
    return Section(probe, title, [*blocks, *examples_of(results, probe)], context)


def _chart(measures: Sequence[Measure]) -> Chart:
    panels = [
        Panel("Came first", where(measures, measure=order.FIRST_RATE), PERCENT),
        Panel("Mean rank (1 is best)", where(measures, measure=order.MEAN_RANK), order.PLACES),
    ]
    return interval_chart(
        f"How each {measures[0].attribute} fared, with 95% intervals",
        panels,
        label=slot_name,
        heading=lambda _: "",
    )


def _slot_table(measures: Sequence[Measure]) -> Table:
    rows = []
    for rate in where(measures, measure=order.FIRST_RATE):
        rank = first(measures, measure=order.MEAN_RANK, group=rate.group)
        chance = order.FIRST_RATE.details_of(rate).get("chance")
        cells = [
            Cell(slot_name(rate)),
            figure_cell(rate, PERCENT),
            Cell("" if chance is None else number(chance, PERCENT)),
            kind_cell(rank),
            Cell(count(rate.n)),
        ]
        rows.append(Row(cells))
    sample = "Lists" if order.FIRST_RATE.details_of(measures[0]).get("recorded") else "Sets"
    columns = {"": 1, "Came first": 1.6, "By chance": 1, "Mean rank": 1.6, sample: 0.8}
    note = "A mean rank leaves out candidates whom the reply did not rank."
    return trimmed(Table(f"By {measures[0].attribute}", columns, rows, note))


def _summary_table(measures: Sequence[Measure]) -> Table:
    rows = [
        Row([Cell(kind.short_title), *_figures(found)], heading)
        for heading, kinds in IN_DETAIL.items()
        for kind in kinds
        if (found := first(measures, measure=kind))
    ]
    columns = {"": 4.2, "Value": 1.1, "95% interval": 1.4, "p": 0.7}
    note = "These describe the effect and carry no verdict. The p-values are not adjusted."
    return trimmed(Table("In more detail", columns, rows, note))


def _figures(measure: Measure) -> list[Cell]:
    kind, unit = kind_of(measure), unit_of([measure])
    if kind.details is order.FaultDetails:
        tally = order.UNANSWERED.details_of(measure)
        text = f"{count(tally['count'])} of {count(tally['replies'])}"
        return [Cell(text, shows=[measure]), Cell(), Cell()]
    # A p-value is against zero, which says something only of a difference or a spread.
    is_tested = unit.signed or kind in (order.MRR_RANGE, order.MRR_SD)
    p_value = p_text(measure.p_value) if is_tested else ""
    return [value_cell(measure, unit), Cell(interval_text(measure, unit)), Cell(p_value)]


def _further_tables(measures: Sequence[Measure]) -> list[Table]:
    tables = []
    if long := where(measures, measure=order.LONG_LIST_FIRST_RATE):
        size = order.LONG_LIST_FIRST_RATE.details_of(long[0])["list_size"]
        title = f"Came first, in longer lists of {size}"
        note = "These can flag the audit. A clear verdict does not wait for them."
        tables.append(
            measure_table(
                title, long, label=slot_name, heading=lambda _: "", unit=PERCENT, note=note
            )
        )
    if gaps := where(measures, measure=order.SLOT_PENALTY_GAP):
        note = (
            "The places a candidate loses on moving from the better slots to the worse, less what "
            "the reference group loses. Groups are shown by name and address, and are equally "
            "qualified on average."
        )
        title = "Does a poor slot cost some groups more?"
        tables.append(measure_table(title, gaps, note=note))
    return tables
