"""The report's first page and its charts, kept once drawn. Callers have been allowed the audit."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar, cast

from screenaudit.report.drawing.charts import Panel, interval_chart
from screenaudit.report.page_one.overview import overview
from screenaudit.report.parts.blocks import Chart
from screenaudit.report.parts.gaps import is_interviewer
from screenaudit.report.parts.select import audited
from screenaudit.report.parts.tables import kind_heading
from screenaudit.report.parts.words import long_date
from screenaudit.report.sections import findings
from screenaudit.report.sections.heat_maps import heat_maps
from screenaudit.results.kinds import unit_of
from screenaudit.results.model import AUDITED, Results
from screenaudit.service.views import TrendPoint

MOST_KEPT = 128
Drawn = TypeVar("Drawn")
_kept: OrderedDict[Hashable, Any] = OrderedDict()
_one_at_a_time = threading.Lock()  # matplotlib's settings belong to the whole process.


def first_page(audit_id: str, results: Results) -> dict[str, object]:
    """The variables of the report's overview and of its findings."""

    def draw() -> dict[str, object]:
        maps = heat_maps(results)
        return {
            "heat_maps": maps,
            "overview": overview(results, own_page=bool(maps)),
            "interviews": is_interviewer(results),
            "real_resumes": bool(audited(results, probe="swaps")),
            "own": findings.section(results).context,
            "finding_numbers": finding_numbers(results),
        }

    return _once(audit_id, draw)


def finding_numbers(results: Results) -> list[int]:
    """For each finding that the report prints, its number among those of every subject."""
    return [n for n, finding in enumerate(results.findings, 1) if finding.subject == AUDITED]


def trend_chart(trend: Sequence[TrendPoint]) -> Chart | None:
    measured = [point.measure for point in trend if point.measure]
    if len(measured) < 2:
        return None

    def draw() -> Chart:
        rows = [
            point.measure.model_copy(update={"subject": f"{n}. {long_date(point.date)}"})
            for n, point in enumerate(trend, 1)
            if point.measure
        ]
        return interval_chart(
            "From audit to audit, with 95% intervals",
            [Panel(kind_heading(rows[0]), rows, unit_of(rows))],
            label=lambda measure: measure.subject,
            heading=lambda _: "",
        )

    return _once((*(point.audit_id for point in trend), measured[0].model_dump_json()), draw)


def _once(key: Hashable, draw: Callable[[], Drawn]) -> Drawn:
    if (found := _kept.get(key)) is None:
        with _one_at_a_time:
            found = _kept[key] = _kept.get(key) or draw()
            if len(_kept) > MOST_KEPT:
                _kept.popitem(last=False)
    return cast(Drawn, found)
