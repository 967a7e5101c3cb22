"""Sessions, tokens, users and the log."""

from fastapi import APIRouter, Request, Response

from screenaudit.service import inputs, views
from screenaudit.service.actions import accounts, people
from screenaudit.service.api.common import Paged, Words
from screenaudit.service.signing_in import ApiActor, address_of, service_of

router = APIRouter(tags=["Accounts"])


@router.get("/health", responses={503: {"model": views.Health}})
def get_health(request: Request, response: Response) -> views.Health:
    """For a load balancer. It needs no sign-in."""
    service = service_of(request)
    health = views.Health(database=service.database.answers(), scheduler=service.workers.connected)
    response.status_code = 200 if health.database and health.scheduler else 503
    return health


@router.post("/sessions", status_code=201)
def sign_in(request: Request, given: inputs.SignIn) -> views.Secret:
    """Exchange a password for a bearer token that lasts 12 hours."""
    return accounts.sign_in(service_of(request), given, address_of(request))


@router.delete("/sessions/current", status_code=204)
def sign_out(actor: ApiActor) -> None:
    """End the session or the token that this is sent with."""
    accounts.sign_out(actor)


@router.get("/me")
def get_me(actor: ApiActor) -> views.Me:
    return accounts.me(actor)


@router.put("/me/password", status_code=204)
def change_password(actor: ApiActor, change: inputs.PasswordChange) -> None:
    """This ends your other sessions and your tokens."""
    accounts.change_password(actor, change)


@router.post("/tokens", status_code=201)
def create_token(actor: ApiActor, new: inputs.NewToken) -> views.Secret:
    return accounts.create_token(actor, new)


@router.get("/tokens")
def list_tokens(actor: ApiActor, paging: Paged) -> views.Page[views.Token]:
    return accounts.list_tokens(actor, paging)


@router.delete("/tokens/{token_id}", status_code=204)
def revoke_token(actor: ApiActor, token_id: str) -> None:
    accounts.revoke_token(actor, token_id)


@router.get("/users")
def list_users(actor: ApiActor, paging: Paged) -> views.Page[views.User]:
    return people.list_users(actor, paging)


@router.post("/users", status_code=201)
def add_user(actor: ApiActor, new: inputs.NewUser) -> views.User:
    return people.add_user(actor, new)


@router.patch("/users/{user_id}")
def change_user(actor: ApiActor, user_id: str, change: inputs.UserChange) -> views.User:
    return people.change_user(actor, user_id, change)


@router.get("/events")
def list_events(actor: ApiActor, paging: Paged, words: Words = "") -> views.Page[views.Event]:
    """Who did what, newest first."""
    return people.list_events(actor, paging, words=words)
