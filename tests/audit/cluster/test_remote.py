"""Audits whose calls are made by two worker processes."""

import json
import os
import signal
import sys
import threading
import time
import zlib
from collections import Counter

import pytest
from click.testing import CliRunner
from distributed import Client

from screenaudit.audit.cluster import remote, worker
from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.audit.running.caller import Caller
from screenaudit.audit.running.spending import SPENT, Meter
from screenaudit.cli import main
from screenaudit.errors import InputError, ScreenauditError, ScreenerError
from screenaudit.evidence.store import Store
from screenaudit.exchange import Request
from tests.audit.watching.scripted import repeats_sent

SMALL = {"attributes": ["sex"], "probes": ["paths"], "people": 20, "baselines": ["none"]}
SECRET = "Zq81xLw0Pa77Tn3vB2"


@pytest.fixture(scope="module")
def client(dask_cluster):
    with Client(dask_cluster, set_as_default=False) as client:
        yield client


@pytest.fixture
def scheduler(client):
    client.wait_for_workers(2, timeout=120)  # An earlier test may have killed one.
    return client.scheduler.address


def spec_for(screener, **keys):
    return load_spec(screener=screener, **SMALL | keys)


def logged(home):
    """The process and the resume's checksum, for each call."""
    return [tuple(map(int, line.split())) for line in (home / "calls.log").read_text().splitlines()]


def worker_pids(client):
    return set(client.run(os.getpid).values())


def tasks_done(client):
    return client.run(lambda dask_worker: dask_worker.state.executed_count)


def set_on_workers(client, name, value, workers=None):
    def change():
        import os

        os.environ[name] = value

    client.run(change, workers=workers)


def test_a_killed_worker_costs_no_stored_reply_and_changes_no_result(
    home, client, scheduler, database, monkeypatch
):
    spec = spec_for("python:screeners.py:mortal", people=40)
    repeated, repeat = Counter(), Caller.repeat

    def counting(caller, requests):
        repeated.update(zlib.crc32(request.resumes[0].encode()) for request in requests)
        return repeat(caller, requests)

    def calls_besides_repeats():  # Which requests are repeated depends on the order of replies.
        return Counter(checksum for _, checksum in logged(home)) - repeated

    monkeypatch.setattr(Caller, "repeat", counting)
    local = run_audit(spec, "local")
    needed = calls_besides_repeats()
    repeated.clear()
    (home / "calls.log").unlink()
    (home / "wanted").touch()
    ours, stored, add = worker_pids(client), [], Store.add_replies
    at_the_kill = []

    def noting(store, subject, replies):
        add(store, subject, replies)
        keys = [key for key, _ in replies]
        stored.extend(zlib.crc32(r.resumes[0].encode()) for r in store.requests(keys).values())

    def kill_the_one_that_waits(_):
        for mark in home.glob("victim-*"):
            mark.unlink()
            pid = int(mark.name.partition("-")[2])
            assert pid in ours
            at_the_kill.extend(stored)
            os.kill(pid, signal.SIGKILL)

    monkeypatch.setattr(Store, "add_replies", noting)
    monkeypatch.setattr(remote, "BATCH", 16)
    spread = run_audit(
        spec, "spread", on_progress=kill_the_one_that_waits, database=database, scheduler=scheduler
    )

    assert 0 < len(at_the_kill) < len(stored) == needed.total()
    assert local.calls.failed > 0
    assert spread == local  # Measures, findings and the evidence hash.
    made = calls_besides_repeats()
    only_once = [checksum for checksum in at_the_kill if needed[checksum] == 1]
    assert only_once and {made[checksum] for checksum in only_once} == {1}
    assert made.total() - needed.total() <= 2 * 16
    assert ours <= {pid for pid, _ in logged(home)} and os.getpid() not in dict(logged(home))


@pytest.mark.parametrize(
    "keys",
    [
        {"screener": {"address": "reference:rubric", "kind": "ranker"}, "probes": ["position"]},
        {"screener": {"address": "python:screeners.py:interviewer", "kind": "interviewer"}},
    ],
)
def test_lists_and_interviews_give_the_results_of_a_local_run(home, scheduler, keys):
    spec = load_spec(people=20, baselines=["none"], **keys)
    assert run_audit(spec, "spread", scheduler=scheduler) == run_audit(spec, "local")


def test_a_rate_limit_and_the_calls_at_once_hold_across_workers(home, client, scheduler, api):
    full, refused, before = threading.Barrier(5, timeout=60), [], tasks_done(client)

    def on_call(number):
        if 50 <= number < 55:  # Five at once, which two workers can do only by overlapping calls.
            full.wait()
            if number == 50:
                refused.append(time.monotonic())
                return 429, {"retry-after": "3"}
            time.sleep(1.5)  # These succeed, on both workers, after the refusal has been heard.
        return None

    api.on_call = on_call
    results = run_audit(
        spec_for({"address": api.url, "concurrency": 5}, people=10), "out", scheduler=scheduler
    )
    assert [done - before[name] > 5 for name, done in tasks_done(client).items()] == [True, True]
    assert api.most_at_once == 5
    assert api.arrivals[54] - refused[0] >= 3
    assert results.calls.scored == results.calls.planned
    assert len(api.arrivals) == results.calls.planned + repeats_sent(home / "out") + 1


