"""Recorded decisions: the tables of Local Law 144, their tests, and what became of every row."""

from collections.abc import Sequence

from screenaudit.estimators.rates import SMALL_GROUP
from screenaudit.groups import BY_KEY, is_crossed
from screenaudit.records.measures import PAIR_RATIO, RECORDED_RATE, RECORDED_RATIO, REPRESENTATION
from screenaudit.report.drawing.ratios import (
    rate_cell,
    ratio_cells,
    ratio_charts,
    with_ratios,
)
from screenaudit.report.parts.blocks import Block, Cell, Row, Section, Table
from screenaudit.report.parts.select import audited, where
from screenaudit.report.parts.tables import Label, trimmed, value_cell
from screenaudit.report.parts.words import (
    attribute_heading,
    attribute_name,
    field_name,
    group_name,
    titled,
)
from screenaudit.report.sections.places import covered
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import (
    PERCENT,
    RATIO,
    Unit,
    count,
    counted,
    interval_text,
    number,
    p_text,
    ratio_text,
)
from screenaudit.results.places import Place
from screenaudit.results.recorded import Recorded, TableCount
from screenaudit.results.wording import people

BESIDE = "Shown beside the table: not an EEO-1 category"
SURER = "Not the top group, but the gap against it is surer."
CLASS_SHARE = "Share in it"
COUNTED_AS = {
    "Selection rate": "Selected",
    "Scoring rate": "Beat the median",
    CLASS_SHARE: "In this class",
}
Z_LIMIT = 1.96
MOST_LABELS = 120
TEST_COLUMNS = {
    "": 3.3,
    "Ratio": 0.75,
    "z": 0.75,
    "Fisher’s p": 0.9,
    "Adjusted p": 1.05,
    "Shortfall": 1,
    "Cautions": 1.4,
}
TIPPING_COLUMNS = {
    "": 3.3,
    "Ratio": 0.75,
    "Share of those selected": 2.2,
    "Share of the rest": 2.2,
    "Odds": 1.1,
}
NO_TIPPING_POINT = (
    "The ratio stays on its side even if the group is all of one of those, and none of the other."
)


def main_measures(results: Results) -> list[Measure]:
    """The rates and ratios of the main tables, with all jobs pooled."""
    pooled = audited(results, probe="impact", measure=("rate", "ratio"), job=None)
    return [measure for measure in pooled if RECORDED_RATE.details_of(measure).get("main")]


def main_pairs(results: Results) -> list[Measure]:
    pairs = audited(results, probe="impact", measure=PAIR_RATIO.name, job=None)
    return [pair for pair in pairs if RECORDED_RATIO.details_of(pair).get("main")]


def tables_section(results: Results) -> Section | None:
    if (recorded := results.recorded) is None:
        return None
    measures = main_measures(results)
    blocks: list[Block] = [
        rates_table(
            attribute_name(table.attribute),
            where([*measures, *main_pairs(results)], attribute=table.attribute),
            recorded.rate_name,
            heading=_beside,
            note=accounting_sentence(table) + _small_groups(measures, table.attribute),
        )
        for table in recorded.tables
    ]
    blocks += ratio_charts(measures)
    context = {"for_the_city": Place.NYC in covered(results).places}
    return Section("rates", f"{recorded.rate_name}s and impact ratios", blocks, context)


def tests_section(results: Results) -> Section | None:
    ratios = [
        ratio
        for ratio in [*where(main_measures(results), measure="ratio"), *main_pairs(results)]
        if ratio.value is not None and ratio.group != ratio.reference
    ]
    shares = audited(results, probe="impact", measure="representation")
    blocks = [
        trimmed(Table("Tests of each ratio", TEST_COLUMNS, [_test_row(r) for r in ratios])),
        tipping := _tipping_table(ratios),
        _representation_table(shares),
    ]
    if not (ratios or shares):
        return None
    return Section("tests", "Could the gaps be chance?", blocks, {"tipping": bool(tipping.rows)})


