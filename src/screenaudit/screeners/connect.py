"""From a screener's address to an open connection."""

import difflib
import importlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from types import ModuleType

from screenaudit.errors import InputError, ScreenerError
from screenaudit.exchange import Connection, Reply, Request
from screenaudit.screeners import redaction
from screenaudit.screeners.function import function_connection
from screenaudit.screeners.settings import ScreenerSettings, public_address

__all__ = ["accepts_photos", "check_address", "connect", "function_connection"]

# Each module has connect(settings), and may have check(settings) and accepts_photos(settings).
_ADAPTERS = {
    "python": "function",
    "command": "command",
    "http": "web",
    "https": "web",
    "openai": "llm.connect",
    "anthropic": "llm.connect",
    "gemini": "llm.connect",
    "hf": "local.connect",
    "files": "files",
}


def check_address(settings: ScreenerSettings) -> None:
    """Raise InputError if the settings cannot work. Nothing is loaded or sent."""
    if check := getattr(_adapter(settings), "check", None):
        check(settings)


def accepts_photos(settings: ScreenerSettings) -> bool:
    if settings.scheme not in _ADAPTERS:
        return False
    if accepts := getattr(_adapter(settings), "accepts_photos", None):
        return bool(accepts(settings))
    return settings.document != "text"


def connect(settings: ScreenerSettings) -> Connection:
    check_address(settings)
    connection: Connection = _adapter(settings).connect(settings)
    redact = secrets_redactor(settings)

    def send(requests: Sequence[Request]) -> list[Reply]:
        try:
            return [_as_stored(reply, redact) for reply in connection.send(requests)]
        except ScreenerError as error:
            if (message := redact(str(error))) != str(error):
                raise ScreenerError(message) from None
            raise

    return replace(connection, send=send)


def secrets_redactor(settings: ScreenerSettings) -> Callable[[str], str]:
    key = f"${{{settings.api_key_env}}}"
    return redaction.redactor(
        [
            *redaction.secrets_in_environment(),
            *redaction.secrets_in_address(f"{settings.address} {settings.base_url}"),
            *redaction.secrets_in_fields(
                [key, settings.address, dict(settings.headers), settings.body, settings.extra_body]
            ),
        ]
    )


def _as_stored(reply: Reply, redact: Callable[[str], str]) -> Reply:
    body, model = redact(reply.body), reply.model and redact(reply.model)
    return (
        reply
        if (body, model) == (reply.body, reply.model)
        else reply._replace(body=body, model=model)
    )


def _adapter(settings: ScreenerSettings) -> ModuleType:
    if settings.scheme not in _ADAPTERS:
        schemes = [*_ADAPTERS, "reference"]
        near = difflib.get_close_matches(settings.scheme, schemes, n=1)
        raise InputError(
            f"{public_address(settings)!r} is not a screener's address. "
            + (f"Did you mean {near[0]}:? " if near else "")
            + f"An address starts with one of {', '.join(f'{name}:' for name in schemes)} "
            "as in python:screener.py:score."
        )
    if not settings.target.strip():
        raise InputError(f"The screener's address has nothing after {settings.scheme}:.")
    return importlib.import_module(f"screenaudit.screeners.{_ADAPTERS[settings.scheme]}")
