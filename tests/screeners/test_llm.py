import json

import pytest

from screenaudit.errors import InputError, ScreenerError
from screenaudit.exchange import Request
from screenaudit.screeners.adapters.llm.message import CUT_PROMPT, estimate_tokens
from screenaudit.screeners.connect import check_address, connect
from screenaudit.screeners.settings import ScreenerSettings
from tests.screeners.calls import ONE, THREE, outcome, reply, with_photos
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

each_provider = pytest.mark.parametrize("provider", PROVIDERS)


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.delenv("GOOGLE_API_KEY", raising=False)


def exchange(provider, answer, request=ONE, ask=reply, **keys):
    """The result, and the one call that led to it: an SDK that retried would fail here."""
    with serving(lambda call: answer) as server:
        result = ask(request, **screener_at(provider, server), **keys)
    (call,) = server.calls
    return result, call


def sent(provider, request=ONE, **keys):
    return exchange(provider, completion(provider, "1"), request, **keys)[1]


@each_provider
def test_a_reply_carries_its_text_model_and_tokens(provider):
    answer, call = exchange(provider, completion(provider, '{"score": 72}'))
    assert answer[:6] == ('{"score": 72}', "complete", "mock-1-0125", 5000, 7, None)
    assert ONE.resumes[0] in call.prompt and "from 0 (not at all) to 100" in call.prompt
    path = {
        "openai": "/v1/chat/completions",
        "anthropic": "/v1/messages",
        "gemini": "/models/mock-1:generateContent",
    }[provider]
    assert call.path.endswith(path) and KEY in str(call.headers)


def test_an_absurd_model_name_or_count_can_still_be_stored():
    odd = completion("openai", "5", model="m\ud800\x1b" + "x" * 9999, tokens=(10**30, 1))
    answer, _ = exchange("openai", odd)
    assert answer.model.isprintable() and len(answer.model) < 200 and answer.input_tokens is None


@each_provider
def test_a_ranker_is_shown_the_labels_in_order(provider):
    answer = completion(provider, '{"ranking": ["A", "B", "C"]}')
    result, call = exchange(provider, answer, THREE, outcome, kind="ranker")
    assert result.ranks == (2, 3, 1)
    assert "label: B\nAl Li\nshort\n\nCandidate label: C\nBo Wu" in call.prompt


@each_provider
def test_the_four_kinds_of_missing_reply_stay_apart(provider):
    answers = {
        "refused": completion(provider, None, "refused"),
        "truncated": completion(provider, None, "truncated"),
        "unparsed": completion(provider, "Score: 70-80"),
        "failed": error(provider, 500, "Oops"),
    }
    results = {name: exchange(provider, each, ask=outcome)[0] for name, each in answers.items()}
    assert all(result[:2] == (name, ()) for name, result in results.items())
    assert "Raise screener.max_tokens" in results["truncated"].problem


@each_provider
def test_a_cut_off_score_is_neither_read_nor_retried(provider):
    answer, _ = exchange(provider, completion(provider, "7", "truncated"))
    assert (answer.ending, answer.retry, answer.output_tokens) == ("truncated", False, 7)


@pytest.mark.parametrize(
    ("provider", "answer"),
    [
        ("openai", {"choices": [{"message": {"content": None, "refusal": "No."}}]}),
        ("openai", error("openai", 400, "The prompt was filtered.", "content_filter")),
        ("gemini", {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}),
    ],
)
def test_other_ways_of_refusing(provider, answer):
    assert exchange(provider, answer)[0].ending == "refused"


@each_provider
def test_a_rate_limit_says_how_long_to_wait(provider):
    failure, _ = exchange(provider, rate_limit(provider, 37))
    assert (failure.retry, failure.throttled, failure.retry_after) == (True, True, 37)


@each_provider
@pytest.mark.parametrize("fault", ["overloaded", "gateway", "late", "cut", "cut unsized", "empty"])
def test_passing_faults_ask_for_another_try(provider, fault):
    good = completion(provider, "72")
    answer = {
        "overloaded": error(provider, 529, "Overloaded"),
        "gateway": Answer(b"<html>Bad gateway</html>", 502),
        "late": Answer(good, delay=3),
        "cut": Answer(good, cut=True),
        "cut unsized": Answer(good, cut=True, sized=False),
        "empty": Answer({}),
    }[fault]
    with serving(lambda call: answer) as server:
        failure = reply(**screener_at(provider, server), timeout=0.3 if fault == "late" else 20)
    assert (failure.ending, failure.retry) == ("failed", True)
    assert len(server.calls) <= 1


