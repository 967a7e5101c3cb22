"""How hard to press a screener, and when to give up on it."""

import time

from screenaudit.errors import StoppedError
from screenaudit.exchange import Reply

OPENING_CONCURRENCY = 2  # Until a call has worked, so that a wrong setting costs little.
OPENING_FAILURES = 10
OPENING_PATIENCE = 60.0  # Seconds, as are the next four.
PATIENCE = 180.0
FIRST_WAIT = 0.5
LONGEST_BACK_OFF = 30.0
LONGEST_RETRY_AFTER = 900.0
OUTAGE = 8  # Failures in a row after which every call waits.
HOPELESS = 50


def back_off(failures: int) -> float:
    return float(min(LONGEST_BACK_OFF, FIRST_WAIT * 2 ** min(failures - 1, 20)))


class Pace:
    """Halves concurrency on a rate limit and wins it back one call at a time. Not thread-safe."""

    def __init__(self, most: int, *, proven: bool) -> None:
        self.most = most
        self.paused_until = 0.0
        self._proven = proven
        self._allowed = float(most)
        self._failures = 0  # In a row.
        self._pauses = 0
        self._last_success = time.monotonic()
        self._last_cut = 0.0

    @property
    def allowed(self) -> int:
        return int(self._allowed) if self._proven else min(self.most, OPENING_CONCURRENCY)

    def restart_clock(self) -> None:
        self._last_success = time.monotonic()

    def observe(self, reply: Reply, sent_at: float) -> None:
        """Raises ScreenerError when further calls would be pointless."""
        now = time.monotonic()
        if reply.ending != "failed":
            self._proven, self._failures, self._pauses, self._last_success = True, 0, 0, now
            self._allowed = min(self.most, self._allowed + 1 / self._allowed)
            return
        self._failures += 1
        if (reply.retry_after or 0) > LONGEST_RETRY_AFTER:
            raise _stopped(f"The screener asked for a wait of {reply.retry_after:,.0f} s", reply)
        if self._given_up(reply, now - self._last_success):
            which = "in a row" if self._proven else "and none worked"
            raise _stopped(f"{self._failures} calls failed {which}", reply)
        if reply.retry_after is not None:
            self.paused_until = max(self.paused_until, now + reply.retry_after)
        # Calls that were already in flight say nothing new about the limit.
        if sent_at < self._last_cut:
            return
        outage = reply.retry and self._proven and self._failures >= OUTAGE
        if reply.throttled or outage:
            self._allowed, self._last_cut = max(1.0, self._allowed / 2), now
            if reply.retry_after is None:
                self._pauses += 1
                self.paused_until = max(self.paused_until, now + back_off(self._pauses))

    def _given_up(self, reply: Reply, waited: float) -> bool:
        if not self._proven and not reply.throttled:
            slow = self._failures > 1 and waited > OPENING_PATIENCE
            return slow or self._failures >= OPENING_FAILURES
        if reply.retry:
            return self._failures >= OUTAGE and waited > PATIENCE
        return self._failures >= HOPELESS


def _stopped(what: str, reply: Reply) -> StoppedError:
    return StoppedError(what, f"The last cause was: {reply.body}", "Replies so far are saved.")
