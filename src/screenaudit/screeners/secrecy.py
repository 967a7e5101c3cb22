"""The values typed into a screener's settings: kept out of its replies, and watched for change."""

import base64
import functools
import hashlib
import json
import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from urllib.parse import unquote, unquote_plus

from pydantic import JsonValue

from screenaudit.errors import ScreenerError
from screenaudit.exchange import Connection, Reply, Request
from screenaudit.options import worded
from screenaudit.screeners import redaction
from screenaudit.screeners.replies.prose import excerpt
from screenaudit.screeners.replies.reading import read_reply
from screenaudit.screeners.settings import (
    CREDENTIAL_VARIABLES,
    LLM_SCHEMES,
    ScreenerSettings,
    as_asked,
    public_settings,
    typed_settings,
)
from screenaudit.screeners.traces import Traces
from screenaudit.text import whole_text

DIGEST = "options_digest"  # In a connection's identity.
LONGEST_CAUSE = 700
SHORTEST_SECRET = 3
# Usual in an address or a command, and needed in order to understand an error.
ORDINARY_WORDS = {
    *("api", "score", "scores", "rank", "ranking", "question", "screener", "resume", "job"),
    *("run", "json", "bearer", "basic", "token", "key", "true", "false", "error"),
}
_LOGIN_FIELD = "password"

Field = tuple[str, str]  # A name, which may be empty, and the text typed for it.


class Scrubber:
    """Takes every typed value out of what a screener says, since it may echo any of them."""

    def __init__(self, settings: ScreenerSettings, tokens: Collection[str] = ()) -> None:
        self._settings = settings
        self._secrets = sorted({*_secrets(settings), *tokens}, key=lambda one: (-len(one), one))
        self._everywhere = redaction.redactor(self._secrets)
        self._as_values = redaction.redactor(self._secrets, as_values=True)
        self._traces = Traces(self._secrets, _public_words(settings))

    def message(self, text: str) -> str:
        # Shortened only after redaction, which would miss half a key.
        text = redaction.hide_in_message(self._everywhere(text))
        return excerpt(self._traces.from_error(text), LONGEST_CAUSE)

    def reply(self, request: Request, reply: Reply) -> Reply:
        body = (
            self.message(reply.body) if reply.ending == "failed" else self._answer(request, reply)
        )
        model = reply.model and excerpt(self._as_values(reply.model))
        return reply._replace(body=whole_text(body), model=model)

    def _answer(self, request: Request, reply: Reply) -> str:
        """A value that the reading depends on, such as a score of 100, is no secret."""
        if not self._secrets or self._traces.from_error(self._everywhere(reply.body)) == reply.body:
            return reply.body
        read = read_reply(self._settings, reply, request.labels)
        is_answer = read.status == "scored"

        def hidden_by(redact: Callable[[str], str]) -> str | None:
            if (body := redact(reply.body)) == reply.body:
                return body
            reread = read_reply(self._settings, reply._replace(body=body), request.labels)
            if is_answer:
                return body if reread == read or (read.question and reread.question) else None
            return body if reread.status != "scored" else None

        if (body := hidden_by(self._as_values if is_answer else self._everywhere)) is not None:
            reply = reply._replace(body=body)
        else:
            for secret in self._secrets:
                body = hidden_by(redaction.redactor([secret], as_values=is_answer))
                reply = reply if body is None else reply._replace(body=body)
        traces = self._traces.from_answer if is_answer else self._traces.from_error
        return hidden_by(traces) or reply.body


def guarded(connection: Connection, settings: ScreenerSettings) -> Connection:
    """Whatever the adapter, nothing that comes out of the connection holds a secret."""
    knowing = functools.lru_cache(maxsize=1)(functools.partial(Scrubber, settings))
    knowing(())

    def send(requests: Sequence[Request]) -> list[Reply]:
        try:
            replies = connection.send(requests)
            return list(map(knowing(connection.tokens()).reply, requests, replies))
        except ScreenerError as error:
            scrubber = knowing(connection.tokens())
            error.args = tuple(scrubber.message(worded(part)) for part in error.args)
            raise error from None

    return replace(connection, send=send, identity={**connection.identity, **choices(settings)})


def as_public_message(text: str, settings: ScreenerSettings) -> str:
    return Scrubber(settings).message(text)


