"""How a paid connection that a baseline opens for itself comes under the audit's spending cap."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from screenaudit.exchange import Connection, Request
from screenaudit.screeners.settings import ScreenerSettings

# A request's input tokens, and the most output tokens that it can have.
Estimate = Callable[[ScreenerSettings, Request], tuple[int, int]]
Metering = Callable[[Connection, ScreenerSettings, Estimate], Connection]

_metering: ContextVar[Metering | None] = ContextVar("metering", default=None)
_token_limit: ContextVar[int | None] = ContextVar("token_limit", default=None)


class LlmConnection(Connection):
    """One whose calls heed `within_tokens`, as those that a cluster makes cannot."""


@contextmanager
def billing_to(metering: Metering) -> Iterator[None]:
    """Connections that are opened within it stay metered after it."""
    token = _metering.set(metering)
    try:
        yield
    finally:
        _metering.reset(token)


@contextmanager
def within_tokens(limit: int | None) -> Iterator[None]:
    """Calls that this thread makes to an LLM within it ask for no longer a reply."""
    token = _token_limit.set(limit)
    try:
        yield
    finally:
        _token_limit.reset(token)


def affordable(limit: int) -> int:
    return min(limit, _token_limit.get() or limit)


def billed(connection: Connection, settings: ScreenerSettings, estimate: Estimate) -> Connection:
    metering = _metering.get()
    return metering(connection, settings, estimate) if metering else connection
