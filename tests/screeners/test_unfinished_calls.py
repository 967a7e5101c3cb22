"""What each adapter makes of a call that looks answered and is not."""

import json
import shlex
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screenaudit.errors import ScreenerError
from screenaudit.screeners.adapters.llm import anthropic_api, gemini_api, openai_api
from screenaudit.screeners.adapters.llm.responses import read_response
from screenaudit.screeners.adapters.llm.server import Response
from screenaudit.screeners.settings import ScreenerSettings
from tests.screeners.calls import ONE, outcome, replies, reply
from tests.screeners.servers import KEY, PROVIDERS, Answer, completion, error, screener_at, serving

each_provider = pytest.mark.parametrize("provider", PROVIDERS)
PAGE = b"<!doctype html><title>Acme</title><p>Down for maintenance &amp; repairs</p>"


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("MOCK_KEY", KEY)


def at(provider, server):
    return screener_at(provider, server) | {"api_key_env": "MOCK_KEY"}


def answered(provider, answer, ask=reply, **keys):
    with serving(lambda call: answer) as server:
        return ask(**at(provider, server), **keys)


def ending_with(provider, text, reason):
    answer = completion(provider, text)
    if provider == "openai":
        answer["choices"][0]["finish_reason"] = reason
    elif provider == "gemini":
        answer["candidates"][0]["finishReason"] = reason
    else:
        answer["stop_reason"] = reason
    return answer


@each_provider
@pytest.mark.parametrize(
    "reason", ["insufficient_system_resource", "schema_enforcement_failed", None]
)
def test_a_finish_that_is_not_known_to_be_good_is_tried_again_and_billed(provider, reason):
    failure = answered(provider, ending_with(provider, "7", reason))
    assert (failure.ending, failure.retry, failure[3:5]) == ("failed", True, (5000, 7))
    assert (reason or "null") in failure.body


def test_other_servers_good_finishes_are_read():
    def scores(text, reason, **keys):
        return answered("openai", ending_with("openai", text, reason), outcome, **keys).scores

    assert scores("72", "eos") == scores('{"score": 72}', None) == (72,)
    assert scores("72", "normal", reply_ignore=["finish_reason=normal"]) == (72,)
    assert scores("72", None, reply_ignore=["finish_reason=null"]) == (72,)
    assert scores("7", "length", reply_ignore=["finish_reason"]) == ()


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.sampled_from(PROVIDERS),
    st.sampled_from(["7", "Score: 7", '{"score": 7}']),
    st.text(min_size=1).map("x{}".format) | st.integers() | st.sampled_from(["length", "tool_use"]),
)
def test_no_text_is_complete_without_a_good_finish(provider, text, reason):
    api = {"openai": openai_api, "anthropic": anthropic_api, "gemini": gemini_api}[provider]
    response = Response(200, {}, json.dumps(ending_with(provider, text, reason)))
    assert read_response(response, api, ScreenerSettings(address="openai:m")).ending != "complete"


@pytest.mark.parametrize("provider", ["http", *PROVIDERS])
def test_an_error_in_a_reply_with_status_200_is_that_error(provider):
    good = {"score": 0} if provider == "http" else completion(provider, "7")
    with pytest.raises(ScreenerError, match="credit or quota is spent"):
        answered(provider, {"error": {"code": 402, "message": "Insufficient credits"}})
    limited = answered(provider, good | {"error": {"code": 429, "message": "Slow down"}})
    assert (limited.ending, limited.retry, limited.throttled) == ("failed", True, True)
    assert answered(provider, good | {"success": False}, outcome).status == "failed"
    page = answered(provider, Answer(PAGE, headers={"content-type": "text/html"}), outcome)
    assert page.status == "failed" and "Down for maintenance & repairs" in page.problem


def test_an_error_beside_a_choices_text_voids_it():
    answer = completion("openai", "7")
    answer["choices"][0]["error"] = {"code": 502, "message": "The provider hung up."}
    failure = answered("openai", answer)
    assert (failure.ending, failure.retry, failure.output_tokens) == ("failed", True, 7)


def test_a_stray_404_is_a_failed_call():
    failure = answered("openai", Answer(b"Not found", 404))
    assert failure.ending == "failed" and "base_url" in failure.body


def test_a_web_service_that_only_accepts_the_work_has_given_no_score():
    for body in ({"status": "processing", "score": 0}, {"score": 0}):
        queued = answered("http", Answer(body, 202), outcome)
        assert queued[:2] == ("failed", ()) and "polled" in queued.problem
    assert answered("http", Answer(b"7", 206)).ending == "failed"
    assert answered("http", Answer(b"")).retry


def test_loose_json_without_a_stated_length_is_no_dropped_connection():
    answer = Answer(b'{"parts":{"skills":{"score":30},},"total":62}', sized=False)
    assert answered("http", answer, outcome, reply_path="total").scores == (62,)


