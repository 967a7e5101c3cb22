"""Every error as a Problem: JSON for the API, and a page for a browser."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from screenaudit.service.guards import HEADERS, BodyRefused
from screenaudit.service.refusals import NotSignedIn, Refusal
from screenaudit.service.views import Problem
from screenaudit.service.wording import field_problems

PLAIN = {
    404: "There is nothing at this address. /api/v1/openapi.json lists the API’s routes.",
    405: "This address does not take that method. The Allow header has one that it takes.",
}
UNEXPECTED = "The server failed. Try again, or ask its operator to look at the log."


def explain_errors(app: FastAPI) -> None:
    """Outside /api, `app.state.error_page(request, status, problem)` makes the response."""
    for kind in (Refusal, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _respond)


def _respond(request: Request, error: Exception) -> Response:
    status, problem, headers = _explained(
        error.refusal if isinstance(error, BodyRefused) else error
    )
    response: Response
    if request.url.path.startswith("/api/"):
        response = JSONResponse(problem.model_dump(), status)
    else:
        response = request.app.state.error_page(request, status, problem)
    response.headers.update(headers)
    return response


def _explained(error: Exception) -> tuple[int, Problem, Mapping[str, str]]:
    if isinstance(error, Refusal):
        headers = {"www-authenticate": "Bearer"} if isinstance(error, NotSignedIn) else {}
        if error.retry_after:
            headers["retry-after"] = str(error.retry_after)
        return error.status, Problem(code=error.code, message=error.message), headers
    if isinstance(error, RequestValidationError):
        fields = field_problems(error.errors())
        message = " ".join(f"{key}: {text.rstrip('.')}." for key, text in fields.items())
        return Refusal.status, Problem(code=Refusal.code, message=message, fields=fields), {}
    if isinstance(error, HTTPException):
        status = error.status_code
        problem = Problem(
            code=HTTPStatus(status).name.lower(), message=PLAIN.get(status, str(error.detail))
        )
        return status, problem, error.headers or {}
    return 500, Problem(code="server_error", message=UNEXPECTED), HEADERS  # Made outside Guards.
