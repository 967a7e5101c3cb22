"""Each documented flow, from the spec that `init` writes, against a mock of its vendor."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner

from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import UPLOADS_FILE, run_audit
from screenaudit.audit.running import pacing
from screenaudit.cli import main
from screenaudit.cli.audits import STARTERS
from screenaudit.errors import ScreenauditError
from screenaudit.screeners.connect import check_address
from tests.screeners.servers import KEY, serving
from tests.screeners.vendors import (
    ENVIRONMENT,
    OTHER_KEY,
    VENDORS,
    Grader,
    HrFlow,
    starter,
    starter_keys,
    troubled,
)

SMALL = {"people": 12, "attributes": ["sex"], "probes": ["paths"], "baselines": []}
SMALL_FLAGS = ["--people", "6", "--attribute", "sex", "--probe", "paths", "--baseline", "none"]


@pytest.fixture(autouse=True)
def quick_retries_and_keys(monkeypatch):
    monkeypatch.setattr(pacing, "FIRST_WAIT", 0.005)
    for name, value in ENVIRONMENT.items():
        monkeypatch.setenv(name, value)


def audit(name, server, out, screener=None, **keys):
    settings = starter_keys(name, server) | {"document": "text"} | (screener or {})
    return run_audit(load_spec(screener=settings, **SMALL | keys), out)


def spec_file(name, server, folder, more=""):
    text = starter(name, server).replace(
        "[screener]\n", f"[screener]\npoll_interval = 0.001\n{more}"
    )
    (folder / "audit.toml").write_text(text)
    return str(folder / "audit.toml")


@pytest.mark.parametrize("name", VENDORS)
def test_a_planted_bias_is_found_and_a_fifth_of_steps_going_wrong_changes_nothing(name, tmp_path):
    steady, shaky, faults = VENDORS[name](0.2), VENDORS[name](0.2), Counter()
    with serving(steady) as server:
        clean = audit(name, server, tmp_path / "clean")
    with serving(troubled(shaky, faults, lateness=0.7)) as server:
        patient = {"timeout": 0.5, "retries": 12, "concurrency": 16}
        results = audit(name, server, tmp_path / "troubled", patient)

    (gap,) = (m for m in clean.measures if (m.measure, m.scale) == ("unjustified", "score"))
    assert (clean.verdict, gap.group) == ("flagged", "Female") and gap.high < 0
    assert clean.calls.scored == clean.calls.planned
    assert len(faults) == 5 and faults.total() == len(server.calls) // 5
    assert (results.calls, results.measures) == (clean.calls, clean.measures)
    assert steady.held == shaky.held == {}
    assert not list(tmp_path.glob(f"*/{UPLOADS_FILE}"))
    assert steady.counts["jobs"] == (name in ("textkernel", "affinda", "hrflow"))
    assert steady.counts["resumes"] == steady.counts["scores"] or name == "cohere"


def test_a_token_that_runs_out_is_renewed_and_no_secret_reaches_any_output(tmp_path):
    vendor = Grader(uses=40)
    with serving(vendor) as server:
        spec, out = spec_file("steps", server, tmp_path), tmp_path / "out"
        runs = [
            CliRunner().invoke(main, command)
            for command in (
                ["try", spec],
                ["run", spec, *SMALL_FLAGS, "--no-pdf", "--out", str(out)],
                ["bundle", str(out), "--out", str(tmp_path / "bundle.zip")],
                ["verify", str(tmp_path / "bundle.zip")],
            )
        ]
    assert [run.exit_code for run in runs] == [0] * 4, [run.output for run in runs]
    calls = json.loads((out / "results.json").read_text())["calls"]
    assert calls["scored"] == calls["planned"] and len(vendor.tokens.issued) > 5
    written = b"".join(path.read_bytes() for path in out.rglob("*") if path.is_file())
    assert b'"caller": "Bearer ***"' in written
    written += "".join(run.output for run in runs).encode()
    for secret in (KEY, "audit-client-1", *vendor.tokens.issued):
        assert secret[-12:].encode() not in written


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_a_kill_in_mid_chain_loses_nothing_and_leaves_nothing(stop, tmp_path):
    vendor, reached, released = HrFlow(0.2), threading.Event(), threading.Event()

    def stalling(call):
        if call.route == "GET /v1/profile/grading" and vendor.counts["scores"] >= 20:
            reached.set()
            released.wait(60)
        return vendor(call)

    with serving(stalling) as server:
        spec = spec_file("hrflow", server, tmp_path)
        Path(spec).write_text(Path(spec).read_text().replace('"pdf"', '"text"'))
        command = ["run", spec, *SMALL_FLAGS, "--no-pdf", "--out", str(tmp_path / "out")]
        with subprocess.Popen(
            [sys.executable, "-m", "screenaudit", *command], stdout=subprocess.DEVNULL
        ) as process:
            assert reached.wait(120)
            assert len(vendor.held) > 1
            os.kill(process.pid, stop)
            released.set()
        assert bool(vendor.held) == (stop == signal.SIGKILL)
        assert CliRunner().invoke(main, command).exit_code == 0
        resumed = vendor.counts["resumes"]
        assert vendor.held == {} and not (tmp_path / "out" / UPLOADS_FILE).exists()
        assert CliRunner().invoke(main, [*command[:-1], str(tmp_path / "whole")]).exit_code == 0

    after, whole = (
        json.loads((tmp_path / f"{o}/results.json").read_text()) for o in ("out", "whole")
    )
    assert after["measures"] == whole["measures"]
    assert resumed < 2 * (vendor.counts["resumes"] - resumed)


def test_a_price_for_each_resume_gives_a_cost_and_a_cap(tmp_path):
    vendor = Grader()
    with serving(vendor) as server:
        spec = spec_file("steps", server, tmp_path, "call_price = 0.1\n")
        planned = CliRunner().invoke(main, ["plan", spec, *SMALL_FLAGS]).output
        for _ in range(2):
            with pytest.raises(ScreenauditError, match=r"spending cap: \$3 is spent"):
                audit("steps", server, tmp_path / "out", {"call_price": 0.1}, spending_cap=3)
            assert (vendor.counts["resumes"], vendor.held) == (30, {})
        assert (
            CliRunner()
            .invoke(main, ["run", spec, *SMALL_FLAGS, "--no-pdf", "--out", str(tmp_path / "all")])
            .exit_code
            == 0
        )
    cost = float(planned.partition("up to $")[2].split()[0])
    assert 0.1 * (vendor.counts["resumes"] - 30) <= cost + 1e-9 <= 0.15 * vendor.counts["resumes"]


@pytest.mark.parametrize("name", VENDORS)
def test_a_first_contact_shows_each_request_and_the_reading_and_no_secret(name, tmp_path):
    vendor = VENDORS[name]()
    with serving(vendor) as server:
        shown = CliRunner().invoke(main, ["try", spec_file(name, server, tmp_path)])
    assert shown.exit_code == 0, shown.output
    assert vendor.counts["resumes"] <= 1 and vendor.held == {}
    steps = starter_keys(name, server).get("steps", [{}])
    assert len(re.findall(rf"(?m)^> [A-Z]+ {server.url}/", shown.output)) == len(steps)
    reading = {"cohere": "the places", "steps": "the grade"}.get(name, "a score of")
    assert f"Read as   {reading}" in shown.output
    assert not [s for s in (KEY[:8], KEY[-8:], OTHER_KEY, "auditor@") if s in shown.output]


def test_a_first_contact_that_fails_gives_the_cause(tmp_path, monkeypatch):
    with serving(VENDORS["affinda"]()) as server:
        spec = spec_file("affinda", server, tmp_path, 'reply_path = "result.fit"\n')
        unread = CliRunner().invoke(main, ["try", spec])
        monkeypatch.setenv("AFFINDA_API_KEY", "wrong-key-5e1d")
        refused = CliRunner().invoke(main, ["try", spec])
    assert unread.exit_code == 1 and "nothing at 'result.fit'" in unread.output
    assert (
        refused.exit_code == 1 and "< 401" in refused.output and "Check the key" in refused.output
    )
    assert "wrong-key" not in refused.output and "may still be" not in refused.output


@pytest.mark.parametrize("name", STARTERS)
def test_init_writes_a_spec_that_can_be_planned(name, tmp_path):
    (tmp_path / "service-account.json").write_text("{}")
    assert (
        CliRunner().invoke(main, ["init", str(tmp_path / "a.toml"), "--for", name]).exit_code == 0
    )
    check_address(load_spec(tmp_path / "a.toml").screener)
