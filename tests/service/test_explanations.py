import pytest

from screenaudit.service import operating
from tests.service.pages.browsing import Client, text
from tests.service.sites import ended


def test_an_explanation_is_a_further_audit_and_the_first_stays_as_it_was(site, audit_id):
    client = site.client("auditor@acme")
    before = client.get(f"/audits/{audit_id}").json()
    started = client.post(f"/audits/{audit_id}/explain").json()
    done = ended(client, f"/audits/{started['id']}")
    assert (done["state"], done["title"]) == ("done", f"{before['title']}, explained")
    assert "regression.json" in done["files"]
    findings = client.get(f"/audits/{done['id']}/findings").json()["items"]
    assert any("“she”" in each["title"] for each in findings if each["probe"] == "cause")
    assert client.get(f"/audits/{audit_id}").json() == before


def test_the_button_keeps_to_the_organisations_spending_limit(make_site, gate):
    with make_site() as site:
        screener_id = site.register("Priced", "gated", table="call_price = 0.01")
        audit_id, api = site.audit_screener(screener_id), site.client("auditor@acme")
        limit = api.get("/spending").json()["spent"] + 0.25
        operating.set_spending_limit(site.service.database, "Acme", limit)
        client, before = Client(site, "auditor@acme"), len(gate.calls)
        finding = client.open(f"/audits/{audit_id}/findings/1")
        path = client.submit(finding, "Find causes and alternatives").url.partition("0.1")[2]
        assert ended(api, path)["state"] == "failed"
        shown = text(client.open(path))
        assert "limit for the month" in shown and "spending_cap" not in shown
        assert 20 <= len(gate.calls) - before <= 25
        assert api.get("/spending").json()["spent"] == pytest.approx(0.01 * len(gate.calls))

        operating.set_spending_limit(site.service.database, "Acme", 1000)
        api.post(f"{path}/resume")
        assert ended(api, path)["state"] == "done"
        assert api.get("/spending").json()["spent"] == pytest.approx(0.01 * len(gate.calls))


def test_an_export_is_explained_too(site, records_id):
    client = site.client("auditor@acme")
    started = client.post(f"/audits/{records_id}/explain").json()
    assert ended(client, f"/audits/{started['id']}")["state"] == "done"


def test_a_findings_page_offers_it_to_an_auditor_alone(site, audit_id):
    for email, is_offered in (("auditor@acme", True), ("reader@acme", False)):
        page = Client(site, email).open(f"/audits/{audit_id}/findings/1")
        assert ("Find causes and alternatives" in page.text) == is_offered
