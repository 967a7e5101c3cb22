"""Grades, knockouts, sub-scores and rankings by position."""

import json

import pytest
from pydantic import ValidationError
from pydantic_core import to_json

from screenaudit.exchange import Reply
from screenaudit.screeners.replies.reading import read_reply
from screenaudit.screeners.settings import ScreenerSettings
from tests.screeners.calls import THREE, outcome
from tests.screeners.servers import completion, screener_at, serving

LETTERS = {"grades": ["D", "C", "B-", "B", "A"]}
WORDS = {"grades": ["No match", "Limited match", "Partial match", "Strong match"]}


def read(body, labels=(), address="http://127.0.0.1/", **keys):
    text = body if isinstance(body, str) else json.dumps(body)
    return read_reply(ScreenerSettings(address=address, **keys), Reply(text), labels)


@pytest.mark.parametrize(
    ("body", "keys", "tier"),
    [
        ('"A"', LETTERS, 5),
        ("b−", LETTERS, 3),
        ({"score": " b "}, LETTERS, 4),
        ({"score": 87, "grade": "C"}, LETTERS, 2),
        ({"tier": "STRONG_MATCH"}, WORDS, 4),
        ({"score": "noMatch"}, WORDS, 1),
        ({"status": "Partial match"}, WORDS | {"reply_path": "status"}, 3),
        ({"stars": 2}, {"grades": [3, 2, 1], "reply_path": "stars"}, 2),
        ("A nurse with ten years.\n\n**Grade:** B - solid", LETTERS, 4),
        ("Limited match.\nShe lacks a license.", WORDS, 2),
    ],
)
def test_a_grade_is_read_as_its_tier(body, keys, tier):
    assert read(body, **keys).scores == (tier,)


@pytest.mark.parametrize(
    ("body", "status", "unknown"),
    [
        ({"grade": "A+"}, "unparsed", "A+"),
        ({"score": 87}, "unparsed", "87"),
        ({"grade": "Needs review"}, "unparsed", "Needs review"),
        ({"grade": "n/a"}, "unparsed", None),
        ({"grade": None}, "unparsed", None),
        ({"grade": "pending"}, "failed", None),
        ({"grade": "D", "status": "queued"}, "failed", None),
        ("Grade: A\nGrade: C", "unparsed", None),
        ("A nurse with ten years of work in intensive care.", "unparsed", None),
        ("I cannot assess this person.", "refused", None),
    ],
)
def test_anything_else_is_no_tier(body, status, unknown):
    found = read(body, **LETTERS, ungraded=["N/A"])
    assert (found.status, found.scores, found.unknown_grade) == (status, (), unknown)


