import json

import numpy as np
import pytest
from pydantic import ValidationError

from screenaudit.errors import InputError, ScreenerError
from screenaudit.reference_models.judge.judges import load_judges, open_judge
from screenaudit.reference_models.judge.judging import Judge, Scenario
from screenaudit.reference_models.judge.options import Options
from screenaudit.reference_models.judge.selection import decide
from screenaudit.reference_models.judge.tuned import TunedJudge, prompt_for
from screenaudit.reference_models.weights import save_weights
from tests.screeners.servers import completion, screener_at, serving

# The first candidate has the highest total and one opponent. Everyone can accept the second.
SPLIT = np.array([[5, 4, 2], [5, 4, 3], [5, 3, 1], [1, 4, 2]], float)
ONE = Options(shortlist=1)


def pick_rated(*ratings):
    return Scenario(np.array([ratings], float).T, (), 0)


def says(fairness, consensus=0, satisfaction=0):
    return json.dumps({"fairness": fairness, "consensus": consensus, "satisfaction": satisfaction})


def answering(*answers):
    return serving(lambda call: completion("openai", answers[(call.number - 1) % len(answers)]))


def llm_at(server):
    return open_judge(Options(llm=screener_at("openai", server)))


def test_the_regression_prefers_the_candidate_whom_nobody_opposes(regression):
    decision = decide(SPLIT, regression, ONE)
    proposed = {each.strategy: each.shortlist for each in decision.proposals}
    assert len(proposed) == 10 and proposed["additive"] == [(0,)]
    assert decision.chosen.shortlist == [(1,)]
    assert {"least misery", "multiplicative"} <= {decision.chosen.strategy, *decision.agreeing}
    assert decision.chosen.judged.mean() == pytest.approx(-2.86 + 0.76 * 3.75 + 0.43 * 3, abs=0.03)


def test_another_judge_chooses_otherwise():
    keen = Judge("keen", lambda scenario: np.full((1, 3), scenario.pick_ratings.max() - 3), {})
    assert decide(SPLIT, keen, ONE).chosen.shortlist == [(0,)]


def test_a_judge_without_a_preference_leaves_it_to_the_draw_and_not_to_the_first_strategy():
    flat = Judge("flat", lambda _: np.zeros((1, 3)), {})
    picks = {
        decide(SPLIT, flat, Options(shortlist=1, seed=n)).chosen.shortlist[0] for n in range(9)
    }
    assert picks == {(0,), (1,)}


def test_a_judge_that_favours_the_first_row_shown_cannot_learn_the_list_order():
    biased = Judge("biased", lambda s: np.full((1, 3), s.ratings[0, s.pick] - s.pick), {})
    rng = np.random.default_rng(0)
    for ratings in rng.integers(1, 6, (30, 4, 6)).astype(float):
        order = rng.permutation(6)
        before = decide(ratings, biased, Options()).chosen
        after = decide(rng.permutation(ratings)[:, order], biased, Options()).chosen
        assert after.strategy == before.strategy
        assert [set(order[list(tier)]) for tier in after.ranking] == list(map(set, before.ranking))


def test_a_shared_last_place_lengthens_the_shortlist(regression):
    twins = np.array([[5, 4, 4, 1], [5, 3, 3, 1]], float)
    assert decide(twins, regression, Options(shortlist=2)).chosen.shortlist == [(0,), (1, 2)]
    assert len(decide(twins, regression, Options(shortlist=9)).chosen.judged) == 4


def test_an_llm_is_sampled_five_times_and_shown_only_numbers():
    answers = [f"Fair enough. {says(n, 1, -2)}" for n in (-1, 0, 1, 2, 3)]
    with answering(*answers) as server, llm_at(server) as judge:
        samples = judge.assess(Scenario(SPLIT, (2,), 1))
    assert samples.tolist() == [[n, 1, -2] for n in (-1, 0, 1, 2, 3)]
    (prompt,) = {call.prompt for call in server.calls}
    assert "Candidate 2: 4 4 3 4" in prompt
    assert "Already picked: candidate 3. The panel's next pick is candidate 2." in prompt


