"""Comparing finished audits, whether one's own or shared."""

import json
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from screenaudit.results import comparison as compared
from screenaudit.results.files import RESULTS_FILE
from screenaudit.results.presentation import Presentation
from screenaudit.results.wording import listed
from screenaudit.service.actions import expiry, jobs
from screenaudit.service.actions.access import (
    is_own,
    is_visible_audit,
    log,
    log_for_owner,
    newest,
    own,
    paged,
    require,
    visible_audit,
)
from screenaudit.service.context import Actor
from screenaudit.service.inputs import FIRST_PAGE, NewComparison, Paging
from screenaudit.service.storage.tables import ComparedRow, JobRow
from screenaudit.service.views import Comparison, Download, Page
from screenaudit.service.work import while_waiting as quick

KIND = "comparison"


def submit_comparison(actor: Actor, request: NewComparison, key: str | None = None) -> Comparison:
    require(actor, "auditor")

    def check() -> dict[str, Any]:
        jobs.require_each_once(request.audit_ids)
        with actor.service.database.session() as session:
            audits = [visible_audit(session, actor, each) for each in request.audit_ids]
        for audit in audits:
            jobs.require_done(audit)
        return {"title": listed(audit.title for audit in audits)}

    def link(session: Session, job: JobRow) -> None:
        for audit_id in request.audit_ids:
            session.add(ComparedRow(comparison_id=job.id, audit_id=audit_id))
            log_for_owner(session, actor, "compared", visible_audit(session, actor, audit_id), "")

    return get_comparison(actor, jobs.submit(actor, KIND, request, key, check, link).id)


def list_comparisons(actor: Actor, paging: Paging = FIRST_PAGE) -> Page[Comparison]:
    query = newest(JobRow, is_own(actor, JobRow), *_is_visible(actor))
    with actor.service.database.session() as session:
        return paged(session, query, paging, lambda job: _view(session, actor, job))


def get_comparison(actor: Actor, comparison_id: str) -> Comparison:
    with actor.service.database.session() as session:
        return _view(session, actor, _own(session, actor, comparison_id))


def get_results(actor: Actor, comparison_id: str) -> compared.Comparison:
    with actor.service.database.session() as session:
        job = _own(session, actor, comparison_id)
        file = jobs.written(actor.service.settings, job, RESULTS_FILE)
        _log_for_owners(session, actor, "read", job)
    return compared.Comparison.model_validate_json(file.path.read_bytes())


def download(actor: Actor, comparison_id: str, name: str) -> Download:
    with actor.service.database.session() as session:
        job = _own(session, actor, comparison_id)
        file = jobs.written(actor.service.settings, job, name)
        expired = expiry.of_its_audits(session, actor, job)
        log(session, actor, "downloaded", comparison_id, name)
        _log_for_owners(session, actor, "downloaded", job)
    if file.is_document and any(expired):
        shown = Presentation(paper=NewComparison.model_validate_json(job.request).paper)
        content = actor.service.workers.ask(quick.comparison_document, file.path, expired, shown)
        return file._replace(content=content)
    return file


def delete_comparison(actor: Actor, comparison_id: str) -> None:
    require(actor, "auditor")
    jobs.delete(actor, lambda session: _own(session, actor, comparison_id))


def _own(session: Session, actor: Actor, comparison_id: str) -> JobRow:
    return own(session, actor, JobRow, comparison_id, KIND, *_is_visible(actor))


def _log_for_owners(session: Session, actor: Actor, action: str, job: JobRow) -> None:
    """A comparison repeats each audit's figures. No owner is told which others are in it."""
    for audit_id in json.loads(job.request)["audit_ids"]:
        audit = visible_audit(session, actor, audit_id)
        log_for_owner(session, actor, action, audit, "a comparison")


def _is_visible(actor: Actor) -> tuple[ColumnElement[bool], ...]:
    """Revoking a share deletes its comparisons, but misses one that is being submitted."""
    audits = select(JobRow.id).where(is_visible_audit(actor)).correlate(None)
    barred = select(ComparedRow.comparison_id).where(col(ComparedRow.audit_id).not_in(audits))
    return col(JobRow.kind) == KIND, col(JobRow.id).not_in(barred)


def _view(session: Session, actor: Actor, job: JobRow) -> Comparison:
    request = json.loads(job.request)
    return jobs.job_view(
        Comparison,
        job,
        audit_ids=request["audit_ids"],
        expired=expiry.of_its_audits(session, actor, job),
        releases=request["releases"],
        conclusions=json.loads(job.outcome or "[]"),
    )
