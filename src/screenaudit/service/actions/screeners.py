"""The screeners that the operator registered, and their histories."""

import datetime
from collections.abc import Sequence

from sqlmodel import col, select

from screenaudit.results.model import Measure, Results
from screenaudit.service.actions.access import AUDIT_KINDS, is_own, newest, own, paged, viewed
from screenaudit.service.actions.audits import audit_view
from screenaudit.service.actions.findings import results_in
from screenaudit.service.actions.watches import check_views, watch_view
from screenaudit.service.context import Actor
from screenaudit.service.inputs import FIRST_PAGE, Paging
from screenaudit.service.storage.tables import JobRow, ScreenerRow
from screenaudit.service.views import Audit, Choices, History, Page, Screener, TrendPoint
from screenaudit.service.work.explaining import source_of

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
    query = newest(
        JobRow,
        is_own(actor, JobRow),
        JobRow.screener_id == screener.id,
        col(JobRow.kind).in_(AUDIT_KINDS),
    )
    with actor.service.database.session() as session:
        audits = paged(session, query, paging, lambda row: audit_view(session, actor, row))
        rows = session.exec(query.where(JobRow.state == "done")).all()
        # An explanation repeats an earlier audit, and must not pass for the latest.
        ids = {row.id for row in rows}
        done = [audit_view(session, actor, row) for row in rows if source_of(row) not in ids]
        row = session.get_one(ScreenerRow, screener.id)
        watch, checks = watch_view(session, row), check_views(session, row)
    current = [audit for audit in done if audit.release == screener.release]
    # The last day that each holds for, and whether that is past.
    ends = [
        (min(a.outcome.expires, a.changed_at.date()), True)
        if a.changed_at
        else (a.outcome.expires, a.outcome.expires < datetime.date.today())
        for a in current
        if a.outcome and a.outcome.renews
    ]
    return History(
        screener=screener,
        audits=audits,
        latest=current[0] if current else None,
        expires=max((day for day, _ in ends), default=None),
        expired=bool(ends) and all(is_past for _, is_past in ends),
        changed_at=current[0].changed_at if current else None,
        watch=watch,
        checks=checks,
        trend=_trend(actor, done[:TREND_AUDITS]) if with_trend else [],
    )


def _trend(actor: Actor, newest_first: Sequence[Audit]) -> list[TrendPoint]:
    leading = [(a.id, a.outcome.leading) for a in newest_first if a.outcome and a.outcome.leading]
    if not leading:
        return []
    audit_id, followed = next((one for one in leading if one[1].verdict == "flagged"), leading[0])
    folder = actor.service.settings.job_folder
    setting, points = _setting(results_in(folder(audit_id)), followed.job), []
    for audit in reversed(newest_first):
        if _setting(results := results_in(folder(audit.id)), followed.job) == setting:
            same = [m for m in results.measures if _name(m) == _name(followed)]
            measure = same[0] if len(same) == 1 else None
            points.append(TrendPoint(audit_id=audit.id, date=results.date, measure=measure))
    return points


def _setting(results: Results, job: str | None) -> object:
    """What must be the same for a figure to be of like audits: the job's place and posting."""
    jobs = (each for each in results.jobs if job in (None, each.name))
    return results.source, [(j.name, j.location, j.own_posting and j.description) for j in jobs]


def _name(measure: Measure) -> list[object]:
    """What makes it the same figure in another audit. A cutoff may move with the scores."""
    table = [measure.details.get(key) for key in ("main", "step")]
    return [*(getattr(measure, key) for key in _NAMING), *table]
