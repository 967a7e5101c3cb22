"""The text of a PDF with its line wraps undone, which takes the positions of its lines."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from screenaudit.documents.extract import LINE_END_HYPHEN, MOST_CHARACTERS, opened_pdf
from screenaudit.errors import InputError
from screenaudit.text import whole_text

WIDEST_LEADING = 1.4  # Lines that are all farther apart than this are paragraphs of one line.
EDGE = 34  # Points from the top or the bottom within which a browser prints its own lines.

_BULLET = "[•·●▪■◦○➢➤❖\uf000-\uf0ff]"
_STARTS_AFRESH = re.compile(rf"{_BULLET}|[-*–o] |\d+[.)] |[A-Z][\w' /&-]{{2,40}}:")
_PAGE_NUMBER = re.compile(r"(?:page )?\d{1,2}(?: ?(?:of|/) ?\d{1,2})?", re.IGNORECASE)


class _Line(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float
    height: float
    first_word: float  # Its width.


class _Setting(NamedTuple):
    margin: float  # The right one.
    leading: float  # The least distance between two lines, in line heights.


def pdf_text(content: bytes) -> str:
    with opened_pdf(content) as document:
        pages = [(page.get_width(), _page_lines(page)) for page in document]
    lines = [line for _, page in pages for line in page]
    if not lines:
        return ""
    # In a short document no line may reach the margin, so it is taken to mirror the left one.
    mirrored = pages[0][0] - min(line.left for line in lines) - lines[0].height
    drops = (_drop(above, line) for above, line in pairwise(lines))
    setting = _Setting(
        margin=max(mirrored, *(line.right for line in lines)),
        leading=min([WIDEST_LEADING, *(drop for drop in drops if drop > 0.95)]),
    )
    text, first = lines[0].text, lines[0]
    for above, line in pairwise(lines):
        if not _continues(first, above, line, setting):
            text, first = text + "\n", line
        elif not re.search(r"\S[-/]$", above.text):
            text += " "
        text += line.text
    return text


def _continues(first: _Line, above: _Line, line: _Line, setting: _Setting) -> bool:
    """Whether a line goes on with the paragraph that starts at `first` and has reached `above`."""
    if _STARTS_AFRESH.match(line.text) or above.text.endswith(":"):
        return False
    if abs(above.height - line.height) > 0.1 * line.height:
        return False
    if re.match(r"[a-z]+\b", line.text) and above.right > 0.6 * setting.margin:
        return True
    had_room = above.right + line.first_word + line.height / 3 < setting.margin
    if had_room or _drop(above, line) > 1.2 * setting.leading:
        return False
    looks_like_heading = len(line.text.split()) <= 6 and line.text[-1].isalpha()
    hangs = first.text.startswith("•") and line.left > first.left + 1
    return hangs or not (above.text.endswith((".", "!", "?")) and looks_like_heading)


def _drop(above: _Line, line: _Line) -> float:
    return (above.bottom - line.bottom) / max(line.height, 1)


def _page_lines(page: Any) -> list[_Line]:
    lines = list(_lines(page.get_textpage()))
    # A bullet may be a drawn dot, or a character that is written apart from its item.
    marks = [(line.right, line.bottom + line.height / 2) for line in lines if _is_bullet(line)]
    marks += _dots(page)
    kept = []
    for line in lines:
        at_edge = not EDGE < line.bottom + line.height / 2 < page.get_height() - EDGE
        numbered = line in (lines[0], lines[-1]) and _PAGE_NUMBER.fullmatch(line.text)
        if _is_bullet(line) or numbered or (at_edge and _is_printers(line)):
            continue
        marked = any(
            0 <= line.left - x < 3 * line.height and 0 < y - line.bottom < line.height
            for x, y in marks
        )
        kept.append(line._replace(text=f"• {line.text}") if marked else line)
    return kept


def _is_bullet(line: _Line) -> bool:
    return bool(re.fullmatch(_BULLET, line.text))


def _is_printers(line: _Line) -> bool:
    return bool(re.search(r"://|\d+/\d+|\bpage \d", line.text, re.IGNORECASE))


def _dots(page: Any) -> Iterator[tuple[float, float]]:
    from pypdfium2.raw import FPDF_PAGEOBJ_PATH

    for shape in page.get_objects([FPDF_PAGEOBJ_PATH], max_depth=1):
        left, bottom, right, top = shape.get_bounds()
        if 2 < right - left < 7 and abs((right - left) - (top - bottom)) < 0.5:
            yield right, (top + bottom) / 2


def _lines(characters: Any) -> Iterator[_Line]:
    from pypdfium2.raw import FPDFText_GetUnicode

    if characters.count_chars() > MOST_CHARACTERS:
        raise InputError(f"It is longer than {MOST_CHARACTERS:,} characters.")
    codes = (FPDFText_GetUnicode(characters, at) for at in range(characters.count_chars()))
    text = "".join(chr(min(code, 0x10FFFF)) for code in codes).replace("\x02", LINE_END_HYPHEN)
    for found in re.finditer(rf"\S[^\r\n{LINE_END_HYPHEN}]*{LINE_END_HYPHEN}?", text):
        words = found[0].rstrip()
        first, word_end, last = (
            characters.get_charbox(found.start() + at, loose=True)
            for at in (0, len(words.split()[0]) - 1, len(words) - 1)
        )
        yield _Line(
            text=whole_text(words).replace(LINE_END_HYPHEN, "-"),
            left=first[0],
            right=last[2],
            bottom=last[1],
            height=last[3] - last[1],
            first_word=word_end[2] - first[0],
        )
