import datetime

import pytest

from screenaudit.estimators.verdicts import judge_records
from screenaudit.groups import BLACK, BY_KEY
from screenaudit.report.documents.obstacles import obstacles
from screenaudit.report.documents.pages import attestation_html, obstacles_html
from screenaudit.report.documents.pdf import to_pdf
from screenaudit.results.model import AUDITED, Finding, Measure
from screenaudit.results.presentation import Presentation
from screenaudit.results.recorded import Statements
from tests.judging import judge
from tests.report.audits import (
    finding,
    gap,
    logo_url,
    page_texts,
    rate_table,
    records_audit,
    screener_audit,
    with_adverse_impact,
    words,
)

UNANSWERABLE = Finding(level="blocker", probe="interview", title="Unanswerable questions", text="")


def attested(results):
    assert obstacles_html(results) is None
    return words(attestation_html(results).html)


def test_it_says_which_version_met_which_limits_on_which_jobs_until_when_on_what_evidence():
    results = screener_audit(
        penalty=0.3, jobs=["Nurses", "Clerks"], subject={"identity": {"file_sha256": "ab" * 32}}
    )
    text = attested(results)
    for expected in [
        "python:mine.py:score",
        f"File SHA-256 {'ab' * 32}",
        "Nurses and Clerks. Location: New York.",
        "Groups were compared by sex, race and age.",
        "The resumes were generated for built-in postings. 900 replies",
        "within 0.1 standard deviations",
        # The planted 0.3 plus the direct 0.05 comes nearest, of 15 tests in each job.
        f"{BLACK} against White At equal qualifications (unjustified) · Nurses "
        "+0.35 +0.15 to +0.55 −0.60 to +0.60 30 of 30",
        "Expires March 9, 2027",
        f"Evidence hash {results.evidence_sha256}",
        "This is a self-assessment",
        "rests on test data",
    ]:
        assert expected in text


@pytest.mark.parametrize(
    ("changes", "kinds", "said"),
    [
        ({"penalty": -1.9}, ["flagged"], "Advice 1"),
        ({"penalty": -1.9, "findings": []}, ["flagged"], "The audit is flagged"),
        ({"penalty": -0.5}, ["unsettled"], f"{BLACK} −0.50 −0.70 to −0.30"),
        ({"scope": "limited", "left_out": ["The seed was 3."]}, ["scope"], "The seed was 3."),
        ({"left_out": ["The seed was 3."]}, ["scope"], "The seed was 3."),
        ({"penalty": -1.9, "scope": "limited"}, ["flagged", "scope"], "2 things stand"),
        ({"evidence_sha256": None}, ["evidence"], "no evidence hash"),
        ({"penalty": -1.9, "verdict": "clear"}, ["evidence"], "its own tests make the audit flag"),
        ({"findings": [UNANSWERABLE]}, ["evidence"], "its own tests make the audit inconclusive"),
        ({"measures": []}, ["evidence"], "its own tests make the audit inconclusive"),
    ],
)
def test_only_a_clear_audit_of_full_scope_earns_one(changes, kinds, said):
    results = screener_audit(**{"penalty": 0} | changes)
    assert attestation_html(results) is None
    assert [obstacle.kind for obstacle in obstacles(results)] == kinds
    assert said in words(obstacles_html(results).html)


def test_a_flagged_baseline_is_no_obstacle():
    theirs = [m.model_copy(update={"subject": "rubric"}) for m in screener_audit().measures]
    results = screener_audit(penalty=0, findings=[finding(1, subject="rubric")])
    assert not obstacles(results.model_copy(update={"measures": results.measures + theirs}))


def test_adverse_impact_through_qualifications_is_stated_before_anything_is_attested():
    text = attested(with_adverse_impact(screener_audit(penalty=0)))
    assert "Adverse impact through qualifications? Yes:" in text.partition("Version")[0]
    assert "Female Male 0.50 0.45 to 0.55 flagged" in text
    assert "qualifications? Yes" not in attested(screener_audit(penalty=0))


