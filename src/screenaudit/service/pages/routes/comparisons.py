"""Comparing audits."""

import secrets

from fastapi import APIRouter, Request, Response

from screenaudit.report.comparison import tables, words
from screenaudit.report.comparison.document import comparison_frame
from screenaudit.results.presentation import Presentation
from screenaudit.service.actions import audits, comparisons
from screenaudit.service.actions.access import require
from screenaudit.service.api.common import attachment
from screenaudit.service.context import Actor
from screenaudit.service.inputs import WHOLE_LIST, NewComparison
from screenaudit.service.pages.forms import Form, PageNumber, Posted, paging
from screenaudit.service.pages.rendering import go_to, in_place, show
from screenaudit.service.refusals import Refusal
from screenaudit.service.signing_in import PageActor

router = APIRouter()


@router.get("/comparisons")
def list_comparisons(request: Request, actor: PageActor, page: PageNumber = 1) -> Response:
    found = comparisons.list_comparisons(actor, paging(page))
    return show(request, actor, "comparisons", comparisons=found)


@router.get("/compare")
def choose_audits(request: Request, actor: PageActor) -> Response:
    require(actor, "auditor")
    form = Form()
    form.values = {name: request.query_params.getlist(name) for name in request.query_params}
    return _choosing_page(request, actor, form)


@router.post("/compare")
def compare(request: Request, actor: PageActor, form: Posted) -> Response:
    require(actor, "auditor")
    with form.checked():
        oldest_first = form.all("audit_ids")[::-1]  # The page lists the newest first.
        if not 2 <= len(oldest_first) <= 8:
            raise Refusal("Choose from two to eight audits.")
        wanted = form.given("releases", "paper") | {"audit_ids": oldest_first}
        started = comparisons.submit_comparison(
            actor, NewComparison.model_validate(wanted), form.text("key") or None
        )
        return go_to(f"/comparisons/{started.id}")
    return _choosing_page(request, actor, form)


@router.get("/comparisons/{comparison_id}")
def comparison(request: Request, actor: PageActor, comparison_id: str) -> Response:
    job = comparisons.get_comparison(actor, comparison_id)
    if job.state != "done":
        return show(request, actor, "job_unfinished", job=job, kind="comparison")
    found = comparisons.get_results(actor, comparison_id)
    return show(
        request,
        actor,
        "comparison",
        job=job,
        comparison=found,
        frame=comparison_frame(found, Presentation(), job.expired),
        audits=tables.audits_table(found),
        words=words,
        section_url=f"/comparisons/{job.id}/report#section-{{}}".format,
    )


@router.get("/comparisons/{comparison_id}/report")
def whole_comparison(actor: PageActor, comparison_id: str) -> Response:
    return in_place(comparisons.download(actor, comparison_id, "comparison.html"))


@router.get("/comparisons/{comparison_id}/files/{name}")
def comparison_file(actor: PageActor, comparison_id: str, name: str) -> Response:
    return attachment(comparisons.download(actor, comparison_id, name))


@router.post("/comparisons/{comparison_id}/delete")
def delete_comparison(actor: PageActor, _: Posted, comparison_id: str) -> Response:
    comparisons.delete_comparison(actor, comparison_id)
    return go_to("/comparisons", done="deleted")


def _choosing_page(request: Request, actor: Actor, form: Form) -> Response:
    finished = audits.list_audits(actor, WHOLE_LIST, state="done")
    return show(request, actor, "compare", form, audits=finished, key=secrets.token_urlsafe())
