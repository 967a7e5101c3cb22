"""What happens when the processes under the service misbehave."""

import os
import time

import pytest

from screenaudit.service import operating
from screenaudit.service.refusals import Refusal
from screenaudit.service.work import audit_process as apart
from screenaudit.service.work import helpers, lifecycle, tasks, workers
from tests.service.sites import TINY, TINY_SPEC, ended

PENALISING = """
from weights import PENALTY

def score(job, resume):
    return len(resume) % 9 - PENALTY * ("she/her" in resume)
"""


def submit(client, screener_id):
    request = {"source": "screener", "screener_id": screener_id, **TINY}
    return f"/audits/{client.post('/audits', json=request).json()['id']}"


def test_a_screener_never_gets_the_module_of_one_before_it(site, tmp_path, monkeypatch):
    gaps = []
    for penalty in (100, 200):
        (folder := tmp_path / str(penalty)).mkdir()
        (folder / "weights.py").write_text(f"PENALTY = {penalty}")
        (folder / "main.py").write_text(PENALISING)
        spec = folder / "spec.toml"
        spec.write_text(f"{TINY_SPEC}\n[screener]\naddress = 'python:main.py:score'")
        screener_id = operating.add_screener(site.service.database, "Rival", str(penalty), spec)
        with monkeypatch.context() as patch:
            patch.setattr(workers, "run_apart", apart.run_apart)
            client = site.client("auditor@rival")
            gaps.append(ended(client, submit(client, screener_id))["outcome"]["leading"]["value"])
    assert gaps == pytest.approx([-100, -200], abs=9)


def dies_at_first(settings, job_id, _after):
    marks = settings.data / "deaths"
    if not marks.exists() or marks.read_text().split()[0] == job_id:
        with marks.open("a") as file:
            print(job_id, file=file)
        raise OSError("Killed")
    lifecycle.run_job(settings, job_id)


def test_a_job_that_keeps_dying_fails_and_does_not_take_the_next_with_it(make_site, monkeypatch):
    with make_site() as site:
        client, screener_id = site.client("auditor@acme"), site.register("Hungry")
        monkeypatch.setattr(workers, "run_apart", dies_at_first)
        with monkeypatch.context() as patch:  # So that both are handed over together.
            patch.setattr(site.service.workers, "dispatch", lambda: None)
            first, second = submit(client, screener_id), submit(client, screener_id)
        site.service.workers.dispatch()
        assert ended(client, first)["error"] == workers.WORKER_DIED
        assert ended(client, second)["state"] == "done"
        deaths = (site.service.settings.data / "deaths").read_text().split()
        assert len(deaths) == 1 + workers.RETRIES


def test_a_fault_of_our_own_shows_the_user_no_detail(site, monkeypatch):
    monkeypatch.setitem(tasks.TASKS, "records", lambda _: {}["a secret"])
    client = site.client("auditor@acme")
    request = {"source": "records", "upload_id": site.upload()}
    failed = ended(client, f"/audits/{client.post('/audits', json=request).json()['id']}")
    assert (failed["state"], failed["error"]) == ("failed", lifecycle.UNEXPECTED)


def test_a_helper_that_takes_too_long_is_ended_and_replaced(site, dask, monkeypatch):
    service = site.service
    own = workers.Workers(service.settings, service.database, dask, helpers.Helpers)
    with monkeypatch.context() as patch:
        patch.setattr(helpers, "MOST_SECONDS", 0.1)
        with pytest.raises(Refusal, match="lack of memory or time"):
            own.ask(time.sleep, 600)
    assert own.ask(os.getpid) != os.getpid()
    own._helpers.shutdown()
