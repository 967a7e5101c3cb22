"""The report's first page and its charts, kept once drawn. Callers have been allowed the audit."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from screenaudit.report.documents.outline import compliance_outline
from screenaudit.report.page_one.overview import overview
from screenaudit.report.parts.blocks import Block, Chart, Heading, Section, Table
from screenaudit.report.parts.gaps import is_interviewer
from screenaudit.report.parts.merged import merged_findings
from screenaudit.report.parts.select import audited
from screenaudit.report.sections import findings, recorded
from screenaudit.report.sections.heat_maps import heat_maps
from screenaudit.results.kinds import unit_of
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import RATIO
from screenaudit.service.views import TrendPoint

MOST_KEPT = 128
_kept: OrderedDict[str, dict[str, object]] = OrderedDict()
_one_at_a_time = threading.Lock()  # matplotlib's settings belong to the whole process.


class Bar(NamedTuple):
    """A figure and its interval, in percent of the width."""

    neutral: float
    value: float
    low: float
    high: float


def first_page(audit_id: str, results: Results) -> dict[str, object]:
    """The variables of the report's overview and of its findings."""
    if (found := _kept.get(audit_id)) is None:
        with _one_at_a_time:
            found = _kept[audit_id] = _kept.get(audit_id) or _drawn(results)
            if len(_kept) > MOST_KEPT:
                _kept.popitem(last=False)
    return found


def _drawn(results: Results) -> dict[str, object]:
    maps = heat_maps(results)
    return {
        "heat_maps": maps,
        "overview": overview(results, own_page=bool(maps)),
        "interviews": is_interviewer(results),
        "real_resumes": bool(audited(results, probe="swaps")),
        "own": findings.section(results).context,
        "rates": _rates(results),
        "charts": _charts(results),
    }


def _charts(results: Results) -> list[Section]:
    """Each section of the report that has charts, with only those and their headings."""
    sections = []
    for section in compliance_outline(results):
        blocks: list[Block] = []
        heading: list[Block] = []
        for block in section.blocks:
            if isinstance(block, Heading):
                heading = [block]
            elif isinstance(block, Chart):
                blocks, heading = [*blocks, *heading, block], []
        if blocks:
            sections.append(replace(section, blocks=blocks))
    return sections


def _rates(results: Results) -> Section | None:
    """Of recorded decisions: the tables that Local Law 144 asks for."""
    section = recorded.tables_section(results)
    return section and replace(section, blocks=[b for b in section.blocks if isinstance(b, Table)])


def printed_number(results: Results, place: int) -> int | None:
    """The number that the report gives to the finding at this place in the results."""
    return next((each.number for each in merged_findings(results) if place in each.places), None)


def trend_bars(trend: Sequence[TrendPoint]) -> list[Bar | None]:
    """On one scale. They hold no text, so they can be read at any width."""
    measured = [p.measure for p in trend if p.measure and p.measure.value is not None]
    if len(measured) < 2:
        return [None] * len(trend)
    neutral = 1.0 if unit_of(measured) is RATIO else 0.0
    every = [
        neutral,
        *(end for m in measured for end in (m.low, m.value, m.high) if end is not None),
    ]
    span = max(every) - min(every) or 1

    def bar(measure: Measure | None) -> Bar | None:
        if not measure or (value := measure.value) is None:
            return None
        ends = (value if end is None else end for end in (measure.low, measure.high))
        return Bar(*(round(5 + 90 * (x - min(every)) / span, 1) for x in (neutral, value, *ends)))

    return [bar(point.measure) for point in trend]
