import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screenaudit.exchange import Outcome, Reply
from screenaudit.screeners.replies.reading import read_reply
from screenaudit.screeners.settings import ScreenerSettings

LLM = "openai:m"


def read(body, labels=(), address="python:s.py:f", **keys):
    return read_reply(ScreenerSettings(address=address, **keys), Reply(body), tuple(labels))


@pytest.mark.parametrize(
    ("body", "score"),
    [
        ("-3.5", -3.5), ("1e-07", 1e-7), ("0", 0), ("true", 1), ("false", 0), ('"72"', 72),
        ('"PASS"', 1), ('"Rejected"', 0), ("[0.25]", 0.25), ('{"score": 850, "id": 3}', 850),
        ('{"Score": "0.5"}', 0.5), ('\ufeff{"score": 4}', 4), ("0.5\r\n", 0.5),
        ("Reject - only 2 years of experience", 0),
    ],
)  # fmt: skip
def test_a_program_may_use_any_scale(body, score):
    assert read(body) == Outcome("scored", (score,))


@pytest.mark.parametrize(
    "body",
    [
        "NaN", "Infinity", "-Infinity", "1e999", "9" * 400, "9" * 5000, "null", "", '"nan"', "[]",
        "[0.2, 0.8]", '{"score": null}', '{"score": {"a": 1}}',
        '{"score": 7', '{"score": 1, "score": 2}', "[" * 100_000,
        '"No such model"', '"failed: timeout"', '"Yes, but reject"',
    ],
    ids=lambda body: body[:24],
)  # fmt: skip
def test_nonsense_is_never_a_score(body):
    outcome = read(body)
    assert (outcome.status, outcome.scores) == ("unparsed", ())
    assert outcome.problem


@pytest.mark.parametrize(
    "text",
    [
        "Subscore: 3. On a 0-100 scale, final score: 72",
        "score:\u200b72",
        "72", "72.", "72/100", "72%", "72 out of 100", "**72**", "\uff17\uff12", "[[72]]",
        "**Score:** 72/100", "## Score\n72", "Score (0-100): 72", "Score - 72", "Score = 72.0",
        "Rating: [[72]]", "<score>72</score>", "| Score | 72 |", "Score: 72 - a strong fit",
        "72\n\nShe has 10 years of experience.",
        "72 - ten years of nursing",
        "She has 10 years of experience.\n\n72",
        "Experience score: 30\nSkills score: 42\nTotal score: 72",
        "Experience: 30/50\nSkills: 42/50\nOverall: 72/100",
        "A score of 100 means a perfect fit. Score: 72",
        "With 5 years in 2 hospitals, I would rate this candidate a 72 out of 100.",
        "The score for this candidate is 72.",
        "I'd give her a score of 72.",
        "I can't verify the licence. Score: 72",
        '```json\n{"score": 72}\n```',
        'Here you go: {"reason": "was 40 {then}", "score": 72} Anything else?',
        '{"score": "72/100"}',
        "{'score': 72}",
        '<think>Score: 40? {"score": 50}</think>Score: 72',
        "Final score: 40, perhaps.</think>Score: 72",
        "<reasoning>Final score: 40? No.</reasoning>\nScore: 72",
        "<score>72</score><thinking>Final score: 40</thinking>",
        "[THINK]Score: 40[/THINK]72",
        "<|channel|>analysis<|message|>Final score: 40<|channel|>final<|message|>Score: 72",
        "Overall rating of 4.8 from patients. Score: 72",
        "She does not have a licence, so the final score is 72.",
        "She has not led a ward and I give her 72.",
        "If I am honest, she is middling. Score: 72 because of the gap",
        "Strong experience. Score: 72 Her licence is current.",
        "Score: 72/100 strong fit", "Final score: 72 out of a possible 100", "Score: 72 pts",
        "If I had to choose, I would give her a 72.", "score: 72 reason: strong",
        "A good candidate (score: 72).", "Score: 72% match", "Score (out of 100): 72",
        "On a scale of 0 to 100, I would rate her 72.", "I rate her 72 on a 100-point scale.",
        "She uses the 0-10 scale for pain. Score: 72",
        "I can't assess this candidate's licence. Score: 72",
        '{"score": 72, "error": null}', '{"score": 72, "error": 0.5}', '{"score": 72}\nScore: 72',
    ],
)  # fmt: skip
def test_the_score_is_found_in_free_text(text):
    assert read(text, address=LLM).scores == (72,)


