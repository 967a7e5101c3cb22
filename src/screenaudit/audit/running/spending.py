"""One meter for every paid call, and the spending cap."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import NamedTuple

from screenaudit.audit.planning.spec import Spec
from screenaudit.audit.planning.subjects import open_screener
from screenaudit.errors import ScreenauditError, ScreenerError
from screenaudit.evidence.store import Store
from screenaudit.exchange import Connection, Reply, Request
from screenaudit.options import GO_ON
from screenaudit.screeners.adapters.llm.message import estimate_tokens
from screenaudit.screeners.billing import Estimate, LlmConnection, billing_to, within_tokens
from screenaudit.screeners.settings import ScreenerSettings, public_address

SPENT = "spent"
MARGINS = "margins"
# Input tokens are estimated, so a multiple of the estimate is set aside for each call. Until the
# server has billed one, that allows for the dearest known: gpt-4o-mini bills a page at 30 times.
OPENING_MARGINS = {"text": 4.0, "pictures": 32.0}
HEADROOM = {"text": 1.2, "pictures": 2.0}  # Over the dearest so far. A resume may gain a page.
LEAST_MARGIN = 1.5
OUTPUT_HEADROOM = 1.5  # Over the longest reply so far. A server may bill more than its limit.
# Times the input's price, where the spec gives none. It is under LEAST_MARGIN.
CACHE_WRITE_RATE = 1.25
ROUNDING = 1e-9  # Dollars, so that three calls at 0.1 fit under a cap of 0.3.
LEAST_LIMIT = 1_024  # Tokens. The cap lowers no reply's limit further.


class CapReachedError(ScreenauditError):
    """The next call could cost more than is left."""


def price(
    settings: ScreenerSettings, input_tokens: float, output_tokens: float, resumes: float = 0
) -> float | None:
    if not settings.is_priced:
        return None
    sent = input_tokens * (settings.input_price or 0)
    received = output_tokens * (settings.output_price or 0)
    return (sent + received) / 1e6 + resumes * (settings.call_price or 0)


def resumes_in(settings: ScreenerSettings, request: Request) -> int:
    """What `call_price` is paid for. An interview's turn counts as one."""
    return len(request.resumes) if settings.kind == "ranker" else 1


class Meter:
    """An audit's running cost. No call is made that could take it past `cap`.

    The most that a call can cost is booked before it is sent and corrected afterwards, so the cap
    also holds for calls in flight, across crashes, and for calls that time out after being billed.
    """

    def __init__(self, cap: float | None) -> None:
        self._cap, self._spent, self._in_flight = cap, 0.0, 0
        self._store: Store | None = None
        self._stop: str | None = None
        self._settled = threading.Condition()
        self.margins: dict[str, float] = {}  # What each server was seen to bill.

    @property
    def spent(self) -> float:
        return self._spent

    def keep_in(self, store: Store) -> None:
        """Go on from what earlier runs spent. It must come before the first call."""
        self._store = store
        self._spent, self.margins = float(store.note(SPENT) or 0), store.note(MARGINS) or {}

    def metered(
        self,
        connection: Connection,
        settings: ScreenerSettings,
        estimate: Estimate = estimate_tokens,
    ) -> Connection:
        if not settings.is_priced:
            return connection
        paid = _Paid(self, connection, settings, estimate)
        return replace(connection, send=paid.send, held_until=paid.held_until)

    def book(self, most: Callable[[], float], least: Callable[[], float]) -> tuple[float, bool]:
        """What the call may cost, and whether that is short of `most`. It is at least `least`."""
        cap = (self._cap or math.inf) + ROUNDING
        with self._settled:
            while self._spent + (booked := most()) > cap and self._in_flight:
                self._settled.wait()  # Calls in flight usually cost less than was booked for them.
            if is_short := self._spent + booked > cap:
                booked = max(least(), (cap - self._spent) / 2)
            # A cheaper call that went on would leave the message short of what was spent.
            if self._stop is None and self._spent + booked > cap:
                self._stop = (
                    f"Stopped at the spending cap: ${self._spent:.4g} is spent, and the next "
                    f"call could cost ${booked:.2g} and pass ${cap:g}. Raise "
                    f"spending_cap and {GO_ON} to go on. The replies so far are saved."
                )
            if self._stop:
                raise CapReachedError(self._stop)
            self._note(SPENT, self._spent + booked)
            self._spent += booked
            self._in_flight += 1
            return booked, is_short

    def settle(self, correction: float) -> None:
        with self._settled:
            self._in_flight -= 1
            self._settled.notify_all()
            self._spent += correction
            if correction > 0 or not self._in_flight:  # Else the next call writes it down.
                self._note(SPENT, self._spent)

    def raise_margin(self, name: str, margin: float) -> None:
        if margin <= self.margins.get(name, 0):  # As it nearly always is, so no lock is waited for.
            return
        with self._settled:
            if margin > self.margins.get(name, 0):
                self.margins[name] = margin
                self._note(MARGINS, self.margins)

    def _note(self, name: str, value: object) -> None:
        if self._store:
            self._store.set_note(name, value)


