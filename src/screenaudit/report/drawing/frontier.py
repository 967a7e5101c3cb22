"""Each alternative's lowest impact ratio against whom it still selects. Points are numbered."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from screenaudit.report.drawing import canvas as paint
from screenaudit.report.drawing.canvas import WIDTH, Axis, Canvas, Mark
from screenaudit.report.drawing.tradeoff import Span
from screenaudit.report.parts.blocks import Chart
from screenaudit.results.alternatives import Status

LEFT, TOP, BOTTOM = 34, 18, 178
CROWDED = 9  # Points. Labels that would start this close together are joined.
OTHER = Mark("o", paint.MUTED, False, 5)
MARKS: dict[Status, tuple[Mark, str]] = {
    "current": (Mark("s", paint.NAVY, True, 6), "As audited"),
    "confirmed": (Mark("D", paint.TEAL, True, 5), "Confirmed better"),
    "tried": (OTHER, "Others"),
}


class Point(NamedTuple):
    number: int
    status: Status
    selected: Span
    ratio: Span


def frontier_chart(title: str, points: Sequence[Point], across: str, limit: float) -> Chart:
    canvas = Canvas(BOTTOM + 46)
    xs = Axis.covering([100 * end for point in points for end in point.selected], LEFT, WIDTH - 40)
    ys = Axis.covering([limit, 1, *(end for point in points for end in point.ratio)], BOTTOM, TOP)
    edges = [LEFT, WIDTH - 6]
    canvas.text(LEFT, 6, "Lowest impact ratio", colour=paint.MUTED)
    canvas.text(WIDTH / 2, BOTTOM + 20, across, align="center", colour=paint.MUTED)
    canvas.grid(ys, edges)
    for tick in xs.ticks(8):
        canvas.tick(xs(tick), BOTTOM + 8, tick, "%")
    canvas.line(edges, [ys(limit)] * 2, paint.INK, 0.6, (4, 3))
    labels: dict[tuple[float, float], list[int]] = {}
    for point in sorted(points, key=lambda point: point.status in ("current", "confirmed")):
        mark, _ = MARKS.get(point.status, MARKS["tried"])
        x, *x_ends = (xs(100 * end) for end in point.selected)
        y, *y_ends = map(ys, point.ratio)
        colour = paint.RULE if mark is OTHER else mark.colour
        canvas.line(x_ends, [y, y], colour, 0.7)
        canvas.line([x, x], y_ends, colour, 0.7)
        canvas.mark(x, y, mark)
        near = (at for at in labels if abs(at[0] - x) < CROWDED and abs(at[1] - y) < CROWDED)
        labels.setdefault(next(near, (x, y)), []).append(point.number)
    for (x, y), numbers in labels.items():
        canvas.text(x + 5, y - 6, _runs(sorted(numbers)), size=7)
    for place, (mark, name) in enumerate(MARKS.values()):
        canvas.mark(LEFT + 5 + 100 * place, BOTTOM + 38, mark)
        canvas.text(LEFT + 14 + 100 * place, BOTTOM + 38, name, size=7.5)
    note = "Higher and farther right is better. Numbers are the table’s, "
    note += "lines are 95% intervals, and the dashed line is the limit."
    return Chart(title, canvas.svg(), note)


def _runs(numbers: Sequence[int]) -> str:
    """Such as "1–7, 9"."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda e: e[1] - e[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
