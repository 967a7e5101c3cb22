"""Charts that any section can use. Shape and fill carry each verdict, as well as colour."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from screenaudit.report.drawing import canvas as paint
from screenaudit.report.drawing.canvas import WIDTH, Axis, Canvas, Mark
from screenaudit.report.drawing.narrow import interval_row, step_row
from screenaudit.report.parts.blocks import Chart
from screenaudit.report.parts.tables import Label
from screenaudit.report.parts.words import attribute_heading, clipped, group_name
from screenaudit.results.model import Measure, Verdict
from screenaudit.results.numbers import RATIO, Unit, value_text, varying_interval_text

MARKS: dict[Verdict | None, Mark] = {
    "flagged": Mark("D", paint.RUST, True, 4.8),
    "inconclusive": Mark("s", paint.OCHRE, False, 4.4),
    "clear": Mark("o", paint.TEAL, False, 4.6),
    None: Mark("o", paint.NAVY, True, 3),
}
LINE_STYLES = [
    (Mark("o", paint.NAVY, True, 3.5), ()),
    (Mark("D", paint.OCHRE, False, 3.5), (4, 2)),
    (Mark("s", paint.MUTED, False, 3.5), ()),
    (Mark("^", paint.TEAL, True, 4), (1, 1.5)),
    (Mark("o", paint.INK, False, 3.8), (4, 2)),
    (Mark("v", paint.INK, False, 4), (1, 1.5)),
    (Mark("P", paint.STEEL, True, 4.5), ()),
]
MOST_ROWS = 36  # What fits on a page with its headings.
ROW = 12.5
LABELS = 186
GUTTER = 14


@dataclass(frozen=True, slots=True)
class Panel:
    title: str
    measures: Sequence[Measure]
    unit: Unit


@dataclass(frozen=True, slots=True)
class Step:
    label: str
    explanation: str
    measure: Measure


def interval_chart(
    title: str,
    panels: Sequence[Panel],
    *,
    label: Label = group_name,
    heading: Label = attribute_heading,
    same_axis: bool = False,
    note: str = "",
) -> Chart:
    """Estimates and intervals over their tolerance bands, in up to three panels that share rows."""
    everything = [measure for panel in panels for measure in panel.measures]
    rows = list(dict.fromkeys((heading(m), label(m)) for m in everything))
    if len(rows) > MOST_ROWS:
        note = f"These are the first {MOST_ROWS} of {len(rows):,} rows. {note}"
    headings = list(dict.fromkeys(name for name, _ in rows))
    rows = sorted(rows, key=lambda row: headings.index(row[0]))[:MOST_ROWS]
    bottom = 16 + ROW * (len(rows) + len({name for name, _ in rows if name}))
    keyed = any(measure.verdict for measure in everything)
    canvas = Canvas(bottom + (34 if keyed else 16))
    heights = _draw_labels(canvas, rows)

    width = (WIDTH - LABELS + GUTTER) / len(panels)
    shown, narrow = [], []
    for place, panel in enumerate(panels):
        left = LABELS + place * width
        extent = [x for other in (panels if same_axis else [panel]) for x in _extent(other)]
        axis = Axis.covering(extent, left, left + width - GUTTER - 4)
        placed = [
            (heights[row], m) for m in panel.measures if (row := (heading(m), label(m))) in heights
        ]
        _draw_panel(canvas, panel, axis, placed, bottom)
        narrow += [
            interval_row(
                " · ".join(filter(None, (panel.title, heading(m)))), label(m), m, panel.unit, axis
            )
            for _, m in sorted(placed, key=lambda each: each[0])
        ]
        shown += [measure for _, measure in placed if measure.value is not None]
    if keyed:
        _draw_key(canvas, everything, bottom + 28)
    return Chart(title, canvas.svg(), note, shown, narrow)


def waterfall(
    title: str, total: Step, parts: Sequence[Step], unit: Unit, *, note: str = ""
) -> Chart:
    """A total, then the parts that add up to it, each starting where the last ended."""
    steps = [total, *parts]
    values = [(step.measure.value or 0) * unit.factor for step in steps]
    starts = [0.0, *(sum(values[1:place]) for place in range(1, len(steps)))]
    ends = [start + value for start, value in zip(starts, values, strict=True)]
    axis = Axis.covering([*starts, *ends], LABELS, WIDTH - 96)
    pitch = 21
    bottom = pitch * len(steps) + 2
    canvas = Canvas(bottom + 16)
    _draw_scale(canvas, axis, unit, 0, bottom)
    for place, (step, start, end) in enumerate(zip(steps, starts, ends, strict=True)):
        y, measure = pitch * (place + 0.5), step.measure
        flagged = measure.verdict == "flagged"
        canvas.text(0, y - 5, step.label, bold=True, size=8.5)
        canvas.text(0, y + 5.5, clipped(step.explanation, 50), colour=paint.MUTED, size=7.5)
        if measure.value is not None:
            colour = paint.NAVY if step is total else paint.RUST if flagged else paint.STEEL
            left, right = sorted((axis(start), axis(end)))
            canvas.box(left - 0.4, right + 0.4, y - 8, y + 8, colour)
        if 0 < place < len(parts):
            canvas.line([axis(end)] * 2, [y + 8, y + pitch - 8], paint.INK)
        figure = "  ".join(filter(None, [measure.verdict, value_text(measure, unit)]))
        ink = paint.RUST if flagged else paint.INK
        canvas.text(WIDTH, y - 5, figure, align="right", bold=True, size=8.5, colour=ink)
        interval = varying_interval_text(measure, unit)
        canvas.text(WIDTH, y + 5.5, interval, align="right", colour=paint.MUTED, size=7.5)
    canvas.line([axis(ends[0])] * 2, [pitch / 2 + 8, bottom - pitch / 2], paint.INK, dashes=(2, 3))
    narrow = [
        step_row(step.label, step.measure, unit, axis, start, end)
        for step, start, end in zip(steps, starts, ends, strict=True)
    ]
    return Chart(title, canvas.svg(), note, rows=narrow)


def line_chart(
    title: str,
    lines: Mapping[str, Sequence[tuple[float, float]]],
    *,
    across: str,
    unit: Unit,
    limit: float | None = None,
    note: str = "",
) -> Chart:
    """Up to seven named lines of (x, y) points, with an optional dashed limit."""
    if len(lines) > len(LINE_STYLES):
        note = f"These are the first {len(LINE_STYLES)} of {len(lines):,} lines. {note}"
    points = [point for line in lines.values() for point in line]
    levels = [y for _, y in points] + ([] if limit is None else [limit])
    bottom = 116
    x_axis = Axis.covering([x for x, _ in points], 30, WIDTH - LABELS)
    y_axis = Axis.covering([y * unit.factor for y in levels], bottom, 4)
    canvas = Canvas(bottom + 28)
    edges = [x_axis.start, x_axis.end]
    canvas.grid(y_axis, edges, unit.suffix)
    canvas.line(edges, [bottom] * 2, paint.MUTED)
    for tick in x_axis.ticks(8):
        canvas.tick(x_axis(tick), bottom + 8, tick)
    canvas.text(sum(edges) / 2, bottom + 21, across, align="center", colour=paint.MUTED)
    if limit is not None:
        canvas.line(edges, [y_axis(limit * unit.factor)] * 2, paint.INK, 0.8, (6, 3))
    for place, ((name, line), (mark, dashes)) in enumerate(
        zip(lines.items(), LINE_STYLES, strict=False)
    ):
        xs, ys = [x_axis(x) for x, _ in line], [y_axis(y * unit.factor) for _, y in line]
        key_x, key_y = x_axis.end + 8, 10 + 14 * place
        canvas.line(xs, ys, mark.colour, 1, dashes)
        canvas.line([key_x, key_x + 20], [key_y] * 2, mark.colour, 1, dashes)
        for x, y in zip([*xs, key_x + 10], [*ys, key_y], strict=True):
            canvas.mark(x, y, mark)
        canvas.text(key_x + 25, key_y, clipped(name, 42), size=7.5)
    return Chart(title, canvas.svg(), note)


def _extent(panel: Panel) -> list[float]:
    figures = [
        figure * panel.unit.factor
        for m in panel.measures
        for figure in (m.value, m.low, m.high, m.tolerance_low, m.tolerance_high)
        if figure is not None
    ]
    return [*figures, _origin(panel.unit)]


def _has_band(measure: Measure) -> bool:
    limits = measure.tolerance_low, measure.tolerance_high
    return measure.role is not None and limits != (None, None)


def _origin(unit: Unit) -> float:
    return 1 if unit == RATIO else 0


def _draw_labels(canvas: Canvas, rows: Sequence[tuple[str, str]]) -> dict[tuple[str, str], float]:
    heights = {}
    y = 16 + ROW / 2
    for heading, run in groupby(rows, key=lambda row: row[0]):
        if heading:
            canvas.text(0, y + 1, clipped(heading, 46), bold=True, colour=paint.NAVY, size=7.5)
            y += ROW
        for row in run:
            canvas.text(6 if heading else 0, y, clipped(row[1], 48))
            heights[row] = y
            y += ROW
    return heights


def _draw_panel(
    canvas: Canvas, panel: Panel, axis: Axis, placed: list[tuple[float, Measure]], bottom: float
) -> None:
    def at(figure: float | None, otherwise: float = 0) -> float:
        return otherwise if figure is None else axis(figure * panel.unit.factor)

    middle = (axis.start + axis.end) / 2
    letters = int((axis.end - axis.start) / 3.9)
    canvas.text(middle, 6, clipped(panel.title, letters), align="center", bold=True)
    bands = [
        (at(m.tolerance_low, axis.start), at(m.tolerance_high, axis.end), y - ROW / 2, y + ROW / 2)
        for y, m in placed
        if _has_band(m)
    ]
    if len({band[:2] for band in bands}) == 1:
        bands = [(*bands[0][:2], 14, bottom + 2)]
    for band in bands:
        canvas.box(*band, paint.BAND)
    _draw_scale(canvas, axis, panel.unit, 14, bottom + 2)
    for y, measure in placed:
        mark = MARKS[measure.verdict]
        if measure.value is None:
            canvas.text(axis.start + 2, y, "no figure", colour=paint.MUTED, size=7)
            continue
        if measure.low is not None and measure.high is not None:
            canvas.line([at(measure.low), at(measure.high)], [y, y], mark.colour, 1.2)
        canvas.mark(at(measure.value), y, mark)


def _draw_scale(canvas: Canvas, axis: Axis, unit: Unit, top: float, bottom: float) -> None:
    canvas.line([axis.start, axis.end], [bottom, bottom], paint.MUTED)
    canvas.line([axis(_origin(unit))] * 2, [top, bottom], paint.MUTED)
    letters = max(len(paint.tick_text(tick) + unit.suffix) for tick in axis.ticks())
    for tick in axis.ticks(max(2, int((axis.end - axis.start) / (14 + 4.5 * letters)))):
        if axis(tick) + 2.25 * letters > WIDTH:  # Its label would be cut off at the margin.
            continue
        canvas.line([axis(tick)] * 2, [bottom, bottom + 2.5], paint.MUTED)
        canvas.tick(axis(tick), bottom + 8, tick, unit.suffix)


def _draw_key(canvas: Canvas, measures: Sequence[Measure], y: float) -> None:
    x: float = LABELS
    verdicts = {measure.verdict for measure in measures if measure.value is not None}
    for verdict, mark in MARKS.items():
        if verdict in verdicts:
            name = verdict or "not judged"
            canvas.mark(x + 3, y, mark)
            canvas.text(x + 10, y, name, colour=paint.MUTED, size=7.5)
            x += 22 + 3.4 * len(name)
    if any(map(_has_band, measures)):
        canvas.box(x, x + 12, y - 4, y + 4, paint.BAND)
        canvas.text(x + 16, y, "within tolerance", colour=paint.MUTED, size=7.5)
