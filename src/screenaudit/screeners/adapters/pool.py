"""Clients and processes that serve one call at a time."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, Protocol, TypeVar


class _Closable(Protocol):
    def close(self) -> None: ...


Member = TypeVar("Member", bound=_Closable)


class Pool(Generic[Member]):
    """Grows to the number of calls made at once.

    HTTP clients are pooled too: one shared httpx client checks all its connections on every
    call, under a lock, which at high concurrency costs more than the call itself.
    """

    def __init__(self, make: Callable[[], Member]) -> None:
        self._make = make
        self._lock = threading.Lock()
        self._all: list[Member] = []
        self._idle: list[Member] = []

    @contextmanager
    def borrow(self) -> Iterator[Member]:
        with self._lock:
            if not self._idle:
                self._all.append(self._make())
                self._idle.append(self._all[-1])
            member = self._idle.pop()
        try:
            yield member
        finally:
            with self._lock:
                self._idle.append(member)

    def close(self) -> None:
        with self._lock:
            members = list(self._all)
        for member in members:
            member.close()
