"""Signing in and out, and one's own password and API tokens."""

import re
import secrets

from fastapi import APIRouter, Request, Response

from screenaudit.service.actions import accounts, signing
from screenaudit.service.context import Actor
from screenaudit.service.inputs import SHORTEST_PASSWORD, NewToken, PasswordChange, SignIn
from screenaudit.service.pages import csrf
from screenaudit.service.pages.forms import Form, PageNumber, Posted, PostedByVisitor, paging
from screenaudit.service.pages.rendering import (
    KEPT,
    SIGN_IN,
    go_to,
    kept_for_visitor,
    show,
    show_kept,
)
from screenaudit.service.refusals import NotSignedIn, Refusal
from screenaudit.service.signing_in import COOKIE, PageActor, address_of, service_of
from screenaudit.service.views import Secret

OUR_PAGE = re.compile(r"(?:/[\w.-]+)+(?:\?[\w.=&%-]*)?", re.ASCII)
router = APIRouter()


@router.get(SIGN_IN)
def sign_in_form(request: Request) -> Response:
    return kept_for_visitor(request) or _sign_in_page(request, Form())


@router.post(SIGN_IN)
def sign_in(request: Request, form: PostedByVisitor) -> Response:
    with form.checked():
        given = SignIn(email=form.text("email"), password=form.raw("password"))
        try:
            session = accounts.sign_in(service_of(request), given, address_of(request))
        except NotSignedIn as wrong:
            raise Refusal(wrong.message) from None
        wanted = request.query_params.get("next", "")
        response = go_to(wanted if OUR_PAGE.fullmatch(wanted) else "/")
        _set_cookie(request, response, COOKIE, session.secret)
        return response
    return _sign_in_page(request, form)


@router.post("/sign-out")
def sign_out(actor: PageActor, _: Posted) -> Response:
    accounts.sign_out(actor)
    response = go_to(SIGN_IN, done="signed-out")
    response.delete_cookie(COOKIE)
    return response


@router.get(f"{KEPT}/{{page_id}}")
def kept_page(actor: PageActor, page_id: str) -> Response:
    return show_kept(actor, page_id)


@router.get("/account")
def account(request: Request, actor: PageActor, page: PageNumber = 1) -> Response:
    return _account_page(request, actor, Form(), page)


@router.post("/account/password")
def change_password(request: Request, actor: PageActor, form: Posted) -> Response:
    with form.checked():
        change = PasswordChange(current=form.raw("current"), new=form.raw("new"))
        if change.new != form.raw("again"):
            raise Refusal("The two new passwords differ. Type them again.")
        accounts.change_password(actor, change)
        return go_to("/account", done="password")
    return _account_page(request, actor, form)


@router.post("/account/tokens")
def make_token(request: Request, actor: PageActor, form: Posted) -> Response:
    with form.checked():
        new = NewToken.model_validate(form.given("name", "role", "days"))
        return _account_page(request, actor, Form(), made=accounts.create_token(actor, new))
    return _account_page(request, actor, form)


@router.post("/account/tokens/{token_id}/revoke")
def revoke_token(actor: PageActor, _: Posted, token_id: str) -> Response:
    accounts.revoke_token(actor, token_id)
    return go_to("/account", done="revoked")


def _sign_in_page(request: Request, form: Form) -> Response:
    visitor = request.cookies.get(csrf.VISITOR_COOKIE) or secrets.token_urlsafe(32)
    response = show(request, None, "sign_in", form, csrf=csrf.token(visitor))
    if visitor != request.cookies.get(csrf.VISITOR_COOKIE):
        _set_cookie(request, response, csrf.VISITOR_COOKIE, visitor)
    return response


def _set_cookie(request: Request, response: Response, name: str, value: str) -> None:
    secure = request.url.scheme == "https"
    response.set_cookie(name, value, httponly=True, samesite="lax", secure=secure)


def _account_page(
    request: Request, actor: Actor, form: Form, page: int = 1, made: Secret | None = None
) -> Response:
    tokens = accounts.list_tokens(actor, paging(page))
    known = {"tokens": tokens, "made": made, "signing": signing.get_signing_key(actor)}
    once = "/account" if made else None
    return show(request, actor, "account", form, once, shortest=SHORTEST_PASSWORD, **known)
