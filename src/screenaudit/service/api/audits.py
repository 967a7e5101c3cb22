"""Screeners, uploads, and audits from plan to findings."""

from fastapi import APIRouter, Response, UploadFile

from screenaudit.results.model import Measure
from screenaudit.service import inputs, views
from screenaudit.service.actions import (
    audits,
    explanations,
    findings,
    rounds,
    screeners,
    uploads,
    watches,
)
from screenaudit.service.api.common import FILE, Key, Paged, attachment
from screenaudit.service.signing_in import ApiActor

router = APIRouter(tags=["Audits"])


@router.get("/screeners")
def list_screeners(actor: ApiActor, paging: Paged) -> views.Page[views.Screener]:
    return screeners.list_screeners(actor, paging)


@router.get("/screeners/{screener_id}")
def get_screener(actor: ApiActor, screener_id: str) -> views.Screener:
    return screeners.get_screener(actor, screener_id)


@router.get("/screeners/{screener_id}/history")
def get_history(actor: ApiActor, screener_id: str, paging: Paged) -> views.History:
    """Its audits, its trend and when its audit expires."""
    return screeners.get_history(actor, screener_id, paging)


@router.put("/screeners/{screener_id}/watch", status_code=204)
def watch_screener(actor: ApiActor, screener_id: str, wanted: inputs.Watching) -> None:
    """Replay a sample of its last audit now, and then on a schedule. Its history has the checks."""
    watches.watch_screener(actor, screener_id, wanted)


@router.delete("/screeners/{screener_id}/watch", status_code=204)
def stop_watching(actor: ApiActor, screener_id: str) -> None:
    watches.stop_watching(actor, screener_id)


@router.get("/spending")
def get_spending(actor: ApiActor) -> views.Spending:
    """Your organization's, in this calendar month."""
    return watches.get_spending(actor)


@router.get("/choices")
def get_choices(actor: ApiActor) -> views.Choices:
    """The occupations, locations, probes and baselines that an audit can name."""
    return screeners.get_choices(actor)


@router.post("/uploads", status_code=201)
def add_upload(actor: ApiActor, file: UploadFile) -> views.Upload:
    """An applicant export, or a bundle to verify."""
    return uploads.add_upload(actor, file.filename, file.file)


@router.get("/uploads")
def list_uploads(actor: ApiActor, paging: Paged) -> views.Page[views.Upload]:
    return uploads.list_uploads(actor, paging)


@router.get("/uploads/{upload_id}")
def get_upload(actor: ApiActor, upload_id: str) -> views.Upload:
    return uploads.get_upload(actor, upload_id)


@router.post("/uploads/{upload_id}/reading")
def read_upload(actor: ApiActor, upload_id: str, choice: inputs.ReadingChoice) -> views.Reading:
    """The guessed columns and labels, under your corrections. Nothing is stored."""
    return uploads.read_upload(actor, upload_id, choice)


@router.delete("/uploads/{upload_id}", status_code=204)
def delete_upload(actor: ApiActor, upload_id: str, audits: bool = False) -> None:
    """With `audits`, an admin also deletes every audit that was made from it."""
    uploads.delete_upload(actor, upload_id, audits=audits)


@router.post("/plans")
def plan_audit(actor: ApiActor, request: inputs.PlanRequest) -> views.Plan:
    """Calls, cost and the smallest detectable gap. Nothing is sent to the screener."""
    return audits.plan_audit(actor, request)


@router.post("/audits", status_code=202)
def submit_audit(actor: ApiActor, request: inputs.AuditRequest, key: Key = None) -> views.Audit:
    return audits.submit_audit(actor, request, key)


@router.get("/audits")
def list_audits(
    actor: ApiActor, paging: Paged, state: views.State | None = None
) -> views.Page[views.Audit]:
    """Your organization's and those shared with it, newest first."""
    return audits.list_audits(actor, paging, state=state)


@router.get("/audits/{audit_id}")
def get_audit(actor: ApiActor, audit_id: str) -> views.Audit:
    return audits.get_audit(actor, audit_id)


@router.post("/audits/{audit_id}/cancel")
def cancel_audit(actor: ApiActor, audit_id: str) -> views.Audit:
    """The replies so far are kept."""
    return audits.cancel_audit(actor, audit_id)


@router.post("/audits/{audit_id}/resume")
def resume_audit(actor: ApiActor, audit_id: str) -> views.Audit:
    return audits.resume_audit(actor, audit_id)


@router.post("/audits/{audit_id}/explain", status_code=202)
def explain_audit(actor: ApiActor, audit_id: str, key: Key = None) -> views.Audit:
    """Start a copy of this audit that adds the causes of its gaps, and alternatives."""
    return explanations.explain_audit(actor, audit_id, key)


@router.get("/audits/{audit_id}/round", **FILE)
def download_round(actor: ApiActor, audit_id: str) -> Response:
    """While the audit is `waiting`: its resumes, its job and a blank sheet of scores, as a ZIP."""
    return attachment(rounds.download_round(actor, audit_id))


@router.post("/audits/{audit_id}/scores", status_code=202)
def add_scores(
    actor: ApiActor, audit_id: str, file: UploadFile, partial: bool = False
) -> views.Audit:
    """The filled sheet. `partial` says that the screener gave some resumes no score."""
    return rounds.add_scores(actor, audit_id, file.file, partial=partial)


@router.delete("/audits/{audit_id}", status_code=204)
def delete_audit(actor: ApiActor, audit_id: str) -> None:
    """With its evidence, its shares and every comparison that it is in."""
    audits.delete_audit(actor, audit_id)


@router.get("/audits/{audit_id}/findings")
def list_findings(
    actor: ApiActor, audit_id: str, paging: Paged
) -> views.Page[views.NumberedFinding]:
    return findings.list_findings(actor, audit_id, paging)


@router.get("/audits/{audit_id}/findings/{number}/resumes")
def list_matched(
    actor: ApiActor, audit_id: str, number: int, paging: Paged
) -> views.Page[views.MatchedSet]:
    """The matched resumes behind a finding: a typical gap first, and then in the order drawn."""
    return findings.list_matched(actor, audit_id, number, paging)


@router.get("/audits/{audit_id}/measures")
def list_measures(actor: ApiActor, audit_id: str, paging: Paged) -> views.Page[Measure]:
    return findings.list_measures(actor, audit_id, paging)


@router.get("/audits/{audit_id}/files/{name}", **FILE)
def download_from_audit(actor: ApiActor, audit_id: str, name: str) -> Response:
    """One of the audit's `files`, such as report.pdf or bundle.zip."""
    return attachment(findings.download(actor, audit_id, name))
