"""A page to a tagged PDF/A-3a, with nothing fetched but its logo and the fonts of the package."""

import base64
import contextlib
import datetime
import io
import logging
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from html import escape
from typing import Any

from screenaudit.errors import ScreenauditError
from screenaudit.report.fonts import FONT_FILES, foreign_letters, missing_font_advice
from screenaudit.report.frame import Page
from screenaudit.results.files import RESULTS_FILE
from screenaudit.results.presentation import LOGO_PREFIX

INSTALL_PANGO = {
    "darwin": "brew install pango",
    "win32": "pacman -S mingw-w64-ucrt-x86_64-pango (in an MSYS2 shell)",
}
INSTALL_PANGO_ON_LINUX = (
    "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 "
    "(on Fedora or Red Hat: sudo dnf install pango)"
)
STAND_IN = "?"
ON_PAGE = "on-page-"
FITS = ("roomy", "tight", "tighter")  # Classes of report.css.
_RENDERING = threading.Lock()

# Without a handler, its remarks on the dates inside a font would reach the terminal.
logging.getLogger("fontTools").addHandler(logging.NullHandler())


def require_pdf_support(instead: str = "for the HTML report alone") -> None:
    """Raise an error that gives the install command if this machine cannot make a PDF."""
    from PIL import ImageFile

    # Importing WeasyPrint tells Pillow to accept damaged pictures, users' photos among them.
    lenient = ImageFile.LOAD_TRUNCATED_IMAGES
    try:
        # WeasyPrint prints advice of its own before it fails.
        with contextlib.redirect_stdout(io.StringIO()):
            import weasyprint  # noqa: F401
    except OSError as error:
        command = INSTALL_PANGO.get(sys.platform, INSTALL_PANGO_ON_LINUX)
        raise ScreenauditError(
            "A PDF needs the Pango library, which could not be loaded. "
            f"Install it with: {command}. Or pass --no-pdf {instead}."
        ) from error
    finally:
        ImageFile.LOAD_TRUNCATED_IMAGES = lenient


def to_pdf(page: Page, warn: Callable[[str], None] = warnings.warn) -> bytes:
    """The same page gives the same bytes, given the same libraries and fonts."""
    require_pdf_support()
    from weasyprint import Attachment

    made = datetime.datetime.combine(page.frame.date, datetime.time(), datetime.UTC)
    attachments = []
    if page.frame.results_json is not None:
        attachments.append(
            Attachment(
                file_obj=io.BytesIO(page.frame.results_json),
                name=RESULTS_FILE,
                description="Every figure of this document, unrounded",
                relationship="Source",
                created=made,
                modified=made,
            )
        )
    with _RENDERING, _fonts_dated(made):
        head, tag, body = page.html.partition("<body")
        # PDF/A forbids the empty box that would be drawn for them.
        if missing := _without_font(foreign_letters(body)):
            warn(missing_font_advice(missing, STAND_IN))
            body = body.translate(dict.fromkeys(map(ord, missing), STAND_IN))
        document = _laid_out(head + tag + body)
        return bytes(document.write_pdf(pdf_variant="pdf/a-3a", attachments=attachments))


def _laid_out(html: str) -> Any:
    """The pages, in the largest type that puts an element with the id on-page-N on page N."""
    from weasyprint import HTML
    from weasyprint.text.fonts import FontConfiguration

    for fit in FITS:
        source = HTML(
            string=html.replace("<body>", f'<body class="{fit}">', 1), url_fetcher=_fetcher()
        )
        document = source.render(font_config=FontConfiguration())
        if all(
            name == f"{ON_PAGE}{number}"
            for number, page in enumerate(document.pages, 1)
            for name in page.anchors
            if name.startswith(ON_PAGE)
        ):
            break
    return document


def _without_font(letters: str) -> str:
    """Those of the letters that no font of this machine has, found by drawing them."""
    from weasyprint import HTML

    if not letters:
        return ""
    trial = HTML(string=f'<p style="font-family: sans-serif">{escape(" ".join(letters))}').render()
    trial.write_pdf()
    missing = {point for font in trial.fonts.values() for point in font.missing}
    return "".join(letter for letter in letters if ord(letter) in missing)


@contextlib.contextmanager
def _fonts_dated(made: datetime.datetime) -> Iterator[None]:
    """fontTools stamps each font that it subsets with the time, unless this variable is set."""
    name = "SOURCE_DATE_EPOCH"
    before = os.environ.get(name)
    os.environ[name] = str(max(0, int(made.timestamp())))
    try:
        yield
    finally:
        if before is None:
            del os.environ[name]
        else:
            os.environ[name] = before


def _fetcher() -> Any:
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    fonts = {path.as_uri(): path for path in FONT_FILES.values()}

    class OwnFiles(URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: object = None) -> Any:
            if url.startswith(LOGO_PREFIX):
                logo = base64.b64decode(url.removeprefix(LOGO_PREFIX))
                return URLFetcherResponse(url, logo, {"Content-Type": "image/png"})
            if url not in fonts:
                raise ValueError(f"A report loads only its own fonts and logo, not {url}")
            return URLFetcherResponse(url, fonts[url].read_bytes(), {"Content-Type": "font/ttf"})

    return OwnFiles()