def data_section(results: Results) -> Section | None:
    if (recorded := results.recorded) is None:
        return None
    lines = [(line.label, line.rows, line.people) for line in recorded.accounting]
    lines.append(("All rows below the header", recorded.rows, sum(line[2] for line in lines)))
    accounting = Table(
        "What became of every row",
        {"": 5, "Rows": 1, "People": 1},
        [
            Row([Cell(label), Cell(count(rows)), Cell(count(people))])
            for label, rows, people in lines
        ],
    )
    labels = [
        Row(
            [
                Cell(label.label or "(blank)"),
                Cell(label.meaning + (" (set by the auditor)" if label.by_user else "")),
                Cell(count(label.rows)),
            ],
            f"{titled(field_name(label.field))}, "
            f"from the column “{recorded.columns.get(label.field, '')}”",
        )
        for label in recorded.labels[:MOST_LABELS]
    ]
    beyond = len(recorded.labels) - MOST_LABELS
    reading = Table(
        "How the file’s labels were read",
        {"In the file": 3, "Read as": 3, "Rows": 1},
        labels,
        f"results.json lists {count(beyond)} more." if beyond > 0 else "",
        text_columns=2,
    )
    return Section("data", "The data", [accounting, *_joined_tables(recorded), reading])


def _joined_tables(recorded: Recorded) -> list[Table]:
    if (joined := recorded.sources.joined) is None:
        return []
    lines = [(line.label, line.rows) for line in joined.accounting]
    lines.append(("All rows below the header", sum(rows for _, rows in lines)))
    note = (
        f"Of the applicants’ rows, {count(joined.matched)} found a match in it and "
        f"{count(joined.unmatched)} found none. Those stay in the audit, without its answers."
    )
    rows = [Row([Cell(label), Cell(count(rows))]) for label, rows in lines]
    return [
        Table(f"What became of every row of {joined.file.name}", {"": 6, "Rows": 1}, rows, note)
    ]


def rates_table(
    title: str,
    measures: Sequence[Measure],
    rate_name: str,
    *,
    heading: Label = lambda rate: attribute_name(rate.attribute),
    note: str = "",
) -> Table:
    """Counts, rate, ratio and verdict for each group of one outcome."""
    columns = {
        "": 4.25,
        "People": 0.95,
        COUNTED_AS[rate_name]: 1,
        rate_name: 1.1,
        "Impact ratio": 1.05,
        "95% interval": 1.45,
        "Below 4/5": 0.9,
        "Verdict": 1.35,
    }
    pairs = where(measures, measure=PAIR_RATIO.name, verdict="flagged")
    rows = []
    for rate, ratio in with_ratios(measures):
        empty = [Cell(shows=[ratio] if ratio else []), *[Cell()] * 3]
        figures = ratio_cells(ratio) if rate.n else empty
        rows.append(Row([*count_cells(rate), *figures], heading(rate)))
        for pair in where(pairs, attribute=rate.attribute, group=rate.group):
            name = Cell(f"\u2003and against {pair.reference}", footnote=SURER)
            rows.append(Row([name, *[Cell()] * 3, *ratio_cells(pair)], heading(rate)))
    return Table(title, columns, rows, note)


def count_cells(rate: Measure) -> list[Cell]:
    selected = "" if rate.selected is None else count(rate.selected)
    return [Cell(group_name(rate)), Cell(count(rate.n)), Cell(selected), rate_cell(rate)]


def accounting_sentence(table: TableCount) -> str:
    parts = BY_KEY[table.attribute].simple if table.non_binary else ()
    names = (part.beside.lower() for part in parts if part.beside)
    beside = f", {count(table.non_binary)} {' or '.join(names)}" if table.non_binary else ""
    return (
        f"Of {counted(table.people, 'person', 'people')} assessed: {count(table.known)} in "
        f"these categories{beside}, and {count(table.unknown)} left out as unknown."
    )


def set_aside_sentence(recorded: Recorded) -> str:
    """Who is in the file and in no table, if anyone is."""
    lines = [line for line in recorded.accounting[1:] if line.people]
    if not lines:
        return ""
    aside = sum(line.people for line in lines)
    reasons = "; ".join(
        line.label[:1].lower() + line.label[1:] + (f", {line.people:,}" if lines[1:] else "")
        for line in lines
    )
    return (
        f"Of {count(recorded.people + aside)} applications in the file, "
        f"{counted(aside, 'is', 'are')} in no table ({reasons})."
    )


def mix_sentence(results: Results) -> str:
    """For page one, where the mix of jobs distorts a ratio of the main tables."""
    mixed = [m for m in main_measures(results) if RECORDED_RATIO.details_of(m).get("pooling")]
    if not mixed:
        return ""
    lead = min(mixed, key=lambda m: (is_crossed(m.attribute), -m.n))
    within = ratio_text(RECORDED_RATIO.details_of(lead).get("within_jobs") or 0, lead)
    pooled = ratio_text(lead.value or 0, lead)
    others = counted(len(mixed) - 1, "other ratio")
    return (
        f"Within jobs, the ratio for {people(lead.group)} against {people(lead.reference)} is "
        f"{within}. With all jobs pooled it is {pooled}, through the mix of jobs that each group "
        f"applies to{f', which distorts {others} too' if mixed[1:] else ''}."
    )


