"""Comparing finished audits, whether one's own or shared."""

import json
from typing import Any

from sqlmodel import Session

from screenaudit.results import comparison as compared
from screenaudit.results.files import RESULTS_FILE
from screenaudit.results.presentation import Presentation
from screenaudit.results.wording import listed
from screenaudit.service.actions import expiry, jobs
from screenaudit.service.actions.access import (
    log,
    log_for_owner,
    require,
    visible_audit,
)
from screenaudit.service.actions.shelf import Shelf
from screenaudit.service.context import Actor
from screenaudit.service.inputs import NewComparison
from screenaudit.service.storage.tables import ComparedRow, JobRow
from screenaudit.service.views import Comparison, Download
from screenaudit.service.work import while_waiting as quick

KIND = "comparison"


def submit_comparison(actor: Actor, request: NewComparison, key: str | None = None) -> Comparison:
    require(actor, "auditor")

    def check() -> dict[str, Any]:
        return {"title": listed(jobs.finished_titles(actor, request.audit_ids, visible_audit))}

    def link(session: Session, job: JobRow) -> None:
        for audit_id in request.audit_ids:
            session.add(ComparedRow(comparison_id=job.id, audit_id=audit_id))
            log_for_owner(session, actor, "compared", visible_audit(session, actor, audit_id), "")

    return get_comparison(actor, jobs.submit(actor, KIND, request, key, check, link).id)


def get_results(actor: Actor, comparison_id: str) -> compared.Comparison:
    with actor.service.database.session() as session:
        job = _SHELF.row(session, actor, comparison_id)
        file = jobs.written(actor.service.settings, job, RESULTS_FILE)
        _log_for_owners(session, actor, "read", job)
    return compared.Comparison.model_validate_json(file.path.read_bytes())


def download(actor: Actor, comparison_id: str, name: str) -> Download:
    with actor.service.database.session() as session:
        job = _SHELF.row(session, actor, comparison_id)
        file = jobs.written(actor.service.settings, job, name)
        expired = expiry.of_its_audits(session, actor, job)
        log(session, actor, "downloaded", comparison_id, name)
        _log_for_owners(session, actor, "downloaded", job)
    if file.is_document and any(expired):
        shown = Presentation(paper=NewComparison.model_validate_json(job.request).paper)
        content = actor.service.workers.ask(quick.comparison_document, file.path, expired, shown)
        return file._replace(content=content)
    return file


def _log_for_owners(session: Session, actor: Actor, action: str, job: JobRow) -> None:
    """A comparison repeats each audit's figures. No owner is told which others are in it."""
    for audit_id in json.loads(job.request)["audit_ids"]:
        audit = visible_audit(session, actor, audit_id)
        log_for_owner(session, actor, action, audit, "a comparison")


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


_SHELF = Shelf(KIND, _view)
list_comparisons, get_comparison, delete_comparison = _SHELF.page, _SHELF.get, _SHELF.delete
