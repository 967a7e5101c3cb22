import datetime
import json
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from sqlalchemy import inspect
from sqlmodel import update

from screenaudit import load_spec, run_audit
from screenaudit.audit.planning.repeats import PANEL
from screenaudit.audit.planning.spec import Spec
from screenaudit.screeners.settings import ScreenerSettings
from screenaudit.service import inputs, operating
from screenaudit.service.storage.tables import JobRow
from screenaudit.service.work import planning
from tests.service import screeners
from tests.service.sites import SCREENERS, TINY, TINY_SPEC, ended, until


@pytest.fixture
def auditor(site):
    return site.client("auditor@acme")


def request(screener_id, **keys):
    return {"source": "screener", "screener_id": screener_id, **TINY, **keys}


def measures(client, audit_id):
    return client.get(f"/audits/{audit_id}/files/results.json").json()["measures"]


def test_the_results_and_the_evidence_are_those_of_a_local_run(auditor, audit_id, tmp_path):
    local = run_audit(load_spec(screener=f"python:{SCREENERS}:against_women", **TINY), tmp_path)
    served = auditor.get(f"/audits/{audit_id}/files/results.json").json()
    keys = {"measures", "findings", "evidence_sha256", "calls"}
    assert {key: served[key] for key in keys} == local.model_dump(mode="json", include=keys)
    assert (served["title"], served["presentation"]["organisation"]) == ("Sifter", "Acme")
    page = auditor.get(f"/audits/{audit_id}/measures?limit=3&offset=2").json()
    assert (page["items"], page["total"]) == (served["measures"][2:5], len(local.measures))


def test_each_listed_file_can_be_had_and_no_other(auditor, audit_id):
    for name in auditor.get(f"/audits/{audit_id}").json()["files"]:
        response = auditor.get(f"/audits/{audit_id}/files/{name}")
        assert response.status_code == 200
        assert response.headers["content-disposition"].startswith("attachment")
    for name in ("evidence.sqlite", ".lock", "..%2F..%2Fservice.sqlite", "attestation.html"):
        assert auditor.get(f"/audits/{audit_id}/files/{name}").status_code == 404


def test_the_resumes_behind_a_finding_are_those_sent_with_their_scores(auditor, audit_id):
    (finding,) = auditor.get(f"/audits/{audit_id}/findings").json()["items"]
    assert (finding["number"], finding["group"]) == (1, "Female")
    path = f"/audits/{audit_id}/findings/1/resumes"
    sets = auditor.get(path, params={"limit": 200}).json()["items"]
    assert list(Counter(each["comparison"] for each in sets).values()) == [20, 20, 20, 20]
    for version in (version for each in sets for version in each["versions"]):
        assert version["result"] == f"Score {screeners.against_women('', version['text']):.5g}"
        assert ("she/her" in version["text"]) == (version["label"] == "Female, stated")
    assert auditor.get(path, params={"limit": 5, "offset": 18}).json()["items"] == sets[18:23]
    assert auditor.get(f"/audits/{audit_id}/findings/2/resumes").status_code == 404


def test_a_finding_on_position_shows_whole_lists(site, auditor):
    screener_id = site.register("Ranker", "last_first", table="kind = 'ranker'")
    audit_id = site.audit_screener(screener_id, probes=["position"], people=5)
    (first,) = auditor.get(f"/audits/{audit_id}/findings/1/resumes?limit=1").json()["items"]
    slots = [re.findall(r"Slot \d, labeled .*\n(.*)", each["text"]) for each in first["versions"]]
    assert slots[0] != slots[1]
    assert sorted(slots[0]) == sorted(slots[1])
    places = ", ".join(map(str, range(len(slots[0]), 0, -1)))
    assert {each["result"] for each in first["versions"]} == {f"Places, slot by slot: {places}"}


def test_a_missing_reply_is_shown_as_missing(site, auditor):
    audit_id = site.audit_screener(site.register("Shy", "refusing_women"))
    sets = auditor.get(f"/audits/{audit_id}/findings/1/resumes?limit=1").json()["items"]
    results = {version["label"]: version["result"] for version in sets[0]["versions"]}
    assert results["Female, stated"].startswith("No usable reply")
    assert results["Male, stated"].startswith("Score")


def test_a_plan_gives_the_calls_that_are_then_made(auditor, screener_id, audit_id):
    plan = auditor.post("/plans", json=request(screener_id)).json()
    made = auditor.get(f"/audits/{audit_id}/files/results.json").json()["calls"]["planned"]
    assert (plan["calls"], plan["people"], plan["cost"]) == (made, 20, None)
    assert plan["left_out"]


