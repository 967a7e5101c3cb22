from types import SimpleNamespace

import pytest

from screenaudit.errors import InputError, ScreenerError
from screenaudit.screeners.adapters.llm import chat
from screenaudit.screeners.settings import ScreenerSettings
from tests.screeners.servers import (
    KEY,
    PROVIDERS,
    Answer,
    completion,
    error,
    rate_limit,
    screener_at,
    serving,
)

PROMPT = "Judge this: {job} {resume} ${HOME}"


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.delenv("GOOGLE_API_KEY", raising=False)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(chat, "time", SimpleNamespace(sleep=waited.append))
    return waited


def in_turn(*answers):
    return serving(lambda call: answers[min(call.number, len(answers)) - 1])


def ask(server, provider="openai", **keys):
    with chat.open_chat(ScreenerSettings(**screener_at(provider, server), **keys)) as send:
        return send(PROMPT)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_the_prompt_goes_as_written_with_no_schema_and_the_answer_comes_back(provider):
    with in_turn(completion(provider, "It is fair.")) as server:
        assert ask(server, provider, structured_output=True) == "It is fair."
    (call,) = server.calls
    assert call.prompt == PROMPT and b"schema" not in call.content.lower()


@pytest.mark.parametrize("ending", ["refused", "truncated"])
def test_a_refused_or_cut_answer_is_none_and_is_not_asked_again(ending):
    with in_turn(completion("openai", "It is", ending)) as server:
        assert ask(server) is None
    assert len(server.calls) == 1


def test_a_passing_failure_is_retried_after_the_wait_asked_for_up_to_a_minute(waits):
    limits = rate_limit("openai", 7), rate_limit("openai", 200)
    with in_turn(*limits, completion("openai", "Yes")) as server:
        assert ask(server) == "Yes"
    assert waits == [7, 60]


def test_retries_back_off_and_end_in_an_error_without_the_key(waits):
    with (
        in_turn(error("openai", 500, f"Broken for {KEY}")) as server,
        pytest.raises(ScreenerError, match="openai:mock-1 did not answer") as caught,
    ):
        ask(server, retries=2)
    assert len(server.calls) == 3 and waits == [0.5, 1] and KEY not in str(caught.value)


@pytest.mark.parametrize("status", [400, 401])
def test_a_lasting_failure_is_not_retried(status):
    with in_turn(error("openai", status, "No.")) as server, pytest.raises(ScreenerError):
        ask(server)
    assert len(server.calls) == 1


def test_a_key_in_an_answer_is_hidden():
    with in_turn(completion("openai", f"Your key is {KEY}.")) as server:
        answer = ask(server)
    assert answer.startswith("Your key is") and KEY not in answer


@pytest.mark.parametrize("address", ["python:a.py:f", "hf:some/model", "openai:", "gpt"])
def test_an_address_that_is_no_llm_s_is_refused(address):
    with pytest.raises(InputError, match="not an LLM's address"):
        chat.check_chat(ScreenerSettings(address=address))


def test_once_it_has_answered_a_lone_403_is_one_missing_answer():
    def firewall(call):
        return completion("openai", "Hello") if call.number in (1, 3) else Answer("Blocked", 403)

    with serving(firewall) as server:
        settings = ScreenerSettings(**screener_at("openai", server))
        with chat.open_chat(settings) as send:
            assert [send("Hi") for _ in range(8)] == ["Hello", None, "Hello", *[None] * 5]
            with pytest.raises(ScreenerError, match="403"):
                send("Hi")
