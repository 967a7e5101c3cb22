"""The button on a finding's page."""

from fastapi import APIRouter, Response

from screenaudit.service.actions import explanations
from screenaudit.service.pages.forms import Posted
from screenaudit.service.pages.rendering import go_to
from screenaudit.service.signing_in import PageActor

router = APIRouter()


@router.post("/audits/{audit_id}/explain")
def explain(actor: PageActor, _: Posted, audit_id: str) -> Response:
    return go_to(f"/audits/{explanations.explain_audit(actor, audit_id).id}")
