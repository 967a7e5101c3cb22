"""The tables of the public summary that 6 RCNY 5-303 asks for."""

from screenaudit.report.blocks import Cell, Row, Table
from screenaudit.report.ratios import ratio_cell, with_ratios
from screenaudit.report.sections.recorded import (
    COUNTED_AS,
    accounting_sentence,
    count_cells,
    main_measures,
)
from screenaudit.report.select import audited, where
from screenaudit.report.words import attribute_name
from screenaudit.results.model import Measure, Results
from screenaudit.results.recorded import Recorded, TableCount

REQUIRED = ("sex", "race", "sex_race")


def summary_tables(results: Results, recorded: Recorded) -> dict[str, Table | None]:
    """Each required table by its title, or None where the file had no column for it."""
    counts = {table.attribute: table for table in recorded.tables}
    return {
        attribute_name(name): _table(results, recorded, counts[name]) if name in counts else None
        for name in REQUIRED
    }


def _table(results: Results, recorded: Recorded, counts: TableCount) -> Table:
    passed = COUNTED_AS[recorded.rate_name]
    columns = {"": 4.6, "Applicants": 1.1, passed: 1.1, recorded.rate_name: 1.1, "Impact ratio": 1}
    main = with_ratios(where(main_measures(results), attribute=counts.attribute))
    rows = [_cells(*pair) for pair in main]
    # A tool that scores owes scoring rates, whatever cutoff the employer applies.
    median = audited(results, measure=("median_rate", "median_ratio"), attribute=counts.attribute)
    if median:
        columns |= {COUNTED_AS["Scoring rate"]: 1.2, "Scoring rate": 1, "Its impact ratio": 1.1}
        rows = [
            row + _cells(*pair)[2:] for row, pair in zip(rows, with_ratios(median), strict=True)
        ]
    note = accounting_sentence(recorded, counts)
    return Table(attribute_name(counts.attribute), columns, [Row(row) for row in rows], note)


def _cells(rate: Measure, ratio: Measure | None) -> list[Cell]:
    name, *counts = count_cells(rate)
    if not rate.details.get("statutory", True):
        name = Cell(f"{name.text} (not an EEO-1 category)")
    return [name, *counts, ratio_cell(ratio) if rate.n else Cell()]
