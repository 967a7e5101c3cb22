"""The service and its web application."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

from fastapi import FastAPI

from screenaudit.service.api import accounts, audits, evidence, reports
from screenaudit.service.api.common import PREFIX, PROBLEMS
from screenaudit.service.context import Service
from screenaudit.service.guards import Guards
from screenaudit.service.operating import open_database
from screenaudit.service.pages import add_pages
from screenaudit.service.problems import explain_errors
from screenaudit.service.settings import Settings
from screenaudit.service.work.helpers import Helpers
from screenaudit.service.work.workers import Workers
from screenaudit.version import __version__


@contextmanager
def open_service(
    settings: Settings, client: Any, helpers: Callable[[], Executor] = Helpers
) -> Iterator[Service]:
    """`client` is Dask's."""
    with open_database(settings) as database:
        workers = Workers(settings, database, client, helpers)
        with workers.running():
            yield Service(settings, database, workers)


def create_app(service: Service) -> FastAPI:
    app = FastAPI(
        title="screenaudit",
        version=__version__,
        summary="Fairness audits of AI resume screeners.",
        openapi_url=f"{PREFIX}/openapi.json",
        # FastAPI's own viewers load scripts from other hosts.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    app.add_middleware(Guards)
    explain_errors(app)
    for routes in (accounts, audits, evidence, reports):
        app.include_router(routes.router, prefix=PREFIX, responses=PROBLEMS)
    add_pages(app)
    return app
