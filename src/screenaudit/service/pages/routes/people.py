"""An admin's pages: the organisation's users, and the log."""

from fastapi import APIRouter, Request, Response

from screenaudit.service.actions import people
from screenaudit.service.api.common import Words
from screenaudit.service.context import Actor
from screenaudit.service.inputs import SHORTEST_PASSWORD, NewUser, UserChange
from screenaudit.service.pages.forms import Form, PageNumber, Posted, paging
from screenaudit.service.pages.rendering import go_to, show
from screenaudit.service.signing_in import PageActor

router = APIRouter()


@router.get("/people")
def list_people(request: Request, actor: PageActor, page: PageNumber = 1) -> Response:
    return _people_page(request, actor, Form(), page)


@router.post("/people")
def add_person(request: Request, actor: PageActor, form: Posted) -> Response:
    with form.checked():
        given = form.given("email", "role") | {"password": form.raw("password")}
        people.add_user(actor, NewUser.model_validate(given))
        return go_to("/people", done="added")
    return _people_page(request, actor, form)


@router.get("/people/{user_id}")
def person(request: Request, actor: PageActor, user_id: str) -> Response:
    return _person_page(request, actor, Form(), user_id)


@router.post("/people/{user_id}")
def change_person(request: Request, actor: PageActor, form: Posted, user_id: str) -> Response:
    with form.checked():
        # Another admin may have changed the rest since this form was opened.
        edited = [key for key in ("role", "active") if form.text(key) != form.text(f"shown.{key}")]
        given = form.given(*edited) | {"password": form.raw("password") or None}
        people.change_user(actor, user_id, UserChange.model_validate(given))
        return go_to("/people", done="changed")
    return _person_page(request, actor, form, user_id)


@router.get("/log")
def log(request: Request, actor: PageActor, page: PageNumber = 1, words: Words = "") -> Response:
    events = people.list_events(actor, paging(page), words=words)
    return show(request, actor, "log", events=events, words=words)


def _people_page(request: Request, actor: Actor, form: Form, page: int = 1) -> Response:
    users = people.list_users(actor, paging(page))
    return show(request, actor, "people", form, users=users, shortest=SHORTEST_PASSWORD)


def _person_page(request: Request, actor: Actor, form: Form, user_id: str) -> Response:
    user = people.get_user(actor, user_id)
    return show(request, actor, "person", form, user=user, shortest=SHORTEST_PASSWORD)
