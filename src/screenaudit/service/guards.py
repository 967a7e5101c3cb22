"""What holds for every request: a limit on its size, and headers that confine a browser."""

from fastapi import Request
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from screenaudit.service.actions.accounts import identify
from screenaudit.service.actions.uploads import allowed_bytes, too_large
from screenaudit.service.refusals import Refusal, TooLarge
from screenaudit.service.settings import MEGABYTE
from screenaudit.service.signing_in import COOKIE, address_of, service_of

MOST_BODY = MEGABYTE  # Besides an uploaded file.
HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


class BodyRefused(HTTPException):
    """FastAPI turns any other error that is raised while it reads a body into a bare 400."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal.status)
        self.refusal = refusal


class Guards:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, received, allowed = Request(scope), 0, MOST_BODY
        stated = request.headers.get("content-length", "")
        declared = int(stated[:20]) if stated.isascii() and stated.isdigit() else 0

        async def check(size: int) -> None:
            nonlocal allowed
            if size > allowed:
                try:
                    allowed = await run_in_threadpool(_allowance, request, size)
                except Refusal as refusal:
                    raise BodyRefused(refusal) from None

        async def limited() -> Message:
            nonlocal received
            await check(declared)
            message = await receive()
            received += len(message.get("body", b""))
            await check(received)
            return message

        async def confined(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        return await self._app(scope, limited, confined)


def _allowance(request: Request, size: int) -> int:
    """A body is read before its route runs, so a large one must first show who sends it."""
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise TooLarge("The request is over 1 MB, which is the limit. Send a file as an upload.")
    bearer = request.headers.get("authorization", "").partition(" ")[2]
    secret = bearer or request.cookies.get(COOKIE)
    most = allowed_bytes(identify(service_of(request), secret, address_of(request)))
    if size > most + MOST_BODY:
        raise too_large(most)
    return most + MOST_BODY
