"""Results to HTML, through the templates."""

import base64
from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from screenaudit.report import words
from screenaudit.report.difference import marked
from screenaudit.report.fonts import FAMILY, FONT_FILES
from screenaudit.report.outline import outline
from screenaudit.report.overview import overview
from screenaudit.report.sections.recorded import set_aside_sentence
from screenaudit.report.select import audited
from screenaudit.report.summary import summary_tables
from screenaudit.results import numbers, wording
from screenaudit.results.model import Results
from screenaudit.results.recorded import Recorded


@dataclass(frozen=True, slots=True)
class Page:
    html: str  # Refers to the fonts by their files, which WeasyPrint loads faster.

    def self_contained(self) -> str:
        html = self.html
        for path in FONT_FILES.values():
            embedded = f"data:font/ttf;base64,{base64.b64encode(path.read_bytes()).decode()}"
            html = html.replace(path.as_uri(), embedded, 1)
        return html


def report_html(results: Results) -> Page:
    return _render(
        "report.html",
        results,
        overview=overview(results),
        sections=outline(results),
        real_resumes=bool(audited(results, probe="swaps")),
    )


def summary_html(results: Results, recorded: Recorded) -> Page:
    tables = summary_tables(results, recorded)
    set_aside = set_aside_sentence(recorded)
    return _render("summary.html", results, recorded=recorded, tables=tables, set_aside=set_aside)


def _render(template: str, results: Results, **variables: object) -> Page:
    return Page(_environment().get_template(template).render(results=results, **variables))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("screenaudit"),
        autoescape=True,
        undefined=StrictUndefined,
    )
    environment.filters.update(
        clipped=words.clipped,
        counted=numbers.counted,
        kind=lambda block: type(block).__name__,
        listed=wording.listed,
        long_date=words.long_date,
        plain=numbers.plain,
        thousands=numbers.count,
        titled=words.titled,
    )
    environment.globals.update(
        font_family=FAMILY,
        font_urls={weight: path.as_uri() for weight, path in FONT_FILES.items()},
        marked=marked,
    )
    return environment
