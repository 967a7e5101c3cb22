"""Keeps secrets, and the folders of this machine, out of what an audit stores and prints."""

import base64
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from urllib.parse import quote, quote_plus, unquote

from pydantic import JsonValue

from screenaudit.errors import InputError

HIDDEN = "***"
VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}")

_SECRET_WORD = (
    r"(?:key|token|secret|passw(?:or)?d|pwd|auth|authorization|credentials?|sig|signature|cookie"
    r"|[_-]pass|[_-]pat)"
)
_SECRET_NAME = re.compile(rf"{_SECRET_WORD}$", re.IGNORECASE)
_SECRET_WITHIN_NAME = re.compile(rf"{_SECRET_WORD}S?_", re.IGNORECASE)  # As in API_KEY_PROD.
# In a header, a query, JSON or a repr.
_NAMED_VALUE = re.compile(
    rf"""(?i)({_SECRET_WORD}\\?["']? ?[:=] ?b?\\?["']?(?:bearer |basic |token )?+)"""
    r"""([^\s"'&,;)}\\]+)"""
)
_PROVIDERS_KEY = re.compile(r"\b(?:sk-|AIza|hf_|gsk_)[\w-]{20,}")
_RANDOM_RUN = re.compile(r"[A-Za-z0-9]{8,}")
_ONLY_A_VARIABLE = re.compile(rf"(?i:bearer |basic |token |api-?key )?{VARIABLE.pattern}")
_PLAIN_HEADERS = frozenset({"accept", "accept-language", "content-type", "user-agent"})
_USER_AND_PASSWORD = re.compile(r"(?<=://)([^=\s]*|[^?\s]*)@")
_QUERY_FIELD = re.compile(r"(?<=[?&#])([^=&#\s]*=)?([^&#\s]+)")
_URL = re.compile(r'\b\w+://[^\s"]+')
_BEARER = re.compile(r"(?<=Bearer )[^\s'\"]+")
_OPTION = re.compile(r"""(?<!\S)(-[\w-]+[=\s]+|\w+=)("[^"]*"|'[^']*'|[^\s-]\S*)""")
_ROOT = r"(?:/|~[/\\]|[A-Za-z]:[/\\]|\\\\)"
_ABSOLUTE = re.compile(_ROOT)
_PATH_IN_COMMAND = re.compile(
    rf"""(?:^|(?<=[\s=]))(["']){_ROOT}.*?\1|(?:^|(?<=[\s=])){_ROOT}(?:\\ |[^\s"'])+"""
)
# Hiding anything shorter, such as the stand-in key "x" of a local server, would garble replies.
_SHORTEST_SECRET = 6
_SHORTEST_UNNAMED_SECRET = 16
_LONGEST_MESSAGE = 5000


def hide_in_url(url: str) -> str:
    """Without its user, password or query values: any of them may be a token."""
    url = _QUERY_FIELD.sub(rf"\1{HIDDEN}", _USER_AND_PASSWORD.sub(f"{HIDDEN}@", url))
    return _hide_expanded(url)


def hide_in_command(command: str) -> str:
    command = _BEARER.sub(HIDDEN, _URL.sub(lambda url: hide_in_url(url[0]), command))
    command = _OPTION.sub(
        lambda option: option[1] + HIDDEN if _names_secret(option[1]) else option[0], command
    )
    return _hide_expanded(_NAMED_VALUE.sub(rf"\1{HIDDEN}", command))


def hide_folder(path: str) -> str:
    """An absolute path's last name. Its folders name a user, a client or a server's layout."""
    if not _ABSOLUTE.match(path):
        return path
    return re.split(r"/|\\(?! )", path.rstrip("/\\"))[-1] or path


def hide_folders_in_command(command: str) -> str:
    def hidden(path: re.Match[str]) -> str:
        quote = path[1] or ""
        return quote + hide_folder(path[0].strip(quote)) + quote

    return _PATH_IN_COMMAND.sub(hidden, command)


def paths_in_command(command: str) -> list[str]:
    return [path[0] for path in _PATH_IN_COMMAND.finditer(command)]


def hide_in_message(message: str) -> str:
    """A screener's error may quote a key that only its own code knows."""

    def hidden(named: re.Match[str]) -> str:
        is_wording = len(named[2]) < _SHORTEST_SECRET or could_be_an_answer(named[2].strip(".:"))
        return named[0] if is_wording else named[1] + HIDDEN

    message = redactor(secrets_in_environment())(message)[:_LONGEST_MESSAGE]
    message = _URL.sub(lambda url: hide_in_url(url[0]), message)
    return _hide_providers_keys(_NAMED_VALUE.sub(hidden, message))


def _hide_expanded(address: str) -> str:
    """The shell puts a variable's value wherever it is told to, under no name."""
    tokens = filter(looks_random, secrets_in_environment())
    return _hide_providers_keys(redactor(tokens)(address))


def _hide_providers_keys(text: str) -> str:
    return _PROVIDERS_KEY.sub(lambda key: HIDDEN if looks_random(key[0]) else key[0], text)


