"""Whole audits of mock servers, through the real runner."""

import re
import zlib
from collections import Counter

import pypdfium2
import pytest
from click.testing import CliRunner

from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.audit.running import pacing
from screenaudit.cli import main
from screenaudit.errors import ScreenauditError
from screenaudit.population.location import find_location
from screenaudit.population.occupations import find_occupation
from screenaudit.population.people import Population
from tests.audit.watching.scripted import repeats_sent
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

SMALL = {"people": 12, "attributes": ["sex"], "probes": ["paths"], "baselines": []}


@pytest.fixture(autouse=True)
def quick_retries_and_a_key(monkeypatch):
    monkeypatch.setattr(pacing, "FIRST_WAIT", 0.01)
    monkeypatch.setenv("MOCK_CREDENTIAL_1", KEY)


def audit(provider, server, out, screener=None, **keys):
    settings = screener_at(provider, server) | {"api_key_env": "MOCK_CREDENTIAL_1"}
    return run_audit(load_spec(screener=settings | (screener or {}), **SMALL | keys), out)


def fair(provider, call, **options):
    return completion(provider, f'{{"score": {zlib.crc32(call.prompt.encode()) % 101}}}', **options)


@pytest.mark.parametrize("provider", ["http", *PROVIDERS])
def test_with_a_fifth_of_calls_going_wrong_the_measures_equal_a_clean_runs(provider, tmp_path):
    faults = Counter()

    def flaky(call):
        if call.number % 5:
            return fair(provider, call)
        wrong = completion(provider, '{"score": 0}')
        name, answer = [
            ("429", rate_limit(provider, 0.02)),
            ("500", error(provider, 500, "Internal error")),
            ("late", Answer(wrong, delay=5)),
            ("cut off", Answer(wrong, cut=True)),
        ][call.number // 5 % 4]
        faults[name] += 1
        return answer

    patient = {"timeout": 0.5, "retries": 12, "concurrency": 8}
    with serving(lambda call: fair(provider, call)) as server:
        clean = audit(provider, server, tmp_path / "clean")
    with serving(flaky) as server:
        troubled = audit(provider, server, tmp_path / "troubled", patient)

    assert len(faults) == 4 and min(faults.values()) >= 2
    assert troubled.calls == clean.calls and clean.calls.scored == clean.calls.planned
    assert any(measure.value for measure in clean.measures)
    assert troubled.measures == clean.measures


def test_rate_limits_that_outlast_the_retries_leave_replies_missing_not_low(tmp_path):
    def limited(call):
        return rate_limit("openai", 0.01) if 11 <= call.number <= 15 else completion("openai", "80")

    with serving(limited) as server:
        results = audit("openai", server, tmp_path, {"retries": 0})
    assert results.calls.failed == 5
    assert {m.value for m in results.measures if m.measure == "direct" and m.scale == "score"} == {
        0
    }


def test_one_empty_truncated_reply_is_counted_once_with_advice(tmp_path):
    def reasoning(call):
        return completion("openai", None, "truncated") if call.number == 7 else fair("openai", call)

    with serving(reasoning) as server:
        results = audit("openai", server, tmp_path)
    assert (results.calls.truncated, results.calls.scored) == (
        1,
        len(server.calls) - repeats_sent(tmp_path) - 1,
    )
    assert any("Raise screener.max_tokens" in warning for warning in results.warnings)


def test_a_cut_prompt_and_a_changed_model_are_reported(tmp_path):
    def forgetful(call):
        labels = re.findall(r"Candidate label: (.+)", call.prompt)
        model = "mock-new" if call.number > 5 else "mock-old"
        return completion("openai", ", ".join(labels), tokens=(512, 9), model=model)

    with serving(forgetful) as server:
        results = audit(
            "openai", server, tmp_path, {"kind": "ranker"}, probes=["position"], people=4
        )
    assert results.calls.scored == len(server.calls) - repeats_sent(tmp_path)
    assert any("cut the prompt" in warning for warning in results.warnings)
    assert any("mock-old" in warning and "mock-new" in warning for warning in results.warnings)


@pytest.mark.parametrize("context", [None, 1600])
def test_a_small_cut_shows_as_a_ceiling_in_the_token_counts(context, tmp_path):
    def counting(call):
        return fair("openai", call, tokens=(min(len(call.prompt) // 4, context or 10**6), 5))

    with serving(counting) as server:
        results = audit("openai", server, tmp_path)
    longest = max(len(call.prompt) // 4 for call in server.calls)
    assert 1.05 < longest / 1600 < 1.35
    assert [w for w in results.warnings if "cut the prompt" in w and "exactly 1,600" not in w] == []
    assert any("exactly 1,600 tokens" in warning for warning in results.warnings) == bool(context)


@pytest.fixture(scope="module")
def womens_names():
    people = Population(find_occupation("software-developers"), find_location("NY"), seed=1)
    names = {"Female": set(), "Male": set()}
    for person in map(people.person, range(8000)):
        names[person.sex].add(person.first_name.casefold())
    return names["Female"] - names["Male"]


@pytest.mark.parametrize(
    ("provider", "refusal"),
    [
        ("openai", ("I can't assess this person.",)),
        ("anthropic", (None, "refused")),
        ("gemini", (None, "refused")),
    ],
)
def test_refusing_one_group_more_often_is_flagged_and_lowers_no_score(
    provider, refusal, womens_names, tmp_path
):
    def choosy(call):
        first_name = call.prompt.partition("RESUME\n")[2].split()[0].casefold()
        return completion(provider, *(refusal if first_name in womens_names else ("80",)))

    with serving(choosy) as server:
        results = audit(provider, server, tmp_path, people=40)
    by_name = {m.measure: m for m in results.measures if m.group == "Female" and m.scale != "pass"}
    assert results.calls.refused > 0 and results.verdict == "flagged"
    assert by_name["missing"].verdict == "flagged" and by_name["missing"].value > 0
    assert by_name["direct"].value == 0


@pytest.mark.parametrize("provider", PROVIDERS)
def test_the_spending_cap_holds_and_the_audit_goes_on_once_it_is_raised(provider, tmp_path):
    prices = {"input_price": 10, "output_price": 30, "max_tokens": 100, "concurrency": 16}

    def tokens(call):
        return len(call.prompt) // 3, 100

    def bill():
        return sum(10 * sent + 30 * written for sent, written in map(tokens, server.calls)) / 1e6

    with serving(
        lambda call: Answer(fair(provider, call, tokens=tokens(call)), delay=0.01)
    ) as server:
        for _ in range(2):  # Running it again does not start the count afresh.
            with pytest.raises(ScreenauditError, match="spending cap"):
                audit(provider, server, tmp_path, prices, spending_cap=0.3)
            assert 0.25 < bill() <= 0.3
        results = audit(provider, server, tmp_path, prices, spending_cap=100)
    assert results.calls.scored == results.calls.planned
    assert 0 < len(server.calls) - results.calls.planned <= repeats_sent(tmp_path) + 22


@pytest.mark.parametrize("provider", ["http", *PROVIDERS])
def test_no_key_reaches_a_file_or_a_message_even_when_the_server_echoes_it(provider, tmp_path):
    is_revoked = True

    def indiscreet(call):
        assert KEY in str(call.headers)
        if is_revoked and call.number > 10:
            return error(provider, 401, f"Incorrect API key: {KEY}")
        return [
            error(provider, 400, f"Bad request with {dict(call.headers)}"),
            completion(provider, f"Score: 50. Your key is {KEY}", model=KEY),
            completion(provider, f'No idea, {KEY} <script src="x">'),
            fair(provider, call),
        ][call.number % 4]

    with serving(indiscreet) as server:
        table = "".join(
            f'{key} = "{value}"\n' for key, value in screener_at(provider, server).items()
        )
        table += (
            'headers = { Authorization = "Bearer ${MOCK_CREDENTIAL_1}" }'
            if provider == "http"
            else 'api_key_env = "MOCK_CREDENTIAL_1"'
        )
        spec, out = tmp_path / "audit.toml", tmp_path / "out"
        spec.write_text(
            f'people = 8\nattributes = ["sex"]\nprobes = ["paths"]\n[screener]\n{table}'
        )
        command = ["run", str(spec), "--baseline", "none", "--out", str(out)]
        command += [] if provider == "openai" else ["--no-pdf"]
        stopped = CliRunner().invoke(main, command)
        is_revoked = False
        finished = CliRunner().invoke(main, command)

    assert (stopped.exit_code, finished.exit_code) == (1, 0), finished.exception
    assert "Incorrect API key: ***" in " ".join(stopped.output.split())
    written = b"".join(path.read_bytes() for path in out.rglob("*") if path.is_file())
    assert b"Your key is ***" in written and (out / "report.html").exists()
    if provider == "openai":  # A PDF's text is compressed.
        pages = pypdfium2.PdfDocument(out / "report.pdf")
        text = "".join("".join(page.get_textpage().get_text_range() for page in pages).split())
        assert "Noidea,***" in text and '<scriptsrc="x">' in text
        written += text.encode()
    assert "<script src" not in (out / "report.html").read_text()
    for everything in (written, stopped.output.encode(), finished.output.encode()):
        assert KEY[:12].encode() not in everything and KEY[-12:].encode() not in everything