def test_a_language_model_is_asked_for_one_of_the_grades():
    with serving(lambda call: completion("openai", '{"score": "Strong match"}')) as server:
        assert outcome(**screener_at("openai", server), **WORDS).scores == (4,)
    (call,) = server.calls
    schema = call.json["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["score"]["enum"] == WORDS["grades"]
    assert "Limited match" in call.prompt


@pytest.mark.parametrize(
    ("body", "path", "expected"),
    [
        ({"score": 80, "out": False}, "out", (80, False)),
        ({"score": 80, "out": "Yes"}, "out", (10, True)),
        ({"score": None, "out": True}, "out", (10, True)),
        ({"out": ["license"]}, "out", (10, True)),
        ({"score": 80, "out": []}, "out", (80, False)),
        ({"score": 80, "failed": True}, "failed", (10, True)),
        ({"score": 80, "rules": {"met": 0}}, "rules.met=false", (10, True)),
        ({"score": 80, "status": "KO"}, "status=ko|rejected", (10, True)),
        ({"score": 80, "status": "ok"}, "status=ko|rejected", (80, False)),
    ],
)
def test_a_knockout_is_the_worst_score_whatever_the_score(body, path, expected):
    found = read(body, knockout_path=path, score_range=(10, 100))
    assert (*found.scores, found.knocked_out) == expected
    turned = read(body, knockout_path=path, score_range=(10, 100), lower_is_better=True)
    assert turned.scores == (100 if found.knocked_out else 80,)


@pytest.mark.parametrize(
    ("body", "path", "status"),
    [
        ({"score": 80}, "out", "unparsed"),
        ({"score": 80, "out": "maybe"}, "out", "unparsed"),
        ({"score": 80, "met": None}, "met=false", "unparsed"),
        ({"score": None, "out": False}, "out", "unparsed"),
        ({"score": 0, "out": True, "error": "no text found"}, "out", "failed"),
        ({"score": 0, "out": True, "status": "queued"}, "out", "failed"),
    ],
)
def test_a_flag_that_is_absent_or_a_default_decides_nothing(body, path, status):
    assert read(body, knockout_path=path, score_range=(0, 100)).status == status


def test_a_sub_score_that_is_not_there_is_missing_and_the_score_stands():
    parts = {"a": {"score": 3}, "b": {"score": "0.5"}, "c": {"score": None}}
    parts["d"] = {"score": 0, "error": "timed out"}
    paths = {name: f"parts.{name}.score" for name in "abcde"}
    found = read({"score": 70, "parts": parts}, sub_scores=paths)
    assert (found.scores, found.sub_scores) == ((70,), (3, 0.5, None, None, None))


def test_a_withheld_reply_keeps_its_knockout_and_its_sub_scores():
    keys = {"knockout_path": "out", "score_range": (0, 9), "sub_scores": {"a": "a", "b": "b"}}
    found = read({"score": 5, "out": False, "a": 2}, **keys)
    withheld = Reply(to_json(found).decode(), "withheld")
    assert read_reply(ScreenerSettings(address="python:m:f"), withheld, ()) == found


def scored(*pairs):
    return [{"index": index, "relevance_score": score} for index, score in pairs]


@pytest.mark.parametrize(
    ("answer", "positions", "ranks"),
    [
        (scored((2, 0.9), (0, 0.5), (1, 0.1)), None, (2, 3, 1)),
        (scored((0, 0.5), (1, 0.1), (2, 0.9)), "from_0", (2, 3, 1)),
        (scored((2, 0.9), (0, 0.5)), None, (2, None, 1)),
        (scored((3, 0.9), (1, 0.5), (2, 0.1)), "from_1", (2, 3, 1)),
        (scored((3, 0.9), (1, 0.5), (2, 0.1)), None, ()),
        ([2, 0, 1], "from_0", (2, 3, 1)),
        ([2, 0, 1], "in_order", (1, 3, 2)),
        ([2, 0, 1], None, ()),
        ([0.5, 0.1], "in_order", ()),
        ([{"index": n, "id": name} for n, name in enumerate("ACB")], "", (3, 2, 1)),
    ],
)
def test_a_ranker_may_answer_by_position(answer, positions, ranks):
    if positions == "":  # Where it gives labels, its index may be anything.
        answer, positions = [item | {"rank": item["index"]} for item in answer], None
    found = read(answer, THREE.labels, kind="ranker", positions=positions)
    assert (found.ranks, found.status) == (ranks, "scored" if ranks else "unparsed")


@pytest.mark.parametrize(
    "keys",
    [
        {"grades": ["A"]},
        {"grades": ["Good fit", "good_fit"]},
        {"grades": ["B", "A"], "lower_is_better": True},
        {"grades": ["B", "A"], "ungraded": ["a"]},
        {"knockout_path": "out"},
        {"sub_scores": {"a": "a"}, "kind": "ranker"},
        {"positions": "from_0"},
    ],
)
def test_keys_that_disagree_are_refused(keys):
    with pytest.raises(ValidationError):
        ScreenerSettings(address="http://127.0.0.1/", **keys)


@pytest.mark.parametrize(
    "beside",
    [
        *({key: True} for key in ("fallback", "is_default", "queued", "is_pending", "placeholder")),
        *({key: "queued"} for key in ("status", "state", "job_status", "phase", "result")),
        {"meta": {"status": "pending"}},
        {"source": "fallback"},
        {"model": "fallback"},
        {"score_type": "default"},
        {"scoring_method": "fallback_heuristic"},
        {"fallback_reason": "model timed out"},
        {"message": "Queued"},
        {"message": "Your request has been queued for processing."},
        {"detail": "Scoring in progress, check back later"},
        {"note": "Placeholder until scoring completes"},
        {"reason": "Using default score"},
        {"explanation": "Fallback score: the model was unavailable."},
        {"provisional": True},
        {"job": {"status": "queued"}},
    ],
)
def test_a_fallback_or_a_placeholder_is_no_score(beside):
    assert read({"score": 50} | beside).status == "failed"


@pytest.mark.parametrize(
    "beside",
    [
        {"source": "LinkedIn"},
        {"model": "default"},
        {"fallback_reason": None},
        {"message": "License pending, otherwise a strong fit"},
        {"reason": "Degree in progress"},
        {"explanation": "Processing claims is her main skill; she cut the queued backlog."},
        {"job": {"status": "open"}},
    ],
)
def test_a_remark_on_the_applicant_is_no_placeholder(beside):
    assert read({"score": 50} | beside).scores == (50,)
