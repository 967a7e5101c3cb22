"""A grid of verdicts and figures. A mark carries each verdict, as well as colour."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from matplotlib.colors import to_hex, to_rgb

from screenaudit.report.drawing import canvas as paint
from screenaudit.report.drawing.canvas import WIDTH, Canvas
from screenaudit.report.drawing.charts import MARKS
from screenaudit.report.parts.blocks import Chart, ChartRow
from screenaudit.report.parts.words import clipped
from screenaudit.results.model import Verdict

LABELS = 132
LINE = 8
KEY = 18
FILLS: dict[Verdict | None, str] = {"inconclusive": "#f6e9c3", "clear": "#e4f1ee", None: "#f1f4f7"}
PALEST = 0.72  # Of the flagged colour. White text stays legible on it.
DARKEST = "#6b1c06"


@dataclass(frozen=True, slots=True)
class Tile:
    text: str = ""
    verdict: Verdict | None = None
    strength: float = 0  # From 0 to 1. A flagged tile darkens with it.


def heat_map(
    title: str,
    columns: Sequence[str],
    rows: Mapping[str, Sequence[Tile]],
    *,
    pitch: float = 22,
    note: str = "",
) -> Chart:
    """One tile for each row and column. `pitch` is a row's height in points."""
    width = (WIDTH - LABELS) / len(columns)
    headings = [textwrap.wrap(name, int(width / 3.5), max_lines=4) for name in columns]
    top = LINE * max(map(len, headings)) + 4
    bottom = top + pitch * len(rows)
    canvas = Canvas(bottom + KEY)
    for place, lines in enumerate(headings):
        for up, line in enumerate(reversed(lines)):
            x, y = LABELS + (place + 0.5) * width, top - 7.0 - LINE * up
            canvas.text(x, y, line, align="center", colour=paint.NAVY, bold=True, size=6.8)
    for down, (label, tiles) in enumerate(rows.items()):
        y = top + pitch * (down + 0.5)
        lines = textwrap.wrap(label, 32, max_lines=2, placeholder="…") if pitch >= 20 else []
        for place, line in enumerate(lines or [clipped(label, 32)]):
            canvas.text(0, y + 9 * (place - max(len(lines) - 1, 0) / 2), line)
        for place, tile in enumerate(tiles):
            _draw_tile(canvas, tile, LABELS + (place + 0.5) * width, y, width, pitch)
    _draw_key(canvas, bottom + KEY - 7)
    narrow = [
        ChartRow(label, column, tile.text, tile.verdict)
        for label, tiles in rows.items()
        for column, tile in zip(columns, tiles, strict=True)
        if tile.text or tile.verdict
    ]
    return Chart(title, canvas.svg(), note, rows=narrow)


def _draw_tile(canvas: Canvas, tile: Tile, x: float, y: float, width: float, height: float) -> None:
    flagged = tile.verdict == "flagged"
    fill = _flagged_fill(tile.strength) if flagged else FILLS[tile.verdict]
    canvas.box(x - width / 2 + 1, x + width / 2 - 1, y - height / 2 + 1, y + height / 2 - 1, fill)
    ink = paint.WHITE if flagged else paint.INK if tile.verdict else paint.MUTED
    half = 2 * len(tile.text) + 1.5 if tile.text else 0
    if tile.verdict:
        mark = replace(MARKS[tile.verdict], size=3.6 if tile.text else 5)
        canvas.mark(x - half, y, replace(mark, colour=paint.WHITE) if flagged else mark)
    if tile.text:
        shift = 3.2 if tile.verdict else 0
        canvas.text(x + shift, y, tile.text, align="center", colour=ink, bold=flagged, size=7.3)


def _flagged_fill(strength: float) -> str:
    share = min(max(strength, 0), 1)
    pale = [1 - PALEST * (1 - channel) for channel in to_rgb(paint.RUST)]
    red, green, blue = (a + share * (b - a) for a, b in zip(pale, to_rgb(DARKEST), strict=True))
    return to_hex((red, green, blue))


def _draw_key(canvas: Canvas, y: float) -> None:
    x: float = LABELS
    for verdict in MARKS:
        name = {"flagged": "flagged (darker is larger)", None: "not judged"}.get(verdict, verdict)
        _draw_tile(canvas, Tile(verdict=verdict, strength=0.3), x + 8, y, 16, 12)
        canvas.text(x + 19, y, str(name), colour=paint.MUTED, size=7.5)
        x += 34 + 3.3 * len(str(name))
