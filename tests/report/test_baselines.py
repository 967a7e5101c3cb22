import numpy as np
import pytest

from screenaudit.audit.baselines.differences import paired_differences
from screenaudit.report.documents.pages import regulator_html, report_html
from screenaudit.report.sections.baseline_details import section
from screenaudit.report.sections.takeaway import takeaway
from screenaudit.results.model import Measure, Recovery
from tests.audit.baselines import planted
from tests.report.audits import blocks_of, finding, screener_audit, words


def beside(differences, **changes):
    results = screener_audit()
    audited, rubric = results.subjects
    whose = {"subject": "rubric", "job": results.jobs[0].name}
    added = [
        m.model_copy(update=whose | {"p_adjusted": m.p_value and m.p_value * len(differences)})
        for m in differences
    ]
    subjects = [audited, rubric.model_copy(update={"people": 150, "advantage": "It was trained."})]
    update = {"measures": results.measures + added, "subjects": subjects}
    return results.model_copy(update=update | changes)


def page(results):
    text = words(report_html(results).html)
    return text[text.rindex("Beside the baselines") : text.rindex("Appendix")]


def details(results):
    text = words(regulator_html(results).html)
    return text[text.rindex("The baselines in detail") :]


def scorers(people=150, **keys):
    return paired_differences(*planted.scorers(np.random.default_rng(0), people, **keys))


def test_the_page_gives_a_row_for_each_with_conclusions_in_words():
    text = page(beside(scorers(600)))
    for expected in [
        "the first 150 of each test",
        "judged by a rule that favors",
        "its must-haves first, then its preferences",
        "significantly worse on gaps that qualifications do not explain",
        "Fairness against quality",
    ]:
        assert expected in text
    own, other = text.split("rubric A fixed checklist")
    assert "flagged" in own and "Under four-fifths" in own and "Strong" in own
    assert "Above four-fifths" in other and "against White" not in text


def test_like_applicants_are_not_said_to_be_treated_alike_while_anything_prevents_clear():
    fair, compared = screener_audit(penalty=0), beside(scorers())
    differences = [m for m in compared.measures if m.probe == "comparison"]

    def answer(measures, findings=()):
        update = {"measures": measures + differences, "findings": list(findings)}
        return blocks_of(compared.model_copy(update=update), "baselines")[0].rows[0].cells[1].text

    assert answer(fair.measures) == "Yes, within the limit"
    blocker = finding(1, job="Nurses").model_copy(update={"level": "blocker"})
    assert answer(fair.measures, [blocker]).startswith("Not settled")
    assert answer([m for m in fair.measures if m.role != "decides"]).startswith("Not settled")


def test_page_one_gives_a_conclusion_on_fairness_and_another_on_quality():
    first = words(report_html(beside(scorers(600))).html).partition("Contents")[0]
    assert "On equal treatment and some groups’ selection rates it did worse." in first
    assert "On quality it did" in first and "The test of quality favors the baselines." in first


def test_the_page_says_what_questions_would_recover():
    figures = {
        "before": (0.25, 0.2, 0.3),
        "after": (0.01, -0.02, 0.04),
        "recovered": (0.24, 0.2, 0.3),
    }
    bounded = {k: dict(zip(("value", "low", "high"), v, strict=True)) for k, v in figures.items()}
    text = page(beside(scorers(), recovery=Recovery(skill="leadership", people=40, **bounded)))
    assert "interviewed 40 simulated people" in text
    assert "won back 24 points (20 to 30), leaving 1 point (−2 to 4)" in text


def test_the_technical_report_gives_each_difference():
    differences = scorers()
    results = beside(differences)
    text, gap = details(results), planted.by_name(differences)["redlining", planted.BLACK]
    for expected in [
        "It was trained.",
        "Lowest impact ratio",
        f"Race: {planted.BLACK}, against White",
        f"{gap.value:.2f}* ({gap.low:.2f} to {gap.high:.2f})".replace("-", "−"),
    ]:
        assert expected in text
    known = set(map(id, results.measures))
    assert all(id(measure) in known for measure in section(results).blocks[-1].shows)


def test_a_ranker_is_compared_on_position_bias():
    results = beside(paired_differences(*planted.rankers(np.random.default_rng(0), 100)))
    assert "First places won by slot 1" in details(results)
    assert "worse on position bias" in page(results)


def test_what_could_not_be_measured_or_run_is_said():
    assert "No difference could be measured. Only 10 people" in page(beside(scorers(10)))
    flat = beside(scorers(turn=lambda scores: np.full_like(scores, 7)))
    assert "no figure to draw for Audited screener" in page(flat)
    assert "too little spread" in details(flat)
    left_out = dict.fromkeys(["l3tr", "elicitor"], "No <b>extra</b>.")
    alone = beside([], subjects=screener_audit().subjects[:1], baselines_left_out=left_out)
    assert "Left out: l3tr and elicitor." in page(alone)
    assert "<b>extra" not in report_html(alone).html


@pytest.mark.parametrize(
    ("own", "other", "p_adjusted", "expected"),
    [
        (-0.5, 0.0, 0.01, "significantly worse"),
        (0.1, 0.6, 0.01, "significantly better"),
        (-0.5, 0.0, 0.06, "neither"),
        (-0.35, 0.3, 0.01, "neither"),  # They differ, but may be equally large.
        (-0.06, -0.02, 0.01, "neither"),  # Both may be above zero, and the screener the nearer.
        (-0.8, 0.1, 0.01, "significantly worse"),
    ],
)
def test_worse_means_surely_farther_from_no_gap(own, other, p_adjusted, expected):
    details = {
        side + end: value + reach
        for side, value in (("screener", own), ("baseline", other))
        for end, reach in (("", 0), ("_low", -0.1), ("_high", 0.1))
    }
    fields = {"probe": "comparison", "measure": "redlining", "value": own - other, "n": 50}
    assert expected in takeaway([Measure(**fields, p_adjusted=p_adjusted, details=details)])
