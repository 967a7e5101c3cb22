"""Watching a screener, and an organisation's spending limit."""

import datetime
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from sqlmodel import update

from screenaudit.report.parts.words import long_date
from screenaudit.service import operating
from screenaudit.service.storage import ledger
from screenaudit.service.storage.tables import JobRow, SpendingRow, WatchRow, now
from tests.service.pages.browsing import Client, text
from tests.service.screeners import fair
from tests.service.sites import TINY, ended, until

CALL = 0.01  # Dollars: 1,000 tokens at $10 a million.


@pytest.fixture(scope="module")
def site(make_site):
    with make_site() as own:
        yield own


@pytest.fixture
def paid(site, monkeypatch, request):
    """A priced model on loopback, registered for an organisation of its own."""
    calls = []

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            calls.append(body := self.rfile.read(int(self.headers["content-length"])))
            prompt = json.loads(body)["messages"][-1]["content"]
            score = (fair("", str(prompt)) + len(body)) % 101  # Or the reply is unusable.
            message = {"role": "assistant", "content": json.dumps({"score": score})}
            choice = {"index": 0, "message": message, "finish_reason": "stop"}
            usage = {"prompt_tokens": 1000, "completion_tokens": 5, "total_tokens": 1005}
            reply = json.dumps({"model": "mock", "choices": [choice], "usage": usage}).encode()
            self.send_response(200)
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(reply)))
            self.end_headers()
            self.wfile.write(reply)

        def log_message(self, *_):
            pass

    monkeypatch.setenv("MOCK_KEY", "not-a-real-key")
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site.add_organisation("payer", "Payer")
        (spec := site.folder / "paid.toml").write_text(
            f"[screener]\naddress = 'openai:mock'\nbase_url = 'http://127.0.0.1:{server.server_port}'"
            "\napi_key_env = 'MOCK_KEY'\ninput_price = 10\noutput_price = 0\nconcurrency = 2"
        )
        yield operating.add_screener(site.service.database, "Payer", "Paid", spec), calls
        server.shutdown()


def after_checks(api, screener_id, count):
    def finished():
        history = api.get(f"/screeners/{screener_id}/history").json()
        return sum(bool(check["finished_at"]) for check in history["checks"]) == count and history

    return until(finished)


def fall_due(site):
    with site.service.database.session() as session:
        session.exec(update(WatchRow).values(next_at=now()))
    site.service.workers.dispatch()


def test_a_change_expires_the_audits_until_the_screener_is_tested_again(site, gate):
    api, client = site.client("auditor@acme"), Client(site, "auditor@acme")
    screener_id = site.register("Drifting", "updated")
    path = f"/screeners/{screener_id}"
    page = client.submit(client.open(path), "Watch this screener", {"every_days": "3"})
    assert "Checks wait until" in text(page)
    records = site.audit_records(site.upload(), screener_id=screener_id)
    audit_id, other = site.audit_screener(screener_id), site.audit_records(site.upload())
    whole, compared = (
        f"/{kind}/{api.post(f'/{kind}', json={'audit_ids': ids}).json()['id']}"
        for kind, ids in (("engagements", [other, audit_id]), ("comparisons", [other, records]))
    )
    assert [ended(api, each)["state"] for each in (whole, compared)] == ["done", "done"]

    history = after_checks(api, screener_id, 1)
    assert (history["checks"][0]["outcome"]["verdict"], history["expired"]) == ("consistent", False)
    wait = datetime.datetime.fromisoformat(history["watch"]["next_at"]) - now()
    assert round(wait / datetime.timedelta(days=1)) == 3
    assert history["audits"]["total"] == 2
    assert api.get(whole).json()["expired"] == [None, None]
    assert "expired" not in text(client.open(whole))

    (gate.folder / "update").touch()
    fall_due(site)
    history = after_checks(api, screener_id, 2)
    assert (history["checks"][0]["outcome"]["verdict"], history["expired"]) == ("different", True)
    assert history["expires"] == history["changed_at"][:10] == str(now().date())
    assert "Expired: the screener was found changed on" in text(client.open(path))
    for each in (audit_id, records):
        assert "This audit has expired" in text(client.open(f"/audits/{each}"))
    day = long_date(datetime.datetime.fromisoformat(history["changed_at"]))
    why = f"A check on {day} found that the screener has changed."
    for job, stems, who in (
        (whole, ["engagement"], "Part 2"),
        (compared, ["comparison"], "Audit B"),
        (f"/audits/{audit_id}", ["report", "regulator", "obstacles"], "This audit"),
    ):
        files = [api.get(f"{job}/files/{stem}.html").text for stem in stems]
        assert all(f"{who} has expired. {why}" in each for each in (*files, text(client.open(job))))
    for job in (whole, compared):
        assert api.get(job).json()["expired"] == [None, why]
        assert "1 audit has expired" in text(client.open(job.rpartition("/")[0]))
    assert "has changed since" in api.post(f"/audits/{audit_id}/explain").text
    assert "Find causes" not in (finding := text(client.open(f"/audits/{audit_id}/findings/1")))
    assert why in finding
    copy = ended(api, f"/audits/{api.post(f'/audits/{records}/explain').json()['id']}")
    assert (copy["state"], copy["expired"]) == ("done", why)
    assert api.get(f"{path}/history").json()["latest"]["id"] == audit_id

    fall_due(site)  # Nothing is spent on an audit that has expired.
    assert len(api.get(f"{path}/history").json()["checks"]) == 2
    site.audit_screener(screener_id)
    history = after_checks(api, screener_id, 3)
    assert (history["checks"][0]["outcome"]["verdict"], history["changed_at"]) == (
        "consistent",
        None,
    )
    assert history["expired"]  # The new audit's scope is limited.
    client.submit(client.open(path), "Stop watching")
    assert api.get(f"{path}/history").json()["watch"] is None


