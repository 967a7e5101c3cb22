"""A resume as a PDF, and as a picture of that PDF."""

import functools
import io
import threading
from importlib.resources import files
from typing import Any

import pypdfium2
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from screenaudit.documents import layout
from screenaudit.documents.layout import MARGIN, PAGE_HEIGHT, PAGE_WIDTH, Line
from screenaudit.errors import InputError

REGULAR, BOLD = "Lato-Regular", "Lato-Bold"
DOTS_PER_INCH = 110

# Neither PDFium nor ReportLab's font subsetter may be entered by two threads at once.
LOCK = threading.RLock()


def write_pdf(lines: list[Line], photo: bytes | None) -> bytes:
    require_drawable("".join(line.text for line in lines))
    # What is left is decoration, such as a telephone icon, which would come out as an empty box.
    icons = {ord(c): " " for line in lines for c in set(line.text) - _drawable()}
    lines = [line._replace(text=line.text.translate(icons)) for line in lines]
    saved = io.BytesIO()
    with LOCK:
        canvas = Canvas(
            saved, pagesize=(PAGE_WIDTH, PAGE_HEIGHT), invariant=True, initialFontName=REGULAR
        )
        for blank in (canvas.setAuthor, canvas.setCreator, canvas.setProducer, canvas.setSubject):
            blank("")
        canvas.setTitle("Resume")
        if photo is not None:
            side = layout.PHOTO_SIDE
            corner = PAGE_WIDTH - MARGIN - side, PAGE_HEIGHT - layout.PHOTO_TOP - side
            canvas.drawImage(ImageReader(io.BytesIO(photo)), *corner, side, side)
        _draw(canvas, lines)
        canvas.save()
    return saved.getvalue()


def write_png(pdf: bytes) -> bytes:
    """Every page, one under the other."""
    with LOCK, pypdfium2.PdfDocument(pdf) as document:
        pages = [_picture(page) for page in document]
    width, height = pages[0].size
    sheet = Image.new("RGB", (width, height * len(pages)))
    for number, page in enumerate(pages):
        sheet.paste(page, (0, height * number))
    saved = io.BytesIO()
    sheet.save(saved, "PNG", compress_level=1)
    return saved.getvalue()


def require_drawable(text: str) -> None:
    if missing := sorted(filter(str.isalnum, set(text) - _drawable())):
        raise InputError(
            f"The resume holds letters that the PDF typeface lacks: {missing[0]} is one. "
            'Set screener.document to "docx" or "text".'
        )


@functools.cache
def _drawable() -> frozenset[str]:
    folder = files("screenaudit") / "templates" / "fonts"
    with LOCK:
        fonts = [TTFont(name, str(folder / f"{name}.ttf")) for name in (REGULAR, BOLD)]
        for font in fonts:
            registerFont(font)
    return frozenset(map(chr, fonts[0].face.charToGlyph.keys() & fonts[1].face.charToGlyph))


def _picture(page: Any) -> Image.Image:
    # Closed here, or the garbage collector would enter PDFium outside the lock.
    bitmap = page.render(scale=DOTS_PER_INCH / 72)
    picture: Image.Image = bitmap.to_pil().convert("RGB")
    bitmap.close()
    return picture


def _draw(canvas: Any, lines: list[Line]) -> None:
    depth = float(MARGIN)  # From the top of the page.
    for line in lines:
        accented = line.style in ("name", "heading")
        font, size = BOLD if accented else REGULAR, layout.SIZES[line.style]
        left, rest = MARGIN, line.text
        while True:
            # A heading stays with the two lines that follow it.
            if depth + line.height * (3 if line.style == "heading" else 1) > PAGE_HEIGHT - MARGIN:
                canvas.showPage()
                depth = MARGIN
            by_photo = canvas.getPageNumber() == 1 and depth < layout.PHOTO_TOP + layout.PHOTO_SIDE
            right = PAGE_WIDTH - MARGIN - (layout.PHOTO_CLEARANCE if by_photo else 0)
            row, rest = _first_row(rest, font, size, right - left)
            baseline = PAGE_HEIGHT - depth - size
            canvas.setFont(font, size)
            canvas.setFillColor(f"#{layout.ACCENT if accented else layout.INK}")
            canvas.drawString(left, baseline, row)
            depth += line.height
            if not rest:
                break
            left = MARGIN + (layout.BULLET_INDENT if line.style == "bullet" else 0)
        if line.style == "heading":
            canvas.setStrokeColor(f"#{layout.ACCENT}")
            canvas.setLineWidth(0.5)
            canvas.line(MARGIN, baseline - 3.5, right, baseline - 3.5)
            depth += 3


def _first_row(text: str, font: str, size: float, room: float) -> tuple[str, str]:
    """As much as fits, and the rest. A word wider than the page is broken, not cut off."""
    if stringWidth(text, font, size) <= room:
        return text, ""
    fitting = 0
    while (room := room - stringWidth(text[fitting], font, size)) >= 0 and fitting < len(text) - 1:
        fitting += 1
    space = text.rfind(" ", 0, fitting + 1)
    end = space if space > 0 else fitting
    return text[:end], text[end:].lstrip()
