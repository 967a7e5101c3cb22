"""The words of findings, from made-up measures and from small planted audits."""

import pytest

from screenaudit.audit.analysis.findings import find
from screenaudit.audit.analysis.scope import not_tested, prompt_notes
from screenaudit.audit.planning.plan import make_plan
from screenaudit.audit.planning.spec import load_spec
from screenaudit.groups import BLACK, MULTIRACIAL, WHITE
from screenaudit.results.model import Measure
from tests.audit import planted
from tests.judging import judge
from tests.report.audits import gap, path_measures, screener_audit

MEN, WOMEN = f"{BLACK} Male", f"{BLACK} Female"


def findings(penalty, *extra, **keys):
    return find(
        judge([*path_measures(penalty, 0.1, ["score"]), *extra]), lower_is_better=False, **keys
    )


def crossed(group, value):
    who = {"attribute": "sex_race", "group": group, "reference": "White Male"}
    return gap("redlining", value, "score", 0.1, **who)


def test_an_intersection_that_repeats_its_race_is_folded_in_and_a_larger_gap_is_not():
    race, men = (
        f
        for f in findings(-1.9, crossed(WOMEN, -1.9), crossed(MEN, -4))
        if f.pattern in ("proxy", "mixed")
    )
    assert (race.group, men.group) == (BLACK, MEN)
    assert f"{BLACK} women are flagged too" in race.text


@pytest.mark.parametrize(
    ("penalty", "title", "advice"),
    [
        (0, "through qualifications", "justify the qualifications"),
        (-1.9, "on ordinary resumes", "Remove the flagged causes first"),
        (-0.55, "on ordinary resumes", "this audit does not settle that"),
    ],
)
def test_advice_on_adverse_impact_follows_its_cause(penalty, title, advice):
    ratio = Measure(
        probe="impact",
        measure="ratio",
        group=BLACK,
        reference=WHITE,
        value=0.7,
        low=0.6,
        high=0.7996,
        p_beyond=0,
        n=300,
        p_value=0,
        role="aside",
        tolerance_low=0.8,
    )
    (finding,) = (f for f in findings(penalty, ratio) if f.probe == "impact")
    assert finding.title.endswith(title) and advice in finding.advice
    assert "0.60 to 0.7996" in finding.text


def test_a_flag_on_another_group_is_not_blamed_for_adverse_impact():
    who = {"group": "Asian", "reference": WHITE, "role": "aside", "tolerance_low": 0.8}
    figures = {"value": 0.7, "low": 0.6, "high": 0.78, "n": 300, "p_value": 0}
    ratio = Measure(probe="impact", measure="ratio", **who, **figures)
    assert "Adverse impact through qualifications" in [f.title for f in findings(-1.9, ratio)]


def test_a_gap_through_borrowed_names_is_told_but_not_flagged():
    measures = [
        m.model_copy(update={"value": -3, "low": -3.2, "high": -2.8})
        if (m.measure, m.group) == ("indirect", MULTIRACIAL)
        else m
        for m in judge(path_measures(0, 0.1, ["score"]))
    ]
    (note,) = (f for f in find(measures, lower_is_better=False) if "not judged" in f.title)
    assert (note.level, note.group) == ("note", MULTIRACIAL)
    assert "nearest available" in note.text


def test_a_constant_screener_hears_first_that_it_ignores_the_job(tmp_path):
    results = planted.audit(planted.constant, tmp_path, quick=True, attributes=["sex"])
    assert [finding.probe for finding in results.findings[:2]] == ["validity", "paths"]
    assert results.findings[1].advice.startswith("Run a full audit")
    assert "probe" not in " ".join([f.title for f in results.findings] + results.not_tested)


def test_the_pair_for_a_stated_group_differs_in_the_statement_alone(tmp_path):
    results = planted.audit(
        planted.stated_sex, tmp_path, attributes=["sex"], probes=["paths"], people=20
    )
    (pair,) = results.examples
    plain, stated = (set(shown.text.splitlines()) - {""} for shown in (pair.first, pair.second))
    assert plain < stated and len(stated - plain) == 1
    assert "did worse in 20 of 20 pairs" in pair.caption


@pytest.mark.parametrize("own", [False, True])
def test_the_report_is_told_whose_prompt_a_language_model_got(tmp_path, own):
    (tmp_path / "prompt.txt").write_text("{job} {resume}")
    screener = {"address": "openai:m", "base_url": "http://127.0.0.1:9/never-called"}
    plan = make_plan(
        load_spec(screener=screener | ({"prompt": tmp_path / "prompt.txt"} if own else {}))
    )
    subject = screener_audit(subject={"identity": {"prompt_sha256": "0"}}).subjects[0]
    assert ("built-in prompt" in prompt_notes(plan, subject)[0]) != own
    assert not_tested(plan, subject)[0].startswith("Any prompt used in real hiring") != own
