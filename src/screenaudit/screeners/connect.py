"""From a screener's address to an open connection."""

import difflib
import importlib
from collections.abc import Set
from types import ModuleType

from screenaudit.errors import InputError
from screenaudit.exchange import Connection
from screenaudit.screeners.adapters.relayed import heeding_failures
from screenaudit.screeners.secrecy import guarded
from screenaudit.screeners.settings import (
    BASELINE_SCHEME,
    LLM_SCHEMES,
    ScreenerSettings,
    public_address,
)

# Each module has connect(settings), and may have check(settings).
_ADAPTERS = {
    "python": "function",
    "command": "command",
    "http": "web.connect",
    "https": "web.connect",
    **dict.fromkeys(sorted(LLM_SCHEMES), "llm.connect"),
    "hf": "local.connect",
    "files": "files",
}
_WEB = frozenset({"http", "https"})
_OWN_FORMAT = _WEB | {"command", "python"}  # The screener chooses the form of its replies.
# Ignored in silence, one of these would leave the user believing that it had been audited.
_TAKEN_ONLY_BY: dict[str, Set[str]] = {
    "body": _WEB,
    "steps": _WEB,
    "headers": _WEB | LLM_SCHEMES,
    "oauth": _WEB | (LLM_SCHEMES - {"bedrock", "vertex"}),
    "client_certificate": _WEB | LLM_SCHEMES,
    "client_key": _WEB | LLM_SCHEMES,
    "aws": {"bedrock"},
    "service_account": {"vertex"},
    "project": {"vertex"},
    "region": {"bedrock", "vertex"},
    "api_version": {"azure"},
    "grades": _OWN_FORMAT | LLM_SCHEMES | {"files"},
    "knockout_path": _OWN_FORMAT | LLM_SCHEMES,
    "sub_scores": _OWN_FORMAT | LLM_SCHEMES,
    "positions": _OWN_FORMAT | LLM_SCHEMES,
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
    """An LLM can be sent the photo as an image of its own, beside a text resume."""
    is_document = settings.scheme in _ADAPTERS and settings.document != "text"
    return is_document or settings.scheme in LLM_SCHEMES


def connect(settings: ScreenerSettings) -> Connection:
    check_address(settings)
    connection = _adapter(settings).connect(settings)
    if settings.scheme in _OWN_FORMAT:
        connection = heeding_failures(connection, settings, over_network=settings.scheme in _WEB)
    return guarded(connection, settings)


def _adapter(settings: ScreenerSettings) -> ModuleType:
    if settings.scheme not in _ADAPTERS:
        schemes = [*_ADAPTERS, BASELINE_SCHEME]
        near = difflib.get_close_matches(settings.scheme, schemes, n=1)
        raise InputError(
            f"{public_address(settings)!r} is not a screener's address. "
            + (f"Did you mean {near[0]}:? " if near else "")
            + f"An address starts with one of {', '.join(f'{name}:' for name in schemes)} "
            "as in python:screener.py:score."
        )
    if not settings.target.strip():
        raise InputError(f"The screener's address has nothing after {settings.scheme}:.")
    return importlib.import_module(f"screenaudit.screeners.adapters.{_ADAPTERS[settings.scheme]}")
