"""The screeners that the operator registered, and their histories."""

import datetime
from collections.abc import Sequence

from sqlmodel import select

from screenaudit.results.model import Measure
from screenaudit.service.actions.access import is_own, newest, own, paged, viewed
from screenaudit.service.actions.audits import audit_view
from screenaudit.service.actions.findings import results_in
from screenaudit.service.context import Actor
from screenaudit.service.inputs import FIRST_PAGE, Paging
from screenaudit.service.storage.tables import JobRow, ScreenerRow
from screenaudit.service.views import Audit, Choices, History, Page, Screener, TrendPoint

TREND_AUDITS = 12
_NAMING = {"subject", "probe", "measure", "job", "attribute", "group", "reference", "scale"}


def list_screeners(actor: Actor, paging: Paging = FIRST_PAGE) -> Page[Screener]:
    query = select(ScreenerRow).where(is_own(actor, ScreenerRow)).order_by(ScreenerRow.name)
    with actor.service.database.session() as session:
        return paged(session, query, paging, lambda row: viewed(Screener, row))


def get_screener(actor: Actor, screener_id: str) -> Screener:
    with actor.service.database.session() as session:
        return viewed(Screener, own(session, actor, ScreenerRow, screener_id, "screener"))


def get_choices(actor: Actor) -> Choices:
    return actor.service.workers.choices


def get_history(
    actor: Actor, screener_id: str, paging: Paging = FIRST_PAGE, *, with_trend: bool = True
) -> History:
    screener = get_screener(actor, screener_id)
    query = newest(JobRow, is_own(actor, JobRow), JobRow.screener_id == screener.id)
    with actor.service.database.session() as session:
        audits = paged(session, query, paging, lambda row: audit_view(session, actor, row))
        rows = session.exec(query.where(JobRow.state == "done")).all()
        done = [audit_view(session, actor, row) for row in rows]
    # A first look at one attribute must not pass for a year's audit.
    full = [a.outcome.expires for a in done if a.outcome and a.outcome.scope == "full"]
    return History(
        screener=screener,
        audits=audits,
        latest=done[0] if done else None,
        expires=max(full, default=None),
        expired=bool(full) and max(full) < datetime.date.today(),
        trend=_trend(actor, done[:TREND_AUDITS]) if with_trend else [],
    )


def _trend(actor: Actor, newest_first: Sequence[Audit]) -> list[TrendPoint]:
    leading = [a.outcome.leading for a in newest_first if a.outcome and a.outcome.leading]
    if not leading:
        return []
    followed = _name(next((m for m in leading if m.verdict == "flagged"), leading[0]))
    points = []
    for audit in reversed(newest_first):
        results = results_in(actor.service.settings.job_folder(audit.id))
        same = [m for m in results.measures if _name(m) == followed]
        measure = same[0] if len(same) == 1 else None
        points.append(TrendPoint(audit_id=audit.id, date=results.date, measure=measure))
    return points


def _name(measure: Measure) -> list[object]:
    """What makes it the same figure in another audit. A cutoff may move with the scores."""
    table = [measure.details.get(key) for key in ("main", "step")]
    return [*(getattr(measure, key) for key in _NAMING), *table]
