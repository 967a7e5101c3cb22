"""Who sent a request. The API takes only a bearer token, and the pages only the cookie."""

from typing import Annotated, cast

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from screenaudit.service.actions.accounts import identify
from screenaudit.service.context import Actor, Service

COOKIE = "screenaudit_session"
_BEARER = HTTPBearer(auto_error=False, description="A session's secret, or an API token.")


def service_of(request: Request) -> Service:
    return cast(Service, request.app.state.service)


def address_of(request: Request) -> str | None:
    return request.client.host[:64] if request.client else None


def _by_token(
    request: Request, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]
) -> Actor:
    return identify(
        service_of(request), bearer.credentials if bearer else None, address_of(request)
    )


def _by_cookie(request: Request) -> Actor:
    actor = identify(service_of(request), request.cookies.get(COOKIE), address_of(request))
    request.state.actor = actor  # For the menu of an error page.
    return actor


ApiActor = Annotated[Actor, Depends(_by_token)]
PageActor = Annotated[Actor, Depends(_by_cookie)]
