"""Causes and alternatives."""

from fastapi import APIRouter

from screenaudit.service import views
from screenaudit.service.actions import explanations
from screenaudit.service.api.common import Key
from screenaudit.service.signing_in import ApiActor

router = APIRouter(tags=["Audits"])


@router.post("/audits/{audit_id}/explain", status_code=202)
def explain_audit(actor: ApiActor, audit_id: str, key: Key = None) -> views.Audit:
    """Start a copy of this audit that adds the causes of its gaps, and alternatives."""
    return explanations.explain_audit(actor, audit_id, key)
