"""The spending cap."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from screenaudit.errors import ScreenauditError, ScreenerError
from screenaudit.evidence.store import Store
from screenaudit.exchange import Connection, Reply, Request
from screenaudit.screeners.llm.chat import chat_tokens
from screenaudit.screeners.llm.message import estimate_tokens
from screenaudit.screeners.settings import ScreenerSettings

SPENT = "spent"
MARGINS = "margins"
# Input tokens are estimated, so a multiple of the estimate is set aside for each call. Until the
# server has billed one, that allows for the dearest known: gpt-4o-mini bills a page at 30 times.
OPENING_MARGINS = {"text": 4.0, "pictures": 32.0}
HEADROOM = {"text": 1.2, "pictures": 2.0}  # Over the dearest so far. A resume may gain a page.
LEAST_MARGIN = 1.5


class Account(NamedTuple):
    """Whose calls are counted, and in which of the store's notes."""

    spent: str
    margins: str
    estimate: Callable[[ScreenerSettings, Request], tuple[int, int]]


SCREENER_ACCOUNT = Account(SPENT, MARGINS, estimate_tokens)
VOICE_ACCOUNT = Account(f"voice {SPENT}", f"voice {MARGINS}", chat_tokens)


def price(settings: ScreenerSettings, input_tokens: float, output_tokens: float) -> float | None:
    if settings.input_price is None or settings.output_price is None:
        return None
    return (input_tokens * settings.input_price + output_tokens * settings.output_price) / 1e6


def metered(
    connection: Connection,
    settings: ScreenerSettings,
    store: Store,
    cap: float | None,
    account: Account = SCREENER_ACCOUNT,
) -> Connection:
    """Keep the audit's running cost in the store, and make no call that could pass `cap`.

    The most that a call can cost is booked before it is sent and corrected afterwards, so the cap
    also holds across crashes and for calls that time out after being billed. It covers all
    accounts together.
    """
    if price(settings, 0, 0) is None:
        return connection
    meter = _Meter(connection, settings, store, cap, account)
    return replace(connection, send=meter.send, held_until=meter.held_until)


class _Meter:
    def __init__(
        self,
        connection: Connection,
        settings: ScreenerSettings,
        store: Store,
        cap: float | None,
        account: Account,
    ) -> None:
        self._connection, self._settings, self._store, self._cap = connection, settings, store, cap
        self._account = account
        self._settled = threading.Condition()
        self._spent = float(store.note(account.spent) or 0)
        self._margins: dict[str, float] = store.note(account.margins) or {}
        self._in_flight = 0
        self._released: dict[int, float] = {}  # By the request's id, since repeats are equal.

    def held_until(self, request: Request) -> float:
        return max(self._released.get(id(request), 0.0), self._connection.held_until(request))

    def send(self, requests: Sequence[Request]) -> Sequence[Reply]:
        self._released[id(requests[0])] = math.inf
        try:
            booked = self._book(requests)
            self._released[id(requests[0])] = time.monotonic()
            replies: Sequence[Reply] = ()
            try:
                replies = self._connection.send(requests)
            except ScreenerError:  # The screener refused, and so bills nothing.
                raise
            except BaseException:  # A cluster failed, perhaps after the call. The booking stands.
                booked = 0
                raise
            finally:
                self._settle(requests, replies, booked)
            return replies
        finally:
            self._released.pop(id(requests[0]), None)

    def _book(self, requests: Sequence[Request]) -> float:
        with self._settled:
            while True:
                booked = sum(self._most(request, opening=True) for request in requests)
                spent = self._spent + self._spent_by_others()
                if self._cap is None or spent + booked <= self._cap:
                    break
                if not self._in_flight:
                    raise ScreenauditError(
                        f"Stopped at the spending cap: ${spent:.4g} is spent, and the next "
                        f"call could cost ${booked:.2g} and pass ${self._cap:g}. Raise "
                        "spending_cap and run the same command to go on. The replies so far are "
                        "saved."
                    )
                self._settled.wait()  # Calls in flight usually cost less than was booked for them.
            self._store.set_note(self._account.spent, self._spent + booked)
            self._spent += booked
            self._in_flight += 1
            return booked

    def _spent_by_others(self) -> float:
        others = {SCREENER_ACCOUNT, VOICE_ACCOUNT} - {self._account}
        return sum(float(self._store.note(other.spent) or 0) for other in others)

    def _settle(self, requests: Sequence[Request], replies: Sequence[Reply], booked: float) -> None:
        with self._settled:
            self._in_flight -= 1
            self._settled.notify_all()
            self._spent += sum(map(self._billed, requests, replies)) - booked
            self._store.set_note(self._account.spent, self._spent)

    def _most(self, request: Request, *, opening: bool) -> float:
        kind = self._kind(request)
        margin = self._margins.get(kind, OPENING_MARGINS[kind] if opening else LEAST_MARGIN)
        tokens_in, tokens_out = self._account.estimate(self._settings, request)
        return price(self._settings, tokens_in * margin, tokens_out) or 0.0

    def _billed(self, request: Request, reply: Reply) -> float:
        if reply.input_tokens is None or reply.output_tokens is None:
            return 0.0 if reply.throttled else self._most(request, opening=False)
        kind, (expected, _) = self._kind(request), self._account.estimate(self._settings, request)
        margin = max(LEAST_MARGIN, HEADROOM[kind] * reply.input_tokens / max(1, expected))
        if margin > self._margins.get(kind, 0):
            self._margins[kind] = margin
            self._store.set_note(self._account.margins, self._margins)
        return price(self._settings, reply.input_tokens, reply.output_tokens) or 0.0

    def _kind(self, request: Request) -> str:
        return "pictures" if self._settings.document != "text" or any(request.photos) else "text"