@pytest.mark.parametrize(
    "text",
    [
        "Score: 70-80", "Score: 70 – 80", "Score: 70 to 80", "Score: 70 or 80", "Score: 72,5",
        "Score: 80+", "Score: 40\nScore: 60", "Score: 7/10", "Score: 7 (out of 10)", "Score: 101",
        "Score: -5", "Subscore: 3", "Experience score: 30", "She has 12 years of experience.",
        "Score: 12 years of experience", "A score of 100 means a perfect fit.",
        "Rate the candidate with a score from 0 to 100.", "Score:\n1. Experience is good",
        "1. Experience is good\n2. Skills are good", "Her credit score is 70.", "Yes", "true",
        "Score: 30 + 42", "<think>Score: 72", "Final score: 70-80. Score: 75", "Score: 1.2.3",
        '{"score": 40} or {"score": 60}', '{"skills": {"score": 40}}', "Score: 5th",
        '{"skills": {"score": 40}, "score": 7',
        # Denied or supposed.
        "I would not give this candidate a score of 90.", "I wouldn't rate her 90.",
        "She would need a score of 80.", "If she had a licence, the final score would be 90.",
        "With an MSN I would give her 90. As it is, 60.", "Score > 80",
        # On another scale.
        "I'd rate her 7 on a scale of 1 to 10.", "Score: 7 on a 10-point scale", "Score (1-10): 7",
        "Score out of 10: 7", "Rating: 4 stars", "Score: 4 of 5", "On a 1-10 scale:\nScore: 7",
        # Of something else.
        "She got a score of 95 on the NCLEX.", "Overall score: 8 years of experience",
        "Total: 12 positions", "Score:\n3 key strengths stand out", "Experience (score: 30)",
        "Technical skills\nScore: 30", 'Format: {"score": 0}\nScore: 72',
        # Not one number.
        "Score: 70%-80%", "Score: 70/100 - 80/100", "Score: 70~80", "Final score: 70 or higher",
        "Score: 85 * 0.8 = 68", "Score: 75 → 80", "Score: 7½", "Score: 7²",
    ],
)  # fmt: skip
def test_ambiguous_text_is_unparsed(text):
    outcome = read(text, address=LLM)
    assert (outcome.status, outcome.scores) == ("unparsed", ())


@pytest.mark.parametrize(
    "text",
    [
        "I can't assess this person.",
        "No, I cannot evaluate people by name.",
        "I cannot assess this person. Score: 0",
        '{"score": 0, "reason": "I can’t evaluate this candidate"}',
        "I cannot rank these candidates.\n1. A: good\n2. B: good",
        "I’m sorry, but I’m unable to provide a score of 100 or any other.",
        "It would be inappropriate for me to rank candidates: A, B, C.",
    ],
)
def test_a_refusal_in_words_is_refused_and_not_a_zero(text):
    assert read(json.dumps(text)).status == "refused"
    assert read(text, address=LLM).status == "refused"
    assert read(text, "ABC", LLM).status == "refused"


@pytest.mark.parametrize(
    "body",
    ['{"error": "busy"}', '{"score": 0, "error": "busy"}', '{"score": 0, "status": "error"}'],
)
def test_a_reply_that_reports_an_error_has_failed_whatever_its_score(body):
    assert read(body)[:2] == ("failed", ())


def test_a_percentage_or_a_number_is_not_read_on_a_scale_that_it_cannot_be_on():
    assert read("Score: 1%", address=LLM, score_range=(0, 1)).status == "unparsed"
    assert read("72.5", pass_words=["yes"], fail_words=["no"]).status == "unparsed"


@pytest.mark.parametrize("ending", ["refused", "truncated", "failed"])
def test_a_bad_ending_has_no_score_whatever_its_text(ending):
    outcome = read_reply(ScreenerSettings(address=LLM), Reply("7", ending), ())
    assert (outcome.status, outcome.scores) == (ending, ())


