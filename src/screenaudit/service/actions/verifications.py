"""Checking an uploaded bundle."""

import json
from typing import Any

from sqlmodel import Session

from screenaudit.errors import InputError
from screenaudit.service.actions import jobs
from screenaudit.service.actions.access import require
from screenaudit.service.actions.shelf import Shelf
from screenaudit.service.actions.uploads import get_upload
from screenaudit.service.context import Actor
from screenaudit.service.inputs import NewVerification
from screenaudit.service.refusals import Refusal
from screenaudit.service.storage.tables import JobRow
from screenaudit.service.views import Verification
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

    return get_verification(actor, jobs.submit(actor, KIND, request, key, check).id)


def _view(_session: Session, _actor: Actor, job: JobRow) -> Verification:
    return jobs.job_view(Verification, job, outcome=json.loads(job.outcome or "null"))


_SHELF = Shelf(KIND, _view)
list_verifications, get_verification, delete_verification = _SHELF.page, _SHELF.get, _SHELF.delete
