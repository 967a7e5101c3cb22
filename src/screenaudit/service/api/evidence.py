"""Sharing, comparing and verifying finished audits."""

from fastapi import APIRouter, Response

from screenaudit.service import inputs, views
from screenaudit.service.actions import comparisons, shares, signing, verifications
from screenaudit.service.api.common import FILE, Key, Paged, attachment
from screenaudit.service.signing_in import ApiActor

router = APIRouter(tags=["Evidence"])


@router.get("/signing-key")
def get_signing_key(actor: ApiActor) -> views.SigningKey:
    """The public key of your bundles, for those who verify them."""
    return signing.get_signing_key(actor)


@router.get("/regulators")
def list_regulators(actor: ApiActor, paging: Paged) -> views.Page[views.Organisation]:
    return shares.list_regulators(actor, paging)


@router.post("/audits/{audit_id}/shares", status_code=201)
def share_audit(actor: ApiActor, audit_id: str, new: inputs.NewShare) -> views.Share:
    """Let every user of a regulator read a finished audit."""
    return shares.share_audit(actor, audit_id, new)


@router.get("/audits/{audit_id}/shares")
def list_shares(actor: ApiActor, audit_id: str, paging: Paged) -> views.Page[views.Share]:
    return shares.list_shares(actor, audit_id, paging)


@router.delete("/audits/{audit_id}/shares/{share_id}", status_code=204)
def revoke_share(actor: ApiActor, audit_id: str, share_id: str) -> None:
    shares.revoke_share(actor, audit_id, share_id)


@router.post("/comparisons", status_code=202)
def submit_comparison(
    actor: ApiActor, request: inputs.NewComparison, key: Key = None
) -> views.Comparison:
    return comparisons.submit_comparison(actor, request, key)


@router.get("/comparisons")
def list_comparisons(actor: ApiActor, paging: Paged) -> views.Page[views.Comparison]:
    return comparisons.list_comparisons(actor, paging)


@router.get("/comparisons/{comparison_id}")
def get_comparison(actor: ApiActor, comparison_id: str) -> views.Comparison:
    return comparisons.get_comparison(actor, comparison_id)


@router.get("/comparisons/{comparison_id}/files/{name}", **FILE)
def download_from_comparison(actor: ApiActor, comparison_id: str, name: str) -> Response:
    return attachment(comparisons.download(actor, comparison_id, name))


@router.delete("/comparisons/{comparison_id}", status_code=204)
def delete_comparison(actor: ApiActor, comparison_id: str) -> None:
    comparisons.delete_comparison(actor, comparison_id)


@router.post("/verifications", status_code=202)
def submit_verification(
    actor: ApiActor, request: inputs.NewVerification, key: Key = None
) -> views.Verification:
    """Check an uploaded bundle. `done` says only that the check ended: read `outcome`."""
    return verifications.submit_verification(actor, request, key)


@router.get("/verifications")
def list_verifications(actor: ApiActor, paging: Paged) -> views.Page[views.Verification]:
    return verifications.list_verifications(actor, paging)


@router.get("/verifications/{verification_id}")
def get_verification(actor: ApiActor, verification_id: str) -> views.Verification:
    return verifications.get_verification(actor, verification_id)


@router.delete("/verifications/{verification_id}", status_code=204)
def delete_verification(actor: ApiActor, verification_id: str) -> None:
    verifications.delete_verification(actor, verification_id)
