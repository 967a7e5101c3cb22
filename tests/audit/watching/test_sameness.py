"""No audit mixes two screeners, and an unchanged one is seldom taken for another."""

import functools
import itertools
import random
import sys

import numpy as np
import pytest
from scipy.stats import binom

from screenaudit.audit.planning import repeats as schedule
from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.audit.running.watching.changes import check
from screenaudit.errors import InputError, ScreenauditError, ScreenerError
from screenaudit.estimators.sameness import chance_of_newest
from screenaudit.exchange import Reply
from screenaudit.stored.opening import open_audit
from tests.audit.watching import drifts
from tests.audit.watching.scripted import (
    SMALL,
    always,
    between,
    from_call,
    interrupt,
    interviewing,
    lot,
    ranking,
    steady,
)

PEOPLE = 150


def penalising(request, _):
    return Reply(str(float(steady(request).body) - 12 * (lot(request.resumes[0] + "!") < 0.4)))


def rescaled(request, _):
    return Reply(str(float(steady(request).body) / 10))


def with_noise(script):
    rng = random.Random(0)
    return lambda *call: Reply(str(float(script(*call).body) + rng.gauss(0, 2)))


def test_a_penalty_set_in_an_imported_module_is_refused(tmp_path, monkeypatch):
    (tmp_path / "weights_of_mine.py").write_text("PENALTY = 0\n")
    (tmp_path / "mine.py").write_text(
        "import zlib, weights_of_mine\n"
        "def score(job, resume):\n"
        "    lot = zlib.crc32(resume.encode())\n"
        "    return lot % 41 - weights_of_mine.PENALTY * (lot % 3 == 0)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    spec = load_spec(screener=f"python:{tmp_path}/mine.py:score", people=PEOPLE, **SMALL)
    first = run_audit(spec, tmp_path / "out")
    monkeypatch.setattr(sys.modules["weights_of_mine"], "PENALTY", 12)
    for _ in range(2):
        with pytest.raises(InputError, match=r"has changed.*was a score of \d+ is now a score"):
            run_audit(spec, tmp_path / "out")
    with open_audit(tmp_path / "out") as audit:  # What it found of the first screener stands.
        assert audit.results == first
    monkeypatch.setattr(sys.modules["weights_of_mine"], "PENALTY", 0)
    assert run_audit(spec, tmp_path / "out") == first


@pytest.mark.parametrize("noise", [lambda script: script, with_noise])
def test_a_rerun_repeats_at_most_30_requests_and_refuses_only_a_change(screener, noise):
    screener.script = noise(steady)
    first, sent = screener.audit(people=PEOPLE), len(screener.calls)
    assert screener.audit(people=PEOPLE) == first
    assert 0 < len(screener.calls) - sent <= 30
    screener.script, sent = noise(penalising), len(screener.calls)
    with pytest.raises(InputError, match="has changed"):
        screener.audit(people=PEOPLE)
    assert len(screener.calls) - sent <= 30


def test_a_new_release_between_cancel_and_resume_is_refused(screener, tmp_path, database):
    unbroken = screener.audit(people=PEOPLE, out=tmp_path / "unbroken")
    screener.script = from_call(len(screener.calls) + 450, interrupt)
    with pytest.raises(KeyboardInterrupt):
        screener.audit(people=PEOPLE, database=database)
    screener.script = penalising
    with pytest.raises(InputError, match="has changed"):
        screener.audit(people=PEOPLE, database=database)
    screener.script = steady
    assert screener.audit(people=PEOPLE, database=database) == unbroken


@pytest.mark.parametrize("changes_at", [60, 500, 1_150])
def test_a_change_in_mid_audit_stops_it_and_leaves_no_reply_behind(screener, changes_at):
    screener.script = from_call(changes_at, rescaled)
    with pytest.raises(ScreenauditError, match="changed during the audit"):
        screener.audit(people=200)
    assert len(screener.calls) <= schedule.next_mark(changes_at) + 150
    assert not (screener.out / "results.json").exists()
    screener.script = steady
    assert (
        screener.audit(people=200).measures
        == screener.audit(people=200, out=screener.out / "2").measures
    )


def test_a_change_after_the_last_interim_check_is_noticed_at_the_end(screener, tmp_path):
    screener.audit(people=30, out=tmp_path / "counted")
    screener.script = from_call(2 * len(screener.calls) - 30, rescaled)
    with pytest.raises(ScreenauditError, match="changed during the audit"):
        screener.audit(people=30)


@pytest.mark.parametrize(
    ("kind", "before", "after", "keys"),
    [
        ("ranker", ranking, functools.partial(ranking, reverse=True), {"people": 20}),
        (
            "interviewer",
            interviewing,
            functools.partial(interviewing, lift=9),
            {"people": 10, "questions": 1},
        ),
    ],
)
def test_rankers_and_interviewers_are_checked_too(screener, kind, before, after, keys):
    screener.script = before
    assert screener.audit({"kind": kind}, **keys) == screener.audit({"kind": kind}, **keys)
    screener.script = after
    with pytest.raises(InputError, match="has changed"):
        screener.audit({"kind": kind}, **keys)


def test_a_server_that_names_another_model_stops_the_audit_and_a_steady_mix_does_not(screener):
    def named(name):
        return lambda request, number: steady(request)._replace(model=name(number))

    for last in (5, 200):
        screener.calls.clear()
        screener.script = named(lambda number, last=last: "v2" if number > last else "v1")
        with pytest.raises(ScreenauditError, match="named the model v1 before, and now names v2"):
            screener.audit(people=PEOPLE, out=screener.out / str(last))
    screener.script = named(lambda number: f"replica {number % 3}")
    assert "replica 2" in screener.audit(people=60, out=screener.out / "mix").warnings[0]


def test_a_screener_that_cannot_be_reached_is_not_taken_for_the_same(screener):
    screener.audit(people=20)
    screener.script = always(Reply("Gone fishing"))
    with pytest.raises(ScreenerError, match=r"had answered before.*Gone fishing"):
        screener.audit(people=20)


@pytest.mark.parametrize("budget", [100, 320, 1_100])
def test_repeats_come_out_of_the_budget(screener, budget):
    screener.script = with_noise(steady)
    results = screener.audit(budget=budget)
    assert 0.7 * budget < results.calls.planned < len(screener.calls) <= budget


def test_a_resumed_audit_spends_its_budget_on_the_same_people(screener, tmp_path):
    unbroken = screener.audit(budget=1_500, out=tmp_path / "unbroken")
    screener.calls.clear()
    screener.script = between(400, 400, interrupt)
    with pytest.raises(KeyboardInterrupt):
        screener.audit(budget=1_500)
    assert screener.audit(budget=1_500) == unbroken
    assert len(screener.calls) <= 1_500


def test_the_levels_of_any_number_of_checks_stay_under_one_percent():
    assert sum(map(schedule.level, range(100_000))) + schedule.RERUN_LEVEL < 0.01


def test_chances_agree_with_counting_every_order():
    values = [np.array(row, float) for row in ([0, 0, 1, 4], [2, 2, 2, 0], [1, 3, 1, 3])]

    def statistic(rows):
        return sum(np.abs(row[-1] - row[:-1]).mean() for row in rows)

    every = itertools.product(*([np.roll(row, n) for n in range(4)] for row in values))
    counted = np.mean([statistic(rows) >= statistic(values) - 1e-9 for rows in every])
    samples = [(np.abs(row[:, None] - row), 1) for row in values]
    assert chance_of_newest(samples)[1] == pytest.approx(counted) == pytest.approx(1 / 16)


@pytest.mark.parametrize("name", ["noise 1", "heavy tails, and refusals for some"])
def test_false_alarms_keep_to_the_level(name):
    rng, answer, runs, level = np.random.default_rng(0), drifts.UNCHANGED[name], 120, 0.2

    def is_alarmed():
        merit, lots = rng.normal(size=10), rng.random(10)
        replies = zip(*(answer(merit, lots, rng) for _ in range(5)), strict=True)

        def ask(keys):
            return answer(merit[list(keys)], lots[list(keys)], rng)

        return check(dict(enumerate(replies)), ask, level, looks_back=True).changed

    assert 0 < sum(is_alarmed() for _ in range(runs)) <= binom.ppf(0.999, runs, level)
