"""Templates to responses."""

from functools import cache
from http import HTTPStatus
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import ChoiceLoader, Environment, PackageLoader, PrefixLoader, StrictUndefined
from markupsafe import Markup

from screenaudit.probes.registry import topic
from screenaudit.report.documents.frame import printable, report_environment
from screenaudit.report.parts.expiry import audit_notice
from screenaudit.results import numbers, wording
from screenaudit.service.api.common import file_response
from screenaudit.service.context import Actor
from screenaudit.service.pages import csrf, words
from screenaudit.service.pages.assets import asset_url
from screenaudit.service.pages.forms import WHOLE_FORM, Form
from screenaudit.service.pages.kept import MOST_FOR_VISITORS, Kept, KeptPages
from screenaudit.service.problems import PLAIN
from screenaudit.service.signing_in import COOKIE
from screenaudit.service.views import ACTIVE, STATES, Download, Problem

SIGN_IN, KEPT = "/sign-in", "/answers"
POLICY = (
    "default-src 'none'; style-src 'self'; font-src 'self'; img-src 'self' data:; "
    "script-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)
# A report carries its own styles and fonts. It gets no script, and no origin.
REPORT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; font-src data:; img-src data:; sandbox; "
    "frame-ancestors 'none'"
)
HEADINGS = {403: "Not allowed", 404: "Not found", 413: "Too large", 500: "Something went wrong"}
_kept, _kept_for_visitors = KeptPages(), KeptPages(MOST_FOR_VISITORS)


def show(
    request: Request,
    actor: Actor | None,
    template: str,
    form: Form | None = None,
    then: str | None = None,
    /,
    **variables: object,
) -> Response:
    """With `then`, the answer to a form is shown once, and a reload leads there."""
    form = form or Form()
    html = _render(request, actor, template, form, variables)
    if request.method != "POST":
        return _response(html, form.status)
    page = Kept(html, form.status, then)
    if actor:
        return _through_redirect(actor, page)
    answer = _kept_for_visitors.add(csrf.token(request.cookies[csrf.VISITOR_COOKIE]), page)
    return go_to(SIGN_IN, **dict(request.query_params, answer=answer))


def _through_redirect(actor: Actor, page: Kept) -> Response:
    return go_to(f"{KEPT}/{_kept.add(actor.token_id, page)}")


def kept_for_visitor(request: Request) -> Response | None:
    """The answer to a sign-in that failed, if that is what the address asks for."""
    visitor = csrf.token(request.cookies.get(csrf.VISITOR_COOKIE, ""))
    page = _kept_for_visitors.take(visitor, request.query_params.get("answer", ""))
    return page and _response(page.html, page.status)


def show_kept(actor: Actor, page_id: str) -> Response:
    if not (page := _kept.take(actor.token_id, page_id)):
        return go_to("/", done="gone")
    return _response(page.html, page.status) if page.html else go_to(page.then or "/")


def _render(
    request: Request, actor: Actor | None, template: str, form: Form, variables: dict[str, object]
) -> str:
    shared = {
        "actor": actor,
        "form": form,
        "request": request,
        "csrf": csrf.token(request.cookies[COOKIE]) if actor else None,
        "notice": words.NOTICES.get(request.query_params.get("done", "")),
    }
    page = _environment().get_template(f"pages/{template}.html")
    return printable(page.render(shared | variables))


def _response(html: str, status: int) -> HTMLResponse:
    return HTMLResponse(html, status, {"content-security-policy": POLICY})


def go_to(path: str, /, **query: str) -> RedirectResponse:
    return RedirectResponse(f"{path}?{urlencode(query)}" if query else path, HTTPStatus.SEE_OTHER)


def in_place(report: Download) -> Response:
    return file_response(report, {"content-security-policy": REPORT_POLICY})


def error_page(request: Request, status: int, problem: Problem) -> Response:
    if status == HTTPStatus.UNAUTHORIZED:
        wanted = request.url.path + (f"?{request.url.query}" if request.url.query else "")
        returns = request.method == "GET" and wanted != "/"
        return go_to(SIGN_IN, next=wanted) if returns else go_to(SIGN_IN)
    # The wording of a wrong address is for the API's users.
    astray = problem.message in PLAIN.values() or problem.fields
    message = "There is no page at this address." if astray else problem.message
    heading = HEADINGS.get(404 if astray else status, "That cannot be done")
    actor = getattr(request.state, "actor", None)
    said: dict[str, object] = {"heading": heading, "message": message}
    html = _render(request, actor, "error", Form(), said)
    if actor and request.method == "POST" and status == HTTPStatus.CONFLICT:  # A stale button.
        return _through_redirect(actor, Kept(html, status, None))
    return _response(html, status)


@cache
def _environment() -> Environment:
    """The report's templates and filters, with our templates under pages/."""
    report = report_environment()
    assert report.loader
    ours = PrefixLoader({"pages": PackageLoader("screenaudit.service.pages")})
    environment = Environment(
        loader=ChoiceLoader([ours, report.loader]),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
    )
    environment.filters |= report.filters | {
        "audit_notice": audit_notice,
        "dollars": numbers.dollars,
        "file_size": words.file_size,
        "in_form_words": words.in_form_words,
        "moment": words.moment,
        "sentence": wording.sentence,
        "topic": topic,
    }
    environment.globals |= report.globals | {
        "ACTIVE": ACTIVE,
        "STATES": STATES,
        "WHOLE_FORM": WHOLE_FORM,
        "asset_url": asset_url,
        "column": Markup('<col width="{}%">').format,  # The policy forbids `style`.
        "names": words,
        "narrow_chart": "pages/narrow_chart.html",
    }
    return environment
