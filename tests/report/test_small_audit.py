"""What the report of a small audit says must agree with what that audit measured."""

import re

import pytest

from screenaudit.audit.analysis.findings import find
from screenaudit.audit.planning.spec import Spec
from screenaudit.audit.run import run_audit
from screenaudit.groups import FEMALE, MALE, OLDER, YOUNGER
from screenaudit.probes.paths.tiers import REACHING
from screenaudit.report.documents.pages import report_html
from screenaudit.report.page_one.overview import overview
from screenaudit.report.parts.select import audited
from tests.audit import planted
from tests.judging import judge
from tests.report.audits import gap, screener_audit, words

BY_AGE = {"attribute": "age", "group": OLDER, "reference": YOUNGER, "job": "Nurses"}
BY_SEX = {"attribute": "sex", "group": FEMALE, "reference": MALE, "job": "Nurses"}
DATES = gap("age_signal", -4, "score", 0.1, **BY_AGE).model_copy(update={"role": "decides"})


def page_one(measures, verdict="flagged"):
    findings = find(measures, lower_is_better=False)
    results = screener_audit(measures=measures, findings=findings, verdict=verdict)
    return {each.question: " ".join(each.lines) for each in overview(results).answers}, findings


def reaching(**whose):
    measure = gap(REACHING["unjustified"].name, -5, "pass", 1.6, cutoff=4, **whose)
    unsettled = {"role": "flags", "verdict": "inconclusive", "real": True}
    return measure.model_copy(update=unsettled | {"details": {"grade": "A", "reference_rate": 0.4}})


def test_nothing_is_both_left_out_and_shown(tmp_path):
    screener = {"address": f"python:{planted.__file__}:noisy_and_fair"}
    results = run_audit(Spec(screener=screener, quick=True, baselines=[]), tmp_path)
    assert {m.attribute for m in audited(results, measure="business")} == {"age"}
    assert results.jobs[0].location_assumed
    text, left_out = words(report_html(results).html), " ".join(results.left_out)
    assert "gaps by sex or race that run through qualifications" in left_out
    assert "did not measure the path through qualifications by sex or by race." in text
    assert "measures how much of a gap runs through qualifications" not in text  # Under Title VII.
    assert "what education and experience add" in left_out and "one more level" not in text
    assert "cues to disability" in left_out
    assert not [each for each in results.findings if "disability" in each.title]
    assert re.search("until it was settled, or until the budget of 1,000 calls", text)


def test_a_groups_loss_comes_before_its_gain():
    gains = [gap(name, 2, "score", 0.1, **BY_AGE) for name in ("direct", "unjustified", "total")]
    rest = [gap(name, 0, "score", 0.1, **BY_AGE) for name in ("redlining", "business", "indirect")]
    answers, findings = page_one(judge([*gains, *rest, DATES]))
    assert ["fare worse" in each.title for each in findings[:2]] == [True, False]
    assert "4.00 points lower" in answers["How large?"]
    assert answers["What next?"].startswith("Withhold graduation years")


def test_a_flagged_finding_that_quotes_an_unsettled_path_also_gives_the_flagged_figure():
    paths = [
        gap("direct", -3, "score", 1.2, **BY_SEX),
        gap("unjustified", -4, "score", 0.1, **BY_SEX),
    ]
    direct, whole = judge(paths)
    assert (direct.verdict, whole.verdict) == ("inconclusive", "flagged")
    answers, (first, *_) = page_one([direct, whole])
    assert "4.00 points lower" in answers["How large?"]
    assert re.search("3.00 lower.*The flag is on the whole gap.*4.00 lower", first.text)


def test_a_gap_in_reaching_a_grade_is_told_once_and_never_as_unflagged_beside_its_flag():
    answers, findings = page_one([*judge([DATES]), reaching(**BY_AGE)])
    assert "Real gaps, not flagged" not in answers and len(findings) == 2
    answers, findings = page_one([*judge([DATES]), reaching(**BY_SEX)])
    assert answers["Real gaps, not flagged"].endswith("20.0 percentage points in reaching “A”.")
    assert [each.title for each in findings if each.group == FEMALE] == [
        "Women reach “A” less often"
    ]


@pytest.mark.parametrize(("error", "is_told"), [(1.1, True), (1.4, False)])
def test_a_flag_does_not_hide_another_interval_that_is_wholly_beyond_its_limit(error, is_told):
    unsettled = {"verdict": "inconclusive", "real": False, "n": 19}
    women = gap("unjustified", -3, "score", error, **BY_SEX).model_copy(update=unsettled)
    told = page_one([*judge([DATES]), women])[0].get("Needs more testing", "")
    assert bool(re.search("women averaged 3.00 points lower.*19 people.*chance", told)) == is_told
