"""Growing a comparison keeps the error rates, and a small budget gets what it can buy."""

import re

import numpy as np
import pytest
from scipy.stats import binom

from screenaudit.audit.analysis.scope import left_out
from screenaudit.audit.forecast import ASSUMED_NOISE, detectable_sd, forecast
from screenaudit.audit.planning.looks import FIRST_FLAG, LOOKS, looks_up_to
from screenaudit.audit.planning.plan import make_plan
from screenaudit.audit.planning.spec import load_spec
from screenaudit.errors import InputError
from screenaudit.estimators.paired import mean_effect
from screenaudit.estimators.verdicts import Standard, judge_tests
from screenaudit.options import worded
from screenaudit.probes.core.effects import estimated
from screenaudit.results.model import Measure
from tests.audit.openings import posting

MOST = 1200
GROWING = Standard(looks_up_to(MOST), first_size=300)


def judged(gaps, tolerance, standard=GROWING):
    limits = {"tolerance_low": -tolerance, "tolerance_high": tolerance}
    fields = estimated(mean_effect(gaps))
    measure = Measure(**fields, **limits, probe="p", measure="m", role="decides")
    return judge_tests([measure], standard)[0]


def at_each_look(gaps, tolerance, first):
    return [judged(gaps[:n], tolerance) for n in LOOKS if first <= n <= MOST]


def plan(**keys):
    return make_plan(load_spec(**{"screener": "reference:rubric", "baselines": "none"} | keys))


def designs(job):
    return {part.comparison.facts.get("design") for part in job.parts if part.first_stage}


def test_looking_again_and_again_keeps_the_rate_of_false_real_gaps():
    rng, runs = np.random.default_rng(2), 1500
    looks = (at_each_look(rng.normal(0, 1, MOST), 0.1, FIRST_FLAG) for _ in range(runs))
    real = sum(any(measure.real for measure in each) for each in looks)
    assert 0.015 * runs <= real <= binom.ppf(0.999, runs, 0.05)


def test_a_gap_at_its_limit_is_seldom_clear_at_any_look():
    rng, runs = np.random.default_rng(3), 3000
    looks = (at_each_look(rng.normal(0.1, 0.4, MOST), 0.1, 300) for _ in range(runs))
    clear = sum(any(measure.verdict == "clear" for measure in each) for each in looks)
    assert 0.01 * runs <= clear <= binom.ppf(0.999, runs, 0.025)


@pytest.mark.parametrize("people", [20, 300])
def test_the_plans_showable_gap_is_shown_about_four_times_in_five(people):
    rng, runs, chances = np.random.default_rng(4), 1000, 100
    gaps = rng.normal(detectable_sd(people, chances, 0), ASSUMED_NOISE * 2**0.5, (runs, people))
    shown = sum(judged(each, 0.1, Standard(jobs=chances)).real for each in gaps)
    fewest, most = binom.interval(0.999, runs, [0.75, 0.85])
    assert fewest[0] <= shown <= most[1]
    assert detectable_sd(10, chances, 0.1) == np.inf


def test_a_default_audit_starts_with_under_22_000_calls():
    default = plan()
    ahead, (job,) = forecast(default), default.jobs
    assert 17_000 < ahead.calls + ahead.repeats < 22_000
    assert (job.people, job.dropped, job.starts_small) == (300, [], False)
    assert "combined" not in designs(job)


def test_a_round_of_200_uploads_asks_one_question_well(tmp_path):
    (job,) = plan(screener=f"files:{tmp_path}", budget=200).jobs
    assert 190 < len(job.contacts) <= 200 and job.people >= 20
    assert designs(job) == {None, "combined"}
    assert {"age", "sex and race together", "selection rates"} <= set(job.dropped)


def test_a_small_budget_leaves_out_the_must_haves_effects_and_not_the_must_haves(tmp_path):
    (job,) = plan(job=posting(tmp_path), budget=1_000).jobs
    told = [words for words in job.dropped if "must-have" in words]
    assert told == ["what each must-have adds to a score"]


def test_the_plan_says_when_a_test_may_get_fewer_people_than_it_prints():
    small, fixed = (" ".join(left_out(plan(**keys))) for keys in ({"budget": 900}, {"people": 27}))
    assert "can have fewer people" in small and "can have fewer people" not in fixed


def test_each_larger_budget_buys_a_more_sensitive_audit():
    plans = [plan(budget=budget) for budget in (2_500, 8_000, 30_000)]
    assert [not each.jobs[0].dropped for each in plans] == [False, True, True]
    sensitivities = [forecast(each).showable_sd for each in plans]
    assert sensitivities == sorted(sensitivities, reverse=True)


@pytest.mark.parametrize("screener", ["reference:rubric", "files:round"])
def test_a_budget_that_can_show_nothing_is_refused_with_remedies_that_work(screener):
    with pytest.raises(InputError, match="too few to show even a large gap") as refusal:
        plan(screener=screener, budget=60 if screener.startswith("ref") else 50)
    advice = r"Allow (\d+) .*--attribute (\w+) needs (\d+)"
    whole, attribute, narrower = re.search(advice, worded(refusal.value.message)).groups()
    assert int(narrower) < int(whole)
    assert plan(screener=screener, budget=int(whole)).jobs[0].people >= FIRST_FLAG
    narrowed = plan(screener=screener, budget=int(narrower), attributes=[attribute])
    assert narrowed.jobs[0].people >= FIRST_FLAG


def test_people_is_exact_and_with_sequential_a_ceiling():
    def sizes(**keys):
        parts = plan(people=500, **keys).jobs[0].parts
        return {(p.first_stage, p.most) for p in parts if not p.comparison.picked}

    assert sizes() == {(500, 500)}
    assert {most for _, most in sizes(sequential=True)} == {500}
    assert max(first for first, _ in sizes(sequential=True)) == 300
