"""A matplotlib figure drawn on in points from its top left corner, and saved as inline SVG.

Charts have no Axes: their many hidden artists would cost more than the rest of the report.
"""

import io
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal
from xml.etree import ElementTree

from matplotlib import rc_context
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D

from screenaudit.report.drawing.fonts import FAMILY, FONT_FILES
from screenaudit.results.numbers import plain
from screenaudit.results.wording import printable

WIDTH = 504  # The text block of a Letter page.
INK = "#1c2530"
MUTED = "#58636f"
RULE = "#d5dae0"
BAND = "#e2ebf2"
NAVY = "#1d3a5c"
STEEL = "#8fa6bd"
RUST = "#a5300f"
OCHRE = "#8a6200"
TEAL = "#14655e"
WHITE = "#ffffff"
Align = Literal["left", "center", "right"]
_SAVING = threading.Lock()  # matplotlib's settings belong to the whole process.


@dataclass(frozen=True, slots=True)
class Mark:
    shape: str
    colour: str
    filled: bool
    size: float


@dataclass(frozen=True, slots=True)
class Axis:
    """Maps values onto a stretch of the canvas."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def covering(cls, values: Sequence[float], start: float, end: float) -> "Axis":
        low, high = min(values, default=0), max(values, default=0)
        margin = (high - low) * 0.06 or abs(high) or 1
        return cls(low - margin, high + margin, start, end)

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)

    def ticks(self, most: int = 5) -> list[float]:
        ticks = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(self.low, self.high)
        return [float(tick) for tick in ticks if self.low <= tick <= self.high]


class _Label(Text):
    """The SVG aligns it, so matplotlib need not measure it, which takes half of a chart's time."""

    def draw(self, renderer: RendererBase) -> None:
        if text := self.get_text():
            style = renderer.new_gc()
            style.set_foreground(self.get_color())
            x, y = self.get_transform().transform(self.get_position())
            y = renderer.get_canvas_width_height()[1] - y
            renderer.draw_text(style, x, y, text, self.get_fontproperties(), 0.0, mtext=self)


class Canvas:
    def __init__(self, height: float) -> None:
        self._figure = Figure(figsize=(WIDTH / 72, height / 72), frameon=False)
        flipped = Affine2D().scale(1 / 72, -1 / 72).translate(0, height / 72)
        self._points = flipped + self._figure.dpi_scale_trans

    def text(
        self,
        x: float,
        y: float,
        text: str,
        *,
        align: Align = "left",
        colour: str = INK,
        bold: bool = False,
        size: float = 8,
    ) -> None:
        """One line of text, centred on `y`. Dollar signs and markup are printed as they are."""
        # By name, since matplotlib 3.10 cannot write a numeric weight to SVG.
        weight, file = ("bold", FONT_FILES[700]) if bold else ("normal", FONT_FILES[400])
        font = FontProperties(family=FAMILY, weight=weight, size=size, fname=file)
        line = printable(text)
        artist = _Label(x, y + size * 0.35, line, color=colour, ha=align, fontproperties=font)
        artist.set_transform(self._points)
        self._figure.add_artist(artist)

    def line(
        self,
        xs: Sequence[float],
        ys: Sequence[float],
        colour: str = RULE,
        width: float = 0.5,
        dashes: Sequence[float] = (),
    ) -> None:
        line = Line2D(xs, ys, color=colour, linewidth=width, solid_capstyle="butt")
        line.set(transform=self._points, linestyle=(0, dashes) if dashes else "-")
        self._figure.add_artist(line)

    def box(self, left: float, right: float, top: float, bottom: float, colour: str) -> None:
        box = Rectangle((left, top), right - left, bottom - top, facecolor=colour, linewidth=0)
        box.set_transform(self._points)
        self._figure.add_artist(box)

    def mark(self, x: float, y: float, mark: Mark) -> None:
        style = MarkerStyle(mark.shape)
        outline = style.get_path().transformed(
            style.get_transform() + Affine2D().scale(mark.size, -mark.size).translate(x, y)
        )
        fill = mark.colour if mark.filled else WHITE
        point = PathPatch(outline, edgecolor=mark.colour, facecolor=fill, linewidth=0.9)
        point.set(transform=self._points, zorder=3)
        self._figure.add_artist(point)

    def tick(
        self, x: float, y: float, value: float, suffix: str = "", *, align: Align = "center"
    ) -> None:
        self.text(x, y, tick_text(value) + suffix, align=align, colour=MUTED, size=7)

    def grid(self, up: Axis, edges: Sequence[float], suffix: str = "") -> None:
        """A line from edge to edge at each tick, with its label on the left."""
        for tick in up.ticks():
            self.line(edges, [up(tick)] * 2)
            self.tick(edges[0] - 4, up(tick), tick, suffix, align="right")

    def svg(self) -> str:
        drawing = io.StringIO()
        # The text stays text, so the page's fonts supply the glyphs that ours lacks.
        with _SAVING, rc_context({"svg.fonttype": "none", "savefig.bbox": "standard"}):
            self._figure.savefig(drawing, format="svg")
        return _inline(ElementTree.fromstring(drawing.getvalue()))


def tick_text(value: float) -> str:
    return plain(round(value, 12) + 0)  # Adding 0 takes the sign from -0.


def _inline(drawing: ElementTree.Element) -> str:
    """An SVG document as markup for a page.

    Left as they are, matplotlib's style rule would reach the whole page, its group ids would
    repeat, and WeasyPrint would read each `style` attribute twice.
    """
    inline = ElementTree.Element("svg", drawing.attrib)
    for element in drawing.iter():
        tag = element.tag.rpartition("}")[2]
        if tag in ("path", "text"):
            attributes = {**element.attrib, **_declarations(element)}
            del attributes["style"]
            ElementTree.SubElement(inline, tag, attributes).text = element.text
    return ElementTree.tostring(inline, encoding="unicode")


def _declarations(element: ElementTree.Element) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in element.attrib["style"].split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs}