def _beside(rate: Measure) -> str:
    return "" if RECORDED_RATE.details_of(rate).get("statutory", True) else BESIDE


def _small_groups(measures: Sequence[Measure], attribute: str) -> str:
    ranges = [
        f"{rate.group}, {interval_text(rate, PERCENT)}"
        for rate in where(measures, measure="rate", attribute=attribute)
        if rate.n < SMALL_GROUP and rate.low is not None
    ]
    opening = f" Rates of groups under {SMALL_GROUP} are uncertain; their 95% intervals are: "
    return f"{opening}{'; '.join(ranges)}." if ranges else ""


def _test_row(ratio: Measure) -> Row:
    details = RECORDED_RATIO.details_of(ratio)
    z, shortfall = details.get("z"), details.get("shortfall")
    applies = {"small sample": details.get("small_sample"), "flip-flop": details.get("flip_flop")}
    cautions = [name for name in applies if applies[name]]
    cells = [
        Cell(group_name(ratio)),
        value_cell(ratio, RATIO),
        Cell("" if z is None else number(z, Unit(2), [-Z_LIMIT, Z_LIMIT])),
        Cell(p_text(details.get("fisher_p"))),
        Cell(p_text(ratio.p_adjusted)),
        Cell("" if shortfall is None else number(shortfall, Unit(1))),
        Cell("".join(cautions[:1]), "".join(cautions[1:])),
    ]
    if ratio.measure != PAIR_RATIO.name:
        return Row(cells, attribute_heading(ratio))
    cells[0] = Cell(group_name(ratio), f"95% interval {interval_text(ratio, RATIO)}")
    cells[-1] = Cell(under=", ".join(cautions), verdict=ratio.verdict)
    return Row(cells, f"{attribute_heading(ratio)}: not the top group, but the gap is surer")


def _tipping_table(ratios: Sequence[Measure]) -> Table:
    """An intersection only where it is flagged, since its parts tell the same."""
    rows = []
    for ratio in ratios:
        details = RECORDED_RATIO.details_of(ratio)
        if "tipping_odds" not in details or (
            is_crossed(ratio.attribute) and ratio.verdict != "flagged"
        ):
            continue
        cells = [Cell(), Cell(), Cell("none", footnote=NO_TIPPING_POINT)]
        if odds := details["tipping_odds"]:
            cells = [
                _share_cell(
                    details["unknown_selected"],
                    details["tipping_selected_share"],
                    details["known_selected_share"],
                ),
                _share_cell(
                    details["unknown_rejected"],
                    details["tipping_rejected_share"],
                    details["known_rejected_share"],
                ),
                Cell(f"{number(odds, Unit(1))} times"),
            ]
        rows.append(
            Row(
                [Cell(group_name(ratio)), value_cell(ratio, RATIO), *cells],
                attribute_heading(ratio),
            )
        )
    return trimmed(Table("Tipping points, among people of unknown category", TIPPING_COLUMNS, rows))


def _share_cell(unknown: int, needed: float, known: float | None) -> Cell:
    if not unknown:
        return Cell()
    answered = "" if known is None else f"{number(known, PERCENT)} of those who answered"
    return Cell(f"{number(needed, PERCENT)} of {count(unknown)}", answered)


def _representation_table(measures: Sequence[Measure]) -> Table:
    rows = []
    for measure in measures:
        details = REPRESENTATION.details_of(measure)
        share, expected = details.get("population_share"), details.get("expected")
        z = details.get("z")
        cells = [
            Cell(group_name(measure)),
            Cell("" if share is None else number(share, PERCENT)),
            Cell(f"{count(measure.selected or 0)} of {count(measure.n)}"),
            Cell("" if expected is None else number(expected, Unit(1))),
            value_cell(measure, RATIO),
            Cell("" if z is None else number(z, Unit(2), [-Z_LIMIT, Z_LIMIT])),
            Cell(verdict=measure.verdict),
        ]
        rows.append(Row(cells))
    names = ["Population share", "Selected", "Expected", "Ratio", "z", "Verdict"]
    columns = {"": 2.6, **dict.fromkeys(names, 1)}
    return trimmed(Table("Selections against a population share", columns, rows))
