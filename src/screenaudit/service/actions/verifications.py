"""Checking an uploaded bundle."""

import json
from typing import Any

from sqlmodel import Session

from screenaudit.errors import InputError
from screenaudit.service.actions import jobs
from screenaudit.service.actions.access import is_own, newest, own, paged, require
from screenaudit.service.actions.uploads import get_upload
from screenaudit.service.context import Actor
from screenaudit.service.inputs import FIRST_PAGE, NewVerification, Paging
from screenaudit.service.refusals import Refusal
from screenaudit.service.storage.tables import JobRow
from screenaudit.service.views import Page, Verification
from screenaudit.service.wording import reworded
from screenaudit.service.work.verifying import expectations

KIND = "verification"


def submit_verification(
    actor: Actor, request: NewVerification, key: str | None = None
) -> Verification:
    require(actor, "auditor")

    def check() -> dict[str, Any]:
        upload = get_upload(actor, request.upload_id)
        try:
            expectations(request)
        except InputError as error:
            raise Refusal(reworded(error.message)) from None
        return {"title": upload.name, "upload_id": upload.id}

    return _view(jobs.submit(actor, KIND, request, key, check))


def list_verifications(actor: Actor, paging: Paging = FIRST_PAGE) -> Page[Verification]:
    query = newest(JobRow, is_own(actor, JobRow), JobRow.kind == KIND)
    with actor.service.database.session() as session:
        return paged(session, query, paging, _view)


def get_verification(actor: Actor, verification_id: str) -> Verification:
    with actor.service.database.session() as session:
        return _view(_own(session, actor, verification_id))


def delete_verification(actor: Actor, verification_id: str) -> None:
    require(actor, "auditor")
    jobs.delete(actor, lambda session: _own(session, actor, verification_id))


def _own(session: Session, actor: Actor, verification_id: str) -> JobRow:
    return own(session, actor, JobRow, verification_id, KIND, JobRow.kind == KIND)


def _view(job: JobRow) -> Verification:
    return jobs.job_view(Verification, job, outcome=json.loads(job.outcome or "null"))
