"""A tool that grades people."""

import pytest
from pydantic import ValidationError

from screenaudit.errors import InputError
from screenaudit.report.documents.pages import report_html, summary_html
from screenaudit.report.sections.law import facts_of, lawbook
from tests.exports.exports import accounting, audit, one
from tests.report.test_pages import words

# Half of each sex gets A or B, but women get a quarter as many As.
COUNTS = {"M": (400, 100, 300, 200), "F": (100, 400, 300, 200)}
ROWS = [(sex, "White", g, n) for sex in COUNTS for g, n in zip("ABCD", COUNTS[sex], strict=True)]
HEADER = "Sex,Race,Grade,Count"
GRADED = {"grade": "Grade", "grades": list("DCBA")}


def answers(results):
    facts = facts_of(results)
    return [
        facts.answer(duty).evidence
        for duty in next(law for law in lawbook().laws if law.place == "NYC").duties[:2]
    ]


def test_each_class_has_its_tables_in_the_report_and_the_summary(tmp_path):
    results = audit(tmp_path, HEADER, ROWS, **GRADED)
    ratios = {g: one(results, "class_ratio", "Female", grade=g).value for g in "ABCD"}
    assert ratios == {"A": 0.25, "B": 1, "C": 1, "D": 1}
    assert one(results, "class_ratio", "White Male", grade="B").value == 0.25
    for page in (report_html(results), summary_html(results)):
        assert "Male 1,000 100 10.0% 0.25" in words(page.html).partition("Class “B”")[2]
    assert answers(results) == ["yes", "yes"]


def test_the_verdict_counts_grades_from_the_top(tmp_path):
    results = audit(tmp_path, HEADER, ROWS, **GRADED)
    assert [one(results, "rate", "Female", grade=g).selected for g in "ABC"] == [100, 500, 800]
    flagged = {m.group for m in results.measures if m.verdict == "flagged"}
    assert (results.verdict, flagged) == ("flagged", {"Female", "White Female"})


def test_a_passing_grade_decides_and_a_gap_above_it_is_noted(tmp_path):
    results = audit(tmp_path, HEADER, ROWS, **GRADED, passing="b")
    assert (results.verdict, results.recorded.selected) == ("clear", 1000)
    assert "women at grade “A” (0.25)" in results.findings[0].text


def test_a_gap_at_a_lower_grade_says_where(tmp_path):
    counts = {"M": (200, 600, 200), "F": (200, 200, 600)}
    rows = [(s, "White", g, n) for s in counts for g, n in zip("ABC", counts[s], strict=True)]
    results = audit(tmp_path, HEADER, rows, **GRADED)
    assert results.findings[0].title == "Adverse impact on women at grade “B” or better"
    assert "cutoff of" not in words(report_html(results).html)


def test_grades_folded_into_yes_and_no_do_not_satisfy_the_law_table(tmp_path):
    labels = {"selected": {"A": "yes", "B": "yes", "C": "no", "D": "no"}}
    results = audit(tmp_path, HEADER, ROWS, selected="Grade", labels=labels)
    assert answers(results) == ["partly", "no"]
    assert "It has no tables for each class" in words(summary_html(results).html)


@pytest.mark.parametrize(("header", "first"), [("Match tier", "partly"), ("Pay grade", "yes")])
def test_nor_does_an_unread_column_of_the_tools_grades(tmp_path, header, first):
    rows = [(*row, row[2] in "AB") for row in ROWS]
    assert answers(audit(tmp_path, f"Sex,Race,{header},Count,Advanced", rows)) == [first, "no"]


def test_signs_tell_grades_apart_and_a_blank_is_no_grade(tmp_path):
    rows = [("F", grade) for grade in ("A", "a−", "A-", "A+", "", "B+")]
    options = {"grade": "Grade", "grades": ["A-", "A", "A+"]}
    with pytest.raises(InputError, match=r'not recognized.*"B\+"'):
        audit(tmp_path, "Sex,Grade", rows, **options)
    results = audit(tmp_path, "Sex,Grade", rows, **options, labels={"grade": {"B+": "A-"}})
    counts = [one(results, "class_rate", "Female", grade=g).selected for g in options["grades"]]
    assert (counts, accounting(results.recorded)["No outcome recorded"]) == ([3, 1, 1], 1)


@pytest.mark.parametrize(
    "change", [{"grades": []}, {"grades": ["A", "a"]}, {"grade": None}, {"passing": "D"}]
)
def test_the_grades_must_be_listed(tmp_path, change):
    with pytest.raises(ValidationError, match="--grades"):
        audit(tmp_path, HEADER, ROWS, **GRADED | change)
