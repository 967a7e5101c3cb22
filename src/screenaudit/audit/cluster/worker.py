"""What runs on a worker: its own connection to the screener, and a batch of calls to it.

No task raises, since Dask would log its arguments and the error's text.
"""

import copy
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from distributed import Event, secede
from pydantic import BaseModel

from screenaudit.audit.planning.subjects import open_screener
from screenaudit.audit.running.dispatch import GRACE, TICK, overdue
from screenaudit.errors import InputError, ScreenauditError
from screenaudit.exchange import Connection, Reply, Request
from screenaudit.screeners.secrecy import as_public_message
from screenaudit.screeners.settings import ScreenerSettings
from screenaudit.version import __version__

SLICE = 0.5  # Seconds after which a batch's replies go back to be stored, and the rest unsent.
LONGEST_IDLE = 600.0  # Seconds. An audit that was killed cannot say that it is over.
LOST = Reply("A worker stopped during this call.", "failed", lost=True)


@dataclass(frozen=True, slots=True, kw_only=True)
class Order:
    """Which screener one run wants. Dask shows a task's arguments, so secrets have no repr."""

    run: str
    version: str
    folder: Path  # The run's working folder.
    settings: ScreenerSettings = field(repr=False)
    tables: Mapping[str, BaseModel] = field(repr=False)


@dataclass(frozen=True, slots=True)
class Batch:
    requests: Sequence[Request] = field(repr=False)  # They can be real people's resumes.
    overlaps: bool = False  # Whether the worker is to take on more meanwhile.
    # For paid calls, a Dask event that tells a second attempt that the first had begun.
    begun: str | None = None


class Traits(NamedTuple):
    identity: dict[str, str]
    batch_size: int
    concurrency: int


class Answer(NamedTuple):
    traits: Traits | None = None
    replies: Sequence[Reply] = ()  # To the first of the requests. The rest were not sent.
    error: ScreenauditError | None = None


_opened: dict[str, "_Opened"] = {}
_imported: dict[str, Mapping[str, str]] = {}  # Each python:MODULE's identity when first loaded.
_opening = threading.Lock()


def answer(order: Order, batch: Batch) -> Answer:
    try:
        with _opening:
            if order.run not in _opened:
                _opened[order.run] = _Opened(order)
            opened = _opened[order.run]
            opened.busy += 1
        try:
            return opened.answer(batch)
        finally:
            with _opening:
                opened.busy, opened.last_used = opened.busy - 1, time.monotonic()
    except BaseException as error:
        return Answer(error=_public(error, order.settings))


def release(run: str) -> None:
    """It runs on the worker's event loop, and so leaves the closing to another thread."""
    if opened := _opened.get(run):
        opened.released.set()


class _Opened:
    def __init__(self, order: Order) -> None:
        self._order, self._settings = order, order.settings
        self._connection = connection = _connect(order)
        self._traits = Traits(
            dict(connection.identity), connection.batch_size, connection.concurrency
        )
        # A worker may have more threads than the screener can bear.
        self._room = threading.Semaphore(order.settings.concurrency or connection.concurrency)
        self.busy, self.last_used, self.released = 0, time.monotonic(), threading.Event()
        threading.Thread(target=self._close_when_over, daemon=True).start()

    def answer(self, batch: Batch) -> Answer:
        if batch.overlaps:
            secede()
        if batch.begun:
            begun = Event(batch.begun)
            if begun.is_set():
                return Answer(self._traits, [LOST] * len(batch.requests))
            begun.set()
        with self._room:
            calls = _Calls(self._connection, batch.requests, self.released.is_set)
            replies, error = calls.make(self._settings.timeout)
        return Answer(self._traits, replies, _public(error, self._settings) if error else None)

    def _close_when_over(self) -> None:
        with closing(self._connection):
            while True:
                over = self.released.wait(LONGEST_IDLE)
                with _opening:
                    idle = not self.busy and time.monotonic() - self.last_used > LONGEST_IDLE
                    if over or idle:
                        del _opened[self._order.run]
                        return


class _Calls:
    """Made on a thread of their own, so that one that hangs can be left behind."""

    def __init__(
        self, connection: Connection, requests: Sequence[Request], cancelled: Callable[[], bool]
    ) -> None:
        self._connection, self._requests, self._cancelled = connection, requests, cancelled
        self._replies: list[Reply] = []
        self._error: BaseException | None = None
        self._lock = threading.Lock()
        self._flight: Sequence[Request] = ()
        self._sent_at, self._abandoned = time.monotonic(), False

    def make(self, timeout: float) -> tuple[list[Reply], BaseException | None]:
        thread = threading.Thread(target=self._send, daemon=True)
        thread.start()
        while True:
            thread.join(TICK)
            with self._lock:
                if not thread.is_alive():
                    return self._replies, self._error
                calls = len(self._flight)
                held = self._connection.held_until(self._flight[0]) if calls else 0.0
                if calls and time.monotonic() - max(self._sent_at, held) > timeout * GRACE * calls:
                    self._abandoned = True
                    return self._replies + [overdue(timeout)] * calls, None

    def _send(self) -> None:
        size, began = self._connection.batch_size, time.monotonic()
        try:
            for start in range(0, len(self._requests), size):
                with self._lock:
                    self._flight = self._requests[start : start + size]
                    self._sent_at = time.monotonic()
                replies = self._connection.send(self._flight)
                with self._lock:
                    if self._abandoned:
                        return
                    self._replies += replies
                    self._flight = ()
                # A failure may call for a pause, which only the audit can order for all workers.
                failed = any(reply.ending == "failed" for reply in replies)
                if failed or self._cancelled() or time.monotonic() - began > SLICE:
                    return
        except BaseException as error:
            self._error = error


def _connect(order: Order) -> Connection:
    if order.version != __version__:
        raise InputError(
            f"It has screenaudit {__version__}, and the audit has {order.version}. Install the "
            "same release on both."
        )
    settings = order.settings
    source = settings.target.rpartition(":")[0]
    is_module = settings.scheme == "python" and not source.endswith(".py")
    if is_module and str(order.folder) not in sys.path:
        sys.path.append(str(order.folder))
    connection = open_screener(settings, order.tables)
    # The identity is the file's as it is now, and Python imports a module only once.
    if is_module and _imported.setdefault(source, connection.identity) != connection.identity:
        raise InputError(f"{source} has changed since it was imported. Restart the workers.")
    return connection


def _public(error: BaseException, settings: ScreenerSettings) -> ScreenauditError:
    """Without its traceback and causes, which would be pickled with it."""
    if isinstance(error, ScreenauditError):
        return copy.copy(error)
    cause = as_public_message(f"{type(error).__name__}: {error}", settings)
    return ScreenauditError(f"The screener's adapter raised {cause}")
