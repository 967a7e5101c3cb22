import numpy as np
import pytest

from screenaudit.audit.baselines.differences import paired_differences
from screenaudit.report.documents.pages import report_html
from screenaudit.report.sections.baselines import section
from screenaudit.report.sections.takeaway import takeaway
from screenaudit.results.model import Measure
from tests.audit.baselines import planted
from tests.report.audits import screener_audit, words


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
    return text[text.rindex("Beside the baselines") :]


def scorers(people=150, **keys):
    return paired_differences(*planted.scorers(np.random.default_rng(0), people, **keys))


def test_the_page_gives_the_sample_the_caveat_the_chart_and_each_difference():
    differences = scorers()
    results = beside(differences)
    text, gap = page(results), planted.by_name(differences)["redlining", planted.BLACK]
    for expected in [
        "the first 150 of each test",
        "judged by a rule that favours",
        "It was trained.",
        "significantly worse on gaps that qualifications do not explain",
        "Fairness against quality",
        "Lowest impact ratio",
        f"Race: {planted.BLACK}, against White",
        f"{gap.value:.2f}* ({gap.low:.2f} to {gap.high:.2f})".replace("-", "−"),
    ]:
        assert expected in text
    known = set(map(id, results.measures))
    assert all(id(measure) in known for measure in section(results).blocks[-1].shows)


def test_a_ranker_is_compared_on_position_bias():
    text = page(beside(paired_differences(*planted.rankers(np.random.default_rng(0), 100))))
    assert "First places won by slot 1" in text and "worse on position bias" in text


def test_what_could_not_be_measured_or_run_is_said():
    assert "No difference could be measured. Only 10 people" in page(beside(scorers(10)))
    flat = page(beside(scorers(turn=lambda scores: np.full_like(scores, 7))))
    assert "Without a figure to draw: Audited screener" in flat and "too little spread" in flat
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
