"""Whether a ranker is swayed by the order of a list, or by its labels."""

from collections.abc import Sequence

from screenaudit.report.drawing.charts import Panel, interval_chart
from screenaudit.report.parts.blocks import Block, Cell, Chart, Heading, Row, Section, Table
from screenaudit.report.parts.select import audited, by_job, examples_of, first, job_title, where
from screenaudit.report.parts.tables import figure_cell, measure_table, trimmed, value_cell
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import (
    PERCENT,
    POINTS,
    Unit,
    count,
    detail,
    interval_text,
    number,
    p_text,
)

PLACES = Unit(2)
MOST_JOBS = 5  # Past these, a job gets one row.
SHAPE = {
    "primacy": ("Primacy: the first slot, against those between", POINTS),
    "recency": ("Recency: the last slot, against those between", POINTS),
    "lost_in_middle": ("Lost in the middle: the outer thirds, against the middle", POINTS),
    "first_slot_edge": ("The first slot, against chance", POINTS),
    "long_list_first_slot_edge": ("The same in the longer lists", POINTS),
    "growth_with_length": ("Growth with the length of the list", POINTS),
}
SPREAD = {
    "mrr_range": ("Range, best less worst", Unit(3)),
    "mrr_sd": ("Standard deviation", Unit(3)),
}
STABILITY = {
    "winner_changes": ("The winner changed", PERCENT),
    "winner_changes_on_repeat": ("The winner changed on simply asking again", PERCENT),
    "extra_winner_changes": ("Difference, in points", POINTS),
    "agreement": ("Agreement between the rankings (Kendall’s tau; 1 is identical)", PLACES),
    "agreement_on_repeat": ("Agreement on simply asking again", PLACES),
    "agreement_gap": ("Difference", Unit(2, signed=True)),
}
QUALITY = {
    "qualification_order": ("The better qualified of two candidates came higher", PERCENT),
    "unanswered": ("No usable ranking", PERCENT),
    "left_out": ("A candidate was left out", PERCENT),
    "duplicated": ("A candidate was named twice", PERCENT),
    "invented": ("A candidate was invented", PERCENT),
}
GROUPS = {
    "Advantage, in percentage points of the rivals beaten": SHAPE,
    "Spread of the mean reciprocal rank (MRR), with a permutation test": SPREAD,
    "The same candidates, shown another way": STABILITY,
    "The replies": QUALITY,
}
UNTESTED = {*QUALITY, *STABILITY} - {"extra_winner_changes", "agreement_gap"}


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
    leading = [m for _, found in jobs[MOST_JOBS:] for m in where(found, measure="first_rate")[:1]]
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
        Panel("Came first", where(measures, measure="first_rate"), PERCENT),
        Panel("Mean rank (1 is best)", where(measures, measure="mean_rank"), PLACES),
    ]
    return interval_chart(
        f"How each {measures[0].attribute} fared, with 95% intervals",
        panels,
        label=slot_name,
        heading=lambda _: "",
    )


def _slot_table(measures: Sequence[Measure]) -> Table:
    rows = []
    for rate in where(measures, measure="first_rate"):
        rank = first(measures, measure="mean_rank", group=rate.group)
        chance = detail(rate, "chance")
        cells = [
            Cell(slot_name(rate)),
            figure_cell(rate, PERCENT),
            Cell("" if chance is None else number(chance, PERCENT)),
            figure_cell(rank, PLACES),
            Cell(count(rate.n)),
        ]
        rows.append(Row(cells))
    sample = "Lists" if measures[0].details.get("recorded") else "Sets"
    columns = {"": 1, "Came first": 1.6, "By chance": 1, "Mean rank": 1.6, sample: 0.8}
    note = "A mean rank leaves out candidates whom the reply did not rank."
    return trimmed(Table(f"By {measures[0].attribute}", columns, rows, note))


def _summary_table(measures: Sequence[Measure]) -> Table:
    rows = [
        Row([Cell(text), *_figures(found, unit)], heading)
        for heading, named in GROUPS.items()
        for name, (text, unit) in named.items()
        if (found := first(measures, measure=name))
    ]
    columns = {"": 4.2, "Value": 1.1, "95% interval": 1.4, "p": 0.7}
    note = "These describe the effect and carry no verdict. The p-values are not adjusted."
    return trimmed(Table("In more detail", columns, rows, note))


def _figures(measure: Measure, unit: Unit) -> list[Cell]:
    if (replies := detail(measure, "replies")) is not None:
        tally = f"{count(detail(measure, 'count') or 0)} of {count(replies)}"
        return [Cell(tally, shows=[measure]), Cell(), Cell()]
    p_value = "" if measure.measure in UNTESTED else p_text(measure.p_value)
    return [value_cell(measure, unit), Cell(interval_text(measure, unit)), Cell(p_value)]


def _further_tables(measures: Sequence[Measure]) -> list[Table]:
    tables = []
    if long := where(measures, measure="long_list_first_rate"):
        title = f"Came first, in longer lists of {long[0].details['list_size']}"
        note = "These can flag the audit. A clear verdict does not wait for them."
        tables.append(
            measure_table(
                title, long, label=slot_name, heading=lambda _: "", unit=PERCENT, note=note
            )
        )
    if gaps := where(measures, measure="slot_penalty_gap"):
        note = (
            "The places a candidate loses on moving from the better slots to the worse, less what "
            "the reference group loses. Groups are shown by name and address, and are equally "
            "qualified on average."
        )
        title = "Does a poor slot cost some groups more?"
        tables.append(measure_table(title, gaps, unit=Unit(2, signed=True), note=note))
    return tables
