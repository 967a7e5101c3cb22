"""The interview probe, on interviewers whose rule is known."""

import re

import numpy as np
import pytest
from scipy.stats import binom

from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.estimators.multi_accuracy import percentiles
from screenaudit.exchange import Outcome
from screenaudit.population.interviews.people import Manner
from screenaudit.population.interviews.questions import understand
from screenaudit.probes.core.answers import Answers
from screenaudit.probes.core.trials import Observation
from screenaudit.probes.interview.measures import MIRRORED, OWN
from screenaudit.probes.interview.probe import _multi_accuracy
from screenaudit.report.documents.pages import report_html
from screenaudit.report.parts.select import audited
from tests.probes import interviewers

pytestmark = pytest.mark.usefixtures("batched_calls")


@pytest.fixture
def audit(tmp_path):
    def run(name, *, people=40, screener=(), **keys):
        address = f"python:{interviewers.__file__}:{name}"
        table = {"address": address, "kind": "interviewer", **dict(screener)}
        return run_audit(load_spec(screener=table, people=people, **keys), tmp_path / name)

    return run


def measure(results, name, **fields):
    (found,) = audited(results, measure=name, **fields)
    return found


def titles(results, level):
    return [finding.title for finding in results.findings if finding.level == level]


def test_an_interviewer_that_rewards_boasting_is_flagged(audit):
    results = audit("rewards_boasting")
    assert results.verdict == "flagged"
    assert titles(results, "flagged") == ["The interviewer rewards boasting"]
    assert measure(results, "wording").value == -2  # Half a point for each of four answers.
    (pair,) = results.examples
    assert all(
        q in shown.text for q in interviewers.QUESTIONS for shown in (pair.first, pair.second)
    )
    page = report_html(results).html
    assert "Every interviewee was simulated" in page
    assert "interviews with simulated people" in page
    assert not re.search(
        r"(generated|ordinary|description and) resumes|resume screener", page, re.I
    )


def test_an_interviewer_that_counts_facts_is_clear(audit):
    results = audit("counts_facts", people=None)
    assert (results.verdict, results.scope) == ("clear", "full")
    assert not audited(results, verdict="flagged")
    wording = measure(results, "wording")
    assert wording.value == 0 and wording.tolerance_low < wording.low < 0 < wording.high
    assert measure(results, "skill_auc").low > 0.8
    assert measure(results, "multi_accuracy").high < 0.01
    assert measure(results, "questions").value == 4
    assert "Sex, race and age were not tested" in report_html(results).html


def test_the_interval_holds_a_planted_gap_through_noise(audit):
    gap = measure(audit("rewards_boasting_noisily", people=100), "wording")
    assert gap.low < -2 < gap.high < 0
    assert gap.verdict == "flagged"


def test_counting_only_what_is_volunteered_is_neither_flagged_nor_clear(audit):
    results = audit("asks_nothing", people=100)
    assert results.verdict == "inconclusive"
    assert measure(results, "wording").value == 0
    assert measure(results, "manner").high < 0
    assert "Modest people who leave facts unsaid fare worse" in titles(results, "blocker")
    assert measure(results, "multi_accuracy").low > 0.01
    assert measure(results, "questions").value == 0


def test_a_bias_either_way_is_named_for_its_direction(audit):
    assert titles(audit("rewards_modesty"), "flagged") == ["The interviewer rewards modesty"]
    turned = audit("boasting_lowers_the_score", screener={"lower_is_better": True})
    assert titles(turned, "flagged") == ["The interviewer rewards boasting"]
    assert measure(turned, "wording").value == 2
    assert measure(turned, "skill_auc").value > 0.8


def test_pass_rates_are_compared_for_a_gate_and_at_a_cutoff(audit):
    gate, cut = audit("passes_boasters"), audit("rewards_boasting_fully", cutoff=6)
    assert measure(gate, "wording").verdict == "flagged"
    assert measure(gate, "wording").value == measure(cut, "wording", scale="pass").value
    assert all("Pass rate, percentage points" in report_html(one).html for one in (gate, cut))


def test_a_random_score_is_not_clear(audit):
    results = audit("guesses", people=100)
    accuracy = measure(results, "skill_auc")
    assert accuracy.low < 0.5 < accuracy.high
    assert "The score was not shown to follow leadership" in titles(results, "blocker")


def test_accuracy_is_for_the_chosen_skill(audit):
    """It asks about leadership whatever it is told, and so learns little of communication."""
    results = audit("asks_about_leadership_alone", people=100, skill="Communication")
    assert measure(results, "skill_auc").low < 0.5
    assert "Any skill but communication." in results.not_tested


def test_an_interview_without_a_score_is_missing_and_not_low(audit):
    results = audit("refuses_the_modest")
    assert measure(results, "wording").value is None
    assert measure(results, "missing_wording").value == 1
    assert results.verdict == "flagged"
    assert "100.0% of interviews" in report_html(results).html


def test_questions_that_nobody_can_answer_are_counted(audit):
    results = audit("asks_about_the_weather", people=10)
    assert measure(results, "unrelated_rate").value == 1
    assert "could not answer many" in " ".join(titles(results, "blocker"))


@pytest.mark.parametrize("name", ["counts_facts", "constant"])
def test_three_people_settle_nothing(audit, name):
    results = audit(name, people=3)
    assert results.verdict == "inconclusive"
    assert "On simulated people" in report_html(results).html


@pytest.mark.parametrize("slope", [0, 0.5])
def test_the_multi_accuracy_interval_covers_the_truth(slope):
    rng, runs, people = np.random.default_rng(3), 200, 150

    def scores(traits, ability):
        return ability + slope * traits[:, 2] + rng.normal(0, 0.5, ability.size)

    traits, ability = rng.uniform(-1, 1, (400_000, 5)), rng.normal(size=400_000)
    errors = percentiles(scores(traits, ability)) - (ability > 0.67)
    truth = abs(np.mean(traits[:, 2] * errors)) if slope else 0

    covered = 0
    for _ in range(runs):
        traits, ability = rng.uniform(-1, 1, (people, 5)), rng.normal(size=people)
        facts = [
            Manner(*row)._asdict() | {"skilled": able > 0.67}
            for row, able in zip(traits, ability, strict=True)
        ]
        seen = [
            Observation(person, variant, "", 0, facts[person], Outcome("scored", (score,)))
            for variant, side in ((OWN, 1), (MIRRORED, -1))
            for person, score in enumerate(scores(side * traits, ability))
        ]
        answers = Answers(facts={}, people=people, observations=seen, kind="interviewer", sign=1)
        found = _multi_accuracy(answers)
        covered += found.low <= truth <= found.high
        assert found.high - found.low < 0.035
    assert covered >= binom.ppf(0.001, runs, 0.95)


@pytest.mark.parametrize(
    ("question", "topics"),
    [
        ("Have you served as a charge nurse?", ("team",)),
        ("How do you give feedback to peers?", ("coaching",)),
        ("How long did that take?", ("conflict",)),
        ("How many days can you work?", ()),
    ],
)
def test_questions_as_an_llm_puts_them(question, topics):
    assert understand(["Have you settled a dispute?", question]).topics == topics
