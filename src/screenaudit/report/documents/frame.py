"""The page that every document shares: its templates, typeface, letterhead and paper."""

import base64
import datetime
import hashlib
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from xml.sax.saxutils import escape

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from screenaudit.report.drawing.fonts import FAMILY, FONT_FILES
from screenaudit.report.parts import words
from screenaudit.report.parts.blocks import numbered
from screenaudit.report.parts.difference import marked
from screenaudit.report.remarks.model import NO_REMARKS, Words
from screenaudit.report.remarks.prose import prose
from screenaudit.results import numbers, wording
from screenaudit.results.presentation import Presentation

# Control characters, which a PDF's metadata cannot hold, and those that reorder nearby text.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Frame:
    """What base.html and the masthead need, whatever the document is about."""

    kind: str  # Such as "Fairness audit". It opens the running header.
    title: str
    date: datetime.date
    version: str
    presentation: Presentation
    results_json: bytes | None = None  # What the document was made from. Its PDF carries a copy.
    remarks: Words = NO_REMARKS  # Likewise. Its legend is on every page.
    notice: str = ""  # What has since put it out of date. It stands above the verdict.

    @property
    def results_sha256(self) -> str | None:
        return None if self.results_json is None else hashlib.sha256(self.results_json).hexdigest()


@dataclass(frozen=True, slots=True)
class Page:
    html: str  # Refers to the fonts by their files, which WeasyPrint loads faster.
    frame: Frame

    def self_contained(self) -> str:
        html = self.html
        for path in FONT_FILES.values():
            html = html.replace(path.as_uri(), _embedded(path), 1)
        return html


@cache
def _embedded(font: Path) -> str:
    return f"data:font/ttf;base64,{base64.b64encode(font.read_bytes()).decode()}"


def render(template: str, frame: Frame, **variables: object) -> Page:
    """Fill a template that extends base.html."""
    html = report_environment().get_template(template).render(frame=frame, **variables)
    return Page(printable(html), frame)


def printable(html: str) -> str:
    return _UNPRINTABLE.sub(" ", html)


def _described(svg: str, description: str) -> str:
    """A chart with the text that a screen reader speaks for it."""
    return svg.replace(">", f"><title>{escape(description)}</title>", 1)


@cache
def report_environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("screenaudit"),
        autoescape=True,
        undefined=StrictUndefined,
    )
    environment.filters.update(
        clipped=words.clipped,
        counted=numbers.counted,
        described=_described,
        expiry=words.expiry,
        field_name=words.field_name,
        full_stop=words.full_stop,
        job_place=words.job_place,
        kind=lambda block: type(block).__name__,
        listed=wording.listed,
        long_date=words.long_date,
        mid_sentence=wording.mid_sentence,
        numbered=numbered,
        plain=numbers.plain,
        prose=prose,
        thousands=numbers.count,
        titled=words.titled,
    )
    environment.globals.update(
        column=Markup('<col style="width: {}%">').format,
        font_family=FAMILY,
        font_urls={weight: path.as_uri() for weight, path in FONT_FILES.items()},
        marked=marked,
        section_url="#section-{}".format,
    )
    return environment
