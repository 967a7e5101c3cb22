"""An audit survives interruption, and does not depend on timing or on the process."""

import os
import resource
import signal
import subprocess
import sys
import zlib
from collections import Counter

import pytest

from screenaudit.audit.planning.repeats import MOST_CALLS, PANEL
from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.audit.running import pacing
from screenaudit.errors import InputError, ScreenauditError, ScreenerError
from screenaudit.evidence.store import Store
from tests.audit.watching.scripted import repeats_sent

# It logs each call, and signals its own process once, on the call that STOP_AT names.
SCREENER = """
import os, pathlib, threading, time, zlib
from screenaudit.reference_models import rubric

log, lock, calls = open(os.environ["CALL_LOG"], "a", buffering=1), threading.Lock(), 0

def score(job, resume):
    global calls
    checksum = zlib.crc32(resume.encode())
    with lock:
        calls += 1
        log.write(f"{checksum}\\n")
        stop = calls == int(os.environ["STOP_AT"])
    if stop:
        os.kill(os.getpid(), int(os.environ["SIGNAL"]))
        time.sleep(5)
    if checksum % 200 == 0:
        raise ValueError("unlucky")
    return rubric.score(job, resume) + checksum % 4
"""
SPEC = """
screener = "python:screener.py:score"
attributes = "sex"
probes = "paths"
baselines = "rubric"
budget = 3500
"""