def hide_in_header(name: str, text: str) -> str:
    return text if name.lower() in _PLAIN_HEADERS or _ONLY_A_VARIABLE.fullmatch(text) else HIDDEN


def hide_in_fields(value: JsonValue, name: str = "") -> JsonValue:
    if isinstance(value, dict):
        return {key: hide_in_fields(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [hide_in_fields(item, name) for item in value]
    if isinstance(value, str) and _names_secret(name):
        return hide_in_header(name, value)
    return value


def environment_value(name: str) -> str:
    # A key read from a file often ends in a line break, which no header may hold.
    if value := os.environ.get(name, "").strip():
        return value
    raise InputError(
        f"The screener needs the environment variable {name}, which is not set. "
        f"Set it (export {name}=...) and run again."
    )


def with_variables(text: str) -> str:
    return VARIABLE.sub(lambda variable: environment_value(variable[1]), text)


def fields_with_variables(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: fields_with_variables(item) for key, item in value.items()}
    if isinstance(value, list):
        return [fields_with_variables(item) for item in value]
    return with_variables(value) if isinstance(value, str) else value


def may_be_secret(name: str, value: str) -> bool:
    """For a header or a query field, where a long value is a token under any name."""
    return name.lower() not in _PLAIN_HEADERS and (
        _names_secret(name) or len(value) >= _SHORTEST_UNNAMED_SECRET
    )


def could_be_an_answer(secret: str) -> bool:
    """Such as "relevance" under sort_key: a word or a number that a reply may hold by right."""
    is_word, is_number = secret.replace("_", "").isalpha(), secret.replace(".", "", 1).isdigit()
    return len(secret) < _SHORTEST_UNNAMED_SECRET and (is_word or is_number)


def looks_random(value: str) -> bool:
    """As a generated key does, and a name such as "gpt-4o-mini-2024-07-18" does not."""
    return len(value) >= _SHORTEST_UNNAMED_SECRET and any(
        len(run) >= _SHORTEST_UNNAMED_SECRET or not (run.isalpha() or run.isdigit())
        for run in _RANDOM_RUN.findall(value)
    )


def choice_in(name: str, text: str) -> str | None:
    """A field's value with its variables filled in, unless it is a key, which may be renewed."""
    value = VARIABLE.sub(lambda variable: os.environ.get(variable[1], "").strip(), text)
    is_key = any(map(_names_secret, [name, *VARIABLE.findall(text)])) or looks_random(value)
    return None if is_key else value


def texts_in(value: JsonValue, name: str = "") -> Iterator[tuple[str, str]]:
    """Each string, with the name of the field that holds it."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from texts_in(item, key)
    elif isinstance(value, list):
        for item in value:
            yield from texts_in(item, name)
    elif isinstance(value, str):
        yield name, value


def secrets_in_fields(value: JsonValue) -> Iterator[str]:
    for name, text in texts_in(value):
        yield from (os.environ.get(variable, "") for variable in VARIABLE.findall(text))
        if _names_secret(name):
            yield from (text, *text.split()[-1:])  # "Bearer TOKEN" may come back as TOKEN.


def secrets_in_address(address: str) -> Iterator[str]:
    """Those of a URL or a command line."""
    yield from _BEARER.findall(address)
    yield from (value for _, value in _NAMED_VALUE.findall(address))
    for login in map(unquote, _USER_AND_PASSWORD.findall(address)):
        user, _, password = login.partition(":")
        yield from (password or user, base64.b64encode(f"{user}:{password}".encode()).decode())
    for name, value in _QUERY_FIELD.findall(address):
        if may_be_secret(name, value):
            yield from (value, unquote(value))
    for name, value in _OPTION.findall(address):
        if _names_secret(name):
            yield value.strip("\"'")


def secrets_in_environment() -> Iterator[str]:
    """A user's own program may print any key that it was able to read."""
    for name, value in os.environ.items():
        if name not in ("PWD", "OLDPWD") and _names_secret(name):
            yield value
        elif "://" in value or name.endswith("HEADERS"):
            yield from secrets_in_address(value)
        elif _SECRET_WITHIN_NAME.search(name) and looks_random(value) and value[0] != "/":
            yield value


def redactor(secrets: Iterable[str]) -> Callable[[str], str]:
    """A function that takes these secrets out of a text, however a server has escaped them."""
    spellings = {
        spelling
        for secret in map(str.strip, secrets)
        if len(secret) >= _SHORTEST_SECRET
        for spelling in _spellings(secret)
    }
    longest_first = sorted(spellings, key=len, reverse=True)

    def redact(text: str) -> str:
        for spelling in longest_first:
            text = text.replace(spelling, HIDDEN)
        return text

    return redact


def _spellings(secret: str) -> tuple[str, ...]:
    in_json = json.dumps(secret)[1:-1]
    raw = secret.encode(errors="surrogateescape")
    return secret, in_json, in_json.replace("/", r"\/"), quote(raw), quote_plus(raw)


def _names_secret(name: str) -> bool:
    return _SECRET_NAME.search(name.rstrip("= \t")) is not None
