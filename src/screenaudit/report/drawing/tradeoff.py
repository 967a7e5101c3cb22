"""The chart of fairness against quality, with one point for each screener."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from screenaudit.report.drawing import canvas as paint
from screenaudit.report.drawing.canvas import WIDTH, Axis, Canvas, Mark
from screenaudit.report.parts.blocks import Chart
from screenaudit.results.numbers import Unit

# The first is the audited screener's. The rest shrink, so that all show where they coincide.
MARKS = [
    Mark("o", paint.NAVY, True, 6),
    Mark("s", paint.MUTED, False, 10),
    Mark("o", paint.TEAL, False, 8),
    Mark("D", paint.OCHRE, False, 4.8),
    Mark("^", paint.INK, False, 5),
    Mark("P", paint.STEEL, True, 5),
]
TOP, BOTTOM = 18, 122
TICK_LABELS, GUTTER = 26, 22
NARROWEST = 0.1  # Of an axis, so that it does not blow up a trifle.


class Span(NamedTuple):
    value: float
    low: float
    high: float


class Plot(NamedTuple):
    title: str
    unit: Unit
    points: Mapping[str, tuple[Span, Span]]  # By screener: its quality, then its fairness.
    ideal: float  # The fairest value, which is drawn at the top.
    toward: int  # The way in which values leave it.
    limit: float | None = None


def tradeoff_chart(
    title: str, names: Sequence[str], plots: Sequence[Plot], *, across: str, unit: Unit, note: str
) -> Chart:
    """Side by side, with better quality to the right and fairer upward."""
    canvas, marks = Canvas(BOTTOM + 46), dict(zip(names, MARKS, strict=False))
    width = (WIDTH + GUTTER) / len(plots)
    qualities = [x for plot in plots for quality, _ in plot.points.values() for x in quality]
    qualities.append(max(qualities) - NARROWEST)
    for place, plot in enumerate(plots):
        left, right = place * width + TICK_LABELS, (place + 1) * width - GUTTER - 6
        x_axis = Axis.covering([x * unit.factor for x in qualities], left, right)
        canvas.text(left, 6, plot.title, bold=True)
        canvas.line([left, right], [BOTTOM] * 2, paint.MUTED)
        for tick in x_axis.ticks():
            canvas.line([x_axis(tick)] * 2, [BOTTOM, BOTTOM + 2.5], paint.MUTED)
            canvas.tick(x_axis(tick), BOTTOM + 8, tick, unit.suffix)
        canvas.text((left + right) / 2, BOTTOM + 20, across, align="center", colour=paint.MUTED)
        _draw_points(canvas, plot, x_axis, unit, marks)
    x: float = TICK_LABELS
    for name, mark in marks.items():
        canvas.mark(x + 5, BOTTOM + 38, mark)
        canvas.text(x + 14, BOTTOM + 38, name, size=7.5)
        x += 32 + 3.6 * len(name)
    return Chart(title, canvas.svg(), note)


def _draw_points(
    canvas: Canvas, plot: Plot, x_axis: Axis, x_unit: Unit, marks: Mapping[str, Mark]
) -> None:
    levels = [y for _, fairness in plot.points.values() for y in fairness]
    levels += [plot.ideal, plot.ideal + plot.toward * NARROWEST, plot.limit or plot.ideal]
    ends = (TOP, BOTTOM) if plot.toward > 0 else (BOTTOM, TOP)
    y_axis = Axis.covering([y * plot.unit.factor for y in levels], *ends)
    edges = [x_axis.start, x_axis.end]
    canvas.grid(y_axis, edges)
    if plot.limit:
        canvas.line(edges, [y_axis(plot.limit * plot.unit.factor)] * 2, paint.INK, 0.6, (4, 3))
    for name in sorted(plot.points, key=lambda name: (marks[name].filled, -marks[name].size)):
        quality, fairness = plot.points[name]
        x, *x_ends = (x_axis(figure * x_unit.factor) for figure in quality)
        y, *y_ends = (y_axis(figure * plot.unit.factor) for figure in fairness)
        canvas.line(x_ends, [y, y], marks[name].colour, 0.7)
        canvas.line([x, x], y_ends, marks[name].colour, 0.7)
        canvas.mark(x, y, marks[name])
