"""What the three providers have in common: where the server is, and how it is called."""

import os
import ssl
from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

import httpx

from screenaudit.errors import InputError
from screenaudit.screeners import redaction
from screenaudit.screeners.adapters import statuses
from screenaudit.screeners.adapters.llm.message import Message
from screenaudit.screeners.settings import ScreenerSettings


class Server(NamedTuple):
    base_url: str
    is_providers_own: bool
    key: str
    headers: dict[str, str]
    extra_body: dict[str, Any]
    tls: ssl.SSLContext


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    text: str


class Client(Protocol):
    def post(self, message: Message, max_tokens: int) -> Response:
        """Raises ConnectionError, from its cause, if no response comes."""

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
