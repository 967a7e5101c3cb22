"""One report on several audits."""

import secrets
from functools import partial

from fastapi import APIRouter, Request, Response

from screenaudit.report.engagement.document import engagement_frame
from screenaudit.report.engagement.model import FEWEST_PARTS, MOST_PARTS
from screenaudit.report.engagement.overview import overview
from screenaudit.service.actions import audits, engagements
from screenaudit.service.actions.access import require
from screenaudit.service.api.common import attachment
from screenaudit.service.context import Actor
from screenaudit.service.inputs import WHOLE_LIST, NewEngagement
from screenaudit.service.pages import remarks_form
from screenaudit.service.pages.forms import Form, PageNumber, Posted, paging
from screenaudit.service.pages.rendering import go_to, in_place, show
from screenaudit.service.refusals import Refusal
from screenaudit.service.signing_in import PageActor

router = APIRouter()


@router.get("/engagements")
def list_engagements(request: Request, actor: PageActor, page: PageNumber = 1) -> Response:
    found = engagements.list_engagements(actor, paging(page))
    return show(request, actor, "engagements", engagements=found)


@router.get("/new-engagement")
def choose_parts(request: Request, actor: PageActor) -> Response:
    require(actor, "auditor")
    form = Form()
    form.values = {"audit_ids": request.query_params.getlist("audit_ids")}
    return _choosing_page(request, actor, form)


@router.post("/new-engagement")
def make_engagement(request: Request, actor: PageActor, form: Posted) -> Response:
    require(actor, "auditor")
    with form.checked():
        oldest_first = form.all("audit_ids")[::-1]  # The page lists the newest first.
        if not FEWEST_PARTS <= len(oldest_first) <= MOST_PARTS:
            raise Refusal(f"Choose from {FEWEST_PARTS} to {MOST_PARTS} audits.")
        wanted = NewEngagement.model_validate(form.given("title") | {"audit_ids": oldest_first})
        started = engagements.submit_engagement(actor, wanted, form.text("key") or None)
        return go_to(f"/engagements/{started.id}")
    return _choosing_page(request, actor, form)


@router.get("/engagements/{engagement_id}")
def engagement(request: Request, actor: PageActor, engagement_id: str) -> Response:
    return _engagement_page(request, actor, Form(), engagement_id)


@router.post("/engagements/{engagement_id}/remarks")
def remark_on_engagement(
    request: Request, actor: PageActor, form: Posted, engagement_id: str
) -> Response:
    require(actor, "auditor")
    saved = engagements.get_remarks(actor, engagement_id)
    with form.checked():
        save = partial(engagements.save_remarks, actor, engagement_id)
        return go_to(f"/engagements/{engagement_id}#{remarks_form.save_form(saved, form, save)}")
    return _engagement_page(request, actor, form, engagement_id)


@router.get("/engagements/{engagement_id}/report")
def whole_engagement(actor: PageActor, engagement_id: str) -> Response:
    return in_place(engagements.download(actor, engagement_id, "engagement.html"))


@router.get("/engagements/{engagement_id}/files/{name}")
def engagement_file(actor: PageActor, engagement_id: str, name: str) -> Response:
    return attachment(engagements.download(actor, engagement_id, name))


@router.get("/engagements/{engagement_id}/delete")
def confirm_deleting_engagement(request: Request, actor: PageActor, engagement_id: str) -> Response:
    require(actor, "auditor")
    job = engagements.get_engagement(actor, engagement_id)
    return show(request, actor, "engagement_delete", job=job)


@router.post("/engagements/{engagement_id}/delete")
def delete_engagement(actor: PageActor, _: Posted, engagement_id: str) -> Response:
    engagements.delete_engagement(actor, engagement_id)
    return go_to("/engagements", done="deleted")


def _engagement_page(request: Request, actor: Actor, form: Form, engagement_id: str) -> Response:
    job = engagements.get_engagement(actor, engagement_id)
    if job.state != "done":
        return show(request, actor, "job_unfinished", job=job, kind="engagement")
    found, saved = engagements.get_results(actor, job.id), engagements.get_remarks(actor, job.id)
    first_page = overview(found, job.expired)
    return show(
        request,
        actor,
        "engagement",
        form,
        job=job,
        engagement=found,
        overview=first_page,
        frame=engagement_frame(found, saved, first_page.notice),
        part_url=lambda number: f"/audits/{job.audit_ids[number - 1]}",
        remarks=saved,
        draft=partial(remarks_form.draft, saved, form),
    )


def _choosing_page(request: Request, actor: Actor, form: Form) -> Response:
    finished = audits.list_audits(actor, WHOLE_LIST, state="done")
    return show(
        request,
        actor,
        "engagement_new",
        form,
        audits=[audit for audit in finished.items if not audit.shared_by],
        most=MOST_PARTS,
        key=secrets.token_urlsafe(),
    )
