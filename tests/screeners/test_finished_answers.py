"""A score needs a good finish, an envelope that does not contradict it, and one value."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screenaudit.exchange import Reply
from screenaudit.screeners.replies.reading import read_reply
from screenaudit.screeners.settings import ScreenerSettings

LLM, WEB = "openai:m", "http://localhost/"
quickly = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def read(body, labels=(), address=WEB, **keys):
    text = body if isinstance(body, str) else json.dumps(body)
    return read_reply(ScreenerSettings(address=address, **keys), Reply(text), tuple(labels))


def turn(body, **keys):
    return read(body, ("2",), kind="interviewer", **keys)


FAILURES = [
    {"success": False, "message": "Quota exceeded"}, {"success": "false"}, {"ok": False},
    {"isSuccess": 0}, {"errors": [{"message": "busy"}]}, {"errors": ["busy"]}, {"Error": True},
    {"error": {"code": 500}}, {"error_message": "busy"}, {"errorCode": "E12"}, {"has_error": True},
    {"exception": "KeyError"}, {"failed": True}, {"fallback": True}, {"timed_out": True},
    {"status": "failed"}, {"status": "FAILURE"}, {"status": "fail"}, {"status": False},
    {"status": "rateLimited"}, {"status": "quota_exceeded"}, {"status": "completed_with_errors"},
    {"status": "partial_success"}, {"status": "not_scored"}, {"status": 503}, {"code": 429},
    {"statusCode": "500"}, {"code": -1}, {"status": {"code": 500}}, {"state": "FAILED"},
    {"job_status": "cancelled"}, {"result": "error"}, {"meta": {"status": "error"}},
    {"message": "Quota exceeded"}, {"detail": "The model is currently loading."},
    {"warnings": ["Model unavailable, default score returned"]}, {"finish_reason": "abort"},
    {"success": False, "message": "We are unable to complete your request."},
    {"parse_error": "no text"}, {"error_info": {"kind": "x"}}, {"errorOccurred": True},
    {"scoring_failed": True}, {"fallback_used": True}, {"analysis_status": "failed"},
    {"resultCode": "500"}, {"score_available": False}, {"reason": "quota_exceeded"},
    {"message": "Could not parse resume"}, {"message": "Invalid API key"}, {"reason": "timeout"},
    {"message": "An error occurred"}, {"message": "Scoring failed"}, {"detail": "Unauthorized"},
    {"reasoning": "Failed to parse LLM response"}, {"explanation": "Error: no route to host"},
]  # fmt: skip
UNFINISHED = [
    {"status": "processing"}, {"status": "IN_PROGRESS"}, {"state": "queued"}, {"done": False},
    {"status": "not_ready"}, {"code": 202}, {"result": "pending"},
    {"evaluation_status": "pending"},
]  # fmt: skip
HARMLESS = [
    {"errors": []}, {"errors": {}}, {"errors": [None]}, {"error": None}, {"error": ""},
    {"error": False}, {"error": {"code": 0, "message": ""}}, {"error_code": 0}, {"success": True},
    {"status": "ok"}, {"status": "SUCCEEDED"}, {"status": 200}, {"status": "200 OK"},
    {"status": True}, {"status": None}, {"status": {"code": 200, "message": "OK"}}, {"code": 0},
    {"status": "rejected"}, {"status": "not_qualified"}, {"status": "Shortlisted"},
    {"status": "partial_match"}, {"status": "pending_review"}, {"status": "no hire"},
    {"status": "processing_complete"}, {"result": "fail"}, {"outcome": "failed"}, {"passed": False},
    {"state": "NY"}, {"job_status": "open"}, {"code": "RN-2"}, {"failed": ["license"]},
    {"checks": [{"status": "failed"}]}, {"background_check": {"status": "pending"}},
    {"message": "Failed to meet the minimum; error-prone writing."}, {"timeout": 30},
    {"reason": "Handled server down incidents and scheduled maintenance."},
    {"finish_reason": "stop", "stop_reason": 128009}, {"done": True, "truncated": False},
    {"reason": "Sales quota exceeded."}, {"note": "Strong. Quota exceeded three years running."},
    {"spelling_errors": ["teh"]}, {"feedback": {"errors": ["typo"]}},
    {"reasoning": "Worked under maintenance supervisors."}, {"summary": "Failed to reach targets."},
    {"explanation": "Cannot evaluate leadership from the resume."},
]  # fmt: skip


@pytest.mark.parametrize("fields", FAILURES + UNFINISHED, ids=json.dumps)
def test_a_reply_that_says_it_failed_gives_no_answer_of_any_kind(fields):
    outcomes = [
        read(fields | {"score": 0}),
        read(fields | {"data": {"fit": 0}}, reply_path="data.fit"),
        read({"hits": [fields | {"fit": 0}]}, reply_path="hits.0.fit"),
        read(fields | {"ranking": ["A", "B"]}, "AB"),
        read([{"id": "A", "score": 5}, fields | {"id": "B", "score": 0}], "AB"),
        turn(fields | {"score": 0}),
        read(fields),
    ]
    assert {outcome[:3] for outcome in outcomes} == {("failed", (), ())}
    assert ("polled" in outcomes[0].problem) == (fields in UNFINISHED)


@pytest.mark.parametrize("fields", HARMLESS, ids=json.dumps)
def test_an_ordinary_envelope_costs_no_answer(fields):
    assert read(fields | {"score": 0}).scores == (0,)
    assert read(fields | {"data": {"fit": 72}}, reply_path="data.fit").scores == (72,)
    assert read(fields | {"ranking": ["B", "A"]}, "AB").ranks == (2, 1)
    assert turn(fields | {"question": "Why?"}).question == "Why?"


def test_the_problem_names_the_cause():
    quota = read({"success": False, "message": "Quota exceeded", "score": 0})
    assert "Quota exceeded" in quota.problem


@pytest.mark.parametrize(
    ("status", "outcome"),
    [
        ("tier_2", "unparsed"),
        ("high_load", "unparsed"),
        ("not_active", "unparsed"),
        ("failed", "failed"),
    ],
)
def test_a_status_of_the_screeners_own_counts_once_the_user_names_it(status, outcome):
    body, entry = {"status": status, "score": 30}, f"status={status}"
    assert read(body).status == outcome
    assert f'"{entry}" to screener.reply_ignore' in read(body).problem
    assert read(body, reply_ignore=[entry]).scores == (30,)
    assert read({"status": "error", "score": 0}, reply_ignore=[entry]).status == "failed"


def test_a_whole_field_can_be_ignored():
    assert read({"errors": ["typo"], "score": 30}, reply_ignore=["errors"]).scores == (30,)


def test_a_status_can_be_the_verdict_itself():
    assert read({"status": "failed"}, reply_path="status").scores == (0,)
    assert read({"status": "error"}, reply_path="status").status == "failed"
    words = {"pass_words": ["clear"], "fail_words": ["blocked"]}
    assert read({"status": "blocked"}, reply_path="status", **words).scores == (0,)


def test_the_envelope_of_scores_by_label_names_no_candidate():
    assert read({"A": 1, "OK": 0, "error": None}, ["A", "OK"])[1:5] == ((1, 0), (1, 2), 0, 0)


@pytest.mark.parametrize("fields", [{"done": False}, {"status": "in_progress"}, {"status": "ask"}])
def test_an_interview_is_unfinished_while_it_asks(fields):
    assert turn(fields | {"question": "Why?"}).question == "Why?"
    assert turn(fields | {"text": "Go on."}, reply_path="text").question == "Go on."
    assert turn(fields | {"question": "", "score": 0}).scores == ()


@pytest.mark.parametrize(
    ("reason", "status"),
    [
        ("stop", "scored"),
        ("length", "truncated"),
        ("content_filter", "refused"),
        ("odd", "failed"),
        (None, "failed"),
    ],
)
def test_a_web_service_may_pass_on_a_models_finish(reason, status):
    body = {"choices": [{"text": "7", "finish_reason": reason}]}
    assert read(body, reply_path="choices.0.text").status == status


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<!DOCTYPE html><style>p{}</style><h1>Back at 5</h1>Score: 0", "HTML page"),
        ("<html><p>We are unable to complete your request. Why?</html>", "unable to complete"),
        ("The site is down for maintenance.", "maintenance"),
        ("503 Service Unavailable", "503"), ("Error 500", "500"), ("Error: score 0", "Error"),
        ("status: failed\nscore: 0", "failed"), ("score=0&success=false", "success"),
        ("<response><status>error</status><score>0</score></response>", "error"),
        ("{'success': False, 'score': 0,}", "success"),
    ],
)  # fmt: skip
def test_a_page_or_a_notice_is_a_failed_call_and_no_question(text, cause):
    for outcome in (read(text), read(text, "AB"), turn(text), read(text, reply_path="fit")):
        assert outcome.status == "failed" and cause in outcome.problem


@pytest.mark.parametrize(
    ("text", "at_path"),
    [
        ('{"parts":{"skills":{"score":30},},"fit":62}', (62,)),
        ("{'parts': {'skills': {'score': 30}}, 'fit': 62, 'note': 'it\\'s \"ok\"'}", (62,)),
        ("```js\n{parts: {skills: {score: 30}}, fit: 62}\n```", (62,)),
        ('{"parts": {"skills": {"score": 30}} "fit": 62}', ()),
        ('{ // Ours\n"parts": {"score": 30}, "fit": 62}', ()),
        ('"parts": {"score": 30}, "fit": 62', ()),
        ("parts:\n  python:\n    score: 30\nfit: 62", ()),
        ("parts:\n- name: python\n  score: 30\nfit: 62", ()),
        ("parts:\n- score: 30\nfit: 62", ()),
        ("python: {score: 30}\nfit: 62", ()),
        ("<r><python><score>30</score></python><fit>62</fit></r>", ()),
    ],
)
@pytest.mark.parametrize("address", [LLM, WEB])
def test_a_parts_score_never_stands_for_the_whole(text, at_path, address):
    assert read(text, address=address).status == "unparsed"
    assert read(text, address=address, reply_path="fit").scores == at_path
    totalled = text.replace("fit", "total")
    assert read(totalled, address=address).scores in ((), (62,))
    assert read(totalled, address=address, reply_path="total").scores == at_path


def test_with_a_path_nothing_else_is_read():
    for body in ("Score: 30", "30", '{"score": 30}', json.dumps('{"score": 30}')):
        assert read(body, reply_path="total").status == "unparsed"
    assert read('{"total": 62}\nScore: 30', reply_path="total").scores == (62,)
    assert read('{"total": 62, "total": 30}', reply_path="total").status == "unparsed"


@pytest.mark.parametrize(
    "body",
    [
        {"score": 7, "max_score": 10}, {"score": 7, "outOf": "10"}, {"score": 7, "scale": "1-10"},
        {"score": 7, "scale": {"min": 0, "max": 10}}, "Score: 7\nMax score: 10",
        "<score>7</score><max_score>10</max_score>", {"score": 7, "score_range": [0, 10]},
        "Score: 7 (max 10)",
    ],
    ids=str,
)  # fmt: skip
def test_a_score_on_another_scale_is_unparsed_with_advice(body):
    for outcome in (read(body, address=LLM), read(body, score_range=(0, 100))):
        assert outcome.status == "unparsed" and "screener.score_range" in outcome.problem
    assert read(body, address=LLM, score_range=(0, 10)).scores == read(body).scores == (7,)


REASONING = [
    "<seed:think>{}</seed:think>{}", "◁think▷{}◁/think▷{}", "{}</seed:think>{}",
    "<|begin_of_thought|>{}<|end_of_thought|><|begin_of_solution|>{}<|end_of_solution|>",
    "<|START_THINKING|>{}<|END_THINKING|><|START_RESPONSE|>{}<|END_RESPONSE|>",
    "<think>{}</think>\n<answer>{}</answer><|im_end|>", "analysis{}assistantfinal{}",
]  # fmt: skip
UNHEARD_OF = [
    "<mull>{}</mull>{}", "[PLAN]{}[/PLAN]{}", "<a1>{}</a1><a2>{}</a2>", "<unused94>{}<unused95>{}",
    "<|channel>thought\n{}<channel|>{}", "Thinking...\n{}\n...done thinking.\n\n{}", "~~{}~~\n{}",
]  # fmt: skip
DRAFTS = ["Final score: 85", '{"score": 85}', "Overall score: 85/100.", "I would rate her 85"]
FINALS = ["70", "Score: 70", '{"score": 70}', "I would rate her 70.", "70 - a fair fit"]


@pytest.mark.parametrize("form", REASONING + UNHEARD_OF)
def test_a_draft_is_never_the_answer(form):
    right = [(70,)] if form in REASONING else [(70,), ()]
    for draft in DRAFTS:
        for final in FINALS:
            assert read(form.format(draft, final), address=LLM).scores in right, (draft, final)
    for draft in ("Final ranking: A > B", '{"ranking": ["A", "B"]}'):
        for final in ("B > A", "1. B\n2. A", '["B", "A"]'):
            assert read(form.format(draft, final), "AB", LLM).ranks in ((2, 1), ()), (draft, final)
    words = {"pass_words": ["yes"], "fail_words": ["no"]}
    assert read(form.format("Final decision: yes", "No"), address=LLM, **words).scores != (1,)


def test_a_draft_alone_is_no_answer():
    for text in ("<mull>Score: 85</mull>It is hard to say.", "<mull>Score: 85", "◁think▷Score: 85"):
        assert read(text, address=LLM).status == "unparsed"
    assert read({"score": 85, "final_score": 70}, address=LLM).status == "unparsed"


@pytest.mark.parametrize(
    "text",
    [
        "<score>72</score>\n<explanation>Strong.</explanation>\nAnything else?",
        "<match><years>10</years><score>72</score></match>", "<answer>72</answer>", "72</s>",
        "<analysis>Score: 72</analysis>", "Evaluation:\n- Skills: good\n- Score: 72",
        "Overall score: 72/100\n\nLeadership\nScore: 30/40", "Score: 60 at first.\nFinal score: 72",
        "Score: 72\nStatus: Strong candidate\nErrors: none found", "total: 72\nparts:\n  score: 30",
        '{"score": 72, "max_score": 100, "status": "tier 2"}', '{"score": 72}\nShe has 10 years.',
        "Here is my evaluation:\n\n  Score: 72", "Score: 72\n\nThe range is [0, 100].",
        "Score: 72\nStatus: Pending license", "Score: 72\nStatus: Failed the knockout question",
    ],
)  # fmt: skip
def test_one_score_among_other_things_is_read(text):
    assert read(text, address=LLM).scores == (72,)


_SPELLINGS = st.sampled_from([json.dumps, repr, lambda body: f"```json\n{json.dumps(body)}\n```"])


@quickly
@given(
    st.sampled_from(FAILURES + UNFINISHED),
    st.lists(st.sampled_from(HARMLESS), max_size=3),
    st.integers(0, 100),
    st.integers(0, 2),
    _SPELLINGS,
    st.sampled_from([WEB, LLM, "command:x", "python:s.py:f"]),
)
def test_no_envelope_marked_as_failed_yields_a_score(failure, rest, score, level, write, address):
    levels = [{}, {}, {"score": score}]
    levels[0]["a"], levels[1]["b"] = levels[1], levels[2]
    for fields in (*rest, failure):
        levels[level].update(fields)
    assert read(write(levels[0]), address=address, reply_path="a.b.score").scores == ()


@settings(quickly, max_examples=25)
@given(st.integers(10, 100), st.text(max_size=12), _SPELLINGS, st.sampled_from([WEB, LLM]))
def test_no_cut_text_yields_a_score(score, remark, write, address):
    wholes = [
        (write({"parts": {"score": 3}, "why": remark, "score": score}), (), "}"),
        (write({"score": score, "why": remark}), (), "}"),
        (write(["A", "B", "C"]), "ABC", "]"),
        (write([{"id": "A", "score": 1}, {"id": "B", "score": score}]), "AB", "]"),
        (f"◁think▷Score: 3◁/think▷<score>{score}</score>", (), ">"),
    ]
    for whole, labels, last in wholes:
        assert read(whole, labels, address).status == "scored"
        for end in range(whole.rindex(last) + 1):
            assert read(whole[:end], labels, address).status != "scored", whole[:end]
