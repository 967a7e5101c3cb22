"""Checking an evidence bundle."""

from fastapi import APIRouter, Request, Response

from screenaudit.service.actions import uploads, verifications
from screenaudit.service.actions.access import require
from screenaudit.service.context import Actor
from screenaudit.service.inputs import NewVerification
from screenaudit.service.pages.forms import Form, PageNumber, Posted, paging
from screenaudit.service.pages.rendering import go_to, show
from screenaudit.service.signing_in import PageActor

router = APIRouter()


@router.get("/verifications")
def list_verifications(request: Request, actor: PageActor, page: PageNumber = 1) -> Response:
    return _verifications_page(request, actor, Form(), page)


@router.post("/verifications")
def verify(request: Request, actor: PageActor, form: Posted) -> Response:
    require(actor, "auditor")
    with form.checked():
        file = form.file("file")
        upload = uploads.add_upload(actor, file.filename, file.file)
        try:
            wanted = form.given("public_key", "evidence_hash") | {"upload_id": upload.id}
            started = verifications.submit_verification(
                actor, NewVerification.model_validate(wanted)
            )
        except Exception:  # The user will choose the file again.
            uploads.delete_upload(actor, upload.id)
            raise
        return go_to(f"/verifications/{started.id}")
    return _verifications_page(request, actor, form)


@router.get("/verifications/{verification_id}")
def verification(request: Request, actor: PageActor, verification_id: str) -> Response:
    job = verifications.get_verification(actor, verification_id)
    template = "verification" if job.outcome else "job_unfinished"
    return show(request, actor, template, job=job, kind="verification")


@router.post("/verifications/{verification_id}/delete")
def delete_verification(actor: PageActor, _: Posted, verification_id: str) -> Response:
    verifications.delete_verification(actor, verification_id)
    return go_to("/verifications", done="deleted")


def _verifications_page(request: Request, actor: Actor, form: Form, page: int = 1) -> Response:
    found = verifications.list_verifications(actor, paging(page))
    most = uploads.allowed_bytes(actor) if actor.can("auditor") else None
    return show(request, actor, "verifications", form, verifications=found, most_bytes=most)