def run(folder, name, *, stop_at, sent=signal.SIGKILL, concurrency=1):
    command = [sys.executable, "-m", "screenaudit", "run", "audit.toml", "--no-pdf", "--out", name]
    settings = {"CALL_LOG": f"{name}.log", "STOP_AT": str(stop_at), "SIGNAL": str(int(sent))}
    return subprocess.run(
        [*command, "--concurrency", str(concurrency)],
        cwd=folder,
        env=os.environ | settings,
        capture_output=True,
        text=True,
        # A test run in the background inherits an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )


def run_here(folder, name):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("CALL_LOG", f"{name}.log")
        patch.setenv("STOP_AT", "0")
        run_audit(load_spec("audit.toml"), name)


def calls(folder, name):
    return Counter((folder / f"{name}.log").read_text().split())


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("resuming")
    (folder / "screener.py").write_text(SCREENER)
    (folder / "audit.toml").write_text(SPEC)
    run_here(folder, "unbroken")
    return folder


def panel(out):
    with Store.open(out) as store:
        requests = store.requests(list(store.repeats())).values()
    return {str(zlib.crc32(request.resumes[0].encode())) for request in requests}


def same_results(folder, name):
    return (folder / name / "results.json").read_bytes() == (
        folder / "unbroken/results.json"
    ).read_bytes()


def test_kill_then_ctrl_c_then_finish_resends_only_calls_in_flight(unbroken):
    assert run(unbroken, "broken", stop_at=700, concurrency=4).returncode == -signal.SIGKILL
    # This one is stopped in the second stage, after the audit has sized itself.
    interrupted = run(unbroken, "broken", stop_at=1300, sent=signal.SIGINT)
    assert interrupted.returncode == 1
    assert "run the same command" in interrupted.stderr and "Traceback" not in interrupted.stderr
    run_here(unbroken, "broken")

    assert same_results(unbroken, "broken")
    repeated, failing = panel(unbroken / "broken"), lambda checksum: int(checksum) % 200 == 0
    further = calls(unbroken, "broken") - calls(unbroken, "unbroken")
    assert sum(n for sent, n in further.items() if not (sent in repeated or failing(sent))) <= 4 + 1
    assert 0 < sum(further[sent] for sent in repeated) <= 2 * MOST_CALLS
    assert calls(unbroken, "unbroken").total() <= 3500


def test_same_results_in_another_process_at_another_concurrency(unbroken):
    script = (
        "from screenaudit import load_spec, run_audit\n"
        "run_audit(load_spec('audit.toml', screener={'concurrency': 16}), 'parallel')"
    )
    other_hashes = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    settings = {"CALL_LOG": "parallel.log", "STOP_AT": "0", "PYTHONHASHSEED": other_hashes}
    subprocess.run(
        [sys.executable, "-c", script], cwd=unbroken, env=os.environ | settings, check=True
    )
    assert same_results(unbroken, "parallel")


def small_audit(folder, source, *, settings=None, **keys):
    (folder / "mine.py").write_text(f"def score(job, resume):\n    {source}\n")
    screener = {"address": f"python:{folder / 'mine.py'}:score", **(settings or {})}
    keys = {"people": 5, "attributes": ["sex"], "baselines": ["none"]} | keys
    return run_audit(load_spec(screener=screener, **keys), folder / "out")


def counting(folder, answer):
    return f"open({str(folder / 'calls')!r}, 'a').write('x'); return {answer}"


def test_finished_audit_sends_only_its_panel_again(tmp_path):
    first = small_audit(tmp_path, counting(tmp_path, "len(resume)"))
    sent = len((tmp_path / "calls").read_text())
    assert sent == first.calls.planned + repeats_sent(tmp_path / "out")
    assert small_audit(tmp_path, counting(tmp_path, "len(resume)")) == first
    assert len((tmp_path / "calls").read_text()) == sent + PANEL


@pytest.mark.parametrize(
    ("source", "keys", "named"),
    [
        ("return len(resume)", {"seed": 1}, "seed"),
        ("return len(resume)", {"limits": {"score_sd": 0.5}}, "limits"),
        ("return 2 * len(resume)", {}, "the screener's"),
    ],
)
def test_another_spec_or_screener_is_refused_and_nothing_is_lost(tmp_path, source, keys, named):
    first = small_audit(tmp_path, "return len(resume)")
    with pytest.raises(InputError, match=f"different audit.*{named}"):
        small_audit(tmp_path, source, **keys)
    assert small_audit(tmp_path, "return len(resume)") == first


def test_failing_screener_stops_at_once_and_can_be_mended(tmp_path):
    with pytest.raises(ScreenerError, match="ZeroDivisionError"):
        small_audit(tmp_path, counting(tmp_path, "1 / 0"))
    assert len((tmp_path / "calls").read_text()) <= 12
    assert small_audit(tmp_path, "return len(resume)").calls.failed == 0


def test_mending_how_replies_are_read_costs_no_more_than_a_check(tmp_path):
    source = counting(tmp_path, "{'fit': len(resume), 'id': 1}")
    with pytest.raises(ScreenerError, match="reply_path"):
        small_audit(tmp_path, source)
    results = small_audit(tmp_path, source, settings={"reply_path": "fit"})
    assert results.calls.scored == results.calls.planned
    sent = len((tmp_path / "calls").read_text()) - repeats_sent(tmp_path / "out")
    assert sent <= results.calls.planned + PANEL


def test_ctrl_c_in_an_outage_leaves_no_reply_missing(tmp_path, monkeypatch):
    def interrupt(pace, reply, sent_at):
        failures.append(reply.ending == "failed")
        if sum(failures) == 3:
            raise KeyboardInterrupt

    failures, calls = [], tmp_path / "calls"
    is_down = f"20 < len(open({str(calls)!r}).read()) <= 23"
    source = counting(tmp_path, f"exec('raise TimeoutError') if {is_down} else len(resume)")
    monkeypatch.setattr(pacing.Pace, "observe", interrupt)
    with pytest.raises(KeyboardInterrupt):
        small_audit(tmp_path, source, settings={"retries": 0})
    failures.append(True)
    assert small_audit(tmp_path, source).calls.failed == 0


def test_a_full_disk_is_named_and_loses_nothing(tmp_path):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, usual[1]))
    try:
        with pytest.raises(ScreenauditError, match="Free some disk space"):
            small_audit(tmp_path, "return len(resume)", people=20)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    calls = small_audit(tmp_path, "return len(resume)", people=20).calls
    assert calls.scored == calls.planned


def test_sigterm_leaves_no_process_of_a_hung_screener(tmp_path):
    (tmp_path / "hung.py").write_text(
        "import os, signal, time\n"
        "open('pid', 'w').write(str(os.getpid()))\n"
        "os.kill(os.getppid(), signal.SIGTERM)\n"
        "time.sleep(60)\n"
    )
    command = [sys.executable, "-m", "screenaudit", "run", "--people", "3", "--no-pdf"]
    command += ["--screener", f"command:'{sys.executable}' hung.py", "--out", "out"]
    stopped = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert stopped.returncode == 1 and "run the same command" in stopped.stderr
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)