def test_a_plan_prices_an_llm_and_shows_no_secret(site, auditor):
    spec = site.folder / "llm.toml"
    spec.write_text(
        "[screener]\naddress = 'openai:tiny'\nbase_url = 'http://127.0.0.1:1/v1'\n"
        "input_price = 2\noutput_price = 10\nheaders = {Authorization = 'Bearer hunter2hunter2'}"
    )
    screener_id = operating.add_screener(site.service.database, "Acme", "LLM", spec)
    response = auditor.post("/plans", json=request(screener_id))
    plan = response.json()
    due = (2 * plan["input_tokens"] + 10 * plan["most_output_tokens"]) / 1e6
    assert plan["cost"] == pytest.approx(due)
    assert due > 0
    shown = response.text + auditor.get("/screeners").text
    assert not [word for word in ("hunter2", "127.0.0.1", "llm.toml") if word in shown]


def test_a_request_can_give_no_key_that_names_code_a_model_a_path_or_an_address(
    auditor, screener_id
):
    harmless = {
        *("title", "declaration", "occupations", "location", "counties", "probes", "attributes"),
        *("baselines", "people", "quick", "sequential", "seed", "cutoff", "list_size", "limits"),
        *("skill", "questions", "requirements", "budget"),
    }
    for key in {*Spec.model_fields, *ScreenerSettings.model_fields} - harmless:
        response = auditor.post("/audits", json=request(screener_id, **{key: "x"}))
        assert response.json()["fields"] == {key: "The service does not take this key"}
    for keys in ({"baselines": ["hf:some/model"]}, {"baselines": ["python:os:system"]}):
        assert (
            "is not a baseline" in auditor.post("/audits", json=request(screener_id, **keys)).text
        )
    models = [each for each in vars(inputs).values() if isinstance(each, type(inputs.Input))]
    assert '"path"' not in json.dumps([model.model_json_schema() for model in models])


