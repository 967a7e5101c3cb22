"""Planning, starting, stopping and deleting audits."""

import json
from typing import Any

from sqlmodel import Session, col

from screenaudit.service.actions import jobs
from screenaudit.service.actions.access import (
    is_own,
    is_visible_audit,
    log,
    newest,
    own,
    own_audit,
    paged,
    require,
    visible_audit,
)
from screenaudit.service.actions.expiry import why_expired
from screenaudit.service.actions.uploads import get_upload, path_of, read_upload
from screenaudit.service.context import Actor
from screenaudit.service.inputs import FIRST_PAGE, Paging, RecordsAudit, RoundAudit, ScreenerAudit
from screenaudit.service.refusals import Conflict, Refusal
from screenaudit.service.storage import ledger
from screenaudit.service.storage.tables import JobRow, OrganisationRow, ScreenerRow, now
from screenaudit.service.views import ACTIVE, Audit, Page, Plan, State
from screenaudit.service.work import while_waiting as quick
from screenaudit.service.work.explaining import is_explanation


def plan_audit(actor: Actor, request: ScreenerAudit | RoundAudit) -> Plan:
    """Calls, cost and sensitivity. Nothing is sent to the screener."""
    require(actor, "auditor")
    if isinstance(request, RoundAudit):
        return actor.service.workers.ask(quick.plan_round, request)
    with actor.service.database.session() as session:
        screener = in_use(session, actor, request.screener_id)
    upload_id = request.resumes_upload_id
    resumes = None if upload_id is None else path_of(actor, upload_id)
    return actor.service.workers.ask(
        quick.plan, screener.name, screener.spec_file, request, resumes
    )


def submit_audit(
    actor: Actor, request: ScreenerAudit | RoundAudit | RecordsAudit, key: str | None = None
) -> Audit:
    """The same `key` with the same request gives the same audit."""
    require(actor, "auditor")

    def check() -> dict[str, Any]:
        columns: dict[str, Any]
        if isinstance(request, RoundAudit):
            columns = {"title": plan_audit(actor, request).screener}
        elif isinstance(request, RecordsAudit):
            columns = _of_screener(actor, request.screener_id) | _checked_records(actor, request)
        else:
            name = plan_audit(actor, request).screener
            columns = {"title": request.title or name, "upload_id": request.resumes_upload_id}
            columns |= _of_screener(actor, request.screener_id)
        if actor.service.settings.pdf:
            actor.service.workers.ask(quick.require_printable, request.printed)
        return columns

    return get_audit(actor, jobs.submit(actor, request.source, request, key, check).id)


def list_audits(
    actor: Actor, paging: Paging = FIRST_PAGE, *, state: State | None = None
) -> Page[Audit]:
    """Your organisation's and those shared with it, newest first."""
    query = newest(
        JobRow, is_visible_audit(actor), *([col(JobRow.state) == state] if state else [])
    )
    with actor.service.database.session() as session:
        return paged(session, query, paging, lambda row: audit_view(session, actor, row))


def get_audit(actor: Actor, audit_id: str) -> Audit:
    with actor.service.database.session() as session:
        return audit_view(session, actor, visible_audit(session, actor, audit_id))


def get_own_audit(actor: Actor, audit_id: str) -> Audit:
    with actor.service.database.session() as session:
        return audit_view(session, actor, own_audit(session, actor, audit_id))


def list_export_choices(actor: Actor) -> list[tuple[Audit, RecordsAudit]]:
    """Your latest audits of exports, newest first, each with what was chosen for it."""
    require(actor, "auditor")
    query = newest(JobRow, is_own(actor, JobRow), JobRow.kind == "records").limit(FIRST_PAGE.limit)
    with actor.service.database.session() as session:
        return [
            (audit_view(session, actor, row), RecordsAudit.model_validate_json(row.request))
            for row in session.exec(query).all()
            if not is_explanation(row)
        ]


def cancel_audit(actor: Actor, audit_id: str) -> Audit:
    """The replies so far are kept."""
    require(actor, "auditor")
    with actor.service.database.session() as session:
        audit = own_audit(session, actor, audit_id)
        if jobs.move(
            session, audit, ["queued", "waiting"], "cancelled", finished_at=now()
        ) or jobs.move(session, audit, ["running"], "cancelling"):
            log(session, actor, "canceled an audit", audit.id, audit.title)
        elif audit.state in ("done", "failed"):
            raise Conflict("The audit has ended already, so there is nothing to cancel.")
        return audit_view(session, actor, audit)


def resume_audit(actor: Actor, audit_id: str) -> Audit:
    require(actor, "auditor")
    with actor.service.database.session() as session:
        audit = own_audit(session, actor, audit_id)
        if audit.state in ("queued", "running"):
            return audit_view(session, actor, audit)
        if audit.kind == "screener" and audit.screener_id:
            in_use(session, actor, audit.screener_id)
        elif audit.kind == "records" and not (audit.upload_id or is_explanation(audit)):
            raise Conflict("Its export was deleted. Upload it again, and start a new audit.")
        jobs.require_room(session, actor)
        cleared = dict.fromkeys(("error", "progress", "finished_at"))
        if not jobs.move(session, audit, ["cancelled", "failed"], "queued", **cleared):
            raise Conflict("Only an audit that was canceled or has failed can be resumed.")
        log(session, actor, "resumed an audit", audit.id, audit.title)
    actor.service.workers.dispatch()
    return get_audit(actor, audit_id)


def delete_audit(actor: Actor, audit_id: str) -> None:
    """With its evidence, its shares and every comparison that it is in."""
    require(actor, "admin")
    with actor.service.database.erasing() as session:
        audit = own_audit(session, actor, audit_id)
        jobs.require_idle(audit)
        jobs.erase(actor.service.settings, jobs.remove(session, actor, [audit]))


def audit_view(session: Session, actor: Actor, audit: JobRow) -> Audit:
    more: dict[str, Any] = {"shared_by": None, "spent": None}
    if audit.organisation_id != actor.organisation.id:
        owner = session.get_one(OrganisationRow, audit.organisation_id).name
        more = {"shared_by": owner, "created_by": owner}
        more |= dict.fromkeys(("screener_id", "release", "upload_id", "join_upload_id", "spent"))
    elif audit.kind == "screener" and audit.state not in ACTIVE:
        more["spent"] = ledger.spent_on(session, audit.id)
    outcome = json.loads(audit.outcome) if audit.outcome else None
    expired = why_expired(session, actor, audit)
    return jobs.job_view(Audit, audit, source=audit.kind, outcome=outcome, expired=expired, **more)


def in_use(session: Session, actor: Actor, screener_id: str) -> ScreenerRow:
    screener = own(session, actor, ScreenerRow, screener_id, "screener")
    if screener.retired:
        raise Conflict(f"The operator has retired {screener.name}. Choose another screener.")
    return screener


def _of_screener(actor: Actor, screener_id: str | None) -> dict[str, Any]:
    if screener_id is None:
        return {}
    with actor.service.database.session() as session:
        screener = own(session, actor, ScreenerRow, screener_id, "screener")
    return {"screener_id": screener.id, "release": screener.release}


def _checked_records(actor: Actor, request: RecordsAudit) -> dict[str, Any]:
    upload = get_upload(actor, request.upload_id)
    if problem := read_upload(actor, upload.id, request).problem:
        raise Refusal(problem)
    return {
        "title": request.title or upload.name,
        "upload_id": upload.id,
        "join_upload_id": request.join_upload_id,
    }
