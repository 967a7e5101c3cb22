"""Pieces shared by the tables of rates and impact ratios."""

from collections.abc import Sequence

from screenaudit.groups import BY_KEY, is_crossed
from screenaudit.probes.impact.measures import RATE
from screenaudit.records.measures import CLASS_RATIO, MEDIAN_RATIO, RECORDED_RATIO, STAGE_RATIO
from screenaudit.report.drawing.charts import Panel, interval_chart
from screenaudit.report.parts.blocks import Cell, Chart
from screenaudit.report.parts.select import grouped, where
from screenaudit.report.parts.tables import value_cell, verdict_cell
from screenaudit.report.parts.words import attribute_name
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Measure
from screenaudit.results.numbers import PERCENT, RATIO, interval_text, ratio_text

AGAINST_TOP = ("ratio", MEDIAN_RATIO.name, STAGE_RATIO.name, CLASS_RATIO.name)


def with_ratios(measures: Sequence[Measure]) -> list[tuple[Measure, Measure | None]]:
    """Each rate of one table, beside its group's ratio."""
    ratios = {(m.attribute, m.group): m for m in where(measures, measure=AGAINST_TOP)}
    return [(m, ratios.get((m.attribute, m.group))) for m in measures if kind_of(m).origin is RATE]


def rate_cell(rate: Measure) -> Cell:
    return value_cell(rate, PERCENT)


def ratio_cell(ratio: Measure | None) -> Cell:
    if ratio is None or ratio.value is None:
        return value_cell(ratio, RATIO)
    return Cell(ratio_text(ratio.value, ratio), footnote=ratio.reason, shows=[ratio])


def ratio_cells(ratio: Measure | None) -> list[Cell]:
    """The ratio, its interval, the plain four-fifths result and the verdict."""
    if ratio is None or ratio.value is None:
        return [ratio_cell(ratio), Cell(), Cell(), verdict_cell(ratio)]
    if ratio.group == ratio.reference:
        return [ratio_cell(ratio), Cell("top group"), Cell(), Cell(verdict=ratio.verdict)]
    details = RECORDED_RATIO.details_of(ratio)
    wholly = details.get("interval_below_four_fifths")
    return [
        ratio_cell(ratio),
        Cell(interval_text(ratio, RATIO)),
        Cell("Wholly" if wholly else "Yes" if details.get("below_four_fifths") else "No"),
        Cell(verdict=ratio.verdict),
    ]


def ratio_charts(measures: Sequence[Measure]) -> list[Chart]:
    """Intersections get a chart of their own, since one tall chart leaves a page half empty."""
    drawn = [m for m in where(measures, measure="ratio") if m.n]

    def title(ratio: Measure) -> str:
        if is_crossed(ratio.attribute):
            return f"Impact ratios by {BY_KEY[str(ratio.attribute)].noun} together"
        return "Impact ratios, with 95% intervals"

    return [
        ratio_chart(name, found)
        for name, found in grouped(drawn, title).items()
        if any(ratio.value is not None for ratio in found)
    ]


def ratio_chart(title: str, measures: Sequence[Measure]) -> Chart:
    ratios = [measure for measure in measures if kind_of(measure).is_ratio and measure.n]
    return interval_chart(
        title,
        [Panel("Rate as a share of the top group’s", ratios, RATIO)],
        heading=lambda measure: attribute_name(measure.attribute),
    )
