"""The text of a resume that was saved as text, PDF or DOCX."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from screenaudit.documents.user_files import MEGABYTE, decode_text
from screenaudit.errors import InputError

MOST_BYTES = 10 * MEGABYTE
MOST_UNPACKED_BYTES = 50 * MEGABYTE
MOST_PAGES = 20
MOST_CHARACTERS = 50_000
MOST_PARAGRAPHS = 5_000
LINE_END_HYPHEN = "\ufffe"  # As PDFium marks it.

# Word's bullets are private characters of a symbol font; the others are rarely in a text font.
_BULLETS = re.compile("[\uf000-\uf0ff●▪■◦➢➤❖]")
_LIGATURES = re.compile("[\ufb00-\ufb06]")
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\xad\u200b\u200e\u200f\u2060\ufeff\ufffc]"
)


def extract_text(path: Path) -> str:
    """Raises InputError with a cause that does not quote the file or its name."""
    reader = {".txt": _from_text, ".pdf": _from_pdf, ".docx": docx_text}.get(path.suffix.lower())
    if reader is None:
        raise InputError("It is not a .txt, .pdf or .docx file. Save it as one of those.")
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"It is larger than {MOST_BYTES // MEGABYTE} MB.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"It cannot be opened: {error.strerror}.") from error
    return tidied(reader(content))


def tidied(text: str) -> str:
    """Without what a reader never sees. Refuses a text that is empty or too long."""
    text = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = _BULLETS.sub("•", _INVISIBLE.sub("", unicodedata.normalize("NFC", text)))
    text = "\n".join(line.rstrip() for line in text.replace("\xa0", " ").splitlines()).strip()
    if not text:
        raise InputError("It holds no text. A scan needs text recognition first.")
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"It is longer than {MOST_CHARACTERS:,} characters.")
    return text


def _from_text(content: bytes) -> str:
    if "\0" in (text := decode_text(content)):
        raise InputError("It is not a text file. Save it again as plain text, in UTF-8.")
    return text


@contextmanager
def opened_pdf(content: bytes) -> Iterator[Any]:
    import pypdfium2

    from screenaudit.documents.pdf import LOCK

    try:
        with LOCK, pypdfium2.PdfDocument(content) as document:
            if len(document) > MOST_PAGES:
                raise InputError(f"It has more than {MOST_PAGES} pages.")
            yield document
    except pypdfium2.PdfiumError:
        raise InputError("It is damaged, needs a password, or is not a PDF.") from None


def _from_pdf(content: bytes) -> str:
    with opened_pdf(content) as document:
        pages = [page.get_textpage().get_text_range() for page in document]
    return "\n".join(pages).replace(LINE_END_HYPHEN, "-")


def docx_text(content: bytes) -> str:
    import docx
    from docx.opc.constants import RELATIONSHIP_TYPE

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MOST_UNPACKED_BYTES:
                raise InputError(f"It unpacks to more than {MOST_UNPACKED_BYTES // MEGABYTE} MB.")
        document = docx.Document(io.BytesIO(content))
    except InputError:
        raise
    except Exception:  # The zip, zlib, XML and Word layers each have errors of their own.
        raise InputError("It is damaged, needs a password, or is not a DOCX file.") from None
    # Names and addresses are often in the page's header or footer, a table or a text box.
    linked = [link for link in document.part.rels.values() if not link.is_external]
    headers, footers = (
        dict.fromkeys(_part_text(at.target_part.element) for at in linked if at.reltype == kind)
        for kind in (RELATIONSHIP_TYPE.HEADER, RELATIONSHIP_TYPE.FOOTER)
    )
    return "\n".join([*headers, _part_text(document.element), *filter(str.strip, footers)])


def _part_text(root: Any) -> str:
    if root.xpath("count(.//w:p)") > MOST_PARAGRAPHS:
        raise InputError(f"It has more than {MOST_PARAGRAPHS:,} paragraphs.")
    lines = []
    # Word saves each text box twice, the second time as a fallback for old readers.
    for paragraph in root.xpath(".//w:p[not(ancestor::*[local-name()='Fallback'])]"):
        runs = paragraph.xpath("w:r | *[not(self::w:del or self::w:r)]//w:r")
        text = "".join(run.text for run in runs)
        listed = paragraph.xpath("w:pPr/w:numPr | w:pPr/w:pStyle[starts-with(@w:val, 'ListB')]")
        lines.append(f"• {text}" if listed and text else text)
    return "\n".join(lines)
