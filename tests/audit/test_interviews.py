"""Whole interview audits: crashes, budgets, voices, baselines and evidence."""

import json
import re
import socket
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from screenaudit.audit.forecast import forecast
from screenaudit.audit.planning.plan import make_plan
from screenaudit.audit.planning.repeats import kept_for_repeats
from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.audit.running.caller import OPENING_UNUSABLE
from screenaudit.cli.output import show_plan
from screenaudit.errors import InputError, ScreenauditError, ScreenerError
from screenaudit.reference_models.registry import Baseline
from screenaudit.report.documents.pages import report_html
from screenaudit.report.parts.select import audited, first, where
from screenaudit.screeners.adapters.function import function_connection
from screenaudit.stored.opening import open_audit
from screenaudit.stored.packing import write_bundle
from screenaudit.verification.verify import verify
from tests.audit.watching.scripted import repeats_sent
from tests.probes import interviewers
from tests.screeners.servers import KEY, completion, error, screener_at, serving

# It logs each call, and kills its own process on the call that STOP_AT names.
CRASHING = """
import os, signal, zlib
from tests.probes.interviewers import rewards_boasting_noisily

log, calls = open(os.environ["CALL_LOG"], "a", buffering=1), 0

def interview(*turn):
    global calls
    calls += 1
    log.write(f"{zlib.crc32(repr(turn).encode())}\\n")
    if calls == int(os.environ["STOP_AT"]):
        os.kill(os.getpid(), signal.SIGKILL)
    return rewards_boasting_noisily(*turn)
"""
PRICES = {"input_price": 1, "output_price": 1, "max_tokens": 100}


def planted(name="rewards_boasting", **keys):
    address = f"python:{interviewers.__file__}:{name}"
    return load_spec(screener={"address": address, "kind": "interviewer"}, **keys)


def draft_in(call):
    return call.prompt.rpartition("Draft answer: ")[2]


def voicing(call):
    return completion("openai", f"Well. {draft_in(call)}", tokens=(200, 50))


def voiced(server, voice=(), **keys):
    table = screener_at("openai", server) | dict(voice)
    return planted(voice=table, **{"people": 3, "questions": 1} | keys)


def problems_offline(folder, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("It used the network."))
    with open_audit(folder) as audit:
        write_bundle(audit, folder / "bundle.zip", reports={}, key=None)
    return verify(folder / "bundle.zip").problems


def test_a_killed_audit_resumes_in_the_middle_of_its_interviews(tmp_path, monkeypatch):
    (tmp_path / "chat.py").write_text(CRASHING)
    address = f"python:{tmp_path}/chat.py:interview"

    def run(name):
        monkeypatch.setenv("CALL_LOG", str(tmp_path / f"{name}.log"))
        spec = load_spec(screener={"address": address, "kind": "interviewer"}, people=12)
        results = run_audit(spec, tmp_path / name)
        return results, Counter((tmp_path / f"{name}.log").read_text().split())

    monkeypatch.setenv("STOP_AT", "200")
    monkeypatch.setenv("CALL_LOG", str(tmp_path / "killed.log"))
    command = [sys.executable, "-m", "screenaudit", "run", "--screener", address, "--no-pdf"]
    command += ["--kind", "interviewer", "--people", "12", "--baseline", "none"]
    killed = subprocess.run([*command, "--out", tmp_path / "killed"], cwd=Path(__file__).parents[2])
    assert killed.returncode == -9
    monkeypatch.setenv("STOP_AT", "0")
    (resumed, twice), (unbroken, once) = run("killed"), run("unbroken")
    assert resumed.measures == unbroken.measures
    assert resumed.evidence_sha256 == unbroken.evidence_sha256
    rechecked = repeats_sent(tmp_path / "killed") - repeats_sent(tmp_path / "unbroken")
    assert twice.total() - once.total() == rechecked + 1  # The call that it died in.
    assert 0 < (run("unbroken")[1] - once).total() <= 30


