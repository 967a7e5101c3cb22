"""One check of a watched screener: a spot check of its last audit."""

from pathlib import Path

from sqlmodel import col, select

from screenaudit.audit.running.spending import Meter
from screenaudit.errors import InputError, ScreenauditError
from screenaudit.service.inputs import Watching
from screenaudit.service.storage import ledger
from screenaudit.service.storage.tables import EventRow, JobRow, ScreenerRow, now
from screenaudit.service.views import Replayed
from screenaudit.service.work.explaining import is_explanation
from screenaudit.service.work.lifecycle import Finished, Work
from screenaudit.service.work.planning import require_allowed, usable_spec
from screenaudit.service.work.spending import LEAST, within_limit
from screenaudit.service.work.watching import WATCHER, watched_audit
from screenaudit.stored.opening import ScreenerAudit, open_audit
from screenaudit.verification.rerun import fresh_seed, readers_spec
from screenaudit.verification.spot_check import REPLAYS, spot_check

FOR_THE_OPERATOR = "Nothing was compared. Send this to the server’s operator:"


def check(work: Work) -> Finished:
    work.report("Replaying")
    calls = Watching.model_validate_json(work.job.request).calls
    with work.database.session() as session:
        screener = session.get_one(ScreenerRow, work.job.screener_id)
        last = watched_audit(session, screener)
        before = ledger.spent_on(session, work.job.id) or 0.0  # A killed run stays booked.
    if not last:
        raise InputError("The audit that it was to replay is no longer current.")
    require_allowed(usable_spec(screener.name, screener.spec_file), calls)
    meter = Meter(None)
    with open_audit(work.settings.job_folder(last.id)) as audit:
        assert isinstance(audit, ScreenerAudit)
        registered = readers_spec(audit, Path(screener.spec_file), None)
        with within_limit(work, registered, lambda: before + meter.spent) as spec:
            meter = Meter(spec.spending_cap and max(LEAST, spec.spending_cap - before))
            try:
                found = spot_check(
                    audit,
                    spec,
                    requests=calls // REPLAYS,
                    seed=fresh_seed(),
                    on_progress=lambda done, expected: work.report("Replaying", done, expected),
                    meter=meter,
                ).agreement
            except ScreenauditError as error:
                raise ScreenauditError(f"{FOR_THE_OPERATOR} {error.message}") from None
    if found.verdict == "different":
        _expire(work, last)
    return Finished(
        Replayed(audit_id=last.id, verdict=found.verdict, reason=found.reason).model_dump_json()
    )


def _expire(work: Work, last: JobRow) -> None:
    """Every finished audit of the release is of the screener as it was, and so is any copy."""
    current = select(JobRow).where(
        col(JobRow.screener_id) == last.screener_id,
        col(JobRow.release) == last.release,
        col(JobRow.changed_at).is_(None),
    )
    with work.database.session() as session:
        for job in session.exec(current).all():
            if job.state == "done" or is_explanation(job):
                job.changed_at = now()
        session.add(
            EventRow(
                organisation_id=last.organisation_id,
                actor=WATCHER,
                action="found that a screener has changed",
                target=last.id,
                detail=work.job.title,
            )
        )
