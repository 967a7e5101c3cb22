"""A figure along a scale of whole numbers, such as the score by graduation year."""

from collections.abc import Mapping

from screenaudit.report.drawing import canvas as paint
from screenaudit.report.drawing.canvas import WIDTH, Axis, Canvas, Mark
from screenaudit.report.parts.blocks import Chart
from screenaudit.results.model import Measure

LEFT, TOP, BOTTOM = 34, 6, 112
POINT = Mark("o", paint.NAVY, True, 3)


def curve_chart(title: str, points: Mapping[int, Measure], note: str) -> Chart:
    canvas, across = Canvas(BOTTOM + 16), Axis.covering(list(points), LEFT, WIDTH - 6)
    spans = {at: (m.value or 0, m.low or 0, m.high or 0) for at, m in points.items()}
    up = Axis.covering([0, *(end for span in spans.values() for end in span)], BOTTOM, TOP)
    canvas.grid(up, [LEFT, WIDTH - 6])
    canvas.line([LEFT, WIDTH - 6], [up(0)] * 2, paint.MUTED)
    for tick in across.ticks(10):  # Years, which take no comma.
        canvas.text(
            across(tick), BOTTOM + 8, f"{tick:g}", align="center", colour=paint.MUTED, size=7
        )
    for at, (value, low, high) in spans.items():
        canvas.line([across(at)] * 2, [up(low), up(high)], paint.STEEL, 0.8)
        canvas.mark(across(at), up(value), POINT)
    return Chart(title, canvas.svg(), note, list(points.values()))
