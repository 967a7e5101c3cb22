"""Whose report it is, and how it looks. Nothing here bears on a figure."""

import base64
import io
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, field_validator

from screenaudit.results.base import Frozen
from screenaudit.results.places import Places

LOGO_PREFIX = "data:image/png;base64,"
LOGO_PIXELS = (640, 128)  # Over 300 dots an inch, as printed.

_Words = Annotated[str, AfterValidator(lambda text: " ".join(text.split()) or None)]


class Letterhead(Frozen):
    independence: _Words | None = Field(default=None, max_length=600)  # The auditor's own words.
    # Given as a Path and kept as a data URL, so that results.json alone can make a report.
    logo: str | None = Field(default=None, max_length=400_000, repr=False)
    paper: Literal["letter", "a4"] = "letter"
    laws: Places = ()  # For the law table, besides the places where the jobs are.

    @field_validator("paper", mode="before")
    @classmethod
    def _in_any_case(cls, paper: object) -> object:
        return paper.strip().lower() if isinstance(paper, str) else paper

    @field_validator("logo", mode="before")
    @classmethod
    def _embedded(cls, logo: object) -> object:
        # Only a Path is opened. Text may come from someone else's results.json.
        if isinstance(logo, Path):
            return LOGO_PREFIX + base64.b64encode(_small_png(logo, str(logo))).decode()
        if isinstance(logo, str):
            if not logo.startswith(LOGO_PREFIX):
                raise ValueError("give the logo as a pathlib.Path")
            stored = base64.b64decode(logo.removeprefix(LOGO_PREFIX), validate=True)
            _small_png(io.BytesIO(stored), "the stored logo")
        return logo


class Presentation(Letterhead):
    """The spec's [report] table."""

    organisation: _Words | None = Field(default=None, max_length=120)
    auditor: _Words | None = Field(default=None, max_length=120)


def _small_png(source: Path | io.BytesIO, name: str) -> bytes:
    """The picture upright, on white and without metadata."""
    from PIL import Image

    from screenaudit.pictures import MOST_PIXELS, on_white, upright

    try:
        image = upright(source)
    except Image.DecompressionBombError:
        raise ValueError(f"{name} has over {MOST_PIXELS:,} pixels. Scale it down") from None
    except (OSError, SyntaxError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "It must be a PNG, JPEG or WebP picture"
        raise ValueError(f"{name} cannot be read. {cause}") from None
    image.thumbnail(LOGO_PIXELS, Image.Resampling.LANCZOS)
    saved = io.BytesIO()
    on_white(image).save(saved, "PNG")
    return saved.getvalue()