def test_a_check_keeps_to_its_calls_and_an_outage_is_no_change(site, gate):
    api, screener_id = (
        site.client("auditor@acme"),
        site.register("Counted", "gated", keys="budget = 400"),
    )
    path = f"/screeners/{screener_id}/watch"
    site.audit_screener(screener_id)
    assert "operator allows 400" in api.put(path, json={"calls": 401}).text
    before = len(gate.calls)
    api.put(path, json={"calls": 80})
    after_checks(api, screener_id, 1)
    assert len(gate.calls) - before == 80
    (gate.folder / "broken").touch()
    fall_due(site)
    history = after_checks(api, screener_id, 2)
    assert (history["checks"][0]["state"], history["changed_at"]) == ("failed", None)
    api.delete(path)


def test_the_limit_holds_across_audits_checks_and_deletions(site, paid):
    (screener_id, calls), api, database = paid, site.client("admin@payer"), site.service.database

    def spent():
        total = api.get("/spending").json()["spent"]
        assert total == pytest.approx(CALL * len(calls))
        return total

    operating.set_spending_limit(database, "Payer", 0.3)
    request = {"source": "screener", "screener_id": screener_id, **TINY, "people": 5}
    path = f"/audits/{api.post('/audits', json=request).json()['id']}"
    assert "organization’s limit" in ended(api, path)["error"]
    assert 0.2 < spent() <= 0.3

    operating.set_spending_limit(database, "Payer", 50)
    api.post(f"{path}/resume")
    audit = ended(api, path)
    assert (audit["state"], audit["spent"]) == ("done", pytest.approx(spent()))
    operating.set_spending_limit(database, "Payer", limit := spent() + 0.2)
    api.put(f"/screeners/{screener_id}/watch", json={"calls": 60})
    assert after_checks(api, screener_id, 1)["checks"][0]["state"] == "failed"
    assert audit["spent"] < spent() <= limit

    api.delete(path)
    operating.set_spending_limit(database, "Payer", total := spent())
    path = f"/audits/{api.post('/audits', json=request).json()['id']}"
    assert "spending limit for this month is used up" in ended(api, path)["error"]
    assert spent() == total
    assert f"may spend ${total:.2f} a month" in text(
        Client(site, "reader@payer").open("/screeners")
    )
    assert site.client("admin@acme").get("/spending").json() == {"spent": 0, "monthly_limit": None}


def test_the_limit_is_not_blamed_for_another_failure(site):
    site.add_organisation("thrifty", "Thrifty")
    operating.set_spending_limit(site.service.database, "Thrifty", 50)
    screener_id = site.register("Mute", "mute", organisation="thrifty", table="call_price = 0.01")
    api = site.client("admin@thrifty")
    request = {"source": "screener", "screener_id": screener_id, **TINY}
    error = ended(api, f"/audits/{api.post('/audits', json=request).json()['id']}")["error"]
    assert "could be used" in error
    assert "limit" not in error


def test_two_runs_cannot_book_the_same_dollars_and_a_month_starts_afresh(site):
    database, owner = site.service.database, site.organisations["rival"].id
    operating.set_spending_limit(database, "Rival", 10)
    first, second, third = (
        JobRow(organisation_id=owner, kind="screener", title="", created_by="", request="")
        for _ in range(3)
    )
    with database.session() as session:
        last_month = now().replace(day=1) - datetime.timedelta(days=1)
        session.add(SpendingRow(organisation_id=owner, job_id="", dollars=9, created_at=last_month))
        assert (ledger.book(session, first, 7), ledger.book(session, second, 7)) == (7, 3)
        ledger.settle(session, first.id, 2)
        assert ledger.book(session, third, None) == 5