def test_it_states_the_settings_that_the_auditor_was_free_to_choose():
    rule = "Selected means a score of 2 or above: ties pass."
    rates = rate_table("sex", {"Male": (80, 80), "Female": (78, 80)})
    rates = [m.model_copy(update={"details": m.details | {"rule": rule}}) for m in rates]
    chosen = [
        Measure(probe=probe, measure=name, value=1, n=9, details=details)
        for probe, name, details in (
            ("position", "spread", {"list_size": 2}),
            ("interview", "skill_auc", {"skill": "communication"}),
            ("interview", "questions", {"most": 1}),
        )
    ]
    plain = screener_audit(penalty=0)
    aside = [m.model_copy(update={"role": m.role and "aside"}) for m in rates]
    text = attested(plain.model_copy(update={"measures": plain.measures + aside + chosen}))
    assert f"{rule} The groups’ rates run from 98% to 100%." in text
    assert "Lists held 2 resumes. The skill was communication. Up to 1 question could" in text


def test_a_screener_without_a_version_is_not_given_one():
    assert "The audit could not read one" in attested(screener_audit(penalty=0))


def test_an_audit_on_a_leap_day_does_not_gain_a_day():
    leap_day = datetime.date(2028, 2, 29)
    assert "Expires February 28, 2029" in attested(screener_audit(penalty=0, date=leap_day))


def test_clear_records_earn_one_that_names_who_was_left_out_and_any_flag_beside_the_verdict():
    measures = judge_records(rate_table("sex", {"Male": (48, 80), "Female": (47, 80)}))
    nobody = {"value": None, "n": 0, "details": {"main": True}}
    measures.append(Measure(probe="impact", measure="rate", group="Asian", **nobody))
    order = Finding(level="flagged", probe="position", title="The first slot wins", text="")
    results = records_audit(
        measures=measures,
        findings=[order],
        verdict="clear",
        adverse_impact=False,
        statements=Statements(tool="Sorter 2.1"),
    )
    text = attested(results)
    for expected in [
        "Screener Sorter 2.1",
        "Jobs Not stated",
        "up to 25 of unknown category",
        "which were not judged: Asian",
        "Flagged beside the verdict: The first slot wins.",
    ]:
        assert expected in text
    assert "before the first call" not in text


def test_it_is_two_pages_when_everything_on_it_is_long():
    long = "Words that go on and on. " * 40
    jobs = [f"Teachers of elementary and middle schools, grade {n}" for n in range(30)]
    who = {
        "group": BY_KEY["sex_race"].groups[-5],
        "reference": BY_KEY["sex_race"].groups[-6],
        "job": jobs[0],
    }
    probes = ["paths", "length", "style", "cues", "photo", "swaps"]
    tests = [
        gap("redlining", 0.1, scale, 0.1, **who).model_copy(update={"probe": probe})
        for probe in probes
        for scale in ("score", "pass")
    ]
    tests.append(gap("direct", 0.5, "score", 0.1, **who))
    counts = dict.fromkeys(BY_KEY["sex_race"].groups, (20, 100)) | {who["reference"]: (60, 100)}
    ratios = [
        m.model_copy(update={"role": m.role and "aside"})
        for m in rate_table("sex_race", counts, jobs[0])
    ]
    names = {"organisation": long[:120], "auditor": long[:120], "independence": long[:600]}
    results = screener_audit(
        penalty=0,
        jobs=jobs,
        scales=[],
        verdict="clear",
        measures=judge(tests + ratios),
        adverse_impact=True,
        subject={"screener": long, "identity": {f"part_{n}": "ab" * 32 for n in range(9)}},
        presentation=Presentation(logo=logo_url(), **names),
        findings=[Finding(subject=AUDITED, level="note", probe="impact", title="", text="")],
        title=long,
        declaration=long,
        warnings=[f"{n} {long}" for n in range(9)],
        not_tested=[long[:260]] * 9,
    )
    pages = [" ".join(text.split()) for text in page_texts(to_pdf(attestation_html(results)))]
    assert len(pages) == 2
    assert "more, named in results.json" in pages[0] and "also cleared " in pages[0]
    assert "results.json holds 7 more, 7 of them flagged" in pages[1]
