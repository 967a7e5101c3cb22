"""Keeps secrets, and the folders of this machine, out of what an audit stores and prints.

Any value that a user typed could be a secret, so the `hide_in_` functions keep only what cannot be
one: a URL's host, the names of fields, options and scripts, and placeholders.
"""

import html
import json
import os
import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from urllib.parse import quote, quote_plus

from pydantic import JsonValue

from screenaudit.errors import InputError
from screenaudit.options import COMMAND

HIDDEN = "***"
VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}")
PLACEHOLDER = re.compile(rf"(?:{VARIABLE.pattern}|\{{[a-z][a-z0-9_]*\}})")
LOGIN = re.compile(r"(?<=://)[^/?#\s]*(?=@)")
URL = re.compile(r"""\b\w+://[^\s"]*[^\s"'.,;)]""")

SCRIPT_ENDING = r"\.(?:py|[cm]?js|ts|rb|pl|php|r|jl|sh|ps1|jar)$"
_HOST = re.compile(r"(?:[\w.${}-]+|\[[\w:.]+\])(?::(?:\d+|\$\{\w+\}))?")
_URL_PARTS = re.compile(r"(?s)(.*?://)([^/?#]*)([^?#]*)\??([^#]*)")
_QUERY_NAME = re.compile(r"[A-Za-z_][\w.\[\]-]*=(?=[^=])")
_OPTION_NAME = re.compile(r"--[a-z]+(?:[_-][a-z]+)*(?:=|$)|-[A-Za-z]$")
_PROGRAM = re.compile(r"[\w.+-]+")
_SCRIPT = re.compile(rf"[\w.-]+{SCRIPT_ENDING}", re.IGNORECASE)
_ABSOLUTE = re.compile(r"/|~[/\\]|[A-Za-z]:[/\\]|\\\\")

# For the keys that only a screener's own code knows, and so can only be recognized.
_SECRET_WORD = (
    r"(?:key|token|secret|passw(?:or)?d|pwd|auth|authorization|credentials?|sig|signature|cookie"
    r"|[_-]pass|[_-]pat)"
)
_SECRET_NAME = re.compile(rf"{_SECRET_WORD}$", re.IGNORECASE)
_SECRET_WITHIN_NAME = re.compile(rf"{_SECRET_WORD}S?_", re.IGNORECASE)
# In a header, a query, JSON or a repr.
NAMED_KEY = re.compile(
    rf"""(?i)({_SECRET_WORD}\\?["']? ?[:=] ?b?\\?["']?(?:bearer |basic |token )?+)"""
    r"""([^\s"'&,;)}\\]+)"""
)
_PROVIDERS_KEY = re.compile(r"\b(?:sk-|AIza|hf_|gsk_)(?=[\w-]*[A-Za-z0-9]{16})[\w-]{20,}")
_SHORTEST_KEY = 6
_LONGEST_WORD = 15
_LONGEST_MESSAGE = 5000


def hide_in_url(url: str) -> str:
    """Its scheme, its host and the names in its query."""
    if not (parts := _URL_PARTS.match(url)):
        return hide_in_text(url)
    scheme, authority, path, query = parts.groups()
    if not _HOST.fullmatch(host := authority.rpartition("@")[2]):
        return scheme + HIDDEN
    names = (_QUERY_NAME.match(field) for field in query.split("&") if field)
    fields = "&".join((name[0] if name else "") + HIDDEN for name in names)
    return scheme + host + (f"/{HIDDEN}" if path.strip("/") else path) + (fields and f"?{fields}")


def hide_in_command(command: str) -> str:
    """The names of its program, of any script and of its options."""

    def shown(place: int, word: str) -> str:
        if option := _OPTION_NAME.match(word):
            return option[0] + HIDDEN * option[0].endswith("=")
        if URL.match(word) and " " not in word:
            return hide_in_url(word)
        name = re.split(r"[/\\]", word)[-1]
        is_name = "=" not in word and (_SCRIPT if place else _PROGRAM).fullmatch(name)
        return name if is_name else HIDDEN

    return " ".join(shown(*each) for each in enumerate(command_words(command)))


def command_words(command: str) -> list[str]:
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    try:
        return list(lexer)
    except ValueError:  # The adapter refuses it.
        return command.split()


def hide_in_text(text: str) -> str:
    """Its placeholders, such as {resume} and ${TOKEN}."""
    kept = [each[0] for each in PLACEHOLDER.finditer(text)]
    return " ".join([HIDDEN, *kept]) if PLACEHOLDER.sub("", text).strip() else text


