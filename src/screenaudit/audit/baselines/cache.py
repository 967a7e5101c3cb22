"""Baselines' replies, kept between audits. It holds hashes of requests, and never their text."""

import functools
import hashlib
import importlib.metadata
import json
import logging
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from screenaudit.evidence.store import request_key
from screenaudit.exchange import Connection, Reply, Request
from screenaudit.reference_models.registry import EXTRA

FOLDER_VARIABLE = "SCREENAUDIT_CACHE"
FILE = "replies-1.sqlite"  # The number is the format, so that releases can share a folder.
MOST_REPLIES = 500_000
BATCH = 200
WAIT = 30.0  # Seconds that another audit may hold the file.
_PACKAGE = Path(__file__).parents[2]


def cache_file() -> Path | None:
    named = os.environ.get(FOLDER_VARIABLE)
    usual = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "screenaudit")
    with suppress(RuntimeError):  # An account with no home folder goes without.
        return None if named == "none" else Path(named or usual, FILE).expanduser()
    return None


def cached(connection: Connection, name: str) -> Connection:
    """The same screener, asked only what it has not answered before under this identity."""
    if (file := cache_file()) is None:
        return connection
    whose = json.dumps([name, dict(connection.identity), _code_digest()], sort_keys=True)
    prefix = hashlib.sha256(whose.encode()).hexdigest()[:32]
    cache, size = _Cache(file), connection.batch_size

    def send(requests: Sequence[Request]) -> list[Reply]:
        keys = [bytes.fromhex(prefix + request_key(request)) for request in requests]
        known = cache.read(keys)
        new = {key: r for key, r in zip(keys, requests, strict=True) if key not in known}
        asked = list(new.values())
        batches = (asked[start : start + size] for start in range(0, len(asked), size))
        answers = [reply for batch in batches for reply in connection.send(batch)]
        fresh = dict(zip(new, answers, strict=True))
        cache.write({key: reply for key, reply in fresh.items() if reply.ending == "complete"})
        return [known.get(key) or fresh[key] for key in keys]

    return replace(connection, send=send, batch_size=BATCH)


class _Cache:
    """A cache that cannot be used costs time, and so must not stop an audit."""

    def __init__(self, file: Path) -> None:
        self._file, self._usable = file, True

    def read(self, keys: Sequence[bytes]) -> dict[bytes, Reply]:
        found: dict[bytes, Reply] = {}
        if self._usable:
            with self._tolerant(), self._open() as database:
                query = f"SELECT key, reply FROM reply WHERE key IN ({','.join('?' * len(keys))})"
                found = {key: Reply(*json.loads(r)) for key, r in database.execute(query, keys)}
        return found

    def write(self, replies: Mapping[bytes, Reply]) -> None:
        if self._usable and replies:
            rows = [(key, json.dumps(reply[:6])) for key, reply in replies.items()]
            with self._tolerant(), self._open() as database:
                database.executemany("INSERT OR REPLACE INTO reply VALUES (?, ?)", rows)
                oldest = "DELETE FROM reply WHERE rowid <= (SELECT max(rowid) FROM reply) - ?"
                database.execute(oldest, [MOST_REPLIES])

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._file, timeout=WAIT)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS reply (key BLOB PRIMARY KEY, reply TEXT)")
            yield database

    @contextmanager
    def _tolerant(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, ValueError, TypeError) as error:
            self._usable = False
            logging.getLogger(__name__).warning(
                f"Warning: the cache of baseline replies cannot be used ({error}). Delete "
                f"{self._file}, or set {FOLDER_VARIABLE} to a folder that can be written."
            )


@functools.cache
def _code_digest() -> str:
    """An install from source can change its code and tables under one version number."""
    files = sorted(p for p in _PACKAGE.rglob("*") if p.suffix in (".py", ".toml", ".json"))
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in files))
    # Other releases give other last digits, which would break ties between old and new replies.
    for library in (*EXTRA, "numpy"):
        with suppress(importlib.metadata.PackageNotFoundError):
            digest.update(importlib.metadata.version(library).encode())
    return digest.hexdigest()
