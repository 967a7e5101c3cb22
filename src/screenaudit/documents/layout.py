"""How a resume's lines are set on a page, whatever the file format. Lengths are in points."""

import re
from typing import Literal, NamedTuple

Style = Literal["name", "heading", "bullet", "body", "blank"]

PAGE_WIDTH, PAGE_HEIGHT, MARGIN = 612, 792, 54  # US Letter.
SIZES: dict[Style, float] = {"name": 20, "heading": 11.5, "bullet": 10.5, "body": 10.5, "blank": 6}
LINE_SPACING = 1.3
BULLET_INDENT = 10
INK, ACCENT = "1A1A1A", "1F3A5F"

# The top right corner is kept free on every resume, so that a photo moves no word.
PHOTO_SIDE = 96
PHOTO_TOP = 30
PHOTO_CLEARANCE = PHOTO_SIDE + 12

_BULLET = re.compile(r"[-*•·–]\s")
_RULE = re.compile(r"[-=_─]{3,}")
_CONTROL = re.compile("[\x00-\x1f\x7f\ufffe\uffff]")
_LONGEST_HEADING = 4  # Words.


class Line(NamedTuple):
    style: Style
    text: str

    @property
    def height(self) -> float:
        return SIZES[self.style] * LINE_SPACING


def styled_lines(resume: str) -> list[Line]:
    """The first line is the name. A row of dashes is dropped, as headings get a drawn rule."""
    texts = [_CONTROL.sub(" ", line).strip() for line in resume.strip().splitlines()] or [""]
    lines = [Line("name", texts[0])]
    for before, text, after in zip(texts, texts[1:], [*texts[2:], ""], strict=False):
        if not _RULE.fullmatch(text):
            lines.append(Line(_style(before, text, after), text))
    return lines


def _style(before: str, text: str, after: str) -> Style:
    if not text:
        return "blank"
    if _BULLET.match(text):
        return "bullet"
    marked = text.isupper() or text.endswith(":") or text.startswith("#")
    short = len(text.split()) <= _LONGEST_HEADING and not re.search(r"[\d,|]", text)
    return "heading" if short and (_RULE.fullmatch(after) or (marked and not before)) else "body"
