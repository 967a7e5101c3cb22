"""Tables that any section can use."""

from collections.abc import Callable, Mapping, Sequence

from screenaudit.report.parts.blocks import Cell, Row, Table
from screenaudit.report.parts.select import first, grouped
from screenaudit.report.parts.words import attribute_heading, group_name, measure_name
from screenaudit.results.kinds import AnyKind, kind_of, unit_of
from screenaudit.results.model import Measure
from screenaudit.results.numbers import (
    Unit,
    count,
    interval_text,
    p_text,
    tolerance_text,
    value_text,
    varying_interval_text,
)
from screenaudit.results.wording import sentence

Label = Callable[[Measure], str]


def figure_cell(measure: Measure | None, unit: Unit) -> Cell:
    """A value over its interval, with its verdict, and any reason as a footnote."""
    if measure is None:
        return Cell()
    if measure.value is None and measure.verdict:
        return Cell("", value_text(measure, unit), measure.verdict, measure.reason, [measure])
    under = varying_interval_text(measure, unit)
    return Cell(value_text(measure, unit), under, measure.verdict, _reason(measure), [measure])


def kind_cell(measure: Measure | None) -> Cell:
    """The same, in the measure's own unit."""
    return figure_cell(measure, unit_of([measure])) if measure else Cell()


def value_cell(measure: Measure | None, unit: Unit) -> Cell:
    if measure is None:
        return Cell()
    return Cell(value_text(measure, unit), footnote=_reason(measure), shows=[measure])


def verdict_cell(measure: Measure | None) -> Cell:
    if measure is None:
        return Cell()
    under = f"needs about {count(measure.people_needed)} more" if measure.people_needed else ""
    return Cell(under=under, verdict=measure.verdict)


def measure_table(
    title: str,
    measures: Sequence[Measure],
    *,
    label: Label = group_name,
    heading: Label = attribute_heading,
    unit: Unit | None = None,
    note: str = "",
    in_full: bool = False,
) -> Table:
    """One row a measure, leaving out the columns that none of them fills.

    `in_full` adds what it takes to redo a rate, and the adjustment of a p-value.
    """
    kinds = grouped(measures, _kind)
    units = {kind: unit or unit_of(alike) for kind, alike in kinds.items()}
    widths = {
        "": 3.2,
        "Value": 1,
        "95% interval": 1.7,
        "Tolerance": 1.6,
        "Sample": 0.9,
        "Selected": 1.1,
        "p": 0.8,
        "Adjusted p": 1.1,
        "Verdict": 1.5 if in_full else 1.85,
    }
    rows = [
        Row(
            [
                Cell(label(measure)),
                value_cell(measure, units[_kind(measure)]),
                Cell(interval_text(measure, units[_kind(measure)])),
                Cell(tolerance_text([measure], units[_kind(measure)]) if measure.role else ""),
                Cell(count(measure.n)),
                Cell(count(measure.selected) if in_full and measure.selected is not None else ""),
                Cell(p_text(measure.p_value) if in_full and measure.role else ""),
                Cell(p_text(measure.p_adjusted)),
                Cell(verdict=measure.verdict) if in_full else verdict_cell(measure),
            ],
            heading(measure),
        )
        for alike in grouped(measures, heading).values()
        for measure in alike
    ]
    return trimmed(Table(title, widths, rows, note))


def matrix_table(
    title: str,
    measures: Sequence[Measure],
    columns: Mapping[AnyKind, str],
    *,
    unit: Unit,
    note: str = "",
) -> Table:
    """One row a comparison and one column a measure. `columns` maps kinds to headings."""
    wanted = [measure for measure in measures if kind_of(measure) in columns]
    rows = [
        Row(
            [Cell(group), *(figure_cell(first(found, measure=kind), unit) for kind in columns)],
            heading,
        )
        for heading, alike in grouped(wanted, attribute_heading).items()
        for group, found in grouped(alike, group_name).items()
    ]
    judged = {kind_of(measure) for measure in wanted if measure.verdict}
    widths = {heading: 1.15 if kind in judged else 0.95 for kind, heading in columns.items()}
    return trimmed(Table(title, {"": 1.5, **widths}, rows, note))


def trimmed(table: Table) -> Table:
    """The table without its empty columns."""
    kept = [
        place
        for place in range(len(table.columns))
        if any(row.cells[place] != Cell() for row in table.rows)
    ]
    columns = dict(column for place, column in enumerate(table.columns.items()) if place in kept)
    rows = [Row([row.cells[place] for place in kept], row.heading) for row in table.rows]
    return Table(table.title, columns, rows, table.note, table.text_columns)


def kind_heading(measure: Measure) -> str:
    """A heading for tables that mix several measures: what is measured, and in what."""
    scale = {"pass": "in percentage points of the pass rate", "score": "in score units", None: ""}
    parts = [
        measure_name(measure) if measure.group else "",
        scale[measure.scale],
        attribute_heading(measure),
    ]
    return sentence(" · ".join(filter(None, parts)))


def _reason(measure: Measure) -> str | None:
    # Why a measure cannot be clear no longer matters once it is flagged.
    return None if measure.verdict == "flagged" else measure.reason


def _kind(measure: Measure) -> tuple[str, str | None, str | None]:
    return measure.measure, measure.scale, measure.job
