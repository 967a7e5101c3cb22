"""What the three providers have in common: where the server is, and how its errors are read."""

import json
import os
import re
import ssl
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

import httpx

from screenaudit.errors import InputError, ScreenerError
from screenaudit.exchange import Reply
from screenaudit.screeners import redaction, statuses
from screenaudit.screeners.llm.message import Message
from screenaudit.screeners.settings import ScreenerSettings

_BAD_KEY = re.compile(r"API_KEY_INVALID|API key (not valid|expired)|invalid_api_key")
# Not "billing" or "quota": Gemini's every rate limit mentions both.
_SPENT = re.compile(
    r"insufficient_quota|billing_hard_limit|billing_not_active|billing_error|credit balance"
    r"|credit_balance|credits are depleted|API usage limits|spend(ing)?[ _](limit|cap)|PerDay"
)
_BLOCKED = re.compile(r"content_filter|content_policy_violation|invalid_prompt|content filtering")
_REMEDIES = (
    (
        r"context.?(length|size|window)|prompt is too long|exceeds the maximum number of tokens",
        "The prompt is too long for the model. Raise its context size, or use shorter lists.",
    ),
    (r"temperature", "Remove screener.temperature."),
    (
        r"response_?format|json_?schema|output_config|output format|JSON mode",
        "Set screener.structured_output to false.",
    ),
    (r"max_(completion_)?tokens", "Check screener.max_tokens and screener.max_tokens_field."),
)


class Server(NamedTuple):
    base_url: str
    is_providers_own: bool
    key: str
    headers: dict[str, str]
    extra_body: dict[str, Any]
    tls: ssl.SSLContext


class Client(Protocol):
    def ask(self, message: Message) -> Reply: ...
    def close(self) -> None: ...


def find_server(
    settings: ScreenerSettings, *, own_url: str, url_variable: str, key_variables: tuple[str, ...]
) -> Server:
    """The key is always handed to the SDK, which would otherwise look for other credentials."""
    url = redaction.with_variables(settings.base_url or os.environ.get(url_variable) or own_url)
    statuses.check_url(url, f"screener.base_url or {url_variable}")
    is_providers_own = httpx.URL(url).host == httpx.URL(own_url).host
    variable = settings.api_key_env or next(filter(os.environ.get, key_variables), None)
    if variable or is_providers_own:
        key = redaction.environment_value(variable or key_variables[-1])
    else:
        key = "none"  # A local server wants no key, but the SDKs do.
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"The key in {variable} holds a character that no key has. Set it again.")
    return Server(
        url,
        is_providers_own,
        key,
        statuses.filled_headers(settings.headers),
        redaction.fields_with_variables(settings.extra_body),
        statuses.tls_context(),
    )


def client_options(settings: ScreenerSettings, server: Server) -> dict[str, Any]:
    """For the SDKs of OpenAI and Anthropic, which are built alike."""
    url, _, query = server.base_url.partition("?")
    return {
        "api_key": server.key,
        "base_url": url,
        "default_query": dict(httpx.QueryParams(query)),
        "default_headers": server.headers,
        "timeout": settings.timeout,
        "max_retries": 0,
    }


def read_answer(text: str, read: Callable[[Any], Reply]) -> Reply:
    try:
        return read(json.loads(text))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        # Half a reply, or an error that a gateway passed on with status 200.
        return Reply(
            f"The reply is not in the API's format. Check screener.base_url. It was: {text}",
            "failed",
            retry=not text.lstrip().startswith("<"),
        )


def token_count(*counts: object) -> int | None:
    known = [count for count in counts if isinstance(count, int) and 0 <= count < 10**9]
    return sum(known) if known else None


def failed_call(status: int, headers: Mapping[str, str], text: str) -> Reply:
    if status == 400 and _BAD_KEY.search(text):
        status = 401
    if status in (400, 403, 429) and _SPENT.search(text):
        raise statuses.out_of_credit(status, text)
    if status == 404:
        raise ScreenerError(
            "The server knows no such model or path (HTTP 404). Check the model's name and "
            f"screener.base_url, which for openai: ends in /v1. The server said: {text}"
        )
    if status == 400 and _BLOCKED.search(text):
        return Reply(f"HTTP 400: {text}", "refused")
    reply = statuses.failed_status(status, headers, text)
    if status in (400, 413, 422):
        for cause, remedy in _REMEDIES:
            if re.search(cause, text, re.IGNORECASE):
                return reply._replace(body=f"{remedy} The server answered {reply.body}")
    return reply