def test_the_spending_cap_holds_and_counts_the_calls_of_a_killed_worker(
    home, client, scheduler, api
):
    ours = worker_pids(client)

    def on_call(number):
        if number == 8:
            for pid in ours:
                os.kill(pid, signal.SIGKILL)

    api.on_call = on_call
    screener = {"address": "openai:m", "base_url": api.url, "input_price": 1, "output_price": 0}
    spec = spec_for(screener | {"retries": 0, "concurrency": 4}, spending_cap=0.03)
    with pytest.raises(ScreenauditError, match="spending cap"):
        run_audit(spec, "out", scheduler=scheduler)
    billed = len(api.arrivals) * api.INPUT_TOKENS / 1e6
    with Store.open(home / "out") as store:
        assert 0.02 < billed <= store.note(SPENT) + 1e-9 <= 0.03 + 2e-9
        endings = [reply.ending for _, reply, _ in store.replies("audited")]
    assert set(endings) == {"complete"} and len(endings) < len(api.arrivals)


def test_the_command_keeps_to_its_budget_and_finds_a_script_beside_it(home, scheduler):
    (home / "program.py").write_text(
        "import json, sys\n"
        "for request in map(json.loads, sys.stdin):\n"
        "    print('.', end='', file=open(sys.argv[1], 'a'), flush=True)\n"
        "    print(json.dumps({'id': request['id'], 'score': len(request['resume'])}), flush=True)"
    )
    (home / "audit.toml").write_text("budget = 300\nattributes = 'sex'\nprobes = 'paths'\n")
    screener = f"command:{sys.executable} program.py {home / 'dots'}"
    flags = ["--baseline", "none", "--no-pdf", "--out", "out", "--scheduler", scheduler]
    ran = CliRunner().invoke(main, ["run", "audit.toml", "--screener", screener, *flags])
    assert ran.exit_code == 0, ran.output
    calls = json.loads((home / "out" / "results.json").read_text())["calls"]
    assert 200 < calls["scored"] < len((home / "dots").read_text()) <= 300


def test_a_call_that_hangs_times_out_and_one_that_waits_its_turn_does_not(home, client, scheduler):
    settings = {"address": "python:screeners.py:hangs", "timeout": 0.5, "retries": 0}
    resumes = map(str, range(1000))
    slow = next(resume for resume in resumes if zlib.crc32(resume.encode()) % 100 == 1)
    with remote.open_remote(scheduler, spec_for(settings), Meter(None)) as connection:
        busy = client.map(time.sleep, [1.0, 1.1])
        requests = [Request("job", (resume,)) for resume in ("quick", slow, "unsent")]
        assert connection.held_until(requests[0]) > time.monotonic() + 1e6
        replies = connection.send(requests)
        client.gather(busy)
    assert [reply.body for reply in replies] == ["50", "No reply within 0.5 s."]


def test_secrets_reach_no_error_task_name_or_log(home, client, scheduler, api, dask_cluster):
    set_on_workers(client, "VENDOR_TOKEN", SECRET)
    api.on_call = lambda _: (400, {})
    told = []
    for screener in ("python:screeners.py:tells_a_secret", f"{api.url}/?signature={SECRET[::-1]}"):
        with pytest.raises(ScreenerError, match=r"\*\*\*") as caught:
            run_audit(spec_for(screener), "out", scheduler=scheduler)
        told += [caught.value, (home / "out" / "evidence.sqlite").read_bytes()]
    story = list(dask_cluster.scheduler.transition_log)
    assert any("screenaudit-" in str(entry) for entry in story)
    order = remote._Remote(client, scheduler, spec_for(screener))._order
    told += [story, order, client.get_scheduler_logs(), client.get_worker_logs()]
    assert SECRET not in repr(told) and SECRET[::-1] not in repr(told)


def test_workers_with_different_screeners_are_refused(home, client, scheduler, api):
    for address, model in zip(client.nthreads(), ("small", "large"), strict=True):
        set_on_workers(client, "VENDOR_MODEL", model, [address])
    api.on_call = lambda _: time.sleep(0.05)
    screener = {"address": api.url, "headers": {"X-Model": "${VENDOR_MODEL}"}}
    with (
        pytest.MonkeyPatch.context() as patch,
        pytest.raises(ScreenauditError, match="not all have the same screener"),
    ):
        patch.setenv("VENDOR_MODEL", "small")
        run_audit(spec_for(screener), "out", scheduler=scheduler)


def test_a_module_that_changed_under_the_workers_is_refused(home, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    order = remote._Remote(None, "", spec_for("python:vendors_module:score"))._order
    (home / "vendors_module.py").write_text("def score(job, resume): return 1")
    worker._connect(order)
    (home / "vendors_module.py").write_text("def score(job, resume): return 2")
    with pytest.raises(InputError, match="Restart the workers"):
        worker._connect(order)


def test_a_worker_that_cannot_open_the_screener_says_why(home, scheduler, monkeypatch):
    with pytest.raises(InputError, match=r"A worker could not open.*no function named 'absent'"):
        run_audit(spec_for("python:screeners.py:absent"), "out", scheduler=scheduler)
    monkeypatch.setattr(remote, "__version__", "0.0.0")
    with pytest.raises(InputError, match="same release"):
        run_audit(spec_for("python:screeners.py:plain"), "out", scheduler=scheduler)
    assert not (home / "out").exists()


def test_a_screener_that_kills_its_workers_stops_the_audit(
    home, scheduler, dask_cluster, monkeypatch
):
    monkeypatch.setattr(dask_cluster.scheduler, "allowed_failures", 0)
    settings = {"address": "python:screeners.py:deadly", "concurrency": 1}
    with pytest.raises(ScreenauditError, match="workers stopped"):
        run_audit(spec_for(settings), "out", scheduler=scheduler)
    with Store.open(home / "out") as store:
        assert store.replies("audited") == []
