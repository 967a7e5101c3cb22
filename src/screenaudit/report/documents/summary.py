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
from screenaudit.report.sections.recorded import (
    CLASS_SHARE,
    COUNTED_AS,
    accounting_sentence,
    main_measures,
)
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import FOUR_FIFTHS, PERCENT, RATIO, column, count
from screenaudit.results.recorded import (
    PUBLIC_TABLES,
    FurtherTables,
    PublicRow,
    PublicTables,
    Recorded,
    TableCount,
)

NOBODY = "–"
NOBODY_SELECTED = (
    "Nobody who could be the benchmark was selected, so there is no rate to divide by."
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Sheet:
    """The three tables, for everyone or for one job or class."""

    title: str
    tables: dict[str, Table | None]  # By title. None where the file had no column for it.
    withheld: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    pooled: Sheet
    further: list[Sheet]
    median: float | None
    excludes: bool
    by_job: bool


def summary(results: Results, recorded: Recorded) -> Summary:
    """Every outcome in it comes from `PublicTables`, which is known to be safe to post."""
    public = _public(results, recorded)
    pooled = FurtherTables(tables=recorded.tables, public=public)
    every = [each.public for each in (pooled, *recorded.further)]
    return Summary(
        pooled=_sheet(pooled, recorded),
        further=[_sheet(each, recorded) for each in recorded.further],
        median=public.median,
        excludes=any(row.excluded for each in every for row in (*each.main, *each.above_median)),
        by_job=any(each.job for each in recorded.further),
    )


def _sheet(part: FurtherTables, recorded: Recorded) -> Sheet:
    counts = {table.attribute: table for table in part.tables}
    rate_name = CLASS_SHARE if part.grade else recorded.rate_name
    return Sheet(
        title=" · ".join(filter(None, [part.job, part.grade and f"Class “{part.grade}”"])),
        tables={
            attribute_name(key): _table(part.public, rate_name, counts[key])
            if key in counts
            else None
            for key in PUBLIC_TABLES
        },
        withheld=part.public.withheld,
    )


def fewest_printed(results: Results) -> float:
    """The size of the smallest category whose outcome the summary gives."""
    if (recorded := results.recorded) is None:
        return math.inf
    every = [_public(results, recorded), *(each.public for each in recorded.further)]
    rows = [row for tables in every for row in tables.main]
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


def _table(public: PublicTables, rate_name: str, counts: TableCount) -> Table:
    main, median = (
        [row for row in rows if row.attribute == counts.attribute]
        for rows in (public.main, public.above_median)
    )
    passed, wide = COUNTED_AS[rate_name], 0.4 * bool(public.withheld)
    columns = {"": 4.9, "Applicants": 1.25, passed: 1.1 + wide, rate_name: 1.1, "Impact ratio": 1.1}
    rows = [
        [_name(row), Cell(count(row.people + row.withheld)), *cells]
        for row, cells in zip(main, _outcomes(main), strict=True)
    ]
    # A tool that scores owes scoring rates, whatever cutoff the employer applies.
    if median:
        columns |= {COUNTED_AS["Scoring rate"]: 1.1 + wide, "Scoring rate": 1.1}
        columns["Its impact ratio"] = 1.1
        rows = [cells + more for cells, more in zip(rows, _outcomes(median), strict=True)]
    note = accounting_sentence(counts)
    return Table(attribute_name(counts.attribute), columns, [Row(row) for row in rows], note)


def _name(row: PublicRow) -> Cell:
    beside = row.group == BY_KEY[row.attribute].beside
    return Cell(row.group + (" (not an EEO-1 category)" if beside else ""))


def _outcomes(rows: Sequence[PublicRow]) -> list[list[Cell]]:
    rates = column([row.selected / row.people if row.people else None for row in rows], PERCENT)
    ratios = column([row.ratio for row in rows], RATIO, [FOUR_FIFTHS])
    return [_outcome(*each) for each in zip(rows, rates, ratios, strict=True)]


def _outcome(row: PublicRow, rate: str, ratio: str) -> list[Cell]:
    if not row.people:
        return [Cell("withheld" if row.withheld else NOBODY), Cell(NOBODY), Cell(NOBODY)]
    selected = count(row.selected) + (f" of {count(row.people)}" if row.withheld else "")
    return [Cell(selected), Cell(rate), _ratio(row, ratio)]


def _ratio(row: PublicRow, ratio: str) -> Cell:
    if row.ratio is None:
        return Cell("excluded") if row.excluded else Cell("no figure", footnote=NOBODY_SELECTED)
    if not (row.bounds and row.bounds[0] < FOUR_FIFTHS <= row.bounds[1]):
        return Cell(ratio)
    low, high = column(row.bounds, RATIO, [FOUR_FIFTHS])
    return Cell(ratio, footnote=f"With the withheld outcomes it would be from {low} to {high}.")
