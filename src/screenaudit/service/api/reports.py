"""Remarks on a report, and engagements."""

from fastapi import APIRouter, Response

from screenaudit.service import inputs, views
from screenaudit.service.actions import engagements, findings
from screenaudit.service.api.common import FILE, Key, Paged, attachment
from screenaudit.service.signing_in import ApiActor

router = APIRouter(tags=["Reports"])


@router.get("/audits/{audit_id}/remarks")
def get_audit_remarks(actor: ApiActor, audit_id: str) -> views.SavedRemarks:
    """They are empty for a regulator, unless its share includes them."""
    return findings.get_remarks(actor, audit_id)


@router.put("/audits/{audit_id}/remarks")
def save_audit_remarks(
    actor: ApiActor, audit_id: str, new: inputs.NewRemarks
) -> views.SavedRemarks:
    """The reports that are downloaded from now on print them. The bundle does not change."""
    return findings.save_remarks(actor, audit_id, new)


@router.post("/engagements", status_code=202)
def submit_engagement(
    actor: ApiActor, request: inputs.NewEngagement, key: Key = None
) -> views.Engagement:
    """Make one report on several of your own finished audits."""
    return engagements.submit_engagement(actor, request, key)


@router.get("/engagements")
def list_engagements(actor: ApiActor, paging: Paged) -> views.Page[views.Engagement]:
    return engagements.list_engagements(actor, paging)


@router.get("/engagements/{engagement_id}")
def get_engagement(actor: ApiActor, engagement_id: str) -> views.Engagement:
    return engagements.get_engagement(actor, engagement_id)


@router.get("/engagements/{engagement_id}/remarks")
def get_engagement_remarks(actor: ApiActor, engagement_id: str) -> views.SavedRemarks:
    return engagements.get_remarks(actor, engagement_id)


@router.put("/engagements/{engagement_id}/remarks")
def save_engagement_remarks(
    actor: ApiActor, engagement_id: str, new: inputs.NewRemarks
) -> views.SavedRemarks:
    """A comment on a finding goes with that finding's audit."""
    return engagements.save_remarks(actor, engagement_id, new)


@router.get("/engagements/{engagement_id}/files/{name}", **FILE)
def download_from_engagement(actor: ApiActor, engagement_id: str, name: str) -> Response:
    return attachment(engagements.download(actor, engagement_id, name))


@router.delete("/engagements/{engagement_id}", status_code=204)
def delete_engagement(actor: ApiActor, engagement_id: str) -> None:
    engagements.delete_engagement(actor, engagement_id)
