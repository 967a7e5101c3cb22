"""Checks and rounds overlap with other calls, and the audit is the one that it would have been."""

import threading
from collections import Counter

import pytest

from screenaudit.audit.planning import repeats as schedule
from screenaudit.audit.running import sampling
from screenaudit.audit.running.dispatch import Dispatch
from screenaudit.audit.running.watching.watched import CHECK_LASTS
from screenaudit.errors import ScreenauditError
from screenaudit.evidence.store import Store
from screenaudit.exchange import Reply
from screenaudit.results.model import AUDITED
from tests.audit.watching.scripted import always, between, from_call, interrupt, steady

AT_ONCE = {"concurrency": 8}
PEOPLE = 200
PATIENCE = 30  # Seconds. Only a failing test waits that long.
CHANGED = Reply("1")


def test_the_results_and_the_repeats_are_those_of_one_call_at_a_time(screener, tmp_path):
    alone, sent = screener.audit(people=PEOPLE, out=tmp_path / "alone"), Counter(screener.calls)
    screener.calls.clear()
    together = screener.audit(AT_ONCE, people=PEOPLE)
    assert (together.measures, together.calls) == (alone.measures, alone.calls)
    assert Counter(screener.calls) == sent


def test_a_slow_reply_holds_up_neither_a_check_nor_the_next_round(screener):
    held, passed_by, waits = threading.Lock(), threading.Event(), []

    def script(request, number):
        if number > 200 and screener.calls.count(request) == 1 and held.acquire(blocking=False):
            waits.append(passed_by.wait(PATIENCE))
        elif number > sampling.FIRST_ROUND + 300:
            passed_by.set()
        return steady(request)

    screener.script = script
    screener.audit(AT_ONCE, people=2 * PEOPLE)
    assert waits == [True]


@pytest.mark.parametrize("changes_at", [60, 135, 500, 1_150])
def test_a_change_leaves_no_reply_behind_from_calls_that_were_out(screener, changes_at):
    screener.script = from_call(changes_at, always(CHANGED))
    with pytest.raises(ScreenauditError, match="changed during the audit"):
        screener.audit(AT_ONCE, people=PEOPLE)
    with Store.open(screener.out) as store:
        assert CHANGED.body not in {reply.body for _, reply, _ in store.replies(AUDITED)}
    cover = CHECK_LASTS * AT_ONCE["concurrency"]
    assert len(screener.calls) <= schedule.next_mark(changes_at) + 150 + cover


def test_an_interruption_just_after_a_change_is_found_keeps_no_changed_reply(screener, monkeypatch):
    screener.script = from_call(60, always(CHANGED))
    with monkeypatch.context() as patch:  # Ctrl-C, in the wait for the calls that are still out.
        patch.setattr(Dispatch, "stop", interrupt)
        with pytest.raises(KeyboardInterrupt):
            screener.audit(AT_ONCE, people=40)
    screener.script = steady
    screener.audit(AT_ONCE, people=40)
    with Store.open(screener.out) as store:
        assert CHANGED.body not in {reply.body for _, reply, _ in store.replies(AUDITED)}


def test_an_outage_and_an_interruption_lose_nothing(screener, tmp_path):
    unbroken = screener.audit(people=PEOPLE, out=tmp_path / "unbroken")
    screener.calls.clear()
    screener.script = from_call(330, always(Reply("Try later.")))
    with pytest.raises(ScreenauditError, match=r"no usable reply|could not be used"):
        screener.audit(AT_ONCE, people=PEOPLE)
    screener.script = between(1_000, 1_000, interrupt)
    with pytest.raises(KeyboardInterrupt):
        screener.audit(AT_ONCE, people=PEOPLE)
    screener.script = steady
    assert screener.audit(AT_ONCE, people=PEOPLE).measures == unbroken.measures
