"""From a screener's address to an open connection."""

import difflib
import hashlib
import importlib
import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse
from types import ModuleType
from urllib.parse import parse_qsl

from screenaudit.errors import InputError, ScreenerError
from screenaudit.exchange import Connection, Reply, Request
from screenaudit.screeners import redaction
from screenaudit.screeners.prose import excerpt
from screenaudit.screeners.reading import read_reply
from screenaudit.screeners.relayed import heeding_failures
from screenaudit.screeners.settings import LLM_SCHEMES, ScreenerSettings, public_address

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
_WEB = frozenset({"http", "https"})
_OWN_FORMAT = _WEB | {"command", "python"}  # The screener chooses the form of its replies.
# Ignored in silence, one of these would leave the user believing that it had been audited.
_TAKEN_ONLY_BY = {
    "body": _WEB,
    "headers": _WEB | LLM_SCHEMES,
    "prompt": LLM_SCHEMES | {"hf"},
    "system_prompt": LLM_SCHEMES | {"hf"},
    "base_url": LLM_SCHEMES,
    "extra_body": LLM_SCHEMES,
}


def check_address(settings: ScreenerSettings) -> None:
    """Raise InputError if the settings cannot work. Nothing is loaded or sent."""
    adapter = _adapter(settings)
    if settings.kind == "interviewer":
        _check_interviewer(settings)
    check_keys(settings)
    if check := getattr(adapter, "check", None):
        check(settings)


def check_keys(settings: ScreenerSettings) -> None:
    for key, schemes in _TAKEN_ONLY_BY.items():
        if getattr(settings, key) and settings.scheme not in schemes:
            raise InputError(
                f"screener.{key} has no effect on a {settings.scheme}: screener. Remove it, or use "
                f"an address that starts with {' or '.join(f'{s}:' for s in sorted(schemes))}"
            )


def _check_interviewer(settings: ScreenerSettings) -> None:
    if settings.scheme in ("hf", "files"):
        raise InputError(
            f"{settings.scheme}: screeners cannot hold an interview. Use python:, command:, an "
            "HTTP address or an LLM's; a local model can be served as openai:MODEL with "
            "screener.base_url."
        )
    if settings.document != "text":
        raise InputError("An interview is held in text. Remove screener.document.")


def accepts_photos(settings: ScreenerSettings) -> bool:
    if settings.scheme not in _ADAPTERS:
        return False
    if accepts := getattr(_adapter(settings), "accepts_photos", None):
        return bool(accepts(settings))
    return settings.document != "text"


def connect(settings: ScreenerSettings) -> Connection:
    check_address(settings)
    connection = _adapter(settings).connect(settings)
    if settings.scheme in _OWN_FORMAT:
        connection = heeding_failures(connection, settings, over_network=settings.scheme in _WEB)
    return guarded(connection, settings)


def guarded(connection: Connection, settings: ScreenerSettings) -> Connection:
    """Whatever the adapter, nothing that comes out of the connection holds a secret."""
    secrets = _secrets(settings)
    redact = redaction.redactor(secrets)
    in_answers = sorted(filterfalse(redaction.could_be_an_answer, secrets), key=len, reverse=True)
    redact_answer = redaction.redactor(in_answers)

    def as_message(text: str) -> str:
        return _message(redact(text))

    def as_stored(request: Request, reply: Reply) -> Reply:
        if reply.ending == "failed":
            body = as_message(reply.body)
        elif (body := redact_answer(reply.body)) != reply.body:
            body = _keeping_its_answer(settings, request, reply, in_answers)
        if not body.isascii():  # JSON can hold half a surrogate pair, which no database takes.
            body = body.encode(errors="replace").decode()
        model = reply.model and excerpt(redact_answer(reply.model))
        return Reply(body, reply.ending, model, *reply[3:])

    def send(requests: Sequence[Request]) -> list[Reply]:
        try:
            return list(map(as_stored, requests, connection.send(requests)))
        except ScreenerError as error:
            error.args = (as_message(str(error)),)
            raise error from None

    return replace(connection, send=send, identity={**connection.identity, **_choices(settings)})


def as_public_message(text: str, settings: ScreenerSettings) -> str:
    return _message(redaction.redactor(_secrets(settings))(text))


def _message(redacted: str) -> str:
    # Shortened only after redaction, which would miss half a key.
    return excerpt(redaction.hide_in_message(redacted), _LONGEST_CAUSE)


def _keeping_its_answer(
    settings: ScreenerSettings, request: Request, reply: Reply, secrets: list[str]
) -> str:
    """A value that the answer depends on, such as the name of its field, is no secret."""
    answer = read_reply(settings, reply, request.labels)
    for secret in secrets:
        hidden = reply._replace(body=redaction.redactor([secret])(reply.body))
        if hidden == reply:
            continue
        reread = read_reply(settings, hidden, request.labels)
        still_asks = answer.question and reread.question
        unharmed = "scored" not in (answer.status, reread.status) or reread == answer or still_asks
        if unharmed or redaction.looks_random(secret):
            reply = hidden
    return reply.body


def _secrets(settings: ScreenerSettings) -> list[str]:
    addresses = f"{settings.address} {settings.base_url or ''}"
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


def _choices(settings: ScreenerSettings) -> dict[str, str]:
    """Stored settings leave out queries, headers and variables, yet ?model=v2 is another screener.

    The digest is short, so that it cannot be searched for a password that was taken for a choice.
    """
    url = settings.address if settings.scheme in _WEB else settings.base_url or ""
    place, _, query = url.partition("?")
    named = redaction.texts_in([place.rpartition("@")[2], settings.body, settings.extra_body])
    fields = [
        *parse_qsl(query),
        *settings.headers.items(),
        *((name, text) for name, text in named if redaction.VARIABLE.search(text)),
    ]
    choices = [(name, redaction.choice_in(name, text)) for name, text in fields]
    if settings.scheme == "command":  # Its stored address has no folders, and /v2/model is another.
        paths = redaction.paths_in_command(redaction.hide_in_command(settings.target))
        choices += [("path", path) for path in paths]
    if known := sorted(choice for choice in choices if choice[1] is not None):
        return {"options_digest": hashlib.sha256(ascii(known).encode()).hexdigest()[:4]}
    return {}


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