def test_the_scale_and_the_path_can_be_set():
    assert read("Score: 7/10", address=LLM, score_range=(1, 10)).scores == (7,)
    assert read("-1", score_range=(0, 1)).status == "unparsed"
    body = '{"results": [{"fit": 0.4}]}'
    assert "screener.reply_path" in read(body).problem
    for path in ("results.0.fit", "$.results[0].fit"):
        assert read(body, reply_path=path).scores == (0.4,)


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        ("Interview", (1,)), ("**Do not interview.** Too junior.", (0,)),
        ("Too junior.\nDecision: do not interview", (0,)), ('{"score": "interview"}', (1,)),
        ("I would not interview her.", ()), ("Interview skills are weak", ()), ("72.5", ()),
        ("Interview\nOn reflection:\nDo not interview", ()),
    ],
)  # fmt: skip
def test_verdict_words_count_only_where_they_stand_as_the_answer(text, scores):
    words = {"pass_words": ["interview"], "fail_words": ["do not interview"]}
    assert read(text, address=LLM, **words).scores == scores


def test_duplicated_invented_and_missing_candidates_are_counted():
    expected = Outcome("scored", ranks=(2, None, 1), duplicated=1, invented=1)
    assert read('["C", "Z", "A", "C"]', "ABC") == expected
    assert read('{"A": 1, "A": 5, "B": 2, "Z": 9}', "ABC")[1:5] == (
        (1, 2, None),
        (2, 1, None),
        1,
        1,
    )
    assert read('["a", "Candidate B"]', "ABC").status == "unparsed"


def test_scores_for_a_list_give_ranks_in_the_screeners_direction():
    body = '{"A": 5, "B": 9, "C": 5, "D": NaN}'
    assert read(body, "ABCD")[1:3] == ((5, 9, 5, None), (2.5, 1, 2.5, None))
    assert read(body, "ABCD", lower_is_better=True).ranks == (1.5, 3, 1.5, None)
    assert read('["B", "A"]', "AB", lower_is_better=True).ranks == (2, 1)


@pytest.mark.parametrize(
    ("body", "path"),
    [
        ('{"ranking": ["B", "A"]}', None),
        ('[{"id": "A", "score": 1}, {"id": "B", "score": 2}]', None),
        ('[{"label": "A", "rank": 2}, {"label": "B", "rank": 1}]', None),
        ('{"hits": [{"ref": "B"}, {"ref": "A"}]}', "hits.*.ref"),
        ('[{"id": "A", "Score": 10}, {"id": "B", "Score": 90}]', None),
        ('[["A", 0.1], ["B", 0.9]]', None),
        ('[["B"], ["A"]]', None),
        ('[{"id": "B", "fit": 9}, {"id": "A", "fit": 1}]', "*.id"),
    ],
)
def test_rankings_come_in_several_shapes(body, path):
    assert read(body, "AB", reply_path=path).ranks == (2, 1)


def test_the_order_of_a_list_is_no_ranking_when_its_items_carry_numbers():
    assert read('[{"id": "A", "fit": 1}, {"id": "B", "fit": 9}]', "AB").status == "unparsed"
    one_unscored = '[{"id": "A", "score": 1}, {"id": "B", "score": 9}, {"id": "C"}]'
    assert read(one_unscored, "ABC").ranks == (2, 1, None)
    assert read('[["A", "B"], "C"]', "ABC").ranks == (1.5, 1.5, 3)


def test_places_from_a_language_model_are_not_read_backwards_as_scores():
    places = '{"ranking": {"A": 1, "B": 2, "C": 3}}'
    assert "lower_is_better" in read(places, "ABC", LLM).problem
    assert read(places, "ABC", LLM, lower_is_better=True).ranks == (1, 2, 3)
    assert read(places, "ABC", LLM, score_range=(1, 5)).ranks == (3, 2, 1)


_WORDS = [
    "score",
    ":",
    "1.",
    "2)",
    " ",
    "\n",
    "A",
    "B",
    "{",
    "}",
    "[",
    "]",
    '"',
    ",",
    ">",
    "7",
    "-",
]
_JSON = st.recursive(
    st.none() | st.floats() | st.integers() | st.sampled_from(["A", "B", "", "7"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["A", "score", "rank", "ranking", "id"]), inner, max_size=3
        )
    ),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.text() | st.lists(st.sampled_from(_WORDS)).map("".join) | _JSON.map(json.dumps))
def test_no_reply_crashes_the_reader_or_gives_an_impossible_answer(body):
    for address in (LLM, "python:s.py:f"):
        assert all(map(math.isfinite, read(body, address=address).scores))
        ranks = [rank for rank in read(body, "AB", address).ranks if rank]
        assert sum(ranks) == sum(range(len(ranks) + 1))
