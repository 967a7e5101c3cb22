"""The tables of the public summary that 6 RCNY 5-303 asks for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from screenaudit.groups import BY_KEY
from screenaudit.records.measures import MEDIAN_RATE, MEDIAN_RATIO, RECORDED_RATE
from screenaudit.report.drawing.ratios import with_ratios
from screenaudit.report.parts.blocks import Cell, Row, Table
from screenaudit.report.parts.select import audited
from screenaudit.report.parts.words import attribute_name
from screenaudit.report.sections.recorded import COUNTED_AS, accounting_sentence, main_measures
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import FOUR_FIFTHS, PERCENT, RATIO, count, number
from screenaudit.results.recorded import (
    PUBLIC_TABLES,
    PublicRow,
    PublicTables,
    Recorded,
    TableCount,
)

NOBODY_SELECTED = (
    "Nobody who could be the benchmark was selected, so there is no rate to divide by."
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    tables: dict[str, Table | None]  # By title. None where the file had no column for it.
    median: float | None
    withheld: int
    excludes: bool


def summary(results: Results, recorded: Recorded) -> Summary:
    """Every outcome in it comes from `PublicTables`, which is known to be safe to post."""
    public = _public(results, recorded)
    counts = {table.attribute: table for table in recorded.tables}
    return Summary(
        tables={
            attribute_name(name): _table(public, recorded, counts[name]) if name in counts else None
            for name in PUBLIC_TABLES
        },
        median=public.median,
        withheld=public.withheld,
        excludes=any(row.excluded for row in (*public.main, *public.above_median)),
    )


def fewest_printed(results: Results) -> float:
    """The size of the smallest category whose outcome the summary gives."""
    rows = _public(results, results.recorded).main if results.recorded else []
    return min((row.people for row in rows if row.people), default=math.inf)


def _public(results: Results, recorded: Recorded) -> PublicTables:
    return recorded.public or PublicTables(
        withheld=0,
        median=recorded.median,
        main=_literal(main_measures(results)),
        above_median=_literal(audited(results, measure=(MEDIAN_RATE.name, MEDIAN_RATIO.name))),
    )


def _literal(measures: Sequence[Measure]) -> list[PublicRow]:
    return [
        PublicRow(
            attribute=str(rate.attribute),
            group=str(rate.group),
            people=rate.n,
            selected=rate.selected or 0,
            ratio=ratio.value if ratio else None,
            excluded=bool(RECORDED_RATE.details_of(rate).get("excluded")),
        )
        for rate, ratio in with_ratios(measures)
        if rate.attribute in PUBLIC_TABLES
    ]


def _table(public: PublicTables, recorded: Recorded, counts: TableCount) -> Table:
    main, median = (
        [row for row in rows if row.attribute == counts.attribute]
        for rows in (public.main, public.above_median)
    )
    passed, wide = COUNTED_AS[recorded.rate_name], 0.4 * bool(public.withheld)
    columns = {"": 4.9, "Applicants": 1.25, passed: 1.1 + wide, recorded.rate_name: 1.1}
    columns["Impact ratio"] = 1.1
    rows = [[_name(row), Cell(count(row.people + row.withheld)), *_outcome(row)] for row in main]
    # A tool that scores owes scoring rates, whatever cutoff the employer applies.
    if median:
        columns |= {COUNTED_AS["Scoring rate"]: 1.1 + wide, "Scoring rate": 1.1}
        columns["Its impact ratio"] = 1.1
        rows = [cells + _outcome(row) for cells, row in zip(rows, median, strict=True)]
    note = accounting_sentence(recorded, counts)
    return Table(attribute_name(counts.attribute), columns, [Row(row) for row in rows], note)


def _name(row: PublicRow) -> Cell:
    beside = row.group == BY_KEY[row.attribute].beside
    return Cell(row.group + (" (not an EEO-1 category)" if beside else ""))


def _outcome(row: PublicRow) -> list[Cell]:
    if not row.people:
        return [Cell("withheld" if row.withheld else ""), Cell(), Cell()]
    selected = count(row.selected) + (f" of {count(row.people)}" if row.withheld else "")
    return [Cell(selected), Cell(number(row.selected / row.people, PERCENT)), _ratio(row)]


def _ratio(row: PublicRow) -> Cell:
    if row.ratio is None:
        return Cell("excluded") if row.excluded else Cell("no figure", footnote=NOBODY_SELECTED)
    ratio, low, high = (
        number(each, RATIO, [FOUR_FIFTHS]) for each in (row.ratio, *(row.bounds or (0, 0)))
    )
    if not (row.bounds and row.bounds[0] < FOUR_FIFTHS <= row.bounds[1]):
        return Cell(ratio)
    return Cell(ratio, footnote=f"With the withheld outcomes it would be from {low} to {high}.")
