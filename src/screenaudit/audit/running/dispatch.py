"""Concurrent calls with time-outs and retries."""

import heapq
import itertools
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from screenaudit.audit.running.pacing import Pace, back_off
from screenaudit.exchange import Connection, Reply, Request

TICK = 0.1  # Seconds between looks at the clock.
GRACE = 1.2  # An adapter that can time out by itself does so first, and more cleanly.


def overdue(timeout: float) -> Reply:
    return Reply(f"No reply within {timeout:g} s.", "failed", retry=True)


class Call(NamedTuple):
    key: str
    request: Request
    failures: int = 0
    failed_before: bool = False  # In an earlier run. Another failure is then no sign of an outage.
    is_repeat: bool = False  # Its reply is compared with an earlier one, and is not stored.


@dataclass(frozen=True, slots=True, eq=False)
class _Flight:
    calls: Sequence[Call]
    sent_at: float


class Dispatch:
    """Gets one final reply for each call, and hands it to `record` before that thread goes on.

    A thread that overruns cannot be interrupted, so it is left behind and another takes its place.
    """

    def __init__(
        self,
        connection: Connection,
        calls: Iterable[Call],
        *,
        pace: Pace,
        timeout: float,
        retries: int,
        record: Callable[[Sequence[tuple[Call, Reply]]], None],
    ) -> None:
        self._connection, self._pace, self._record = connection, pace, record
        self._timeout, self._retries = timeout, retries
        self._ready = deque(calls)
        self._waiting: list[tuple[float, int, Call]] = []  # A heap, by when each is due.
        self._arrivals = itertools.count()
        self._flights: set[_Flight] = set()
        lock = threading.RLock()
        self._changed = threading.Condition(lock)  # The workers wait on this,
        self._landed = threading.Condition(lock)  # and the thread that runs them on this.
        self._awaited: Callable[[], bool] = lambda: False
        self._on_tick: Callable[[], None] = lambda: None
        self._workers = 0
        self._is_stopped = False
        self._error: BaseException | None = None

    def run(self, on_tick: Callable[[], None]) -> None:
        with self.running(on_tick):
            self.wait()

    @contextmanager
    def running(self, on_tick: Callable[[], None]) -> Iterator[None]:
        """Calls go out until the block ends. The clock is watched only during `wait`."""
        self._on_tick = on_tick
        self._pace.restart_clock()
        try:
            self.add(())
            yield
        finally:
            with self._changed:  # After Ctrl-C, nothing more may be sent or recorded.
                self._flights.clear()
                self._is_stopped = True
                self._changed.notify_all()

    def add(self, calls: Sequence[Call], *, first: bool = False) -> None:
        with self._changed:
            if self._is_idle:
                self._pace.restart_clock()
            if first:
                self._ready.extendleft(reversed(calls))
            else:
                self._ready.extend(calls)
            while self._workers < min(self._pace.most, len(self._flights) + len(self._ready)):
                self._workers += 1
                self._start_worker()
            self._changed.notify()

    def wait(self, until: Callable[[], bool] = lambda: False) -> None:
        """Or until every call is answered."""
        self._watch(lambda: self._is_stopped or self._is_idle or until())
        if self._error:
            self.stop()
            raise self._error

    def stop(self) -> None:
        """Sends no more. Calls in flight still land, so that their replies are not lost."""
        self._is_stopped = True
        self._watch(lambda: not self._flights)

    def holding_replies(self) -> AbstractContextManager[object]:
        """Within this, nothing is recorded except during `wait` and `stop`."""
        return self._changed

    @property
    def _is_idle(self) -> bool:
        return not (self._flights or self._ready or self._waiting)

    def _watch(self, awaited: Callable[[], bool]) -> None:
        while True:
            with self._landed:
                self._awaited = awaited
                if self._landed.wait_for(awaited, TICK):
                    return
            self._abandon_overdue()
            self._on_tick()

    def _start_worker(self) -> None:
        threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        while flight := self._take():
            replies: Sequence[Reply] | BaseException
            try:
                replies = self._connection.send([call.request for call in flight.calls])
            except BaseException as error:
                replies = error
            with self._changed:
                if flight not in self._flights:
                    return
                self._land(flight, replies)

    def _take(self) -> _Flight | None:
        with self._changed:
            while not self._is_stopped:
                now = time.monotonic()
                while self._waiting and self._waiting[0][0] <= now:
                    self._ready.appendleft(heapq.heappop(self._waiting)[2])
                room = self._pace.allowed - len(self._flights)
                if self._ready and room > 0 and now >= self._pace.paused_until:
                    share = -(-len(self._ready) // self._pace.most)  # So that all end together.
                    size = min(self._connection.batch_size, share)
                    flight = _Flight([self._ready.popleft() for _ in range(size)], now)
                    self._flights.add(flight)
                    if room > 1:
                        self._changed.notify()
                    return flight
                self._changed.wait(TICK)
            return None

    def _abandon_overdue(self) -> None:
        with self._changed:
            now = time.monotonic()
            for flight in list(self._flights):
                began = max(flight.sent_at, self._connection.held_until(flight.calls[0].request))
                if now - began > self._timeout * GRACE * len(flight.calls):
                    self._land(flight, [overdue(self._timeout)] * len(flight.calls))
                    self._start_worker()

    def _land(self, flight: _Flight, replies: Sequence[Reply] | BaseException) -> None:
        self._flights.remove(flight)
        try:
            if isinstance(replies, BaseException):
                raise replies
            calls = flight.calls
            if len(replies) < len(calls):
                self._ready.extendleft(reversed(calls[len(replies) :]))
                calls = calls[: len(replies)]
            answered = zip(calls, replies, strict=True)
            self._record(
                [(call, reply) for call, reply in answered if not self._again(call, reply)]
            )
            # A batch is one exchange with the screener, and it worked if any part of it did.
            telling = next((reply for reply in replies if reply.ending != "failed"), replies[0])
            is_expected = telling.ending == "failed" and all(call.failed_before for call in calls)
            if not telling.lost and (telling.throttled or not is_expected):
                self._pace.observe(telling, flight.sent_at)
        except BaseException as error:
            self._error, self._is_stopped = self._error or error, True
        if self._awaited():
            self._landed.notify()

    def _again(self, call: Call, reply: Reply) -> bool:
        if reply.lost:
            self._ready.appendleft(call)
            return True
        if not (reply.ending == "failed" and reply.retry and call.failures < self._retries):
            return False
        failures = call.failures + 1
        wait = back_off(failures) if reply.retry_after is None else reply.retry_after
        entry = time.monotonic() + wait, next(self._arrivals), call._replace(failures=failures)
        heapq.heappush(self._waiting, entry)
        return True
