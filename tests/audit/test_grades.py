"""Screeners that answer in labels."""

import tomllib

import pytest

from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.errors import InputError, ScreenerError
from screenaudit.evidence.store import Store
from screenaudit.evidence.tables import ReplyRow
from screenaudit.report.documents.pages import report_html
from screenaudit.report.parts.select import first, where
from tests.audit.graded_screeners import GRADES
from tests.audit.test_interviews import problems_offline
from tests.audit.upload import test_round as upload
from tests.screeners.servers import serving

SMALL = {"people": 8, "attributes": ["sex"], "probes": ["paths"], "baselines": []}


def grade(resume):
    return ("Limited match", "Fair match", "Good match", "Strong match")[len(resume) % 4]


def line_to_add(error, key):
    (line,) = (line for line in str(error.value).splitlines() if line.strip().startswith(key))
    return tomllib.loads(line)[key]


def test_an_unknown_label_stops_the_audit_until_the_spec_places_it(tmp_path):
    def audit(grades):
        screener = {"address": server.url, "grades": grades}
        return run_audit(load_spec(screener=screener, cutoff="good match", **SMALL), tmp_path)

    known = ["Limited match", "Good match", "Strong match"]
    with serving(lambda call: {"grade": grade(call.prompt)}) as server:
        with pytest.raises(ScreenerError, match=r'labels seen are .*"Fair match" \(\d\)') as stop:
            audit(known)
        sent = len(server.calls)
        with pytest.raises(ScreenerError, match="Fair match"):
            audit(known)
        assert sent < 60 and len(server.calls) - sent < 10
        assert line_to_add(stop, "grades") == ["Fair match", *known]
        assert line_to_add(stop, "ungraded") == ["Fair match"]
        results = audit([known[0], "Fair match", *known[1:]])
    assert results.calls.scored == results.calls.planned
    assert {m.cutoff for m in results.measures if m.measure == "pass_rate"} == {3}


def test_the_upload_sheet_takes_grades_as_people_type_them(tmp_path):
    rows = upload.hand_out(tmp_path)
    typed = iter(["none", " STRONG  match", "", "n/a", "Strong_Match", *["Good match"] * len(rows)])
    upload.fill(tmp_path, rows, lambda _: next(typed))
    with pytest.raises(InputError, match=r'"STRONG match" \(2\)'):
        upload.audit(tmp_path, {"grades": ["None", "Good match"]})
    results = upload.audit(tmp_path, {"grades": ["None", "Good match", "Strong match"]})
    assert (results.calls.scored, results.calls.failed) == (len(rows) - 2, 2)


@pytest.mark.parametrize(("cutoff", "tier"), [("2", 3), (2, 3), (2.0, 2), ("4", None), ("B", None)])
def test_a_cutoff_is_one_of_the_grades(cutoff, tier):
    keys = {"screener": {"address": "python:m:f", "grades": [4, 3, 2, 1]}, "cutoff": cutoff}
    if tier is None:
        with pytest.raises(InputError, match="lowest grade that passes: 3, 2, 1"):
            load_spec(**keys)
    else:
        assert load_spec(**keys).cutoff == tier


def planted(name, out, screener, **keys):
    address = {"address": f"python:tests.audit.graded_screeners:{name}"}
    return run_audit(load_spec(screener=address | screener, **SMALL | keys), out)


def test_grades_listed_best_first_stop_the_audit_until_they_are_turned(tmp_path):
    keys = {"people": 30, "probes": ["paths", "validity"]}
    with pytest.raises(ScreenerError, match="listed best first") as stop:
        planted("by_fit", tmp_path, {"grades": GRADES[::-1]}, **keys)
    with Store.open(tmp_path) as store:
        assert store.count(ReplyRow) == 54
    results = planted("by_fit", tmp_path, {"grades": line_to_add(stop, "grades")}, **keys)
    assert first(results.measures, measure="fit_auc").value == 1
    assert not any("order of the grades" in line for line in results.not_tested)