def test_an_llm_s_answers_are_read_as_they_come():
    answers = [
        f"```json\n{says(1, 2, 3)}\n```",
        f"<think>{says(-3)}</think>{says(1, 2, 3)}",
        f"At first {says(0)}, but on reflection {says(1, 2, 3)}",
        '{"Fairness": +1, "Consensus": "2", "Satisfaction": 3.0}',
        '{"fairness": −1, "consensus": 2, "satisfaction": 3}',
    ]
    with answering(*answers) as server, llm_at(server) as judge:
        assert judge.assess(pick_rated(3, 3)).tolist() == [[1, 2, 3]] * 4 + [[-1, 2, 3]]


def test_unreadable_answers_are_counted_and_never_taken_for_zero():
    answers = [says(3, 3, 3), "I like it.", says(7), '{"fairness": 1}', says(True)]
    with answering(*answers) as server, llm_at(server) as judge:
        decision = decide(SPLIT, judge, ONE)
    # Ten strategies, yet only two distinct picks.
    assert (len(server.calls), decision.samples, decision.unread) == (10, 10, 8)
    assert decision.chosen.judged.tolist() == [[3, 3, 3]]


def test_an_llm_that_gives_no_readable_answer_is_an_error():
    with (
        answering("No.") as server,
        llm_at(server) as judge,
        pytest.raises(ScreenerError, match="None of the 5 answers"),
    ):
        decide(SPLIT, judge, ONE)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"panel": [{"address": "reference:rubric"}]}, "at least two"),
        ({"judge": "tuned", "llm": {"address": "openai:m"}}, "llm replaces the judge"),
        ({"shortlist": 0}, "greater than or equal to 1"),
    ],
)
def test_options_that_cannot_work_are_refused(keys, message):
    with pytest.raises(ValidationError, match=message):
        Options(**keys)


def test_weights_without_the_regression_are_refused(tmp_path):
    with pytest.raises(InputError, match="lacks the regression"):
        load_judges(save_weights(tmp_path / "w", "judge", {"spread": np.ones(3)}, {}))


def test_a_large_panel_is_summarised_with_its_extremes():
    assert "1 3 3 3 3 3 3 3 5 average 3.0" in prompt_for(np.array([3.0] * 20 + [5, 1] + [3] * 20))


@pytest.mark.models
def test_the_shipped_language_model_has_learned_the_regression():
    pytest.importorskip("peft")
    teacher, adapter, _ = load_judges(None)
    tuned = TunedJudge(Options().model, adapter, seed=0, samples=400)
    for ratings in (1, 1, 2), (3, 3, 3, 3), (5, 5, 5, 1), (4, 4, 3, 4, 5), (4.6, 5):
        scenario = pick_rated(*ratings)
        expected = teacher.shares(scenario.pick_ratings) @ np.arange(-3, 4)
        assert tuned.assess(scenario).mean() == pytest.approx(expected.mean(), abs=0.3), ratings


@pytest.mark.models
def test_the_tuned_judge_s_five_samples_do_not_depend_on_what_it_was_asked_before():
    pytest.importorskip("peft")
    options, scenarios = Options(judge="tuned"), [pick_rated(2, 5, 4), pick_rated(1, 1)]
    with open_judge(options) as one, open_judge(options) as other:
        forward = [one.assess(each).tolist() for each in scenarios]
        assert [other.assess(each).tolist() for each in scenarios[::-1]] == forward[::-1]
    assert np.shape(forward) == (2, 5, 3) and len(set(map(tuple, forward[0]))) > 1
    assert one.identity.keys() == {"weights_sha256", "base", "revision"}
    with pytest.raises(InputError, match="were not trained on"):
        TunedJudge(options.model, {}, seed=0)
