"""HTML to PDF, with nothing fetched but the fonts that ship with the package."""

import contextlib
import io
import sys
from typing import Any

from screenaudit.errors import ScreenauditError
from screenaudit.report.fonts import FONT_FILES

INSTALL_PANGO = {
    "darwin": "brew install pango",
    "win32": "pacman -S mingw-w64-ucrt-x86_64-pango (in an MSYS2 shell)",
}
INSTALL_PANGO_ON_LINUX = (
    "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 "
    "(on Fedora or Red Hat: sudo dnf install pango)"
)


def require_pdf_support() -> None:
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
            f"Install it with: {command}. Or pass --no-pdf for the HTML report alone."
        ) from error
    finally:
        ImageFile.LOAD_TRUNCATED_IMAGES = lenient


def to_pdf(html: str) -> bytes:
    require_pdf_support()
    from weasyprint import HTML
    from weasyprint.text.fonts import FontConfiguration

    document = HTML(string=html, url_fetcher=_font_fetcher())
    return bytes(document.write_pdf(font_config=FontConfiguration()))


def _font_fetcher() -> Any:
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    fonts = {path.as_uri(): path for path in FONT_FILES.values()}

    class FontFetcher(URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: object = None) -> Any:
            if url not in fonts:
                raise ValueError(f"A report loads only its own fonts, not {url}")
            return URLFetcherResponse(url, fonts[url].read_bytes(), {"Content-Type": "font/ttf"})

    return FontFetcher()
