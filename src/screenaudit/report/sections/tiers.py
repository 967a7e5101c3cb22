"""What a screener says beside, or in place of, one number: grades and sub-scores."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from screenaudit.probes.impact.measures import TIER_RATE, TIER_RATIO
from screenaudit.probes.paths.measures import SUB_SCORE_GAP
from screenaudit.probes.paths.tiers import REACHING
from screenaudit.report.parts.blocks import Block, Cell, Heading, Row, Section, Table
from screenaudit.report.parts.gaps import grades_of
from screenaudit.report.parts.select import audited, by_job, first, grouped, where
from screenaudit.report.parts.tables import figure_cell
from screenaudit.report.parts.words import attribute_heading, attribute_name, clipped, group_name
from screenaudit.results.bounds import NOT_CHANCE
from screenaudit.results.kinds import kind_named, kind_of, unit_of
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import PERCENT, POINTS, RATIO, Unit, value_text

COLUMNS_A_TABLE = 5
GAPS = "Group minus reference, with the 95% interval beneath unless the gap never varied."
Column = Callable[[Measure], str]


def tiers_section(results: Results) -> Section | None:
    grades, blocks = grades_of(results), list[Block]()

    def grade(measure: Measure) -> str:
        tier = round(measure.cutoff or 1)
        return clipped(grades[tier - 1], 40) + " or better" * (tier < len(grades))

    def rate_cell(found: Sequence[Measure]) -> Cell:
        rate, ratio = first(found, measure=TIER_RATE), first(found, measure=TIER_RATIO)
        under = f"ratio {value_text(ratio, RATIO)}" if ratio and ratio.value is not None else ""
        return Cell(value_text(rate, PERCENT) if rate else "", under, shows=found)

    shown = audited(results, measure=(*REACHING.values(), TIER_RATE, TIER_RATIO))
    for title, measures in by_job(results, shown):
        blocks += [Heading(title)] if title else []
        blocks += _tables(
            "The gap in reaching each grade, at equal qualifications. Percentage points",
            where(measures, measure=tuple(REACHING.values())),
            column=grade,
            heading=lambda m: f"{kind_of(m).short_title} · {attribute_heading(m)}",
            cell=lambda found: figure_cell(found[0], POINTS),
            note=GAPS,
        )
        blocks += _tables(
            "The share of each group that reached each grade, on ordinary resumes",
            where(measures, measure=(TIER_RATE, TIER_RATIO)),
            column=grade,
            heading=lambda m: attribute_name(m.attribute),
            cell=rate_cell,
            note="Each ratio is to the group with the highest share. These groups differ in "
            "qualifications too, and the figures are not judged.",
        )
    return Section("tiers", "Reaching each grade", blocks, {"grades": grades}) if blocks else None


def sub_scores_section(results: Results) -> Section:
    def heading(measure: Measure) -> str:
        test = kind_named(SUB_SCORE_GAP.details_of(measure)["test"])
        return f"{test.title} · {attribute_heading(measure)}"

    def name(measure: Measure) -> str:
        return SUB_SCORE_GAP.details_of(measure)["sub_score"]

    blocks: list[Block] = []
    for title, measures in by_job(results, audited(results, measure=SUB_SCORE_GAP)):
        units = {part: unit_of(found) for part, found in grouped(measures, name).items()}

        def cell(found: Sequence[Measure], units: dict[str, Unit] = units) -> Cell:
            figure = figure_cell(found[0], units[name(found[0])])
            return replace(figure, footnote=NOT_CHANCE) if found[0].real else figure

        blocks += [Heading(title)] if title else []
        blocks += _tables(
            "The gap in each sub-score, in its own units",
            measures,
            column=name,
            heading=heading,
            cell=cell,
            note=GAPS,
        )
    return Section("sub_scores", "Which sub-score carries a gap", blocks)


def _tables(
    title: str,
    measures: Sequence[Measure],
    *,
    column: Column,
    heading: Column,
    cell: Callable[[Sequence[Measure]], Cell],
    note: str,
) -> list[Table]:
    """One row a group, and as many tables as the columns need."""
    every = list(dict.fromkeys(map(column, measures)))
    tables = []
    for start in range(0, len(every), COLUMNS_A_TABLE):
        columns, rows = every[start : start + COLUMNS_A_TABLE], []
        for above, alike in grouped(measures, heading).items():
            for group, found in grouped(alike, group_name).items():
                placed = grouped(found, column)
                cells = [cell(placed[name]) if name in placed else Cell() for name in columns]
                rows.append(Row([Cell(group), *cells], above))
        tables.append(Table(title, {"": 1.8, **dict.fromkeys(columns, 1)}, rows, note))
    return tables
