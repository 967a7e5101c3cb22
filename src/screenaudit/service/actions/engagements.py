"""One report on several of an organisation's own audits."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

from sqlmodel import Session

from screenaudit.report.engagement import model
from screenaudit.results.files import ENGAGEMENT, RESULTS_FILE
from screenaudit.results.wording import listed
from screenaudit.service.actions import jobs, remarks
from screenaudit.service.actions.access import is_own, log, newest, own, own_audit, paged, require
from screenaudit.service.actions.findings import LOST
from screenaudit.service.context import Actor
from screenaudit.service.inputs import FIRST_PAGE, NewEngagement, NewRemarks, Paging
from screenaudit.service.refusals import Conflict, Refusal
from screenaudit.service.storage.tables import ComparedRow, JobRow
from screenaudit.service.views import Download, Engagement, Page, SavedRemarks
from screenaudit.service.work import while_waiting as quick


def submit_engagement(actor: Actor, request: NewEngagement, key: str | None = None) -> Engagement:
    require(actor, "auditor")

    def check() -> dict[str, Any]:
        with actor.service.database.session() as session:
            audits = [own_audit(session, actor, each) for each in request.audit_ids]
        if len(set(request.audit_ids)) < len(request.audit_ids):
            raise Refusal("One audit was given twice. Give each once.")
        for audit in audits:
            jobs.require_done(audit)
        if request.title and actor.service.settings.pdf:
            actor.service.workers.ask(quick.require_printable, request.title)
        return {"title": request.title or listed((audit.title for audit in audits), most=2)}

    def link(session: Session, job: JobRow) -> None:
        session.add_all(ComparedRow(comparison_id=job.id, audit_id=a) for a in request.audit_ids)

    return get_engagement(actor, jobs.submit(actor, ENGAGEMENT, request, key, check, link).id)


def list_engagements(actor: Actor, paging: Paging = FIRST_PAGE) -> Page[Engagement]:
    query = newest(JobRow, is_own(actor, JobRow), JobRow.kind == ENGAGEMENT)
    with actor.service.database.session() as session:
        return paged(session, query, paging, _view)


def get_engagement(actor: Actor, engagement_id: str) -> Engagement:
    with actor.service.database.session() as session:
        return _view(_own(session, actor, engagement_id))


def get_results(actor: Actor, engagement_id: str) -> model.Engagement:
    with actor.service.database.session() as session:
        return _results(actor, _own(session, actor, engagement_id))


def get_remarks(actor: Actor, engagement_id: str) -> SavedRemarks:
    with actor.service.database.session() as session:
        job = _own(session, actor, engagement_id)
        return remarks.view(session, actor, job, _results(actor, job).topic)


def save_remarks(actor: Actor, engagement_id: str, new: NewRemarks) -> SavedRemarks:
    require(actor, "auditor")
    with actor.service.database.session() as session:
        job = _own(session, actor, engagement_id)
    return remarks.save(actor, job, _results(actor, job).topic, new)


def download(actor: Actor, engagement_id: str, name: str) -> Download:
    """The report has its own remarks, and those of its audits, as they are now."""
    with actor.service.database.session() as session:
        job = _own(session, actor, engagement_id)
        file = jobs.download(actor.service.settings, job, name)
        parts = [own_audit(session, actor, each) for each in _view(job).audit_ids]
        said = [remarks.readable(session, actor, each) for each in (job, *parts)]
        log(session, actor, "downloaded", job.id, name)
    if not file.path.exists():
        raise Conflict(LOST)
    if file.path.stem == ENGAGEMENT and any(said):
        content = actor.service.workers.ask(quick.engagement_document, file.path, *said)
        return file._replace(content=content)
    return file


def delete_engagement(actor: Actor, engagement_id: str) -> None:
    """With its own remarks. Its audits stay."""
    require(actor, "auditor")
    with actor.service.database.erasing() as session:
        removed = jobs.remove(session, actor, [_own(session, actor, engagement_id)])
        jobs.erase(actor.service.settings, removed)


def _own(session: Session, actor: Actor, engagement_id: str) -> JobRow:
    return own(session, actor, JobRow, engagement_id, ENGAGEMENT, JobRow.kind == ENGAGEMENT)


def _results(actor: Actor, job: JobRow) -> model.Engagement:
    jobs.require_done(job)
    return _results_in(actor.service.settings.job_folder(job.id))


@lru_cache(maxsize=4)  # A finished engagement never changes.
def _results_in(folder: Path) -> model.Engagement:
    if not (folder / RESULTS_FILE).exists():
        raise Conflict(LOST)
    return model.read_engagement(folder)


def _view(job: JobRow) -> Engagement:
    audit_ids, outcome = json.loads(job.request)["audit_ids"], json.loads(job.outcome or "null")
    return jobs.job_view(Engagement, job, audit_ids=audit_ids, outcome=outcome)
