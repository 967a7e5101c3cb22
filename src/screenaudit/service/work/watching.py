"""Starting the checks of watched screeners when they fall due."""

import datetime

from sqlmodel import Session, col, select

from screenaudit.service.inputs import Watching
from screenaudit.service.storage.tables import JobRow, ScreenerRow, WatchRow, now
from screenaudit.service.views import ACTIVE

KIND, WATCHER = "check", "the watch"


def watched_audit(session: Session, screener: ScreenerRow) -> JobRow | None:
    """The last test of this release, unless the screener is known to have changed since."""
    query = select(JobRow).where(
        JobRow.screener_id == screener.id,
        JobRow.release == screener.release,
        JobRow.kind == "screener",
        JobRow.state == "done",
        col(JobRow.changed_at).is_(None),
    )
    return session.exec(query.order_by(col(JobRow.finished_at).desc())).first()


def start_due_checks(session: Session) -> None:
    """A watch with no audit to replay stays due. Checks missed by a stopped server become one."""
    checking = select(JobRow.screener_id).where(JobRow.kind == KIND, col(JobRow.state).in_(ACTIVE))
    due = (
        select(WatchRow, ScreenerRow)
        .join(ScreenerRow)
        .where(WatchRow.next_at <= now(), ~col(ScreenerRow.retired))
        .where(col(ScreenerRow.id).not_in(checking))
    )
    for watch, screener in session.exec(due).all():
        if watched_audit(session, screener):
            watch.next_at = now() + datetime.timedelta(days=watch.every_days)
            session.add(
                JobRow(
                    organisation_id=screener.organisation_id,
                    kind=KIND,
                    title=screener.name,
                    created_by=WATCHER,
                    request=Watching(
                        every_days=watch.every_days, calls=watch.calls
                    ).model_dump_json(),
                    screener_id=screener.id,
                    release=screener.release,
                )
            )
