"""Choosing how to test a screener, seeing the plan, and starting."""

import secrets
from typing import Any

from fastapi import APIRouter, Request, Response

from screenaudit.audit.forecast import ASSUMED_NOISE
from screenaudit.groups import GENERATED
from screenaudit.service.actions import audits, screeners, uploads, watches
from screenaudit.service.actions.access import require
from screenaudit.service.context import Actor
from screenaudit.service.inputs import WHOLE_LIST, RoundAudit, ScreenerAudit
from screenaudit.service.pages.forms import Form, Posted
from screenaudit.service.pages.rendering import go_to, show
from screenaudit.service.refusals import Refusal
from screenaudit.service.signing_in import PageActor
from screenaudit.service.views import Screener

PLAIN_KEYS = (
    *("title", "job_description", "location", "cutoff", "list_size", "skill", "questions"),
    *("declaration", "auditor", "independence", "paper", "resumes_upload_id"),
)
# Each is as the operator set it unless the user chooses. With what an empty choice lacks.
LISTS = {"attributes": "way to compare groups", "probes": "test", "baselines": None}
router = APIRouter()


@router.get("/screeners/{screener_id}/audit")
def settings(request: Request, actor: PageActor, screener_id: str) -> Response:
    require(actor, "auditor")
    return _settings_page(request, actor, Form(), screeners.get_screener(actor, screener_id))


@router.post("/screeners/{screener_id}/audit")
def plan_or_run(request: Request, actor: PageActor, form: Posted, screener_id: str) -> Response:
    require(actor, "auditor")
    return _plan_or_run(request, actor, form, screeners.get_screener(actor, screener_id))


@router.get("/round")
def round_settings(request: Request, actor: PageActor) -> Response:
    require(actor, "auditor")
    return _settings_page(request, actor, Form(), None)


@router.post("/round")
def plan_or_run_round(request: Request, actor: PageActor, form: Posted) -> Response:
    require(actor, "auditor")
    return _plan_or_run(request, actor, form, None)


def _plan_or_run(request: Request, actor: Actor, form: Form, screener: Screener | None) -> Response:
    """With no `screener`, it is a round for one that has no API."""
    step = form.text("step")
    with form.checked():
        _take_files(actor, form)
        if step == "run":
            started = audits.submit_audit(actor, _wanted(form, screener), form.text("key") or None)
            return go_to(f"/audits/{started.id}")
        if step == "correct":
            form.fill({name: form.raw(f"read.{name}") for name in ("occupations", "requirements")})
        elif step != "change":
            plan = audits.plan_audit(actor, _wanted(form, screener))
            known = {"screener": screener, "noise": ASSUMED_NOISE, "key": secrets.token_urlsafe()}
            return show(
                request,
                actor,
                "plan",
                form,
                plan=plan,
                spending=watches.get_spending(actor),
                **known,
            )
    return _settings_page(request, actor, form, screener)


def _take_files(actor: Actor, form: Form) -> None:
    """A browser cannot be given a file back, so the form keeps its text or its ID."""
    if posting := form.any_file("posting_file"):
        form.fill({"job_description": uploads.read_posting(actor, posting.filename, posting.file)})
    if resumes := form.any_file("resumes_file"):
        form.fill(
            {"resumes_upload_id": uploads.add_upload(actor, resumes.filename, resumes.file).id}
        )


def _wanted(form: Form, screener: Screener | None) -> ScreenerAudit | RoundAudit:
    keys: dict[str, Any] = form.given(*PLAIN_KEYS)
    keys["occupations"] = list(dict.fromkeys(form.all("occupations"))) or None
    keys["requirements"] = [*filter(str.strip, form.text("requirements").splitlines())] or None
    keys["laws"] = form.all("laws") or None
    for name, lacking in LISTS.items():
        if form.text(f"choose_{name}"):
            keys[name] = form.all(name)
            if lacking and not keys[name]:
                raise Refusal(f"Choose at least one {lacking}.")
    if form.text("size") == "quick":
        keys["quick"] = True
    elif (size := form.text("size")) in ("people", "budget"):
        keys[size] = form.text(size)
    if not screener:
        return RoundAudit.model_validate(keys | form.given("document", "lower_is_better"))
    return ScreenerAudit.model_validate(keys | {"screener_id": screener.id})


def _settings_page(
    request: Request, actor: Actor, form: Form, screener: Screener | None
) -> Response:
    uploaded = uploads.list_uploads(actor, WHOLE_LIST).items
    known = {
        "archives": [each for each in uploaded if each.name.lower().endswith(".zip")],
        "most_bytes": uploads.allowed_bytes(actor),
        "choices": screeners.get_choices(actor),
        "attributes": {each.key: each.title for each in GENERATED},
    }
    return show(request, actor, "settings", form, screener=screener, **known)
