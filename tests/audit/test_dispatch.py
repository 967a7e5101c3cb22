import threading
import time
from collections import Counter

import pytest

from screenaudit.audit.running import pacing
from screenaudit.audit.running.dispatch import Call, Dispatch
from screenaudit.audit.running.pacing import Pace
from screenaudit.errors import ScreenerError
from screenaudit.exchange import Connection, Reply, Request

DOWN = Reply("Connection refused", "failed", retry=True)


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(pacing, "FIRST_WAIT", 0.001)


def dispatch(answer, *, calls=20, most=4, timeout=30, retries=2, proven=True, recorded=None):
    recorded = {} if recorded is None else recorded
    attempts = Counter()

    def send(requests):
        number = int(requests[0].job)
        attempts[number] += 1
        return [answer(number, attempts[number])]

    Dispatch(
        Connection(send=send),
        [Call(str(number), Request(str(number), ("",))) for number in range(calls)],
        pace=Pace(most, proven=proven),
        timeout=timeout,
        retries=retries,
        record=lambda answers: recorded.update((int(c.key), reply) for c, reply in answers),
    ).run(lambda: None)
    return recorded, attempts


def test_calls_run_side_by_side():
    meeting = threading.Barrier(4, timeout=20)
    recorded, _ = dispatch(lambda *_: Reply(str(meeting.wait())))
    assert Counter(reply.body for reply in recorded.values()) == dict.fromkeys("0123", 5)


def test_calls_added_first_go_ahead_and_the_rest_go_on_meanwhile():
    recorded, went = [], {"urgent": threading.Event(), "last": threading.Event()}

    def send(requests):
        if (name := requests[0].job) in went:
            went[name].set()
        return [Reply(str(went["last" if name == "urgent" else "urgent"].wait(20)))]

    def call(name):
        return Call(name, Request(name, ("",)))

    running = Dispatch(
        Connection(send=send),
        [],
        pace=Pace(2, proven=True),
        timeout=30,
        retries=0,
        record=recorded.extend,
    )
    with running.running(lambda: None), running.holding_replies():
        running.add([*map(call, "abcdef"), call("last")])
        running.add([call("urgent")], first=True)
        running.wait()
    assert [reply.body for _, reply in recorded] == ["True"] * 8


def test_passing_failures_are_retried_and_lasting_ones_are_missing():
    def answer(number, attempt):
        if number == 3:
            return Reply("A bug", "failed")
        return DOWN if number == 5 or (number == 7 and attempt < 3) else Reply("1")

    recorded, attempts = dispatch(answer)
    assert (attempts[3], attempts[5], attempts[7], attempts[8]) == (1, 3, 3, 1)
    assert {n for n, reply in recorded.items() if reply.ending == "failed"} == {3, 5}
    assert len(recorded) == 20


def test_a_call_that_hangs_is_left_behind_and_its_late_reply_ignored():
    release = threading.Event()

    def answer(number, attempt):
        if number == 2:
            release.wait()
        return Reply("1")

    recorded, _ = dispatch(answer, most=1, timeout=0.5, retries=0)
    release.set()
    time.sleep(0.05)
    assert len(recorded) == 20
    assert (recorded[2].ending, recorded[2].body) == ("failed", "No reply within 0.5 s.")


def test_retry_after_holds_back_every_call():
    times = []

    def answer(number, attempt):
        times.append(time.monotonic())
        throttled = DOWN._replace(throttled=True, retry_after=0.4)
        return throttled if len(times) == 5 else Reply("1")

    recorded, _ = dispatch(answer, most=1)
    assert times[5] - times[4] >= 0.4
    assert {reply.ending for reply in recorded.values()} == {"complete"}


def test_concurrency_halves_on_a_rate_limit_and_recovers():
    pace = Pace(16, proven=True)
    sent_together = time.monotonic()
    for _ in range(5):
        pace.observe(DOWN._replace(throttled=True), sent_together)
    assert pace.allowed == 8
    for _ in range(200):
        pace.observe(Reply("1"), time.monotonic())
    assert pace.allowed == 16


def test_a_screener_that_never_works_stops_with_its_cause():
    sent = []
    with pytest.raises(ScreenerError, match="Connection refused"):
        dispatch(lambda *call: sent.append(call) or DOWN, calls=1000, most=64, proven=False)
    assert len(sent) <= pacing.OPENING_FAILURES + 1


def test_replies_in_flight_are_kept_when_another_call_is_fatal():
    started, recorded = threading.Event(), {}

    def answer(number, attempt):
        if number == 0:
            started.wait()
            raise ScreenerError("The credit is spent.")
        started.set()
        time.sleep(0.3)
        return Reply("1")

    with pytest.raises(ScreenerError, match="credit"):
        dispatch(answer, most=2, recorded=recorded)
    assert 1 in recorded and 0 not in recorded