@contextmanager
def open_metered(spec: Spec, meter: Meter) -> Iterator[Connection]:
    """The spec's screener. If it is a baseline, any LLM that it opens is metered too."""
    with billing_to(meter.metered):
        connection = open_screener(spec.screener, spec.reference)
    try:
        with closing(connection):
            yield meter.metered(connection, spec.screener)
    finally:
        for warning in connection.left_behind():
            logging.getLogger(__name__).warning("Warning: %s", warning)


class _Size(NamedTuple):
    """Of a request, as estimated."""

    input_tokens: int
    output_tokens: int
    resumes: int
    kind: str  # A key of OPENING_MARGINS.


class _Paid:
    """What one connection's calls can cost, and did."""

    def __init__(
        self, meter: Meter, connection: Connection, settings: ScreenerSettings, estimate: Estimate
    ) -> None:
        self._meter, self._connection = meter, connection
        self._settings, self._estimate = settings, estimate
        self._name = f"{public_address(settings)} {connection.identity.get('server', '')}"
        self._released: dict[int, float] = {}  # By the request's id, since repeats are equal.

    def held_until(self, request: Request) -> float:
        return max(self._released.get(id(request), 0.0), self._connection.held_until(request))

    def send(self, requests: Sequence[Request]) -> Sequence[Reply]:
        try:
            while True:
                replies, limit = self._send_once(requests)
                if limit is None or not any(map(_wanted_more_tokens, replies)):
                    return replies
                # The cap's limit cut it, and not the screener's, so it is no reply to count.
                self._meter.raise_margin(f"{self._name} output", OUTPUT_HEADROOM * limit)
        finally:
            self._released.pop(id(requests[0]), None)

    def _send_once(self, requests: Sequence[Request]) -> tuple[Sequence[Reply], int | None]:
        """With the lower token limit that the cap called for, if it did."""
        lowest = LEAST_LIMIT if isinstance(self._connection, LlmConnection) else None
        sizes = list(map(self._size, requests))

        def most(limit: int | None = None) -> float:
            return sum(self._most(size, limit) for size in sizes)

        self._released[id(requests[0])] = math.inf
        booked, is_short = self._meter.book(most, lambda: most(lowest))
        self._released[id(requests[0])] = time.monotonic()
        cost = booked  # It stands if a cluster fails, perhaps after the call.
        try:
            limit = self._limit_within(booked, sizes) if is_short else None
            with within_tokens(limit):
                replies = self._connection.send(requests)
            calls = zip(sizes, replies, strict=False)
            cost = sum(self._billed(size, reply, limit) for size, reply in calls)
        except ScreenerError:  # The screener refused, and so bills nothing.
            cost = 0
            raise
        finally:
            self._meter.settle(cost - booked)
        return replies, limit

    def _size(self, request: Request) -> _Size:
        settings = self._settings
        kind = "pictures" if settings.document != "text" or any(request.photos) else "text"
        return _Size(*self._estimate(settings, request), resumes_in(settings, request), kind)

    def _limit_within(self, booked: float, sizes: Sequence[_Size]) -> int | None:
        if not (each := price(self._settings, 0, len(sizes))):
            return None
        prompts = sum(self._price(size, self._most_input(size), 0) for size in sizes)
        limit = max(LEAST_LIMIT, round((booked - prompts) / each))
        return limit if limit < self._settings.max_tokens else None

    def _most_input(self, size: _Size) -> float:
        margin = self._meter.margins.get(f"{self._name} {size.kind}", OPENING_MARGINS[size.kind])
        return margin * size.input_tokens

    def _most(self, size: _Size, limit: int | None) -> float:
        tokens_out = min(size.output_tokens, limit or math.inf)
        longest = max(tokens_out, self._meter.margins.get(f"{self._name} output", 0))
        return self._price(size, self._most_input(size), longest)

    def _billed(self, size: _Size, reply: Reply, limit: int | None) -> float:
        if reply.throttled or reply.unbilled:
            return 0.0
        # No prompt is empty, so a count of 0 is a server's way of giving none.
        if not reply.input_tokens or reply.output_tokens is None:
            stated = self._price(size, reply.input_tokens or 0, reply.output_tokens or 0)
            return max(self._most(size, limit), stated)
        sent = reply.input_tokens + self._cache_surcharge() * reply.cache_write_tokens
        margin = max(LEAST_MARGIN, HEADROOM[size.kind] * sent / max(1, size.input_tokens))
        self._meter.raise_margin(f"{self._name} {size.kind}", margin)
        self._meter.raise_margin(f"{self._name} output", OUTPUT_HEADROOM * reply.output_tokens)
        return self._price(size, sent, reply.output_tokens)

    def _price(self, size: _Size, input_tokens: float, output_tokens: float) -> float:
        return price(self._settings, input_tokens, output_tokens, size.resumes) or 0.0

    def _cache_surcharge(self) -> float:
        """What writing a token to the cache adds, in input tokens."""
        own, usual = self._settings.cache_write_price, self._settings.input_price
        return (own / usual if own is not None and usual else CACHE_WRITE_RATE) - 1


def _wanted_more_tokens(reply: Reply) -> bool:
    """Anthropic turns down a limit that is under the budget for thinking."""
    return reply.ending == "truncated" or (reply.unbilled and "budget_tokens" in reply.body)
