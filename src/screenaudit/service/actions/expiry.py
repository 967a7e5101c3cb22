"""Why an audit no longer speaks for its screener. Whatever repeats its verdict must say so."""

import json

from sqlmodel import Session

from screenaudit.report.parts.words import long_date
from screenaudit.service.context import Actor
from screenaudit.service.storage.tables import JobRow, ScreenerRow


def why_expired(session: Session, actor: Actor, audit: JobRow) -> str | None:
    """A regulator is told of a change that was measured, and not of the owner's releases."""
    if audit.changed_at:
        return f"A check on {long_date(audit.changed_at)} found that the screener has changed."
    if audit.state != "done" or audit.organisation_id != actor.organisation.id:
        return None
    screener = audit.screener_id and session.get(ScreenerRow, audit.screener_id)
    if screener and screener.release != audit.release:
        return "The screener has had a new release since."
    return None


def of_its_audits(session: Session, actor: Actor, job: JobRow) -> list[str | None]:
    """For a comparison or an engagement, in the order of its audits."""
    audits = (session.get(JobRow, each) for each in json.loads(job.request)["audit_ids"])
    return [why_expired(session, actor, audit) if audit else None for audit in audits]