@pytest.mark.parametrize("scheme", ["python", "command"])
def test_a_function_or_a_program_is_held_to_the_same(scheme, tmp_path):
    def address(fields):
        file = tmp_path / "screener.py"
        if scheme == "python":
            file.write_text(f"def f(job, resume): return {fields}")
            return f"python:{file}:f"
        file.write_text(f"import json\nwhile input(): print(json.dumps({fields}))")
        return f"command:{shlex.join([sys.executable, '-S', str(file)])}"

    quota = outcome(address=address({"success": False, "message": "Quota exceeded", "score": 0}))
    assert quota[:2] == ("failed", ()) and "Quota exceeded" in quota.problem
    with pytest.raises(ScreenerError, match="is spent"):
        reply(address=address({"error": {"code": 402}}))


def limit_of(call):
    options = call.json.get("generationConfig", call.json)
    return options.get("max_tokens") or options["maxOutputTokens"]


@pytest.mark.parametrize(
    ("provider", "status", "complaint"),
    [
        ("openai", 400, "max_tokens is too large: {}. This model supports at most 4096."),
        ("openai", 400, "The maximum context length is 6000 tokens. You requested more."),
        ("openai", 429, "Request too large for this model: Limit 6000, Requested 26000."),
        ("anthropic", 400, "max_tokens: {} > 4096, which is the maximum allowed."),
        ("gemini", 400, "It has a maxOutputTokens value of {}, but the range ends at 4097."),
    ],
)
def test_the_limit_suits_reasoning_and_is_lowered_once_for_a_smaller_model(
    provider, status, complaint
):
    def respond(call):
        if limit_of(call) > 4096:
            return error(provider, status, complaint.format(limit_of(call)))
        return completion(provider, "72")

    with serving(respond) as server:
        assert [each.body for each in replies(ONE, ONE, **at(provider, server))] == ["72", "72"]
    assert list(map(limit_of, server.calls)) == [25_000, 16_384, 8_192, 4_096, 4_096]


def test_a_prompt_that_is_too_long_lowers_no_other_calls_limit():
    def respond(call):
        if "long" in call.prompt:
            return error("openai", 400, "The maximum context length is 8192 tokens.")
        return completion("openai", "72")

    with serving(respond) as server:
        long, _ = replies(ONE._replace(job="long"), ONE, **at("openai", server))
    assert "too long" in long.body and limit_of(server.calls[-1]) == 25_000


def test_a_server_that_wants_the_limits_newer_name_gets_it():
    def respond(call):
        if "max_tokens" in call.json:
            return error("openai", 400, "'max_tokens' is not supported. Use max_completion_tokens.")
        return completion("openai", "72")

    with serving(respond) as server:
        assert [each.body for each in replies(ONE, ONE, **at("openai", server))] == ["72", "72"]
    assert [call.json.get("max_completion_tokens") for call in server.calls] == [None, 25e3, 25e3]


def test_a_latest_alias_goes_to_the_version_of_gemini_that_has_it():
    with serving(lambda call: completion("gemini", "72")) as server:
        reply(**at("gemini", server) | {"address": "gemini:gemini-flash-latest"})
    assert server.calls[0].path.startswith("/v1beta/")


@pytest.mark.parametrize(
    ("provider", "usage"),
    [
        ("openai", {"prompt_tokens": 500, "completion_tokens": 9, "total_tokens": 1309}),
        ("openai", {"prompt_tokens": 500, "completion_tokens": 9,
                    "completion_tokens_details": {"reasoning_tokens": 800}}),
        ("openai", {"prompt_tokens": 500, "completion_tokens": 809, "total_tokens": 1309,
                    "prompt_tokens_details": {"cached_tokens": 400},
                    "completion_tokens_details": {"reasoning_tokens": 800}}),
        ("anthropic", {"input_tokens": 50, "cache_creation_input_tokens": 50,
                       "cache_read_input_tokens": 400, "output_tokens": 809}),
        ("gemini", {"promptTokenCount": 500, "candidatesTokenCount": 9, "totalTokenCount": 1309}),
        ("gemini", {"promptTokenCount": 500, "cachedContentTokenCount": 400,
                    "candidatesTokenCount": 9, "thoughtsTokenCount": 800}),
    ],
)  # fmt: skip
def test_every_billed_token_is_counted_however_the_call_ends(provider, usage):
    billed = {"usageMetadata" if provider == "gemini" else "usage": usage}
    answers = [
        completion(provider, "7", end) | billed for end in ("complete", "truncated", "refused")
    ]
    answers += [billed, billed | {"error": "busy"}, Answer(billed, 500)]
    with serving(lambda call: answers[call.number - 1]) as server:
        results = replies(*[ONE] * len(answers), **at(provider, server))
    assert {(each.input_tokens, each.output_tokens) for each in results} == {(500, 809)}
