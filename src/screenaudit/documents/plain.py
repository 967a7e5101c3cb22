"""The plain text of a document, such as a job posting, in whatever format it was saved."""

import re
from pathlib import Path, PurePath

from screenaudit.documents.extract import MOST_BYTES, docx_text, tidied
from screenaudit.documents.markup import html_text, markdown_text, rtf_text
from screenaudit.documents.pdf_lines import pdf_text
from screenaudit.documents.user_files import MEGABYTE, decode_text, read_user_file
from screenaudit.errors import InputError

SAVE_AGAIN = "Save it as text, Markdown, HTML, RTF, DOCX or PDF."

_HTML_TAG = re.compile(r"<(?:!doctype html|html\b|br ?/?>|/(?:p|div|li|h[1-6]|td|body)>)", re.I)
_MARKDOWN = re.compile(r"^#{1,6} \S|^\*\*[^*\n]+\*\*", re.MULTILINE)
_BULLET = re.compile(r"^(?:[•·‣\u2043∙○□✓✔►] ?|[-*+–] )(?=\S)")


def read_document(path: Path, what: str) -> str:
    """The text of a text, Markdown, HTML, RTF, DOCX or PDF file. `what` names it in errors."""
    content = read_user_file(path, what, most_megabytes=MOST_BYTES // MEGABYTE)
    try:
        return plain_text(content, path.name)
    except InputError as error:
        raise InputError(f"The {what} {path} cannot be used. {error}") from None


def plain_text(content: bytes, name: str) -> str:
    """One line for each heading, paragraph and list item. List items start with "- ".

    The content tells the format, since files are often saved under the wrong ending. Only
    Markdown may need the name. An InputError quotes neither.
    """
    if not content.strip():
        raise InputError("It is empty.")
    text = tidied(_read(content, PurePath(name).suffix.lower()))
    lines = (_BULLET.sub("- ", " ".join(line.split())) for line in text.splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines))


def _read(content: bytes, suffix: str) -> str:
    if b"%PDF-" in content[:1024]:
        return pdf_text(content)
    if content.startswith(b"PK\x03\x04"):
        return docx_text(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"It needs a password, or is in Word's old format. {SAVE_AGAIN}")
    text = decode_text(content)
    if text.lstrip().startswith("{\\rtf"):
        return rtf_text(text)
    if "\0" in text or suffix in (".pdf", ".docx"):
        raise InputError(f"It is damaged, or is not a document. {SAVE_AGAIN}")
    if suffix in (".md", ".markdown"):
        return markdown_text(text)
    if suffix in (".html", ".htm") or _HTML_TAG.search(text):
        return html_text(text)
    return markdown_text(text) if _MARKDOWN.search(text) else text
