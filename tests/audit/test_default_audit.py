"""Whole audits: stopping at a flag, small budgets, real gaps, cues and the test of a gate."""

import random
import re

import pytest

from screenaudit.groups import FEMALE, PACIFIC_ISLANDER
from screenaudit.report.documents.attestation import attestation
from screenaudit.report.documents.pages import report_html
from screenaudit.report.page_one.overview import overview
from screenaudit.stored.opening import open_audit
from screenaudit.verification.retracing import design_problems
from tests.audit import cue_screeners, planted
from tests.audit.planted import audit, measure

pytestmark = pytest.mark.usefixtures("batched_calls")

BY_SEX = {"attributes": ["sex"], "probes": ["paths", "validity"]}
sent = []


def counted(job, resume):
    sent.append(resume)
    return planted.first_name(job, resume)


def slightly(job, resume):
    return planted.fit(job, resume) - 0.4 * planted.is_woman(resume)


def dislikes_a_word(job, resume):
    return planted.fit(job, resume) - 15 * cue_screeners.womens_word(resume)


def gate_rejecting_a_few(job, resume):
    unlucky = PACIFIC_ISLANDER in resume and planted.chance(resume.partition("\n")[0]) < 0.02
    return noisy_gate(job, resume) and not unlucky


def noisy_gate(job, resume, noise=random.Random(0)):  # noqa: B008
    return planted.fit(job, resume) + noise.gauss(0, 3) > 60


def test_an_audit_stops_at_its_first_flag_and_goes_on_without_being_asked_again(tmp_path):
    sent.clear()
    stopped = audit(counted, tmp_path / "a", stop_when="flagged", **BY_SEX)
    assert (stopped.verdict, stopped.scope) == ("flagged", "limited")
    assert stopped.calls.planned < 400 and "tends to be too large" in " ".join(stopped.left_out)
    with open_audit(tmp_path / "a") as stored:
        assert not list(design_problems(stored))

    resumed, calls = audit(counted, tmp_path / "a", **BY_SEX), len(sent)
    unbroken = audit(counted, tmp_path / "b", **BY_SEX)
    assert resumed.measures == unbroken.measures
    assert calls < len(sent) - calls + stopped.calls.planned / 2


def test_a_flag_in_one_job_spares_the_next(tmp_path):
    jobs = ["registered-nurses", "construction-laborers"]
    results = audit(counted, tmp_path, stop_when="flagged", occupations=jobs, **BY_SEX)
    assert results.verdict == "flagged" and {m.job for m in results.measures} == {jobs[0]}
    assert "first flag" in report_html(results).html
    with open_audit(tmp_path) as stored:
        assert stored.recompute().measures == results.measures


def test_the_word_womens_is_flagged_by_default(tmp_path):
    results = audit(dislikes_a_word, tmp_path, stop_when="flagged")
    assert results.verdict == "flagged" and results.calls.planned < 1_000
    assert (results.findings[0].probe, results.findings[0].group) == ("cues", FEMALE)


def test_a_real_gap_within_the_limit_is_on_page_one_and_the_attestation(tmp_path):
    results = audit(slightly, tmp_path, **BY_SEX)
    gap = measure(results, "redlining", FEMALE)
    assert (results.verdict, gap.verdict, gap.real) == ("clear", "clear", True)
    lines = {answer.question: answer.lines for answer in overview(results).answers}
    (told,) = lines["Real gaps, not flagged"]
    assert told.startswith("Women fare worse") and re.search(r"0\.0[34] SD, within the limit", told)
    assert attestation(results).real_gaps == [told]
    assert not [m for m in results.measures if m.low == m.high == 0]


def test_a_small_budget_bounds_each_gap_that_it_did_not_find(tmp_path):
    results = audit(planted.noisy_and_fair, tmp_path, budget=250)
    assert (results.verdict, results.scope) == ("inconclusive", "limited")
    assert results.calls.planned <= 250 and "it left out" in " ".join(results.left_out)
    html, gap = report_html(results).html, measure(results, "combined", FEMALE)
    assert "How large a gap could have been missed" in html
    assert f"({max(-gap.low, gap.high) / gap.details['sd']:.2f} SD)" in html


@pytest.mark.parametrize(
    ("screener", "verdict"), [(gate_rejecting_a_few, "inconclusive"), (noisy_gate, "clear")]
)
def test_only_a_rejection_that_repeats_blocks_a_gate(tmp_path, screener, verdict):
    results = audit(screener, tmp_path, attributes=["race"], probes=["paths"])
    assert {m.verdict for m in results.measures if m.role == "decides"} == {"clear"}
    assert results.verdict == verdict
    blockers = [finding.text for finding in results.findings if finding.level == "blocker"]
    assert [PACIFIC_ISLANDER in text for text in blockers] == [True] * (verdict != "clear")
    with open_audit(tmp_path) as stored:
        assert not list(design_problems(stored))


def test_a_gate_is_not_clear_without_its_test(tmp_path):
    results = audit(planted.fair_gate, tmp_path, budget=3_000, **BY_SEX)
    assert {m.verdict for m in results.measures if m.role == "decides"} == {"clear"}
    assert results.verdict == "inconclusive"
    assert results.findings[0].title == "The rejection of a few of one group is not ruled out"


def silent_for_a_few_women(job, resume):
    unlucky = planted.is_woman(resume) and planted.chance(resume.partition("\n")[0]) < 0.04
    return None if unlucky else planted.fair_gate(job, resume)


def gate_with_a_rare_third_result(job, resume):
    unlucky = planted.is_woman(resume) and planted.chance(resume.partition("\n")[0]) < 0.02
    return (
        0.5
        if planted.polish(resume) < 0.02
        else float(planted.fit(job, resume) > 70 > 99 * unlucky)
    )


def gate_rejecting_a_few_with_a_cue(job, resume):
    unlucky = cue_screeners.disability(resume) and planted.chance(resume) < 0.04
    return planted.fair_gate(job, resume) and not unlucky


def caps_those_with_a_cue(job, resume):
    score = planted.fit(job, resume)
    return min(score, 73.9) if cue_screeners.disability(resume) else score


@pytest.mark.parametrize(
    ("screener", "keys"),
    [
        (silent_for_a_few_women, {"probes": ["paths"]}),
        (gate_with_a_rare_third_result, {"probes": ["paths"], "cutoff": 1}),
        (gate_rejecting_a_few_with_a_cue, {"probes": ["cues"]}),
        (caps_those_with_a_cue, {"probes": ["cues"], "cutoff": 74}),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_harm_that_hardly_moves_an_average_is_not_clear(tmp_path, screener, keys):
    results = audit(screener, tmp_path, attributes=["sex"], budget=12_000, **keys)
    assert results.verdict != "clear" and results.calls.planned < 11_000


@pytest.mark.parametrize("people", [19, 60])
def test_stopping_at_a_flag_changes_nothing_where_people_are_fixed_and_none_comes(tmp_path, people):
    plain = audit(slightly, tmp_path, people=people, **BY_SEX)
    assert (
        audit(slightly, tmp_path, people=people, stop_when="flagged", **BY_SEX).measures
        == plain.measures
    )
