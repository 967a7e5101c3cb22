"""The two steps that a person takes for a screener with no API."""

import tempfile
from pathlib import Path
from typing import BinaryIO

from sqlmodel import Session

from screenaudit.screeners.adapters.files import SHEET
from screenaudit.service.actions import jobs
from screenaudit.service.actions.access import log, own_audit, require
from screenaudit.service.actions.audits import get_audit
from screenaudit.service.actions.uploads import allowed_bytes, save_file
from screenaudit.service.context import Actor
from screenaudit.service.refusals import Conflict, Refusal
from screenaudit.service.settings import ROUND_ARCHIVE
from screenaudit.service.storage.tables import JobRow
from screenaudit.service.views import STATES, Audit, Download
from screenaudit.service.work import while_waiting as quick


def download_round(actor: Actor, audit_id: str) -> Download:
    require(actor, "auditor")
    with actor.service.database.session() as session:
        audit = _waiting(session, actor, audit_id)
        log(session, actor, "downloaded", audit.id, ROUND_ARCHIVE)
    path = actor.service.settings.job_folder(audit.id) / ROUND_ARCHIVE
    return Download(path, f"round-{audit.id[:8]}.zip", jobs.MEDIA_TYPES[path.suffix])


def add_scores(actor: Actor, audit_id: str, content: BinaryIO, *, partial: bool = False) -> Audit:
    """The audit then finishes for good, so a sheet that lacks scores needs `partial`."""
    most, service = allowed_bytes(actor), actor.service
    with service.database.session() as session:
        folder = service.settings.job_folder(_waiting(session, actor, audit_id).id)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        save_file(content, sheet := Path(scratch, SHEET), most)
        scored, resumes = service.workers.ask(quick.count_scores, sheet, folder / ROUND_ARCHIVE)
        if not scored:
            raise Refusal("The sheet has no score for any resume of this round. Fill it in first.")
        if scored < resumes and not partial:
            raise Refusal(
                f"The sheet has a score for {scored:,} of the {resumes:,} resumes. Add the rest, "
                "or say that the screener gave them none."
            )
        with service.database.session() as session:
            audit = _waiting(session, actor, audit_id)
            jobs.require_room(session, actor)
            if not jobs.move(session, audit, ["waiting"], "queued", error=None, progress=None):
                raise Conflict("Someone has just uploaded its scores.")
            sheet.replace(service.settings.round_folder(audit.id) / SHEET)
            log(session, actor, "uploaded scores", audit.id, f"{scored:,} of {resumes:,}")
    service.workers.dispatch()
    return get_audit(actor, audit_id)


def _waiting(session: Session, actor: Actor, audit_id: str) -> JobRow:
    audit = own_audit(session, actor, audit_id)
    if audit.state != "waiting":
        state = STATES[audit.state]
        raise Conflict(f"“{audit.title}” is not waiting for scores. Its state is “{state}”.")
    return audit
