"""A PostgreSQL server as a user names it. Its password reaches no message."""

from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from sqlalchemy import URL, Engine, create_engine, make_url
from sqlalchemy.exc import ArgumentError

from screenaudit.errors import InputError
from screenaudit.options import DATABASE

SCHEMES = ("postgresql", "postgres", "postgresql+psycopg")
# Without these limits, a server that vanishes is waited for without end.
DEFAULTS = {
    "connect_timeout": "10",
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "keepalives_count": "3",
    "application_name": "screenaudit",
}


class Server:
    def __init__(self, url: str) -> None:
        self._url = _parsed(url)
        if find_spec("psycopg") is None:
            raise InputError('PostgreSQL needs psycopg. In a clone, run: pip install ".[cluster]"')

    @property
    def name(self) -> str:
        url = self._url
        return f"{url.host or ''}{f':{url.port}' if url.port else ''}/{url.database or ''}"

    def engine(self, **options: Any) -> Engine:
        query = {**DEFAULTS, **self._url.query, "client_encoding": "utf8"}
        url = self._url.set(drivername="postgresql+psycopg", query=query)
        return create_engine(url, **{"hide_parameters": True} | options)

    def cause(self, error: BaseException) -> str:
        """The driver's words, on one line."""
        words = str(getattr(error, "orig", None) or error)
        fields = self._url.normalized_query
        passwords = [
            self._url.password,
            *fields.get("password", ()),
            *fields.get("sslpassword", ()),
        ]
        for password in filter(None, passwords):
            words = words.replace(password, "***")
        return " ".join(words.split()).rstrip(".")


def _parsed(text: str) -> URL:
    """The text is never quoted: where it is malformed, any part may be the password."""
    with suppress(ArgumentError, ValueError):
        url = make_url(text.strip())
        # After a stray @, the rest of a password would pass for the host.
        stray = text.count("@") > 1 or "@" in text.partition("?")[2].partition("password=")[2]
        if url.drivername in SCHEMES and not stray and 0 < (url.port or 1) < 2**16:
            return url
    raise InputError(
        "The database's address must look like postgresql://USER:PASSWORD@HOST:PORT/NAME, "
        f"with %40 for any @ in the user or password. For SQLite, leave out {DATABASE}."
    )
