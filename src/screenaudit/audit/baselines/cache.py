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

import diskcache
from platformdirs import user_cache_dir

from screenaudit.evidence.store import request_key
from screenaudit.exchange import Connection, Reply, Request
from screenaudit.reference_models.registry import EXTRA

FOLDER_VARIABLE = "SCREENAUDIT_CACHE"
FOLDER = "replies-2"  # The number is the format, so that releases can share a cache.
MOST_BYTES = 100 * 2**20
BATCH = 200
WAIT = 30.0  # Seconds that another audit may hold the file.
_PACKAGE = Path(__file__).parents[2]


def cache_folder() -> Path | None:
    if (named := os.environ.get(FOLDER_VARIABLE)) == "none":
        return None
    with suppress(RuntimeError):  # An account with no home folder goes without.
        return Path(named or user_cache_dir("screenaudit", appauthor=False), FOLDER).expanduser()
    return None


@contextmanager
def cached(connection: Connection, name: str) -> Iterator[Connection]:
    """The same screener, asked only what it has not answered before under this identity."""
    if (folder := cache_folder()) is None:
        yield connection
        return
    whose = json.dumps([name, dict(connection.identity), _code_digest()], sort_keys=True)
    prefix = hashlib.sha256(whose.encode()).hexdigest()[:32]
    cache, size = _Cache(folder), connection.batch_size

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

    with closing(cache):
        yield replace(connection, send=send, batch_size=BATCH)


class _TextOnly(diskcache.Disk):  # type: ignore[misc]
    """Values are text in the cache's own table. Nothing is unpickled, and no file is touched."""

    def store(self, value: str, read: bool, key: object = None) -> tuple[int, int, None, str]:
        return 0, diskcache.core.MODE_RAW, None, value

    def fetch(self, mode: int, filename: str | None, value: object, read: bool) -> object:
        return value

    def remove(self, file_path: str) -> None:
        pass


class _Cache:
    """A cache that cannot be used costs time, and so must not stop an audit."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._cache: diskcache.Cache | None = None
        with self._tolerant():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Held open, as the last to close the file waits for the disk. It is culled on closing.
            self._cache = diskcache.Cache(
                folder, WAIT, _TextOnly, size_limit=MOST_BYTES, cull_limit=0
            )

    def read(self, keys: Sequence[bytes]) -> dict[bytes, Reply]:
        found: dict[bytes, Reply] = {}
        if self._cache is not None:
            with self._tolerant(), self._cache as cache:
                found = {key: Reply(*json.loads(r)) for key in keys if (r := cache.get(key))}
        return found

    def write(self, replies: Mapping[bytes, Reply]) -> None:
        if self._cache is not None and replies:
            with self._tolerant(), self._cache as cache, cache.transact():
                for key, reply in replies.items():
                    cache.set(key, json.dumps(reply.stored))

    def close(self) -> None:
        if self._cache is not None:
            with self._tolerant(), self._cache as cache:
                cache.cull()

    @contextmanager
    def _tolerant(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, diskcache.Timeout, ValueError, TypeError) as error:
            self._cache = None
            logging.getLogger(__name__).warning(
                f"Warning: the cache of baseline replies cannot be used ({error}). Delete "
                f"{self._folder}, or set {FOLDER_VARIABLE} to a folder that can be written."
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
