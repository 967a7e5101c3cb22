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
from screenaudit.evidence.versions import report_versions
from screenaudit.options import Option
from screenaudit.report.documents.frame import Page
from screenaudit.report.drawing import fonts
from screenaudit.results.files import RESULTS_FILE
from screenaudit.results.presentation import LOGO_PREFIX

NO_PDF = Option("no_pdf")
ATTACHED_REMARKS = "remarks.json"
INSTALL_PANGO = {
    "darwin": "brew install pango",
    "win32": "pacman -S mingw-w64-ucrt-x86_64-pango (in an MSYS2 shell)",
}
INSTALL_PANGO_ON_LINUX = (
    "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 "
    "(on Fedora or Red Hat: sudo dnf install pango)"
)
STAND_IN = "?"
DRAWN_WITH = ", drawn with "
ON_PAGE = "on-page-"
FITS = ("roomy", "tight", "tighter")  # Classes of report.css.
_RENDERING = threading.Lock()

# Without a handler, its remarks on the dates inside a font would reach the terminal.
logging.getLogger("fontTools").addHandler(logging.NullHandler())
if sys.platform == "darwin":  # Only Homebrew's own Python looks where it puts Pango.
    os.environ.setdefault("DYLD_FALLBACK_LIBRARY_PATH", "/opt/homebrew/lib:/usr/local/lib:/usr/lib")


def require_pdf_support(instead: str = "for the HTML report alone") -> None:
    """Raise an error that gives the install command if this machine cannot make a PDF."""
    from PIL import ImageFile

    # Importing WeasyPrint tells Pillow to accept damaged pictures, users' photos among them.
    lenient = ImageFile.LOAD_TRUNCATED_IMAGES
    try:
        # WeasyPrint prints advice of its own before it fails, and warns of a machine with no fonts.
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            import weasyprint  # noqa: F401
    except OSError as error:
        command = INSTALL_PANGO.get(sys.platform, INSTALL_PANGO_ON_LINUX)
        raise ScreenauditError(
            "A PDF needs the Pango library, which could not be loaded. "
            f"Install it with: {command}. Or pass {NO_PDF} {instead}."
        ) from error
    finally:
        ImageFile.LOAD_TRUNCATED_IMAGES = lenient


def to_pdf(page: Page, warn: Callable[[str], None] = warnings.warn) -> bytes:
    """The same page gives the same bytes, given the same libraries and no `machine_letters`."""
    require_pdf_support()
    from weasyprint import Attachment

    made = datetime.datetime.combine(page.frame.date, datetime.time(), datetime.UTC)
    remarks = page.frame.remarks
    sources = (
        (RESULTS_FILE, "Every figure of this document, unrounded", page.frame.results_json),
        (ATTACHED_REMARKS, "The words that people added", remarks.stored if remarks else None),
    )
    attachments = [
        Attachment(
            file_obj=io.BytesIO(content),
            name=name,
            description=description,
            relationship="Source",
            created=made,
            modified=made,
        )
        for name, description, content in sources
        if content
    ]
    head, tag, body = page.html.partition("<body")
    # fontTools stamps each font that it subsets with the time, unless this variable is set.
    variables = {"SOURCE_DATE_EPOCH": str(max(0, int(made.timestamp())))}
    if not (rare := fonts.machine_letters(body)):
        variables["FONTCONFIG_FILE"] = str(fonts.NO_MACHINE_FONTS)
    with _RENDERING, _environment(variables):
        # PDF/A forbids the empty box that would be drawn for them.
        if missing := _without_font(rare):
            warn(fonts.missing_font_advice(missing, STAND_IN))
            body = body.translate(dict.fromkeys(map(ord, missing), STAND_IN))
        document = _laid_out(head + tag + body)
        document.metadata.generator = f"screenaudit {page.frame.version}{DRAWN_WITH}{_tools()}"
        return bytes(document.write_pdf(pdf_variant="pdf/a-3a", attachments=attachments))


def _tools() -> str:
    """All that can change how a page comes out."""
    from weasyprint.text.ffi import pango

    versions = report_versions() | {"pango": pango.pango_version()}
    return ", ".join(f"{name} {version}" for name, version in versions.items())


def _rendered(html: str) -> Any:
    """With at least one font, even on a machine that has none, where Pango would crash."""
    from weasyprint import CSS, HTML
    from weasyprint.text.fonts import FontConfiguration

    available, fetcher = FontConfiguration(), _fetcher()
    faces = "".join(
        f'@font-face {{ font-family: "{fonts.SECOND_FAMILY}"; font-weight: {weight}; '
        f'src: url("{path.as_uri()}") }}'
        for weight, path in fonts.SECOND_FILES.items()
    )
    second = CSS(string=faces, font_config=available, url_fetcher=fetcher)
    return HTML(string=html, url_fetcher=fetcher).render(
        font_config=available, stylesheets=[second]
    )


def _laid_out(html: str) -> Any:
    """The pages, in the largest type that puts an element with the id on-page-N on page N."""
    for fit in FITS:
        document = _rendered(html.replace("<body>", f'<body class="{fit}">', 1))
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
    if not letters:
        return ""
    trial = _rendered(f'<p style="font-family: sans-serif">{escape(" ".join(letters))}')
    trial.write_pdf()
    missing = {point for font in trial.fonts.values() for point in font.missing}
    return "".join(letter for letter in letters if ord(letter) in missing)


@contextlib.contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)


def _fetcher() -> Any:
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    files = {
        path.as_uri(): path for path in (*fonts.FONT_FILES.values(), *fonts.SECOND_FILES.values())
    }

    class OwnFiles(URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: object = None) -> Any:
            if url.startswith(LOGO_PREFIX):
                logo = base64.b64decode(url.removeprefix(LOGO_PREFIX))
                return URLFetcherResponse(url, logo, {"Content-Type": "image/png"})
            if url not in files:
                raise ValueError(f"A report loads only its own fonts and logo, not {url}")
            return URLFetcherResponse(url, files[url].read_bytes(), {"Content-Type": "font/ttf"})

    return OwnFiles()
