"""The library's messages, for someone who has neither a terminal nor the server's files."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from screenaudit.errors import message_of
from screenaudit.exports.layout import Layout
from screenaudit.options import Mention, worded
from screenaudit.results.recorded import Statements
from screenaudit.service.inputs import NewComparison, NewVerification, RecordsAudit, ScreenerAudit
from screenaudit.service.settings import Settings
from screenaudit.text import whole_text

_REQUESTS = (ScreenerAudit, RecordsAudit, Layout, Statements, NewComparison, NewVerification)
OFFERED = frozenset(key for request in _REQUESTS for key in request.model_fields)
# How pydantic opens the place of a problem: the part of the request, and the kind of audit.
_BEFORE_A_KEY = ("body", "query", "path", "header", "screener", "round", "records")
_FOLDERS = re.compile(r"""(?<![^\s'"`(=:])/(?:[^\s/'"]+/)+""")  # Of an absolute path, not a URL.


def reworded(message: str, settings: Settings | None = None) -> str:
    """An error's `message`, with each option as its field. `settings` hides the server's paths."""
    message = worded(message, _as_field, OFFERED.__contains__)
    if settings:
        folder = re.escape(str(settings.data))
        message = re.sub(rf"{folder}/\w+/\w+/", "", message)
        message = re.sub(rf"{folder}/\w+/\w+", "The audit’s folder", message)
        message = _FOLDERS.sub("", message)
    return whole_text(message.replace("\0", " "))


def _as_field(mention: Mention) -> str:
    return f"“{mention.key}” as {mention.value}" if mention.value else f"“{mention.key}”"


def field_problems(errors: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """What pydantic found, by key. It never repeats a value, which may be a password."""
    problems: dict[str, str] = {}
    for error in errors:
        steps = [str(step) for step in error["loc"]]
        while steps and steps[0] in _BEFORE_A_KEY:
            if len(steps) == 1 and error["type"] == "extra_forbidden":
                break
            steps.pop(0)
        message = message_of(error)
        if error["type"] == "extra_forbidden":
            message = "The service does not take this key"
        elif error["type"] == "json_invalid":
            steps, message = [], "The body is not valid JSON"
        elif error["type"] == "string_pattern_mismatch":
            message = "Give an email address" if "email" in steps else "Give one line of text"
        problems.setdefault(reworded(".".join(steps)) or "request", reworded(message))
    return problems
