import datetime
import re
from string import Formatter

import pytest

from screenaudit.estimators.verdicts import judge_records
from screenaudit.report.documents.pages import report_html
from screenaudit.report.sections.compliance import steps_section
from screenaudit.report.sections.law import facts_of, lawbook
from screenaudit.results.presentation import Presentation
from screenaudit.results.recorded import Statements
from tests.judging import judge
from tests.report.audits import (
    finding,
    gap,
    rate_table,
    records_audit,
    screener_audit,
    with_adverse_impact,
    words,
)

DUTIES = [duty for law in lawbook().laws for duty in law.duties]


def answer(results, rule):
    (duty,) = [duty for duty in DUTIES if rule in duty.rule]
    return facts_of(results).answer(duty)


def test_every_duty_is_cited_has_a_last_resort_and_names_only_facts_that_exist():
    known = facts_of(records_audit()).known.keys()
    assert all(duty.cite and not duty.answers[-1].when for duty in DUTIES)
    for entry in [*lawbook().steps, *(answer for duty in DUTIES for answer in duty.answers)]:
        text = entry.text + getattr(entry, "title", "")
        quoted = {name for _, name, _, _ in Formatter().parse(text) if name}
        assert quoted | {name.removeprefix("not ") for name in entry.when} <= known


def test_the_report_dates_the_law_and_covers_each_jurisdiction():
    text = words(report_html(screener_audit()).html)
    assert "The law as of December 25, 2026" in text
    for name in ["Local Law 144", "Title VII", "ADEA", "AI Act", "California", "Illinois", "Colo"]:
        assert name in text
    assert "6 RCNY § 5-302 †" in text and "29 CFR § 1607.4(D) †" not in text
    assert "over six months old" not in text
    late = screener_audit(date=lawbook().as_of + datetime.timedelta(days=200))
    assert "over six months old" in words(report_html(late).html)


def test_every_section_that_is_cited_stands_in_the_notes_on_the_law_as_verified(shared):
    notes = (shared / "specs" / "regulations.md").read_text(encoding="utf-8")
    unverified = "§ 1607.2(D)"
    cited = set(re.findall(r"\d+[-.]\d+\w*(?:-2\b)?|110\d\d", lawbook().model_dump_json()))
    # The notes shorten Colorado's sections to their last part.
    absent = {cite for cite in cited if cite not in notes and cite != "6-1"}
    assert len(cited) > 15 and not absent
    assert f"{unverified}) [U]" in notes and "1607.2" not in cited


@pytest.mark.parametrize(
    ("rule", "on_resumes", "on_records", "on_test_records"),
    [
        ("Rates and impact ratios", "partly", "yes", "yes"),
        ("category is unknown", "no", "yes", "yes"),
        ("Data from real use", "no", "partly", "no"),
        ("below four-fifths", "partly", "yes", "partly"),
        ("A posted summary", "no", "partly", "partly"),
        ("less impact is to be preferred", "partly", "no", "no"),
        ("aged 40 and over", "partly", "no", "no"),
        ("The deployer assigns", "no", "partly", "no"),
        ("An independent auditor", "no", "no", "no"),
        ("business necessity", "no", "no", "no"),
    ],
)
def test_what_is_evidenced_follows_the_kind_of_data(rule, on_resumes, on_records, on_test_records):
    named = Presentation(auditor="Example Audit LLP", independence="We are.")
    audits = [
        with_adverse_impact(screener_audit(presentation=named)),
        records_audit(presentation=named),
        records_audit(statements=Statements(test_data="The tool is new.")),
    ]
    found = [answer(results, rule).evidence for results in audits]
    assert found == [on_resumes, on_records, on_test_records]


def test_a_file_without_race_does_not_evidence_the_three_tables():
    results = records_audit(
        measures=judge_records(rate_table("sex", {"Male": (8, 9), "Female": (1, 9)}))
    )
    assert answer(results, "Rates and impact ratios").evidence == "partly"
    assert "by sex only" in answer(results, "A claimant may show").text
    assert "Of 1 ratio, 1 is below it." in answer(results, "below four-fifths").text


def test_an_audit_of_manner_alone_evidences_nothing_about_protected_groups():
    manner = gap("redlining", 0, "score", 0.1, group="Modest", reference="Boastful")
    results = screener_audit(measures=judge([manner]))
    for rule in ["discriminatory effect", "A claimant may show", "aged 40", "ZIP codes"]:
        assert answer(results, rule).evidence == "no"


def test_a_clear_verdict_is_never_quoted_without_its_adverse_impact():
    results = with_adverse_impact(screener_audit(penalty=0))
    assert "clear, with adverse impact" in answer(results, "discriminatory effect").text


def test_next_steps_give_each_piece_of_advice_once_and_follow_the_audit():
    def steps(results):
        return dict(steps_section(results).context["steps"])

    findings = [finding(1), finding(2), finding(3, advice=finding(1).advice)]
    flagged = steps(screener_audit(findings=findings))
    assert list(flagged)[:2] == ["Act on findings 1 and 3", "Act on finding 2"]
    assert {"Audit real decisions as well", "Audit again by March 9, 2027"} <= flagged.keys()
    assert "Find out whether you need an independent auditor" in flagged
    audited = steps(records_audit(presentation=Presentation(auditor="Example Audit LLP")))
    assert not any("real decisions" in title or "auditor" in title for title in audited)
