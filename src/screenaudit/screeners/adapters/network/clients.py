"""HTTP clients that trust what the system trusts, and heed its proxies."""

import functools
import os
import ssl
from typing import NamedTuple

import httpx2

from screenaudit.errors import InputError
from screenaudit.screeners import redaction
from screenaudit.screeners.adapters.network import traffic
from screenaudit.screeners.adapters.network.sign_in import (
    Bearer,
    client_credentials,
    service_account,
)
from screenaudit.screeners.settings import CREDENTIAL_FILES, ScreenerSettings


class Access(NamedTuple):
    """What every client of one connection shares."""

    tls: ssl.SSLContext
    bearer: Bearer | None
    timeout: float

    def client(self) -> httpx2.Client:
        """It follows no redirect, which could carry keys elsewhere."""
        return httpx2.Client(
            verify=self.tls, auth=self.bearer, timeout=self.timeout, event_hooks=traffic.hooks()
        )

    def tokens(self) -> tuple[str, ...]:
        return self.bearer.tokens if self.bearer else ()


def check_access(settings: ScreenerSettings) -> None:
    for key in sorted(CREDENTIAL_FILES):
        if (file := getattr(settings, key)) and not file.is_file():
            raise InputError(f"screener.{key} names {file}, which is not a file. Correct the path.")
    if settings.client_key and not settings.client_certificate:
        raise InputError("screener.client_key needs screener.client_certificate beside it.")
    tables = [settings.headers, *(step.headers for step in settings.steps)]
    has_header = any(name.lower() == "authorization" for table in tables for name in table)
    if settings.oauth and (has_header or redaction.LOGIN.search(settings.address)):
        raise InputError(
            "screener.oauth sets the Authorization header. Remove that from screener.headers, and "
            "any user and password from the address."
        )


def open_access(settings: ScreenerSettings) -> Access:
    tls, bearer = _tls_context(settings), None
    if settings.oauth:
        bearer = Bearer(client_credentials(settings.oauth, tls, settings.timeout))
    elif settings.service_account:
        bearer = Bearer(service_account(settings.service_account, tls, settings.timeout))
    return Access(tls, bearer, settings.timeout)


def _tls_context(settings: ScreenerSettings) -> ssl.SSLContext:
    if not settings.client_certificate:
        return _shared_context(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))
    context, variable = _trusting_context(), settings.client_key_password_env
    # With no password at all, OpenSSL would ask for one at the terminal.
    password = redaction.environment_value(variable) if variable else ""
    try:
        context.load_cert_chain(settings.client_certificate, settings.client_key, password)
    except OSError:
        raise InputError(
            f"{settings.client_certificate} cannot be used as screener.client_certificate. It has "
            "to be PEM, with its own key in it or in screener.client_key, and an encrypted key "
            "needs screener.client_key_password_env. `openssl pkcs12` converts a .p12 or .pfx file."
        ) from None
    return context


@functools.lru_cache(maxsize=1)
def _shared_context(*_trusted: str | None) -> ssl.SSLContext:
    """Loading certificates is slow, so it is done again only when others would be read."""
    return _trusting_context()


def _trusting_context() -> ssl.SSLContext:
    try:
        return httpx2.create_ssl_context()
    except OSError as error:
        raise InputError(
            f"The trusted certificates cannot be loaded: {error.strerror}. Check that "
            "SSL_CERT_FILE names a PEM file."
        ) from None
