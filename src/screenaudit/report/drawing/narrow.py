"""A chart's figures as rows, whose words keep their size on a phone."""

from screenaudit.report.drawing.canvas import Axis
from screenaudit.report.parts.blocks import ChartRow
from screenaudit.results.model import Measure
from screenaudit.results.numbers import RATIO, Unit, value_text, varying_interval_text


def interval_row(heading: str, label: str, measure: Measure, unit: Unit, axis: Axis) -> ChartRow:
    """On the drawing's own axis."""
    figures = {"value": measure.value, "low": measure.low, "high": measure.high}
    if measure.role:
        figures |= {"band_low": measure.tolerance_low, "band_high": measure.tolerance_high}
    scaled = {name: x * unit.factor for name, x in figures.items() if x is not None}
    scaled["neutral"] = 1 if unit == RATIO else 0
    places = _percents(axis, scaled) if measure.value is not None else {}
    return ChartRow(heading, label, _figure(measure, unit), measure.verdict, places)


def step_row(
    label: str, measure: Measure, unit: Unit, axis: Axis, start: float, end: float
) -> ChartRow:
    ends = {"neutral": 0, "start": min(start, end), "end": max(start, end)}
    places = _percents(axis, ends) if measure.value is not None else {}
    return ChartRow("", label, _figure(measure, unit), measure.verdict, places)


def _figure(measure: Measure, unit: Unit) -> str:
    interval = varying_interval_text(measure, unit)
    return value_text(measure, unit) + (interval and f" ({interval})")


def _percents(axis: Axis, figures: dict[str, float]) -> dict[str, float]:
    whole = Axis(axis.low, axis.high, 0, 100)
    return {name: round(whole(figure), 1) for name, figure in figures.items()}
