"""The registered screeners, and each one's history."""

from fastapi import APIRouter, Request, Response

from screenaudit.report.parts.tables import figure_cell, kind_heading
from screenaudit.results.kinds import unit_of
from screenaudit.service.actions import audits, screeners
from screenaudit.service.pages import drawing
from screenaudit.service.pages.forms import PageNumber, paging
from screenaudit.service.pages.rendering import show
from screenaudit.service.signing_in import PageActor

router = APIRouter()


@router.get("/screeners")
def list_screeners(request: Request, actor: PageActor, page: PageNumber = 1) -> Response:
    found = screeners.list_screeners(actor, paging(page))
    histories = [
        screeners.get_history(actor, each.id, paging(1, 1), with_trend=False)
        for each in found.items
    ]
    return show(request, actor, "screeners", screeners=found, histories=histories)


@router.get("/screeners/{screener_id}")
def history(request: Request, actor: PageActor, screener_id: str, page: PageNumber = 1) -> Response:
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
        history=found,
        followed=measured[-1] if measured else None,
        heading=kind_heading(measured[-1]) if measured else None,
        rows=rows,
    )
