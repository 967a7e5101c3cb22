"""A comparison's tables."""

from collections.abc import Sequence

from screenaudit.audit.baselines.measures import LARGEST_GAP
from screenaudit.groups import SEX_AND_RACE
from screenaudit.report.comparison import words
from screenaudit.report.parts.blocks import Cell, Row, Table
from screenaudit.report.parts.select import first, grouped, on_topic
from screenaudit.report.parts.tables import figure_cell, trimmed
from screenaudit.report.parts.words import clipped, measure_name
from screenaudit.report.sections.baseline_figures import compared_units
from screenaudit.results.comparison import Comparison, Difference, Figure, FlagChange, Pair
from screenaudit.results.kinds import kind_of, unit_of
from screenaudit.results.model import Measure
from screenaudit.results.numbers import count, p_text
from screenaudit.results.wording import sentence

MOST_ROWS = 40
MOST_FLAGS = 12
_YES_NO = {True: "flagged", False: "not flagged", None: "not measured"}


def audits_table(comparison: Comparison) -> Table:
    rows = [
        Row(
            [
                Cell(f"{audit.label}: {clipped(audit.name, 50)}", clipped(audit.title, 70)),
                Cell(audit.date.isoformat()),
                Cell(audit.scope),
                Cell(_YES_NO[audit.adverse_impact]),
                Cell(verdict=audit.verdict),
            ]
        )
        for audit in comparison.audits
    ]
    columns = {"Audit": 3.6, "Date": 1, "Scope": 0.8, "Adverse impact": 1.2, "Verdict": 1.1}
    note = "Each verdict is that audit’s own, worked out again from its evidence."
    return Table("The audits", columns, rows, note)


def glance_table(comparison: Comparison, measures: Sequence[Measure]) -> Table:
    """One job's extremes and quality, one row an audit."""
    shown = [*on_topic(measures, "summary"), *on_topic(measures, "quality")]
    names = {kind: kind.title for kind in map(kind_of, shown)}
    rows = []
    for label, own in grouped(measures, lambda measure: measure.subject).items():
        figures = (first(own, measure=kind) for kind in names)
        cells = [_own_cell(figure) if figure else Cell() for figure in figures]
        rows.append(Row([Cell(words.names(comparison)[label]), *cells]))
    note = (
        "The 95% intervals allow for the worst of several groups looking worse by chance. "
        "Each audit selects at its own cutoff or median."
    )
    columns = {"": 1.6} | dict.fromkeys(names.values(), 1.0)
    table = trimmed(Table("Each audit at a glance", columns, rows, note))
    return table if len(table.columns) > 1 else Table(table.title, {}, [])


def _own_cell(measure: Measure) -> Cell:
    if measure.value is None or measure.low is None or measure.high is None:
        return Cell("no figure", footnote=measure.reason)
    figure = Figure(value=measure.value, low=measure.low, high=measure.high)
    return Cell(words.with_unit(measure, figure), _side(measure, figure).under)


def differences_table(title: str, pair: Pair, differences: Sequence[Difference]) -> Table:
    shown = differences[:MOST_ROWS]
    rows = [
        Row(
            [
                Cell(words.figure_name(difference)),
                _side(difference, difference.first),
                _side(difference, difference.second),
                figure_cell(difference, compared_units(difference)[1]),
                Cell(count(difference.n)),
                Cell(p_text(difference.p_adjusted)),
                Cell(words.CHANGE_NAMES[difference.change] if difference.change else ""),
            ],
            sentence(words.TOPICS.get(difference.topic, "")),
        )
        for difference in shown
    ]
    columns = {
        "": 3.3,
        pair.first: 1.2,
        pair.second: 1.2,
        f"{pair.second} less {pair.first}": 1.2,
        "Sample": 0.65,
        "Adjusted p": 0.8,
        f"{pair.second} is": 0.8,
    }
    note = f"{words.units_note(shown)}Under each figure is its 95% interval."
    return trimmed(Table(title, columns, rows, note + _rest(len(differences), len(shown))))


def _side(measure: Measure, figure: Figure | None) -> Cell:
    if figure is None:
        return Cell("no figure")
    value, low, high = (words.figure_text(measure, end) for _, end in figure)
    return Cell(value, f"{low} to {high}" if figure.low < figure.high else "")


def flags_table(pair: Pair, changes: Sequence[FlagChange]) -> Table:
    headings = {True: f"Flagged only in {pair.second}", False: f"Flagged only in {pair.first}"}
    scales = {"score": ", in its own score", "pass": ", in points of the pass rate", None: ""}
    ordered = sorted(changes, key=lambda change: change.second.attribute == SEX_AND_RACE.key)
    rows = [
        Row(
            [
                Cell(_flag_name(change) + scales[change.second.scale]),
                *(figure_cell(measure, unit_of([measure])) for _, measure in change),
            ],
            heading,
        )
        for is_new, heading in headings.items()
        for change in [c for c in ordered if (c.second.verdict == "flagged") == is_new][:MOST_FLAGS]
    ]
    note = (
        "Each figure is as in its own audit. A flag can come or go by chance, or with the number "
        "of people, so this is no test of a difference."
    )
    columns = {"": 3.2, pair.first: 1.1, pair.second: 1.1}
    return Table("Flagged in one audit only", columns, rows, note + _rest(len(changes), len(rows)))


def _flag_name(change: FlagChange) -> str:
    shared = change.first.reference == change.second.reference
    return words.figure_name(change.second.model_copy(update={} if shared else {"reference": None}))


def baselines_table(comparison: Comparison, job: str) -> Table:
    rows = []
    for pair in comparison.baselines:
        found = [d for d in pair.differences if d.job == job]
        gap = next((d for d in found if kind_of(d) is LARGEST_GAP), None)
        quality = next(iter(on_topic(found, "quality")), None)
        cells = [
            Cell(pair.first),
            *_sides(gap),
            Cell(sentence(words.fairness_conclusion(pair, job))),
            *_sides(quality),
            Cell(sentence(words.quality_conclusion(pair, job))),
        ]
        rows += [Row(cells, words.names(comparison)[pair.second])] * bool(found)
    columns = {
        "Baseline": 0.8,
        "Its largest unexplained gap": 1.1,
        "The screener’s": 1.1,
        "On fairness, the screener is": 1.4,
        "Its quality": 1.1,
        "The screener’s quality": 1.1,
        "On quality, the screener is": 1.4,
    }
    every = [d for pair in comparison.baselines for d in pair.differences if d.job == job]
    measured = next(map(measure_name, on_topic(every, "quality")), None)
    note = f"The figure for quality is “{measured}”. " if measured else ""
    note += "Both are measured on the people whom the baseline saw, with 95% intervals."
    return trimmed(Table("Each screener and its baselines", columns, rows, note))


def _sides(difference: Difference | None) -> list[Cell]:
    if difference is None:
        return [Cell(), Cell()]
    return [
        Cell(words.with_unit(difference, figure), _side(difference, figure).under)
        if figure
        else Cell("no figure", footnote=difference.reason)
        for figure in (difference.first, difference.second)
    ]


def _rest(total: int, shown: int) -> str:
    return f" The other {total - shown:,} are in results.json." if total > shown else ""
