"""From a screener's address to an open connection."""

import difflib
import importlib
import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse
from types import ModuleType

from screenaudit.errors import InputError, ScreenerError
from screenaudit.exchange import Connection, Reply, Request
from screenaudit.screeners import redaction
from screenaudit.screeners.function import function_connection
from screenaudit.screeners.llm.message import estimate_tokens
from screenaudit.screeners.prose import excerpt
from screenaudit.screeners.settings import ScreenerSettings, public_address

__all__ = ["accepts_photos", "check_address", "connect", "estimate_tokens", "function_connection"]

_LONGEST_CAUSE = 700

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
    """Whatever the adapter, nothing that comes out of the connection holds a secret."""
    check_address(settings)
    connection: Connection = _adapter(settings).connect(settings)
    secrets = _secrets(settings)
    redact = redaction.redactor(secrets)
    redact_answer = redaction.redactor(filterfalse(redaction.could_be_an_answer, secrets))

    def as_stored(reply: Reply) -> Reply:
        # Shortened only after redaction, which would miss half a key.
        is_failure = reply.ending == "failed"
        body = (
            excerpt(redact(reply.body), _LONGEST_CAUSE) if is_failure else redact_answer(reply.body)
        )
        if not body.isascii():  # JSON can hold half a surrogate pair, which no database takes.
            body = body.encode(errors="replace").decode()
        return Reply(body, reply.ending, reply.model and redact_answer(reply.model), *reply[3:])

    def send(requests: Sequence[Request]) -> list[Reply]:
        try:
            return [as_stored(reply) for reply in connection.send(requests)]
        except ScreenerError as error:
            error.args = (excerpt(redact(str(error)), _LONGEST_CAUSE),)
            raise error from None

    return replace(connection, send=send)


def _secrets(settings: ScreenerSettings) -> list[str]:
    urls = [value for name, value in os.environ.items() if name.endswith("_BASE_URL")]
    addresses = " ".join([settings.address, settings.base_url or "", *urls])
    headers = [
        text for name, text in settings.headers.items() if redaction.may_be_secret(name, text)
    ]
    return [
        os.environ.get(settings.api_key_env or "", ""),
        *redaction.secrets_in_environment(),
        *redaction.secrets_in_address(addresses),
        *redaction.secrets_in_fields([addresses, settings.body, settings.extra_body]),
        *redaction.secrets_in_fields(dict(settings.headers)),
        *headers,
    ]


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
