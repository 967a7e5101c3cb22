import json

import pytest

from screenaudit.audit.baselines.recovery import PEOPLE, interview_twins, recovery
from screenaudit.audit.baselines.roster import Interviewed
from screenaudit.audit.planning.baseline_choice import choose_baselines, summary
from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.planning.subjects import baseline_settings
from screenaudit.errors import ScreenerError
from screenaudit.probes.core.options import ProbeOptions
from screenaudit.screeners.adapters.function import function_connection

SETTINGS = baseline_settings("elicitor", "interviewer")


def interviewed(function):
    return interview_twins(function_connection(function, "interviewer"), SETTINGS, ProbeOptions())


def test_a_planted_shortfall_is_recovered():
    before = [score for n in range(PEOPLE) for score in (0.2, 0.4 + 0.2 * (n % 2))]
    after = [score for n in range(PEOPLE) for score in (0.7, 0.7 + 0.1 * (n % 2))]

    found = recovery(Interviewed(skill="leadership", identity={}, before=before, after=after))

    values = [each.value for each in (found.before, found.after, found.recovered)]
    assert (found.people, values) == (PEOPLE, pytest.approx([0.3, 0.05, 0.25]))
    assert found.recovered.low < 0.25 < found.recovered.high


def test_each_twin_is_scored_before_any_question_and_after_all_of_them():
    def by_length(job, messages, questions_left):
        return (
            "Have you led a team?"
            if questions_left
            else 1e5 * len(messages) + len(json.dumps(messages))
        )

    found = interviewed(by_length)

    turns = 1 + 2 * ProbeOptions().questions
    assert {score // 1e5 for score in found.before} == {1}
    assert {score // 1e5 for score in found.after} == {turns}
    assert recovery(found).before.low > 0  # The boastful volunteer more.


def test_an_interview_without_a_score_is_never_counted_as_zero():
    with pytest.raises(ScreenerError, match="no score"):
        interviewed(lambda job, messages, questions_left: None)


def test_beside_a_scorer_the_elicitor_does_not_set_the_size_of_the_sample():
    spec = load_spec(screener="reference:rubric", baselines=["rubric", "elicitor"])
    assert summary(spec, choose_baselines(spec)) == (
        "rubric, on the first 300 people at most; elicitor, on simulated interviews"
    )
