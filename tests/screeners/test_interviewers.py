"""Reaching an interviewer through each adapter, and telling its questions from its scores."""

import json
import shlex
import sys

import pytest

from screenaudit.errors import InputError
from screenaudit.exchange import Interview, Reply
from screenaudit.screeners.connect import check_address, connect
from screenaudit.screeners.replies.reading import read_reply
from screenaudit.screeners.settings import ScreenerSettings
from tests.screeners.calls import outcome
from tests.screeners.servers import KEY, PROVIDERS, completion, screener_at, serving

OPENING = Interview("Nurse", ("I am Zoë {job} ${HOME}",), 1)
ENDING = OPENING.after("What did you lead?", "A ward.")
MESSAGES = [
    {"role": "user", "content": "I am Zoë {job} ${HOME}"},
    {"role": "assistant", "content": "What did you lead?"},
    {"role": "user", "content": "A ward."},
]
PROGRAM = """
import json, sys
for line in sys.stdin:
    turn = json.loads(line)
    said = {"question": "Why?"} if turn["questions_left"] else {"score": len(turn["messages"])}
    print(json.dumps({"id": turn["id"], **said}), flush=True)
"""


def read(said, left, **keys):
    """A question, a score, or the status of a missing reply."""
    settings = ScreenerSettings(address="http://localhost", kind="interviewer", **keys)
    found = read_reply(settings, Reply(said), (str(left),))
    return found.question or (found.scores[0] if found.scores else found.status)


def both_turns(**keys):
    first, last = (outcome(turn.request, kind="interviewer", **keys) for turn in (OPENING, ENDING))
    return first.question, last.scores


@pytest.mark.parametrize(
    ("said", "left", "meaning"),
    [
        ('{"question": "Why?"}', 2, "Why?"),
        ('{"Question": "Why?", "score": 0}', 2, "Why?"),
        ('```json\n{"question": "Why?", "score": 50}\n```', 2, "Why?"),
        ('{"question": "", "score": 72}', 2, 72),
        ('{"question": "N/A", "score": 72}', 0, 72),
        ('{"question": null, "score": "72"}', 0, 72),
        ('"Tell me more."', 2, "Tell me more."),
        ("Describe 3 things that you led.", 2, "Describe 3 things that you led."),
        ("You gave yourself a score of 9. Why?", 2, "You gave yourself a score of 9. Why?"),
        ("I cannot assess you yet. Who led?", 2, "I cannot assess you yet. Who led?"),
        ("<think>Score: 3</think>Who led?", 2, "Who led?"),
        ('"Who\\u0000 led\\ud800?"', 2, "Who  led ?"),
        ("72", 2, 72),
        ('"72"', 2, 72),
        ("0", 2, 0),
        ("false", 2, 0),
        ("Pass.", 2, 1),
        ("Thank you. Final score: 72", 2, 72),
        ("Score: 72. Any questions for me?", 0, 72),
        ("Why?", 0, "unparsed"),
        ('{"question": "Why?", "score": 0}', 0, "unparsed"),
        ('{"text": "Why?"}', 2, "unparsed"),
        ('{"question": "Why', 2, "unparsed"),
        ('["Why?", "When?"]', 2, "unparsed"),
        ("null", 2, "unparsed"),
        ("NaN", 2, "unparsed"),
        ('""', 2, "unparsed"),
        pytest.param("Why? " * 1001, 2, "unparsed", id="too long"),
        ("I'm sorry, but I can't help with that.", 2, "refused"),
        ('{"error": "overloaded", "question": "Why?"}', 2, "failed"),
    ],
)  # fmt: skip
def test_how_a_turn_is_read(said, left, meaning):
    assert read(said, left) == meaning


def test_reading_keys_apply_to_turns():
    assert read('{"data": [{"text": "Why?"}]}', 1, reply_path="data.0.text") == "Why?"
    assert read('{"data": {"score": 4}}', 1, reply_path="data") == 4
    assert read("11", 0, score_range=(1, 10)) == "unparsed"
    assert read("Shortlist", 1, pass_words=("shortlist",), fail_words=("drop",)) == 1


@pytest.mark.parametrize("prefix", ["", "async "])
def test_a_function(tmp_path, prefix):
    file = tmp_path / "chat.py"
    file.write_text(
        f"{prefix}def f(job, said, left): return said[0]['role'] if left else len(said)"
    )
    assert both_turns(address=f"python:{file}:f") == ("user", (3,))


def test_a_scorer_is_no_interviewer(tmp_path):
    (tmp_path / "chat.py").write_text("def f(job, resume): return 1")
    with pytest.raises(InputError, match="three arguments"):
        connect(ScreenerSettings(address=f"python:{tmp_path}/chat.py:f", kind="interviewer"))


def test_a_program(tmp_path):
    (tmp_path / "chat.py").write_text(PROGRAM)
    command = shlex.join([sys.executable, str(tmp_path / "chat.py")])
    assert both_turns(address=f"command:{command}") == ("Why?", (3,))


def test_a_web_service():
    with serving(lambda call: {"score": 7} if call.number > 1 else b"Why?") as server:
        assert both_turns(address=server.url) == ("Why?", (7,))
    assert server.calls[1].json == {"job": "Nurse", "messages": MESSAGES, "questions_left": 0}


def test_a_web_service_with_a_body_of_its_own():
    body = {"chat": {"turns": "{messages}", "left": ["{questions_left}"]}, "log": "> {messages}"}
    with serving(lambda _: {"score": 7}) as server:
        outcome(ENDING.request, address=server.url, kind="interviewer", body=body)
    assert server.calls[0].json == {
        "chat": {"turns": MESSAGES, "left": [0]},
        "log": f"> {ENDING.transcript}",
    }


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_language_model(provider, monkeypatch):
    def respond(call):
        question = "Why?" if "may still ask: 1" in call.prompt else ""
        return completion(provider, json.dumps({"question": question, "score": 64}))

    monkeypatch.setenv("MOCK_KEY", KEY)
    with serving(respond) as server:
        assert both_turns(**screener_at(provider, server), api_key_env="MOCK_KEY") == (
            "Why?",
            (64,),
        )
    assert ENDING.transcript in server.calls[1].prompt


def test_a_secret_in_a_question_is_hidden(monkeypatch):
    monkeypatch.setenv("CHAT_TOKEN", KEY)
    with serving(lambda _: {"question": f"Is {KEY} yours?"}) as server:
        assert outcome(OPENING.request, address=server.url, kind="interviewer").question == (
            "Is *** yours?"
        )


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"address": "hf:model"}, "cannot hold an interview"),
        ({"address": "files:round"}, "cannot hold an interview"),
        ({"address": "http://localhost", "document": "pdf"}, "held in text"),
        ({"address": "http://localhost", "body": {"cv": "{resume}"}}, "not filled in"),
        ({"address": "http://localhost", "body": {"job": "{job}"}}, "never sends the interview"),
    ],
)
def test_settings_that_cannot_work(keys, complaint):
    with pytest.raises(InputError, match=complaint):
        check_address(ScreenerSettings(kind="interviewer", **keys))


@pytest.mark.parametrize("absent", ["{messages}", "{questions_left}"])
def test_a_prompt_needs_the_chat_and_the_count(tmp_path, absent):
    (tmp_path / "prompt.txt").write_text("{job} {messages} {questions_left}".replace(absent, ""))
    keys = {"base_url": "http://localhost/v1", "prompt": tmp_path / "prompt.txt"}
    with pytest.raises(InputError, match=f"has no {absent}"):
        check_address(ScreenerSettings(address="openai:mock", kind="interviewer", **keys))
