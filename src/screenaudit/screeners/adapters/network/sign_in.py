"""Access tokens that run out, and are renewed. They come only from what the spec names."""

import datetime
import math
import ssl
import threading
import time
from collections.abc import Callable, Generator
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import httpx2

from screenaudit.errors import InputError, ScreenerError
from screenaudit.screeners import redaction
from screenaudit.screeners.adapters import statuses
from screenaudit.screeners.tables import OAuth

_RENEWALS = 3  # For one request. Another thread's new token may have run out before it is tried.
_REMEMBERED = 16
_EARLY = 60.0  # Seconds before its end at which a token is renewed, or else halfway.
_GOOGLE_SCOPE = "https://www.googleapis.com/auth/cloud-platform"


class Token(NamedTuple):
    value: str
    seconds: float


class Bearer(httpx2.Auth):
    """One token for all threads. It is renewed before its time is up, and after a 401."""

    def __init__(self, fetch: Callable[[], Token]) -> None:
        self._fetch, self._lock = fetch, threading.Lock()
        self._token, self._good_until = "", 0.0
        self.tokens: tuple[str, ...] = ()  # The latest, since a server may echo any of them.

    def auth_flow(
        self, request: httpx2.Request
    ) -> Generator[httpx2.Request, httpx2.Response, None]:
        token = None
        for _ in range(1 + _RENEWALS):
            token = self._current(refused=token)
            request.headers["Authorization"] = f"Bearer {token}"
            if (yield request).status_code != 401:
                return

    def _current(self, refused: str | None) -> str:
        with self._lock:
            if (now := time.monotonic()) >= self._good_until or self._token == refused:
                try:
                    self._token, seconds = self._fetch()
                except httpx2.RequestError as error:
                    reply = statuses.failed_connection(error)
                    cause = f"Signing in failed. {reply.body}"
                    raise statuses.FailedCallError(
                        reply._replace(body=cause, unbilled=True)
                    ) from None
                self._good_until = now + seconds - min(_EARLY, seconds / 2)
                self.tokens = (*self.tokens[-_REMEMBERED:], self._token)
            return self._token


def client_credentials(oauth: OAuth, tls: ssl.SSLContext, timeout: float) -> Callable[[], Token]:
    from authlib.common.errors import AuthlibBaseError
    from authlib.integrations.httpx_client import OAuth2Client

    keys = redaction.fields_with_variables(oauth.typed())
    statuses.check_url(keys["token_url"], "screener.oauth.token_url")
    remedy = (
        "Check screener.oauth. Some servers want "
        f'client_auth = "{"post" if oauth.client_auth == "basic" else "basic"}".'
    )

    def fetch() -> Token:
        with OAuth2Client(
            keys["client_id"],
            keys["client_secret"],
            "client_secret_post" if oauth.client_auth == "post" else "client_secret_basic",
            scope=keys["scope"],
            verify=tls,
            timeout=timeout,
        ) as client:
            client.register_compliance_hook("access_token_response", lambda r: _granted(r, remedy))
            try:
                token = client.fetch_token(
                    keys["token_url"], grant_type="client_credentials", **keys["parameters"]
                )
                return _checked(token["access_token"], float(token.get("expires_in") or math.inf))
            except (AuthlibBaseError, ValueError, KeyError, TypeError) as error:
                raise ScreenerError(
                    f"Signing in gave no access token ({type(error).__name__}: {error}). {remedy}"
                ) from None

    return fetch


def service_account(file: Path, tls: ssl.SSLContext, timeout: float) -> Callable[[], Token]:
    """Google's other kinds of file can name a program to run, or a metadata address to ask."""
    from google.auth.exceptions import GoogleAuthError
    from google.oauth2.service_account import Credentials

    try:
        account: Any = Credentials.from_service_account_file(file, scopes=[_GOOGLE_SCOPE])  # type: ignore[no-untyped-call]
    except (OSError, ValueError, AttributeError, GoogleAuthError):
        raise InputError(
            f"{file} is not a service account's key. Give the JSON file that Google Cloud makes "
            "for one, or name an access token with screener.api_key_env."
        ) from None

    def post(url: str, body: bytes, headers: dict[str, str], **_: object) -> SimpleNamespace:
        response = httpx2.post(url, content=body, headers=headers, verify=tls, timeout=timeout)
        _granted(response, "Check screener.service_account, and this machine's clock.")
        return SimpleNamespace(status=response.status_code, data=response.content)

    def fetch() -> Token:
        try:
            account.refresh(post)
            ends = account.expiry and account.expiry.replace(tzinfo=datetime.UTC).timestamp()
            return _checked(account.token, ends - time.time() if ends else math.inf)
        except (GoogleAuthError, ValueError, TypeError):
            raise ScreenerError(
                "Signing in gave no access token. Check screener.service_account."
            ) from None

    return fetch


def _granted(response: httpx2.Response, remedy: str) -> httpx2.Response:
    status = response.status_code
    if response.is_success:
        return response
    if status < 500 and status not in (403, 408, 429):
        raise ScreenerError(
            f"Signing in was refused (HTTP {status}). {remedy} The server said: {response.text}"
        )
    reply = statuses.failed_status(status, response.headers, response.text)
    cause = f"Signing in failed. {reply.body}"
    raise statuses.FailedCallError(reply._replace(body=cause, retry=True, unbilled=True))


def _checked(token: object, seconds: float) -> Token:
    if not (isinstance(token, str) and token and token.isascii() and token.isprintable()):
        raise ValueError("no header can hold it")
    return Token(token, seconds)