def hide_in_fields(value: JsonValue) -> JsonValue:
    """The names of its fields, and their placeholders."""
    if isinstance(value, dict):
        return {key: hide_in_fields(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(hide_in_fields, value))
    return value if value is None or isinstance(value, bool) else hide_in_text(str(value))


def hide_folder(path: str) -> str:
    """An absolute path's last name. Its folders name a user, a client or a server's layout."""
    if not _ABSOLUTE.match(path):
        return path
    return re.split(r"/|\\(?! )", path.rstrip("/\\"))[-1] or path


def hide_in_message(message: str) -> str:
    """A screener's error may quote a key that only its own code knows."""

    def hidden(named: re.Match[str]) -> str:
        is_wording = len(named[2]) < _SHORTEST_KEY or is_plain(named[2].strip(".:"))
        return named[0] if is_wording else named[1] + HIDDEN

    message = redactor(secrets_in_environment())(message)[:_LONGEST_MESSAGE]
    message = URL.sub(lambda url: hide_in_url(url[0]), message)
    return _PROVIDERS_KEY.sub(HIDDEN, NAMED_KEY.sub(hidden, message))


def environment_value(name: str) -> str:
    # A key read from a file often ends in a line break, which no header may hold.
    if value := os.environ.get(name, "").strip():
        return value
    raise InputError(
        f"The screener needs the environment variable {name}, which is not set. "
        + COMMAND.advice(f"Set it (export {name}=...) and run again.", "The operator must set it.")
    )


def with_variables(text: str) -> str:
    return VARIABLE.sub(lambda variable: environment_value(variable[1]), text)


def fields_with_variables(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: fields_with_variables(item) for key, item in value.items()}
    if isinstance(value, list):
        return [fields_with_variables(item) for item in value]
    return with_variables(value) if isinstance(value, str) else value


def is_plain(value: str) -> bool:
    """A word or a number, which a reply may also hold by right."""
    is_word, is_number = value.replace("_", "").isalpha(), value.replace(".", "", 1).isdigit()
    return len(value) <= _LONGEST_WORD and (is_word or is_number)


def names_a_key(name: str) -> bool:
    return _SECRET_NAME.search(name) is not None


def holds_a_key(variable: str) -> bool:
    """As ATS_TOKEN and API_KEY_PROD do, and TOKEN_LIMIT and SSH_AUTH_SOCK do not."""
    if names_a_key(variable):
        return variable not in ("PWD", "OLDPWD")
    value = os.environ.get(variable, "")
    is_long = len(value) > _LONGEST_WORD and not value.startswith("/")
    return is_long and _SECRET_WITHIN_NAME.search(variable) is not None


def secrets_in_environment() -> Iterator[str]:
    """A user's own program may print any key that it was able to read."""
    for name, value in os.environ.items():
        found = [login.rpartition(":")[2] for login in LOGIN.findall(value)]
        found += [key for _, key in NAMED_KEY.findall(value)]
        found += [value.strip()] if holds_a_key(name) else []
        yield from (secret for secret in found if len(secret) >= _SHORTEST_KEY)


def redactor(secrets: Iterable[str], *, as_values: bool = False) -> Callable[[str], str]:
    """A function that takes these secrets out of a text, however a server has escaped them.

    A plain one counts only as a whole word and, with `as_values`, only as an item of JSON or a URL.
    """
    patterns = []
    for secret in sorted(set(secrets), key=lambda secret: (-len(secret), secret)):
        spelled = f"(?:{'|'.join(map(re.escape, _spellings(secret)))})"
        before = r'(?<=["/=])' if as_values else r"(?<![^\W_])"
        # The name of a field is no secret, and a reply may have to be read by it.
        patterns.append(rf'{before}{spelled}(?![^\W_]|"\s*:)' if is_plain(secret) else spelled)
    if not patterns:
        return lambda text: text
    pattern = re.compile("|".join(patterns), re.IGNORECASE)
    return lambda text: pattern.sub(HIDDEN, text)


def _spellings(secret: str) -> list[str]:
    in_json = json.dumps(secret)[1:-1]
    raw = secret.encode(errors="surrogateescape")
    escaped = in_json, in_json.replace("/", r"\/"), quote(raw), quote_plus(raw), html.escape(secret)
    return list(dict.fromkeys([secret, *escaped]))
