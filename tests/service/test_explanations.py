from tests.service.pages.browsing import Client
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


def test_an_export_is_explained_too(site, records_id):
    client = site.client("auditor@acme")
    started = client.post(f"/audits/{records_id}/explain").json()
    assert ended(client, f"/audits/{started['id']}")["state"] == "done"


def test_a_findings_page_offers_it_to_an_auditor_alone(site, audit_id):
    for email, is_offered in (("auditor@acme", True), ("reader@acme", False)):
        page = Client(site, email).open(f"/audits/{audit_id}/findings/1")
        assert ("Find causes and alternatives" in page.text) == is_offered
