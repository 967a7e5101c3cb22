"""The registered screeners, and each one's history."""

from collections.abc import Sequence

from fastapi import APIRouter, Request, Response

from screenaudit.report.parts.select import job_title
from screenaudit.report.parts.tables import figure_cell, kind_heading
from screenaudit.results.kinds import unit_of
from screenaudit.service.actions import audits, findings, screeners, watches
from screenaudit.service.actions.access import require
from screenaudit.service.context import Actor
from screenaudit.service.inputs import Watching
from screenaudit.service.pages import drawing
from screenaudit.service.pages.forms import Form, PageNumber, Posted, paging
from screenaudit.service.pages.rendering import go_to, show
from screenaudit.service.signing_in import PageActor
from screenaudit.service.views import TrendPoint

router = APIRouter()


@router.get("/screeners")
def list_screeners(request: Request, actor: PageActor, page: PageNumber = 1) -> Response:
    found = screeners.list_screeners(actor, paging(page))
    histories = [
        screeners.get_history(actor, each.id, paging(1, 1), with_trend=False)
        for each in found.items
    ]
    return show(
        request,
        actor,
        "screeners",
        screeners=found,
        histories=histories,
        spending=watches.get_spending(actor),
    )


@router.get("/screeners/{screener_id}")
def history(request: Request, actor: PageActor, screener_id: str, page: PageNumber = 1) -> Response:
    return _history_page(request, actor, Form(), screener_id, page)


@router.post("/screeners/{screener_id}/watch")
def watch(request: Request, actor: PageActor, form: Posted, screener_id: str) -> Response:
    require(actor, "auditor")
    with form.checked():
        wanted = Watching.model_validate(form.given("every_days", "calls"))
        watches.watch_screener(actor, screener_id, wanted)
        return go_to(f"/screeners/{screener_id}", done="watched")
    return _history_page(request, actor, form, screener_id)


@router.post("/screeners/{screener_id}/unwatch")
def unwatch(actor: PageActor, _: Posted, screener_id: str) -> Response:
    watches.stop_watching(actor, screener_id)
    return go_to(f"/screeners/{screener_id}", done="unwatched")


def _history_page(
    request: Request, actor: Actor, form: Form, screener_id: str, page: int = 1
) -> Response:
    found = screeners.get_history(actor, screener_id, paging(page))
    measured = [point.measure for point in found.trend if point.measure]
    rows = [
        (
            audits.get_audit(actor, point.audit_id),
            figure_cell(point.measure, unit_of(measured)),
            bar,
        )
        for point, bar in zip(found.trend, drawing.trend_bars(found.trend), strict=True)
        if measured
    ]
    return show(
        request,
        actor,
        "history",
        form,
        usual=Watching(),
        history=found,
        followed=_followed(actor, found.trend),
        rows=rows,
    )


def _followed(actor: Actor, trend: Sequence[TrendPoint]) -> str:
    """The name of the figure, as the newest audit that measured it has it."""
    for point in reversed(trend):
        if measure := point.measure:
            job = measure.job and job_title(
                findings.get_results(actor, point.audit_id), measure.job
            )
            return " · ".join(filter(None, [measure.group, kind_heading(measure), job]))
    return ""
