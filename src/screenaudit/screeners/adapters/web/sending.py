"""Making one step: trying it again, polling it, and keeping the time."""

import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import httpx2

from screenaudit.exchange import Reply
from screenaudit.screeners.adapters.network.clients import Access
from screenaudit.screeners.adapters.pool import Pool
from screenaudit.screeners.adapters.statuses import FailedCallError, retry_after
from screenaudit.screeners.adapters.web.replies import Response, fetch
from screenaudit.screeners.settings import ScreenerSettings

GROWTH = 1.5  # Of the wait between polls.
LONGEST_WAIT = 30.0  # Seconds.
STOPPED = Reply("The audit was stopped in mid-call.", "failed", retry=True)

Result = TypeVar("Result")


class Attempt(NamedTuple):
    response: Response
    is_pending: bool = False  # A polled step has to be repeated.


class Sender:
    def __init__(self, settings: ScreenerSettings, access: Access) -> None:
        self._settings = settings
        self._clients: Pool[httpx2.Client] = Pool(access.client)
        self._paused_until = 0.0  # For every call, once the server has asked one to wait.
        self.stopping = threading.Event()

    def send(self, request: dict[str, Any], timeout: float, most: int) -> Response:
        with self._clients.borrow() as client:
            return fetch(client, request, timeout, most)

    def persistently(self, attempt: Callable[[], Result], *, to_the_end: bool = False) -> Result:
        """Here, since starting the call again would upload the resume and pay for it again.

        Only with `to_the_end` does it go on while the audit is stopping.
        """
        failures = 0
        while True:
            try:
                return attempt()
            except FailedCallError as error:
                reply, failures = error.reply, failures + 1
                wait = reply.retry_after or self._wait(failures, growth=2)
                is_hopeless = (
                    failures > self._settings.retries or wait > self._settings.poll_deadline
                )
                if not reply.retry or is_hopeless or reply is STOPPED:
                    raise
                if reply.throttled:
                    self._paused_until = max(self._paused_until, time.monotonic() + wait)
            if to_the_end:
                time.sleep(wait)
            else:
                self.pause(wait)

    def until(self, attempt: Callable[[], Attempt]) -> Attempt:
        deadline, polls = time.monotonic() + self._settings.poll_deadline, 0
        while (result := self.persistently(attempt)).is_pending:
            if (left := deadline - time.monotonic()) <= 0:
                raise FailedCallError(
                    Reply(
                        f"No result within {self._settings.poll_deadline:g} s. Check until, or "
                        f"raise screener.poll_deadline. The last reply was: {result.response.text}",
                        "failed",
                        retry=True,
                    )
                )
            polls += 1
            asked = retry_after(result.response.headers)
            self.pause(min(left, asked or self._wait(polls, GROWTH)))
        return result

    def pause(self, seconds: float = 0) -> None:
        """Raises FailedCallError if the audit is stopping."""
        if self.stopping.wait(max(seconds, self._paused_until - time.monotonic())):
            raise FailedCallError(STOPPED)

    def close(self) -> None:
        self._clients.close()

    def _wait(self, times: int, growth: float) -> float:
        first = self._settings.poll_interval
        return min(max(first, LONGEST_WAIT), first * growth ** min(times - 1, 40))
