"""The tables of the public summary that 6 RCNY 5-303 asks for."""

from screenaudit.report.blocks import Cell, Row, Table
from screenaudit.report.ratios import ratio_cell, with_ratios
from screenaudit.report.sections.recorded import (
    COUNTED_AS,
    accounting_sentence,
    count_cells,
    main_measures,
)
from screenaudit.report.select import where
from screenaudit.report.words import attribute_name
from screenaudit.results.model import Measure, Results
from screenaudit.results.recorded import Recorded

REQUIRED = ("sex", "race", "sex_race")


def summary_tables(results: Results, recorded: Recorded) -> dict[str, Table | None]:
    """Each required table by its title, or None where the file had no column for it."""
    counts = {table.attribute: table for table in recorded.tables}
    passed = COUNTED_AS[recorded.rate_name]
    columns = {"": 4, "Applicants": 1.1, passed: 1.5, recorded.rate_name: 1.3, "Impact ratio": 1.2}
    measures = main_measures(results)
    return {
        attribute_name(attribute): Table(
            attribute_name(attribute),
            columns,
            [_row(*pair) for pair in with_ratios(where(measures, attribute=attribute))],
            accounting_sentence(recorded, counts[attribute]),
        )
        if attribute in counts
        else None
        for attribute in REQUIRED
    }


def _row(rate: Measure, ratio: Measure | None) -> Row:
    name, *counts = count_cells(rate)
    if not rate.details.get("statutory", True):
        name = Cell(f"{name.text} (not an EEO-1 category)")
    return Row([name, *counts, ratio_cell(ratio) if rate.n else Cell()])
