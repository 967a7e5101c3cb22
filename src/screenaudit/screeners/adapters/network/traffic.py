"""A record of the HTTP requests that a call makes, for someone who is setting up a screener."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import httpx2


@dataclass(slots=True)
class Exchange:
    """As it was sent, secrets and all."""

    request: httpx2.Request
    response: httpx2.Response | None = None


_record: ContextVar[list[Exchange] | None] = ContextVar("traffic", default=None)


@contextmanager
def recording() -> Iterator[list[Exchange]]:
    """Of the clients that this thread makes within it. A sign-in's requests are left out."""
    exchanges: list[Exchange] = []
    token = _record.set(exchanges)
    try:
        yield exchanges
    finally:
        _record.reset(token)


def hooks() -> dict[str, list[Callable[..., Any]]]:
    if (exchanges := _record.get()) is None:
        return {}

    def sent(request: httpx2.Request) -> None:
        request.read()
        exchanges.append(Exchange(request))

    def answered(response: httpx2.Response) -> None:
        response.read()
        exchanges[-1].response = response

    return {"request": [sent], "response": [answered]}