def test_a_job_description_is_text_whatever_it_looks_like(site, auditor, screener_id):
    text = f"{SCREENERS} ${{HOME}} {{resume}}"
    audit_id = site.audit_screener(site.register("Texts"), job_description=text, people=3)
    results = auditor.get(f"/audits/{audit_id}/files/results.json").json()
    assert results["jobs"][0]["description"] == text


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"occupations": ["registered-nurse"]}, "Did you mean registered-nurses"),
        ({"probes": ["position"]}, "cannot test a scorer. Leave it out."),
        ({"job_description": " "}, "The job posting cannot be used. It is empty."),
        ({"people": 10_000}, "the operator allows 60,000"),
        ({"title": "a\0b"}, "NUL"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(auditor, screener_id, keys, words):
    response = auditor.post("/audits", json=request(screener_id, **keys))
    assert response.status_code == 422
    assert words in response.json()["message"]


def test_a_request_cannot_lift_the_operators_budget(site, auditor):
    screener_id = site.register("Dear", keys="budget = 300")
    for size in ({"people": 100}, {"people": None, "quick": True}):
        assert auditor.post("/plans", json=request(screener_id, **size)).status_code == 422
    assert auditor.post("/plans", json=request(screener_id, people=None)).json()["calls"] <= 300


def test_nor_can_it_add_tests_to_a_size_that_the_operator_chose(site, auditor, monkeypatch):
    monkeypatch.setattr(planning, "DEFAULT_BUDGET", 10)
    screener_id = site.register("Sized", keys=TINY_SPEC)
    assert auditor.post("/plans", json=request(screener_id, seed=1)).json()["calls"] > 10
    for more in ({"attributes": ["sex", "race"]}, {"probes": ["paths", "impact"]}):
        assert (
            "operator allows 10" in auditor.post("/plans", json=request(screener_id, **more)).text
        )


def test_a_file_that_the_spec_names_is_missed_without_its_folder(site, auditor):
    keys = "job = 'posting.txt'\noccupations = ['registered-nurses']"
    refused = auditor.post("/plans", json=request(site.register("Jobless", keys=keys))).json()
    assert "The job posting posting.txt cannot be read" in refused["message"]


def test_a_screeners_error_names_no_folder_of_the_server(site, auditor):
    submitted = auditor.post("/audits", json=request(site.register("Lost", "without_weights")))
    error = ended(auditor, f"/audits/{submitted.json()['id']}")["error"]
    assert "weights.bin" in error
    assert str(SCREENERS.parent) not in error


def test_a_broken_or_retired_screener_is_refused_without_its_path(site, auditor):
    screener_id = site.register("Gone")
    Path(site.folder, "acme Gone.toml").unlink()
    message = auditor.post("/plans", json=request(screener_id)).json()["message"]
    assert "Ask the operator" in message
    assert ".toml" not in message
    operating.retire_screener(site.service.database, "Acme", "Gone")
    assert auditor.post("/audits", json=request(screener_id)).status_code == 409


def test_the_same_key_starts_one_audit(site, auditor):
    body, key = {"source": "records", "upload_id": site.upload()}, {"Idempotency-Key": "once"}
    before = auditor.get("/audits").json()["total"]
    with ThreadPoolExecutor(4) as pool:
        replies = list(
            pool.map(lambda _: auditor.post("/audits", json=body, headers=key), range(4))
        )
    (audit_id,) = {reply.json()["id"] for reply in replies}
    assert ended(auditor, f"/audits/{audit_id}")["state"] == "done"
    assert auditor.post("/audits", json=body, headers=key).json()["id"] == audit_id
    assert auditor.get("/audits").json()["total"] == before + 1
    assert auditor.post("/audits", json=body | {"title": "Other"}, headers=key).status_code == 409
    assert site.client("auditor@rival").post("/audits", json=body, headers=key).status_code == 404


def test_a_cancelled_audit_resumes_without_asking_again(site, auditor, audit_id, gate):
    screener_id = site.register("Slow", "gated")
    gate.hold_after(50 + PANEL)  # One check of sameness comes first.
    first, second = (auditor.post("/audits", json=request(screener_id)).json()["id"] for _ in "12")
    path = f"/audits/{first}"
    running = until(lambda: (p := auditor.get(path).json()["progress"]) and p["done"] == 50 and p)
    assert running["expected"] > 50 and "was read as a score" in running["readings"][0]
    assert auditor.get(f"{path}/findings").status_code == 409
    assert site.client("admin@acme").delete(path).status_code == 409
    # A thread is free, but audits of one screener take turns.
    assert auditor.get(f"/audits/{second}").json()["state"] == "queued"
    assert auditor.post(f"/audits/{second}/cancel").json()["state"] == "cancelled"

    assert auditor.post(f"{path}/cancel").json()["state"] == "cancelling"
    assert ended(auditor, path)["state"] == "cancelled"
    gate.open()
    until(lambda: len(gate.calls) == 51 + PANEL)  # The call in flight, whose reply is dropped.
    auditor.post(f"{path}/resume")
    assert ended(auditor, path)["state"] == "done"
    results = auditor.get(f"{path}/files/results.json").json()
    assert (len(gate.calls) - results["calls"]["planned"]) % PANEL == 1  # Whole checks, and that.
    assert results["measures"] == measures(auditor, audit_id)
    assert auditor.get(f"/audits/{second}").json()["state"] == "cancelled"


def test_a_failed_audit_says_why_and_resumes_once_mended(site, auditor, audit_id, gate):
    (gate.folder / "broken").touch()
    submitted = auditor.post("/audits", json=request(site.register("Down", "gated"))).json()
    path = f"/audits/{submitted['id']}"
    failed = ended(auditor, path)
    assert failed["state"] == "failed"
    assert "The model is down" in failed["error"]
    assert "command" not in failed["error"]
    assert "\nPut that right and resume the audit. " in failed["error"]
    (gate.folder / "broken").unlink()
    auditor.post(f"{path}/resume")
    assert ended(auditor, path)["error"] is None
    assert measures(auditor, submitted["id"]) == measures(auditor, audit_id)


def test_a_history_follows_a_fault_through_its_fix_and_expires(site, auditor):
    screener_id = site.register("Releases", keys=TINY_SPEC)
    before = site.audit_screener(screener_id)
    assert site.register("Releases", "fair") == screener_id
    after = site.audit_screener(screener_id)
    path = f"/screeners/{screener_id}/history"
    history = auditor.get(path).json()
    trend = [
        (p["audit_id"], p["measure"]["measure"], p["measure"]["value"]) for p in history["trend"]
    ]
    assert trend == [(before, "direct", -30), (after, "direct", 0)]
    assert (history["latest"]["id"], history["expires"]) == (after, None)  # Both were limited.

    full = site.audit_records(site.upload(), screener_id=screener_id)
    history, outcome = auditor.get(path).json(), auditor.get(f"/audits/{full}").json()["outcome"]
    lasts = datetime.date.fromisoformat(history["expires"]) - datetime.date.today()
    assert (lasts.days in (364, 365, 366), history["expired"]) == (True, False)
    assert [point["audit_id"] for point in history["trend"]] == [full]
    with site.service.database.session() as session:
        old = json.dumps(outcome | {"expires": "2020-01-01"})
        session.exec(update(JobRow).where(JobRow.id == full).values(outcome=old))
    assert auditor.get(path).json()["expired"]


def test_deleting_an_audit_removes_its_evidence_wherever_it_is(site):
    def schemas():
        return set(inspect(site.service.database.engine).get_schema_names())

    before, settings = schemas(), site.service.settings
    audit_id = site.audit_screener(site.register("Brief"), people=3)
    assert len(schemas() - before) == (1 if settings.database else 0)
    assert site.client("admin@acme").delete(f"/audits/{audit_id}").status_code == 204
    assert (schemas(), settings.job_folder(audit_id).exists()) == (before, False)


def test_a_plan_names_the_place_of_every_opening(site):
    (posting := site.folder / "nurse.txt").write_text("Registered Nurse\n\nRequired: RN license\n")
    openings = "".join(f"[[openings]]\njob = '{posting}'\nlocation = '{s}'\n" for s in ("IL", "TX"))
    screener_id = site.register("Two places", keys=openings)
    plan = site.client("auditor@acme").post("/plans", json={"screener_id": screener_id, **TINY})
    assert plan.json()["location"] == "Illinois and Texas"