def choices(settings: ScreenerSettings) -> dict[str, str]:
    """For an identity, since ?model=v2 is another screener. A key may be renewed, and is left out.

    The digest is short, so that it cannot single out a long secret. A short one it can, so an
    audit shares only its `public_identity`.
    """

    def lasting(variable: re.Match[str]) -> str:
        return "" if redaction.holds_a_key(variable[1]) else _value_of(variable)

    fields = sorted(
        (name, redaction.NAMED_KEY.sub(r"\1", redaction.VARIABLE.sub(lasting, text)))
        for name, text in _fields(as_asked(settings))
        if not redaction.names_a_key(name)
    )
    return {DIGEST: hashlib.sha256(ascii(fields).encode()).hexdigest()[:6]} if fields else {}


def public_identity(identity: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in identity.items() if name != DIGEST}


def _secrets(settings: ScreenerSettings) -> set[str]:
    """Every typed value, less what is public anyway."""
    found = {os.environ.get(getattr(settings, key) or "", "") for key in CREDENTIAL_VARIABLES}
    for name, text in _fields(settings):
        found.update(map(_value_of, redaction.VARIABLE.finditer(text)))
        filled = redaction.VARIABLE.sub(_value_of, text)
        for piece in redaction.PLACEHOLDER.sub("\0", filled).split("\0"):
            parts = re.findall(r"""[^\s/:=&?,;"'{}]+""", piece)
            # A sentence of a prompt is left its words, and "Bearer TOKEN" may come back as TOKEN.
            found |= {piece, *(p for p in parts if len(parts) <= 3 or not redaction.is_plain(p))}
        if name == _LOGIN_FIELD:
            login = filled if ":" in filled else f"{filled}:"
            found.add(base64.b64encode(login.encode(errors="replace")).decode())
    public = _public_words(settings)
    typed = {text for text in map(str.strip, found) if text.lower() not in public}
    # Three digits could be a status or a score.
    long_enough = {text for text in typed if len(text) >= SHORTEST_SECRET + text.isdigit()}
    return long_enough | set(redaction.secrets_in_environment())


def _public_words(settings: ScreenerSettings) -> set[str]:
    shared = json.dumps(public_settings(settings)).lower()
    return ORDINARY_WORDS | set(re.findall(r"[\w.-]+", shared))


def _fields(settings: ScreenerSettings) -> Iterator[Field]:
    typed = typed_settings(settings)
    if settings.scheme == "command":
        yield from _in_command(settings.target)
    elif "://" in settings.address:
        yield from _in_url(settings.address)
    for step in typed["steps"]:
        yield from _in_url(step.pop("url"))
    if oauth := typed.get("oauth"):
        yield from _in_url(oauth.pop("token_url"))
        yield _LOGIN_FIELD, f"{oauth['client_id']}:{oauth['client_secret']}"
    if base_url := typed.pop("base_url", None):
        yield from _in_url(base_url)
    elif settings.scheme in LLM_SCHEMES:
        for name in sorted(os.environ):
            if name.endswith(f"{settings.scheme.upper()}_BASE_URL"):
                yield from _in_url(os.environ[name])
    yield from _in_table(typed)


def _in_url(url: str) -> Iterator[Field]:
    yield from ((_LOGIN_FIELD, unquote(login)) for login in redaction.LOGIN.findall(url))
    place, _, query = redaction.LOGIN.sub("", url).partition("?")
    host, _, path = place.rpartition("://")[2].lstrip("@").partition("/")
    if redaction.VARIABLE.search(host):
        yield "host", host
    for number, segment in enumerate(filter(None, path.split("/"))):
        yield f"path {number}", unquote(segment)
    for field in filter(None, query.split("&")):
        name, _, value = field.partition("=")
        yield (name, unquote_plus(value)) if value.strip("=") else ("", unquote_plus(field))


def _in_command(command: str) -> Iterator[Field]:
    option = ""
    for number, word in enumerate(redaction.command_words(command)):
        name, equals, value = word.partition("=")
        if redaction.URL.match(word):
            yield from _in_url(word)
        elif equals and re.fullmatch(r"[\w-]+", name) and value.strip("="):
            yield f"{number} {name}", value
        else:
            yield f"{number} {option}", word
        option = word if word.startswith("-") and not equals else ""


def _in_table(value: JsonValue, name: str = "") -> Iterator[Field]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _in_table(item, f"{name}.{key}")
    elif isinstance(value, list):
        for number, item in enumerate(value):
            yield from _in_table(item, f"{number}.{name}")
    elif value is not None and not isinstance(value, bool):
        yield name, str(value)


def _value_of(variable: re.Match[str]) -> str:
    return os.environ.get(variable[1], "").strip()
