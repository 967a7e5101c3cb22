"""Watching a screener, and what the organisation has spent."""

import json
from typing import Any

from sqlmodel import Session, select

from screenaudit.service.actions import jobs
from screenaudit.service.actions.access import log, newest, own, require, viewed
from screenaudit.service.actions.audits import in_use
from screenaudit.service.context import Actor
from screenaudit.service.inputs import Watching
from screenaudit.service.storage import ledger
from screenaudit.service.storage.tables import JobRow, OrganisationRow, ScreenerRow, WatchRow, now
from screenaudit.service.views import Spending, SpotCheck, Watch
from screenaudit.service.work import while_waiting as quick
from screenaudit.service.work.watching import KIND, watched_audit

CHECKS_SHOWN = 12


def watch_screener(actor: Actor, screener_id: str, wanted: Watching) -> None:
    """The first check is made as soon as there is an audit to replay."""
    require(actor, "auditor")
    service = actor.service
    with service.database.session() as session:
        screener = in_use(session, actor, screener_id)
    service.workers.ask(quick.require_allowed, screener.name, screener.spec_file, wanted.calls)
    with service.database.session() as session:
        keys: dict[str, Any] = dict(wanted) | {"next_at": now()}
        watch = _row(session, screener) or WatchRow(
            organisation_id=actor.organisation.id, screener_id=screener.id, **keys
        )
        session.add(watch.sqlmodel_update(keys))
        detail = f"{screener.name}, {wanted.calls:,} calls every {wanted.every_days} days"
        log(session, actor, "set a watch", screener.id, detail)
    service.workers.dispatch()


def stop_watching(actor: Actor, screener_id: str) -> None:
    require(actor, "auditor")
    with actor.service.database.session() as session:
        screener = own(session, actor, ScreenerRow, screener_id, "screener")
        if watch := _row(session, screener):
            session.delete(watch)
            log(session, actor, "stopped a watch", screener.id, screener.name)


def get_spending(actor: Actor) -> Spending:
    with actor.service.database.session() as session:
        organisation = session.get_one(OrganisationRow, actor.organisation.id)
        return viewed(
            Spending, organisation, spent=ledger.spent_this_month(session, organisation.id)
        )


def watch_view(session: Session, screener: ScreenerRow) -> Watch | None:
    if not (watch := _row(session, screener)):
        return None
    is_live = not screener.retired and watched_audit(session, screener)
    return viewed(Watch, watch, next_at=watch.next_at if is_live else None)


def check_views(session: Session, screener: ScreenerRow) -> list[SpotCheck]:
    query = newest(JobRow, JobRow.screener_id == screener.id, JobRow.kind == KIND)
    return [
        jobs.job_view(SpotCheck, row, outcome=json.loads(row.outcome or "null"))
        for row in session.exec(query.limit(CHECKS_SHOWN)).all()
    ]


def _row(session: Session, screener: ScreenerRow) -> WatchRow | None:
    return session.exec(select(WatchRow).where(WatchRow.screener_id == screener.id)).first()
