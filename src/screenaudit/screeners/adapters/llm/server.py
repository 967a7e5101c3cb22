"""What the providers have in common: where the server is, and how it is called."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

import httpx2

from screenaudit.errors import InputError
from screenaudit.screeners import redaction
from screenaudit.screeners.adapters import statuses
from screenaudit.screeners.adapters.llm.message import Message
from screenaudit.screeners.adapters.network.clients import Access, open_access
from screenaudit.screeners.settings import ScreenerSettings

CLAUDE_ON_VERTEX = "anthropic/"  # Vertex names a model's publisher before it.


class Home(NamedTuple):
    """A provider's own server, and its usual variables. A cloud has none: the spec names all."""

    url: str
    url_variable: str = ""
    key_variables: tuple[str, ...] = ()


class Server(NamedTuple):
    base_url: str
    is_providers_own: bool
    key: str
    headers: dict[str, str]
    extra_body: dict[str, Any]
    access: Access


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    text: str


class Client(Protocol):
    def post(self, message: Message, max_tokens: int) -> Response:
        """Raises ConnectionError, from its cause, if no response comes."""

    def close(self) -> None: ...


def find_server(settings: ScreenerSettings, home: Home) -> Server:
    """The key is always handed to the SDK, which would otherwise look for other credentials."""
    url = settings.base_url or os.environ.get(home.url_variable) or home.url
    url = redaction.with_variables(url)
    statuses.check_url(url, " or ".join(filter(None, ("screener.base_url", home.url_variable))))
    is_providers_own = (
        settings.scheme == "azure" or httpx2.URL(url).host == httpx2.URL(home.url).host
    )
    usual = () if settings.oauth else home.key_variables
    variable = settings.api_key_env or next(filter(os.environ.get, usual), None)
    if variable or (is_providers_own and usual):
        key = redaction.environment_value(variable or usual[-1])
    else:
        key = "none"  # A local server wants no key, and a sign-in replaces it. The SDKs want one.
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"The key in {variable} holds a character that no key has. Set it again.")
    return Server(
        url,
        is_providers_own,
        key,
        statuses.filled_headers(settings.headers),
        redaction.fields_with_variables(settings.extra_body),
        open_access(settings),
    )


def client_options(settings: ScreenerSettings, server: Server) -> dict[str, Any]:
    """For the SDKs of OpenAI and Anthropic, which are built alike."""
    url, _, query = server.base_url.partition("?")
    return {
        "api_key": server.key,
        "base_url": url,
        "default_query": dict(httpx2.QueryParams(query)),
        "default_headers": server.headers,
        "timeout": settings.timeout,
        "max_retries": 0,
        "http_client": server.access.client(),
    }