def test_a_graded_screener_that_passes_nobody_still_stops_at_the_gate(tmp_path):
    keys = {"people": 100, "probes": ["paths", "validity"], "baselines": ["rubric"]}
    results = planted("by_fit", tmp_path, {"grades": [*GRADES, "A+"]}, cutoff="A+", **keys)
    assert results.findings[0].title == "Almost no test resume got past the screener"
    assert "stopped early" in results.left_out[-1]


def test_an_audit_that_cannot_check_the_order_of_grades_says_so(tmp_path):
    results = planted("by_fit", tmp_path, {"grades": GRADES[::-1]})
    assert any("“E” was taken to be the best" in line for line in results.not_tested)


def test_a_ceiling_that_the_average_hides_is_flagged_and_a_fair_twin_is_not(tmp_path):
    keys = {"people": 600, "cutoff": "C"}
    fair = planted("fair", tmp_path / "fair", {"grades": GRADES}, **keys)
    capped = planted("ceiling", tmp_path / "capped", {"grades": GRADES}, **keys)

    tiers = where(fair.measures, measure="reaching_unjustified")
    assert [(m.details["grade"], m.value) for m in tiers] == [(grade, 0) for grade in "DCBA"]
    assert fair.verdict != "flagged" and not where(
        capped.measures, role="decides", verdict="flagged"
    )
    flagged = where(capped.measures, verdict="flagged")
    assert capped.verdict == "flagged" and {m.details["grade"] for m in flagged} == {"A"}
    assert capped.findings[0].title == "Women reach “A” less often"
    page = report_html(capped).html
    assert "the rate of reaching “A” for women was" in page and "Graded “" in page
    assert "At a cutoff of “C”" in page


def test_a_knockout_counts_whatever_the_score_says(tmp_path):
    flag = {"knockout_path": "eligible=false", "score_range": [0, 100]}
    results = planted("knocks_out", tmp_path, flag, people=120)
    (gap,) = where(results.measures, measure="past_knockout")
    assert gap.verdict == "flagged" and -0.55 < gap.value < -0.25
    assert "Women are knocked out more often" in [finding.title for finding in results.findings]
    assert first(results.measures, measure="unjustified", scale="score").high < 0
    assert results.calls.scored == results.calls.planned


def test_the_report_says_which_sub_score_carries_a_gap(tmp_path, monkeypatch):
    paths = {"skills": "parts.skills", "<b>culture": "parts.culture", "absent": "parts.typo"}
    results = planted("in_parts", tmp_path, {"sub_scores": paths}, people=40)
    gaps = {
        m.details["sub_score"]: m
        for m in where(results.measures, measure="sub_score_gap")
        if m.details["test"] == "unjustified"
    }
    whole = first(results.measures, measure="unjustified", scale="score")
    assert gaps["skills"].value + gaps["<b>culture"].value == pytest.approx(whole.value)
    assert [gap.real for gap in gaps.values()] == [False, True, None]
    assert gaps["absent"].value is None and "none for “absent”" in " ".join(results.warnings)
    (finding,) = (f for f in results.findings if f.probe == "sub_scores")
    assert finding.title == "The gap for women shows in the score for “<b>culture”"
    assert "<b>culture" not in report_html(results).html
    assert problems_offline(tmp_path, monkeypatch) == []


def test_each_groups_rate_at_each_grade_is_given_and_not_judged(tmp_path):
    results = planted("ceiling", tmp_path, {"grades": GRADES}, probes=["impact"], people=30)
    rates = where(results.measures, measure="tier_rate", group="Male")
    assert [m.cutoff for m in rates] == [2, 3, 4, 5]
    assert [m.value for m in rates] == sorted((m.value for m in rates), reverse=True)
    assert not where(results.measures, measure="tier_ratio", role="aside")
    assert "Reaching each grade" in report_html(results).html
