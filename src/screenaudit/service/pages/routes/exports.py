"""Uploading an export, correcting how it is read, and deleting it."""

import secrets

from fastapi import APIRouter, Request, Response

from screenaudit.exports.labels import QUESTIONS
from screenaudit.service.actions import audits, screeners, uploads
from screenaudit.service.context import Actor
from screenaudit.service.inputs import WHOLE_LIST, ReadingChoice
from screenaudit.service.pages import export_form
from screenaudit.service.pages.forms import Form, PageNumber, Posted, paging
from screenaudit.service.pages.rendering import go_to, show
from screenaudit.service.signing_in import PageActor
from screenaudit.service.views import Audit, Reading, Upload

router = APIRouter()


@router.get("/uploads")
def list_uploads(request: Request, actor: PageActor, page: PageNumber = 1) -> Response:
    return _uploads_page(request, actor, Form(), page)


@router.post("/uploads")
def upload_export(request: Request, actor: PageActor, form: Posted) -> Response:
    with form.checked():
        file = form.file("file")
        return go_to(f"/uploads/{uploads.add_upload(actor, file.filename, file.file).id}/audit")
    return _uploads_page(request, actor, form)


@router.get("/uploads/{upload_id}/audit")
def guesses(request: Request, actor: PageActor, upload_id: str, like: str = "") -> Response:
    """With the choices of the audit `like`, or else of the last one of this file."""
    upload = uploads.get_upload(actor, upload_id)
    for audit, chosen in audits.list_export_choices(actor):
        same_file = audit.upload_id == upload.id
        if audit.id == like or (same_file and not like):
            form = export_form.filled_like(
                chosen, same_file=same_file, join_upload_id=audit.join_upload_id
            )
            with form.checked():
                reading = uploads.read_upload(actor, upload.id, export_form.reading_choice(form))
                return _export_page(request, actor, form, upload, reading, like=audit)
    reading = uploads.read_upload(actor, upload.id, ReadingChoice())
    return _export_page(request, actor, Form(), upload, reading)


@router.post("/uploads/{upload_id}/audit")
def correct_or_run(request: Request, actor: PageActor, form: Posted, upload_id: str) -> Response:
    upload, reading, unseen = uploads.get_upload(actor, upload_id), None, False
    export_form.apply_to_the_rest(form)
    export_form.forget_stale(form)
    with form.checked():
        if second := form.any_file("join_file"):
            form.fill(
                {"join_upload_id": uploads.add_upload(actor, second.filename, second.file).id}
            )
        choice = export_form.reading_choice(form)
        reading = uploads.read_upload(actor, upload.id, choice)
        runs = form.text("step") == "run" and not reading.problem
        unseen = runs and not export_form.was_shown(form, reading)
        if runs and not unseen:
            wanted = export_form.audit_request(form, upload.id, choice)
            if not export_form.questions_a_date(form, wanted):
                started = audits.submit_audit(actor, wanted, form.text("key") or None)
                return go_to(f"/audits/{started.id}")
    if reading is None:  # The choices do not fit together, and the form must still be shown.
        choice = export_form.without_outcome(form)
        reading = uploads.read_upload(actor, upload.id, choice)
        return _export_page(request, actor, form, upload, reading, usable=False)
    return _export_page(request, actor, form, upload, reading, unseen=unseen)


@router.get("/uploads/{upload_id}/delete")
def confirm_deleting_upload(request: Request, actor: PageActor, upload_id: str) -> Response:
    return show(request, actor, "upload_delete", upload=uploads.get_upload(actor, upload_id))


@router.post("/uploads/{upload_id}/delete")
def delete_upload(actor: PageActor, form: Posted, upload_id: str) -> Response:
    uploads.delete_upload(actor, upload_id, audits=bool(form.text("audits")))
    return go_to("/uploads", done="upload-deleted")


def _uploads_page(request: Request, actor: Actor, form: Form, page: int = 1) -> Response:
    found, most = uploads.list_uploads(actor, paging(page)), uploads.allowed_bytes(actor)
    return show(request, actor, "uploads", form, uploads=found, most_bytes=most)


def _export_page(
    request: Request,
    actor: Actor,
    form: Form,
    upload: Upload,
    reading: Reading,
    *,
    usable: bool = True,
    unseen: bool = False,
    like: Audit | None = None,
) -> Response:
    export_form.show_reading(form, reading)
    return show(
        request,
        actor,
        "export",
        form,
        upload=upload,
        reading=reading,
        questions=QUESTIONS,
        problem=export_form.problem(form, reading) if usable else None,
        ready=usable and not reading.problem,
        unseen=unseen,
        like=like,
        others=[each for each in uploads.list_uploads(actor, WHOLE_LIST).items if each != upload],
        most_bytes=uploads.allowed_bytes(actor),
        earlier=[audit for audit, _ in audits.list_export_choices(actor)],
        details=export_form.DETAILS,
        screeners=screeners.list_screeners(actor, WHOLE_LIST).items,
        key=secrets.token_urlsafe(),
    )
