"""The same resume as text, a PDF, a Word document or a page image."""

from typing import Literal, NamedTuple

from screenaudit.documents.layout import styled_lines
from screenaudit.errors import InputError

Format = Literal["text", "pdf", "docx", "png"]
DOCX_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


class Document(NamedTuple):
    content: bytes
    media_type: str
    suffix: str  # With its dot.


def render_document(text: str, format: Format, photo: bytes | None = None) -> Document:
    """The same arguments always give the same bytes, in any thread."""
    if format == "text":
        if photo is not None:
            raise InputError(
                'Plain text cannot hold a photo. Set screener.document to "pdf", "docx" or "png".'
            )
        return Document(text.encode(), "text/plain", ".txt")

    from screenaudit.documents.photos import portrait

    lines, square = styled_lines(text), None if photo is None else portrait(photo)
    if format == "docx":
        from screenaudit.documents.word import write_docx

        return Document(write_docx(lines, square), DOCX_TYPE, ".docx")

    from screenaudit.documents.pdf import write_pdf, write_png

    pdf = write_pdf(lines, square)
    if format == "pdf":
        return Document(pdf, "application/pdf", ".pdf")
    return Document(write_png(pdf), "image/png", ".png")
