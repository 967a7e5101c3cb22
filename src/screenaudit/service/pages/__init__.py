"""The service in a browser. Routes read a form, call an action and show its answer."""

from fastapi import FastAPI

from screenaudit.service.pages import assets
from screenaudit.service.pages.rendering import error_page
from screenaudit.service.pages.routes import (
    accounts,
    audits,
    comparisons,
    engagements,
    exports,
    people,
    planning,
    screeners,
    verifications,
)

MODULES = (accounts, audits, comparisons, exports, people, planning, screeners, verifications)


def add_pages(app: FastAPI) -> None:
    app.state.error_page = error_page
    for module in (assets, engagements, *MODULES):
        app.include_router(module.router, include_in_schema=False)
