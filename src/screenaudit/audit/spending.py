"""The spending cap."""

import threading
from collections.abc import Sequence
from dataclasses import replace

from screenaudit.errors import ScreenauditError
from screenaudit.evidence.store import Store
from screenaudit.exchange import Connection, Reply, Request
from screenaudit.screeners.llm.message import estimate_tokens
from screenaudit.screeners.settings import ScreenerSettings

SPENT = "spent"
FIRST_MARGIN = 1.5  # Input tokens are estimated, so more is set aside than they should need.


def price(settings: ScreenerSettings, input_tokens: float, output_tokens: float) -> float | None:
    if settings.input_price is None or settings.output_price is None:
        return None
    return (input_tokens * settings.input_price + output_tokens * settings.output_price) / 1e6


def metered(
    connection: Connection, settings: ScreenerSettings, store: Store, cap: float | None
) -> Connection:
    """Keep the audit's running cost in the store, and make no call that could pass `cap`.

    The most that a call can cost is booked before it is sent and corrected afterwards, so the cap
    also holds across crashes and for calls that time out after being billed.
    """
    if price(settings, 0, 0) is None:
        return connection
    settled = threading.Condition()
    spent, margin, in_flight = float(store.note(SPENT) or 0), FIRST_MARGIN, 0

    def most(request: Request) -> float:
        tokens_in, tokens_out = estimate_tokens(settings, request)
        return price(settings, tokens_in * margin, tokens_out) or 0.0

    def billed(request: Request, reply: Reply) -> float:
        nonlocal margin
        if reply.input_tokens is None or reply.output_tokens is None:
            return 0.0 if reply.throttled else most(request)
        expected, _ = estimate_tokens(settings, request)
        margin = max(margin, 1.2 * reply.input_tokens / max(1, expected))
        return price(settings, reply.input_tokens, reply.output_tokens) or 0.0

    def send(requests: Sequence[Request]) -> Sequence[Reply]:
        nonlocal spent, in_flight
        with settled:
            booked = sum(map(most, requests))
            while cap is not None and spent + booked > cap:
                if not in_flight:
                    raise ScreenauditError(
                        f"Stopped at the spending cap: ${spent:.4g} is spent, and the next call "
                        f"could pass ${cap:g}. Raise spending_cap and run the same command to go "
                        "on. The replies so far are saved."
                    )
                settled.wait()  # Calls in flight usually cost less than was booked for them.
            spent, in_flight = spent + booked, in_flight + 1
            store.set_note(SPENT, spent)
        replies: Sequence[Reply] = ()
        try:
            replies = connection.send(requests)
        finally:
            with settled:
                spent += sum(map(billed, requests, replies)) - booked
                in_flight -= 1
                settled.notify_all()
                store.set_note(SPENT, spent)
        return replies

    return replace(connection, send=send)
