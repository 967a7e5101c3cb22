"""One report on several of an organisation's own audits."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

from sqlmodel import Session

from screenaudit.report.engagement import model
from screenaudit.results.files import ENGAGEMENT, RESULTS_FILE
from screenaudit.results.wording import listed
from screenaudit.service.actions import expiry, jobs, remarks
from screenaudit.service.actions.access import log, own_audit, require
from screenaudit.service.actions.shelf import Shelf
from screenaudit.service.context import Actor
from screenaudit.service.inputs import NewEngagement, NewRemarks
from screenaudit.service.refusals import Conflict
from screenaudit.service.storage.tables import ComparedRow, JobRow
from screenaudit.service.views import Download, Engagement, SavedRemarks
from screenaudit.service.work import while_waiting as quick


def submit_engagement(actor: Actor, request: NewEngagement, key: str | None = None) -> Engagement:
    require(actor, "auditor")

    def check() -> dict[str, Any]:
        titles = jobs.finished_titles(actor, request.audit_ids, own_audit)
        if request.title and actor.service.settings.pdf:
            actor.service.workers.ask(quick.require_printable, request.title)
        return {"title": request.title or listed(titles, most=2)}

    def link(session: Session, job: JobRow) -> None:
        session.add_all(ComparedRow(comparison_id=job.id, audit_id=a) for a in request.audit_ids)

    return get_engagement(actor, jobs.submit(actor, ENGAGEMENT, request, key, check, link).id)


def get_results(actor: Actor, engagement_id: str) -> model.Engagement:
    with actor.service.database.session() as session:
        return _results(actor, _SHELF.row(session, actor, engagement_id))


def get_remarks(actor: Actor, engagement_id: str) -> SavedRemarks:
    with actor.service.database.session() as session:
        job = _SHELF.row(session, actor, engagement_id)
        return remarks.view(session, actor, job, _results(actor, job).topic)


def save_remarks(actor: Actor, engagement_id: str, new: NewRemarks) -> SavedRemarks:
    require(actor, "auditor")
    with actor.service.database.session() as session:
        job = _SHELF.row(session, actor, engagement_id)
    return remarks.save(actor, job, _results(actor, job).topic, new)


def download(actor: Actor, engagement_id: str, name: str) -> Download:
    """The report has every remark, and tells which audits have expired, as of now."""
    with actor.service.database.session() as session:
        job = _SHELF.row(session, actor, engagement_id)
        file, view = jobs.written(actor.service.settings, job, name), _view(session, actor, job)
        parts = [own_audit(session, actor, each) for each in view.audit_ids]
        said = [remarks.readable(session, actor, each) for each in (job, *parts)]
        log(session, actor, "downloaded", job.id, name)
    if file.is_document and any([*said, *view.expired]):
        content = actor.service.workers.ask(
            quick.engagement_document, file.path, view.expired, *said
        )
        return file._replace(content=content)
    return file


def _results(actor: Actor, job: JobRow) -> model.Engagement:
    jobs.require_done(job)
    return _results_in(actor.service.settings.job_folder(job.id))


@lru_cache(maxsize=4)  # A finished engagement never changes.
def _results_in(folder: Path) -> model.Engagement:
    if not (folder / RESULTS_FILE).exists():
        raise Conflict(jobs.LOST)
    return model.read_engagement(folder)


def _view(session: Session, actor: Actor, job: JobRow) -> Engagement:
    audit_ids, outcome = json.loads(job.request)["audit_ids"], json.loads(job.outcome or "null")
    expired = expiry.of_its_audits(session, actor, job)
    return jobs.job_view(Engagement, job, audit_ids=audit_ids, expired=expired, outcome=outcome)


_SHELF = Shelf(ENGAGEMENT, _view)
list_engagements, get_engagement, delete_engagement = _SHELF.page, _SHELF.get, _SHELF.delete