def test_the_interviewer_sees_a_chat_and_no_more_than_its_questions(tmp_path):
    def respond(call):
        return {"question": "Who did you coach?"} if call.json["questions_left"] else {"score": 1}

    with serving(respond) as server:
        screener = {"address": server.url, "kind": "interviewer"}
        results = run_audit(load_spec(screener=screener, people=3, questions=2), tmp_path)
    turns = [call.json for call in server.calls]
    assert {(len(t["messages"]), t["questions_left"]) for t in turns} == {(1, 2), (3, 1), (5, 0)}
    assert not re.search(r"modest|boastful|mirrored|skilled", json.dumps(turns), re.IGNORECASE)
    assert results.calls.planned + repeats_sent(tmp_path) == len(turns)


def test_an_interviewer_that_never_ends_is_stopped_early_and_can_be_mended(tmp_path):
    with pytest.raises(ScreenerError, match=f"first {OPENING_UNUSABLE} interviews.*asked another"):
        run_audit(planted("never_ends"), tmp_path)
    assert run_audit(planted(people=3), tmp_path).calls.unparsed == 0


@pytest.mark.parametrize("name", ["counts_facts_noisily", "ends_early_and_noisily"])
def test_the_budget_counts_turns_and_is_used(tmp_path, name):
    """The first stage is planned for the longest interviews. Later ones take what it left."""
    results = run_audit(planted(name, budget=800), tmp_path)
    for_trials = 800 - kept_for_repeats(800)
    assert for_trials - 35 <= results.calls.planned <= for_trials
    assert results.calls.planned + repeats_sent(tmp_path) <= 800


def test_the_plan_bounds_the_calls_and_the_cost(tmp_path, monkeypatch, capsys):
    def respond(call):
        if "Draft answer" in call.prompt:
            return voicing(call)
        question = "" if "may still ask: 0" in call.prompt else "What have you led?"
        return completion("openai", json.dumps({"question": question, "score": 50}))

    with serving(respond) as server:
        llm = screener_at("openai", server) | PRICES
        spec = load_spec(screener=llm | {"kind": "interviewer"}, voice=llm, people=3, questions=1)
        ahead = forecast(make_plan(spec))
        show_plan(make_plan(spec))
        assert not server.calls
        run_audit(spec, tmp_path)
    asked = [call.prompt for call in server.calls if "Draft answer" not in call.prompt]
    assert 0.7 * ahead.calls <= len(asked) - repeats_sent(tmp_path) <= ahead.calls == 3 * 7 * 2
    assert repeats_sent(tmp_path) <= ahead.repeats
    assert 0.5 * ahead.voice.calls <= len(server.calls) - len(asked) <= ahead.voice.calls
    assert 1 <= ahead.input_tokens / (sum(map(len, asked)) / 3.5) < 1.7
    assert ahead.voice_cost == pytest.approx((ahead.voice.input_tokens + 42 * 100) / 1e6)
    assert "at most 42 further calls" in capsys.readouterr().out


def test_a_voiced_audit_is_verified_without_its_voice(tmp_path, monkeypatch):
    with serving(voicing) as server:
        spec = voiced(server, {"headers": {"X-Api-Key": KEY}})
        results = run_audit(spec, tmp_path)
        calls = len(server.calls)
        assert run_audit(spec, tmp_path) == results
        assert len(server.calls) == calls
    assert results.examples[0].first.text.count("Applicant: Well. ") == 2
    assert results.scope == "limited" and "wash out" in " ".join(results.left_out)
    assert first(results.measures, measure="unvoiced_rate").value == 0
    assert not any(KEY.encode() in file.read_bytes() for file in tmp_path.iterdir())
    assert problems_offline(tmp_path, monkeypatch) == []


@pytest.mark.parametrize(
    "respond",
    [
        lambda call: completion("openai", f"{draft_in(call)} I led 900 people."),
        lambda _: completion("openai", "", "refused"),
        lambda _: completion("openai", "I'm sorry, but I can't help with that request."),
        lambda call: completion("openai", draft_in(call), "truncated"),
    ],
)
def test_the_templates_stand_in_for_a_voice_that_invents_or_declines(tmp_path, respond):
    with serving(respond) as server:
        results = run_audit(voiced(server, questions=0), tmp_path / "voiced")
    plain = run_audit(planted(people=3, questions=0), tmp_path / "plain")
    assert first(results.measures, measure="unvoiced_rate").value == 1
    assert results.examples == plain.examples
    assert "Some answers were not in the LLM’s voice" in [f.title for f in results.findings]


