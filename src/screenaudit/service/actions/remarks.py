"""People's words about an audit or an engagement. They may be privileged, so a share hides them
unless it says otherwise, and no file on the server holds them."""

from dataclasses import replace
from typing import Any

from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, col, select, update

from screenaudit.report.remarks.model import NO_REMARKS, Remarks, Topic, Words
from screenaudit.service.actions.access import log
from screenaudit.service.context import Actor
from screenaudit.service.inputs import NewRemarks
from screenaudit.service.refusals import Conflict, Refusal
from screenaudit.service.storage.tables import JobRow, OrganisationRow, RemarksRow, ShareRow, now
from screenaudit.service.views import SavedRemarks
from screenaudit.service.work import while_waiting as quick

STALE = "Someone changed the remarks after you read them. Read them again, and then save yours."
PARTS = {
    "legend": "the legend",
    "opinion": "the opinion",
    "response": "the employer’s response",
    "signature": "the signature block",
    "findings": "the words on a finding",
}


def readable(session: Session, actor: Actor, job: JobRow) -> Remarks:
    """Of a job that the actor may open. Hidden remarks look the same as none."""
    row = _visible_row(session, actor, job)
    return Remarks.model_validate_json(row.content) if row else NO_REMARKS


def view(session: Session, actor: Actor, job: JobRow, topic: Topic) -> SavedRemarks:
    row, said = _visible_row(session, actor, job), readable(session, actor, job)
    changed_by = row and row.changed_by
    if row and job.organisation_id != actor.organisation.id:
        changed_by = session.get_one(OrganisationRow, job.organisation_id).name
    return SavedRemarks(
        **{name: getattr(said, name) for name in Words.model_fields},
        revision=row.revision if row else 0,
        changed_by=changed_by,
        changed_at=row and row.changed_at,
        finding_titles=dict(topic.findings),
    )


def save(actor: Actor, job: JobRow, topic: Topic, new: NewRemarks) -> SavedRemarks:
    """Of a job that the actor may change."""
    remarks = Remarks.about(topic, new)
    if actor.service.settings.pdf:
        actor.service.workers.ask(quick.require_printable, remarks.printed)
    with actor.service.database.erasing() as session:
        before = readable(session, actor, job)
        # Words whose finding another release has lost can be taken away one at a time.
        known = replace(topic, findings={**dict.fromkeys(before.findings, ""), **topic.findings})
        if misfit := " ".join(remarks.misfits(known)):
            raise Refusal(misfit)
        _store(session, actor, job, remarks, new.revision)
        changed = [
            part for key, part in PARTS.items() if getattr(before, key) != getattr(remarks, key)
        ]
        log(session, actor, "changed the remarks", job.id, ", ".join(changed))
        return view(session, actor, job, topic)


def _store(session: Session, actor: Actor, job: JobRow, remarks: Remarks, read: int) -> None:
    """In one statement, so that only one of two writers who read the same revision succeeds."""
    values: dict[str, Any] = {
        "content": remarks.model_dump_json(),
        "revision": read + 1,
        "changed_by": actor.email,
        "changed_at": now(),
    }
    if read:
        as_read = col(RemarksRow.job_id) == job.id, col(RemarksRow.revision) == read
        if not session.exec(update(RemarksRow).where(*as_read).values(values)).rowcount:
            raise Conflict(STALE)
        return
    session.add(RemarksRow(job_id=job.id, **values))
    try:
        session.flush()
    except IntegrityError:
        raise Conflict(STALE) from None


def _visible_row(session: Session, actor: Actor, job: JobRow) -> RemarksRow | None:
    query = select(RemarksRow).where(RemarksRow.job_id == job.id)
    if job.organisation_id != actor.organisation.id:
        shared = select(ShareRow.audit_id).where(
            ShareRow.regulator_id == actor.organisation.id, ShareRow.with_remarks
        )
        query = query.where(col(RemarksRow.job_id).in_(shared))
    return session.exec(query).first()