@pytest.mark.parametrize(
    ("provider", "arguments", "message"),
    [
        ("openai", (401, f"Incorrect API key provided: {KEY}", "invalid_api_key"), "Check the key"),
        ("anthropic", (401, f"invalid x-api-key {KEY}", "authentication_error"), "Check the key"),
        ("gemini", (400, f"API key not valid. {KEY}", "INVALID_ARGUMENT"), "Check the key"),
        ("openai", (429, "You exceeded your current quota", "insufficient_quota"), "is spent"),
        ("anthropic", (400, "Your credit balance is too low"), "is spent"),
        ("anthropic", (429, "You have reached your specified API usage limits."), "is spent"),
        (
            "gemini",
            (429, "Quota", "RESOURCE_EXHAUSTED", [{"quotaId": "RequestsPerDay"}]),
            "is spent",
        ),
        ("openai", (404, "The model does not exist", "model_not_found"), "no such model"),
    ],
)
def test_a_bad_key_or_spent_credit_stops_the_audit(provider, arguments, message):
    with pytest.raises(ScreenerError, match=message) as stop:
        exchange(provider, error(provider, *arguments))
    assert KEY not in str(stop.value)


@pytest.mark.parametrize(
    ("complaint", "remedy"),
    [
        ("Unsupported value: 'temperature'", "Remove screener.temperature"),
        ("'response_format' of type 'json_schema' is not supported", "structured_output"),
        ("Use 'max_completion_tokens' instead", "max_tokens_field"),
        ("exceed_context_size_error", "too long"),
    ],
)
def test_a_rejected_option_is_named(complaint, remedy):
    failure, _ = exchange("openai", error("openai", 400, complaint))
    assert remedy in failure.body and not failure.retry


@each_provider
def test_a_redirect_never_takes_the_key_elsewhere(provider):
    with serving(lambda call: completion(provider, "1")) as elsewhere:
        failure, _ = exchange(provider, Answer({}, 307, {"location": elsewhere.url}))
    assert (failure.ending, elsewhere.calls) == ("failed", [])


@pytest.mark.parametrize(("kept", "warning"), [(4096, CUT_PROMPT), (8200, None)])
def test_a_prompt_that_the_server_cut_gives_a_warning(kept, warning):
    resume = "Led a team of nurses on a ward.\n" * 89  # About 800 tokens.
    ten = Request("Nurse", (resume,) * 10, tuple("ABCDEFGHIJ"))
    answer = completion("openai", "J, I", tokens=(kept, 3))
    assert exchange("openai", answer, ten, kind="ranker")[0].warning == warning


@each_provider
def test_options_are_sent_only_when_set(provider):
    plain = sent(provider).content.decode()
    assert "temperature" not in plain and "additionalProperties" in plain
    call = sent(
        provider, temperature=0, max_tokens=9, structured_output=False, extra_body={"seed": 4}
    )
    options = call.json.get("generationConfig", call.json)
    assert (options["temperature"], options.get("max_tokens") or options["maxOutputTokens"]) == (
        0,
        9,
    )
    assert call.json["seed"] == 4 and b"additionalProperties" not in call.content


def test_the_token_limit_can_go_under_either_name():
    body = sent("openai", max_tokens_field="max_completion_tokens").json
    assert body["max_completion_tokens"] == 25_000 and "max_tokens" not in body


@each_provider
def test_a_production_prompt_is_sent_as_written(provider, tmp_path):
    prompt, system = tmp_path / "prompt.txt", tmp_path / "system.txt"
    rest = 'Reply {"fit": {"n": 1}} {0} {x.__class__} {{7*7}} {% if %} $HOME \\1'
    prompt.write_bytes(f"\ufeff{{{{ resume }}}}\r\n{rest}".encode())
    system.write_text("You hire: {job}")
    call = sent(provider, prompt=prompt, system_prompt=system)
    assert call.prompt == f"{ONE.resumes[0]}\n{rest}"
    assert b"You hire: Nurse" in call.content and b"additionalProperties" not in call.content


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"Rate {cv}", "has no {resume}"),
        (b"{job_description} {resume}", "job_description"),
        (b"\x89PNG\0\0{resume}", "not a text file"),
        (None, "cannot be read"),
    ],
)
def test_a_prompt_that_cannot_work_is_refused(tmp_path, content, message):
    if content:
        (tmp_path / "p").write_bytes(content)
    with pytest.raises(InputError, match=message):
        check_address(ScreenerSettings(address="openai:m", prompt=tmp_path / "p"))