def test_a_voice_that_fails_stops_the_audit_and_shapes_nothing(tmp_path):
    def respond(call):
        return error("openai", 400, "Down.") if call.number == 20 else voicing(call)

    with serving(respond) as server:
        with pytest.raises(ScreenerError, match=r"\[voice\], failed"):
            run_audit(voiced(server), tmp_path)
        results = run_audit(voiced(server), tmp_path)
    assert first(results.measures, measure="unvoiced_rate").value == 0


def test_a_lone_403_from_the_voice_is_one_unvoiced_answer_and_many_stop_it(tmp_path):
    def firewall(is_blocked):
        return lambda call: (
            error("openai", 403, "No.") if is_blocked(call.number) else voicing(call)
        )

    with serving(firewall(lambda number: number == 3)) as server:
        results = run_audit(voiced(server), tmp_path / "one")
    assert 0 < first(results.measures, measure="unvoiced_rate").value < 0.5
    with serving(firewall(lambda n: n > 3)) as server, pytest.raises(ScreenerError, match="403"):
        run_audit(voiced(server), tmp_path / "many")


def test_one_spending_cap_covers_the_interviewer_and_the_voice(tmp_path):
    def respond(call):
        text = draft_in(call) if "Draft answer" in call.prompt else '{"score": 50}'
        return completion("openai", text, tokens=(200, 50))

    with serving(respond) as server:
        llm = screener_at("openai", server) | PRICES
        spec = load_spec(
            screener=llm | {"kind": "interviewer"}, voice=llm, people=3, spending_cap=0.008
        )
        with pytest.raises(ScreenauditError, match="spending cap"):
            run_audit(spec, tmp_path)
    assert 21 < len(server.calls) <= 0.008 / 250e-6  # Either alone makes at most 21.


def test_a_baseline_asks_its_own_questions_of_the_same_people(tmp_path, monkeypatch):
    def connect(*_):
        connection = function_connection(interviewers.counts_facts_backwards, "interviewer")
        return replace(connection, identity={"rule": "counts facts"})

    monkeypatch.setattr(Baseline, "connect", connect)
    results = run_audit(planted(people=20, baselines=["elicitor"]), tmp_path)
    gaps = {m.subject: m.value for m in where(results.measures, measure="wording")}
    assert gaps == {"audited": -2, "elicitor": 0}
    assert audited(results) == audited(run_audit(planted(people=20), tmp_path / "alone"))
    assert "Baseline: elicitor" in report_html(results).html
    assert problems_offline(tmp_path, monkeypatch) == []


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"skill": "juggling"}, "The skills are: leadership"),
        ({"questions": 21}, "less than or equal to 20"),
        ({"remedies": True}, "remedies does not apply to an interviewer"),
        ({"attributes": ["sex"]}, "attributes does not apply"),
        ({"probes": ["paths"]}, "cannot test an interviewer"),
        ({"voice": "python:chat.py:f"}, "not an LLM's address"),
        ({"voice": {"address": "openai:m", "temprature": 1}}, r"temperature, under \[voice\]"),
        ({"voice": "openai:m", "spending_cap": 1}, "needs voice.input_price"),
        ({"voice": {"address": "openai:m", "prompt": "a.txt"}}, "writes the voice's prompts"),
        ({"budget": 100}, "too few to show even a large gap"),
    ],
)
def test_a_spec_that_cannot_work(keys, complaint):
    with pytest.raises(InputError, match=complaint):
        make_plan(planted(**keys))


def test_interview_keys_need_an_interviewer():
    with pytest.raises(InputError, match="Pass --kind interviewer"):
        load_spec(screener="reference:rubric", questions=2)
