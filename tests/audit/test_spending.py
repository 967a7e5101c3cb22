import time

import pytest

from screenaudit.audit.dispatch import Call, Dispatch
from screenaudit.audit.pacing import Pace
from screenaudit.audit.spending import SPENT, metered
from screenaudit.errors import ScreenauditError, ScreenerError
from screenaudit.evidence.store import Store
from screenaudit.exchange import Connection, Reply, Request
from screenaudit.screeners.settings import ScreenerSettings

PRICED = {"address": "openai:m", "input_price": 1, "output_price": 1}


def spend(folder, cap, billed, *, tokens, calls=50, timeout=30, seconds=0.01, **keys):
    """One run against a server that bills `tokens` a call. Gives the replies."""

    def send(requests):
        billed.append(tokens / 1e6)
        time.sleep(seconds)
        return [Reply("1", input_tokens=tokens, output_tokens=0)]

    replies = []
    with Store.open(folder) as store:
        Dispatch(
            metered(Connection(send=send), ScreenerSettings(**PRICED, **keys), store, cap),
            [Call(str(number), Request("job", ("resume",))) for number in range(calls)],
            pace=Pace(16, proven=True),
            timeout=timeout,
            retries=0,
            record=lambda answers: replies.extend(reply for _, reply in answers),
        ).run(lambda: None)
    return replies


@pytest.mark.parametrize("tokens", [25_500, 48_200])  # One page and two, at gpt-4o-mini.
def test_the_cap_holds_from_the_first_call_when_pages_cost_far_more_than_estimated(
    tmp_path, tokens
):
    billed = []
    for cap in (0.2, 0.2, 0.3):
        with pytest.raises(ScreenauditError, match="spending cap"):
            spend(tmp_path, cap, billed, tokens=tokens, document="png")
        assert cap - 2.1 * tokens / 1e6 < sum(billed) <= cap


def test_what_the_server_bills_is_remembered_when_the_audit_resumes(tmp_path):
    billed = []
    spend(tmp_path, 0.1, billed, tokens=30_000, calls=1)
    with pytest.raises(ScreenauditError, match="spending cap"):
        spend(tmp_path, 0.1, billed, tokens=30_000)
    assert 0.05 < sum(billed) <= 0.1


def test_waiting_for_room_under_the_cap_is_not_a_time_out(tmp_path):
    # Each call books a dollar, so they go one at a time and the last waits for 1.5 s.
    replies = spend(
        tmp_path, 1.5, [], tokens=100, calls=16, timeout=0.7, seconds=0.1, max_tokens=1_000_000
    )
    assert [reply.ending for reply in replies] == ["complete"] * 16


@pytest.mark.parametrize(("error", "counted"), [(ScreenerError, False), (ScreenauditError, True)])
def test_a_call_whose_fate_is_unknown_stays_booked(tmp_path, error, counted):
    def send(_):
        raise error("Stopped.")

    with Store.open(tmp_path) as store:
        paid = metered(Connection(send=send), ScreenerSettings(**PRICED), store, 1)
        with pytest.raises(error):
            paid.send([Request("job", ("resume",))])
        assert (store.note(SPENT) > 0) == counted