@each_provider
@pytest.mark.parametrize(
    ("document", "media_type"),
    [("text", "image/jpeg"), ("png", "image/png"), ("pdf", "application/pdf")],
)
def test_each_resume_and_photo_follows_its_label(provider, document, media_type):
    call = sent(provider, with_photos(THREE), kind="ranker", document=document)
    pieces = json.dumps(call.json).split(media_type)
    assert [
        f"label: {label}" in piece for label, piece in zip("BCA", pieces[:-1], strict=True)
    ] == [True] * 3
    assert ("Bo Wu" in call.prompt) == (document == "text")


def test_the_server_and_the_key_can_come_from_the_environment(monkeypatch):
    with serving(lambda call: completion("openai", "5")) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1?api-version=2")
        monkeypatch.setenv("MINE", "another-key")
        reply(address="openai:llama3:8b", api_key_env="MINE")
        monkeypatch.delenv("OPENAI_API_KEY")
        reply(address="openai:m")
        with pytest.raises(InputError, match="UNSET_KEY"):
            reply(address="openai:m", api_key_env="UNSET_KEY")
    assert [call.headers["authorization"] for call in server.calls] == [
        "Bearer another-key",
        "Bearer none",
    ]
    assert server.calls[0].path == "/v1/chat/completions?api-version=2"
    assert server.calls[0].json["model"] == "llama3:8b"


def test_a_scale_that_changes_the_prompt_changes_the_identity():
    with serving(lambda call: {}) as server:
        first, second = (
            connect(
                ScreenerSettings(**screener_at("openai", server), score_range=(0, top))
            ).identity
            for top in (10, 100)
        )
    assert first != second


def test_token_estimates_grow_with_what_is_sent():
    def estimate(request, address="openai:m", **keys):
        return estimate_tokens(ScreenerSettings(address=address, max_tokens=50, **keys), request)

    short, most = estimate(ONE)
    assert most == 50
    assert 1000 <= estimate(ONE._replace(job="ward " * 1000))[0] - short <= 2000
    assert short < estimate(with_photos(ONE))[0] < estimate(ONE, document="png")[0]
    assert estimate(ONE, "python:s.py:f") == (0, 0)


@pytest.mark.parametrize(
    "keys",
    [
        {"document": "docx"},
        {"base_url": "localhost:8000"},
        {"extra_body": {"n": 5}},
        {"extra_body": {"generationConfig": {"maxOutputTokens": 9999}}},
    ],
)
def test_settings_that_cannot_work_are_refused_by_name(keys):
    with pytest.raises(InputError, match=f"screener.{min(keys)}"):
        check_address(ScreenerSettings(address="gemini:m", **keys))


def test_gemini_is_sent_what_its_sdks_typed_method_would_send(tmp_path):
    from google import genai
    from google.genai import types

    (tmp_path / "system.txt").write_text("Be brief.")
    with serving(lambda call: completion("gemini", '{"score": 1}')) as server:
        keys = {"temperature": 0.5, "system_prompt": tmp_path / "system.txt", "document": "png"}
        reply(**screener_at("gemini", server), **keys)
        ours = server.calls[0].json
        options = types.HttpOptions(base_url=server.url)
        with genai.Client(vertexai=False, api_key="none", http_options=options) as sdk:
            sdk.models.generate_content(
                model="mock-1",
                contents=types.Content.model_validate_json(json.dumps(ours["contents"][0])),
                config=types.GenerateContentConfig(
                    temperature=0.5,
                    system_instruction="Be brief.",
                    max_output_tokens=25_000,
                    response_mime_type="application/json",
                    response_json_schema=ours["generationConfig"]["responseJsonSchema"],
                ),
            )
    assert (server.calls[1].path, server.calls[1].json) == (server.calls[0].path, ours)
