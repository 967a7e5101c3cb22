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
