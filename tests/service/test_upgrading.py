"""A service that any release left must open in this one. tests/formats/make_service.py makes it."""

import tarfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import pytest

from screenaudit.service.app import create_app, open_service
from screenaudit.service.settings import Settings
from screenaudit.version import __version__
from tests.service.pages.browsing import Client, text
from tests.service.sites import Site, ended

ARCHIVES = sorted(Path(__file__).parents[1].glob("formats/*/service.tar.gz"))


class Upgraded(Site):
    def __init__(self, service):
        self.service, self.app, self.secret = service, create_app(service), cache(self.sign_in)


@pytest.fixture(scope="module", params=ARCHIVES, ids=lambda path: path.parent.name)
def upgraded(request, dask, tmp_path_factory):
    folder = tmp_path_factory.mktemp("upgraded")
    with tarfile.open(request.param) as archive:
        archive.extractall(folder, filter="data")
    settings = Settings(data=folder / "data", pdf=False)
    with open_service(settings, dask, lambda: ThreadPoolExecutor(2)) as service:
        yield Upgraded(service)


def audits_of(site, email):
    return {audit["title"]: audit for audit in site.client(email).get("/audits").json()["items"]}


def test_this_release_has_its_archive():
    assert __version__ in [path.parent.name for path in ARCHIVES]


def test_its_users_sign_in_with_their_roles(upgraded):
    users = upgraded.client("admin@acme").get("/users").json()["items"]
    assert [(user["email"], user["role"]) for user in users] == [
        (f"{role}@acme", role) for role in ("admin", "auditor", "reader")
    ]
    assert upgraded.client("reader@acme").get("/users").status_code == 403


def test_its_audits_keep_their_figures_and_are_given_their_releases(upgraded):
    audits = audits_of(upgraded, "reader@acme")
    releases = {title: audit["release"] for title, audit in audits.items()}
    assert releases == {"First release": 1, "Second release": 2, "Applicants": 2}
    assert audits["Applicants"]["outcome"]["leading"]["value"] == 0.5
    path = f"/screeners/{audits['Applicants']['screener_id']}/history"
    history = upgraded.client("reader@acme").get(path).json()
    assert history["screener"]["release"] == 2
    assert history["expires"] == audits["Applicants"]["outcome"]["expires"]


def test_its_shares_and_comparisons_hold(upgraded):
    shared = audits_of(upgraded, "reader@city")
    assert [audit["shared_by"] for audit in shared.values()] == ["Acme"] * 3
    assert audits_of(upgraded, "admin@rival") == {}
    (comparison,) = upgraded.client("reader@city").get("/comparisons").json()["items"]
    page = Client(upgraded, "reader@city").open(f"/comparisons/{comparison['id']}")
    assert "Second release" in text(page)


def test_its_audits_take_remarks_which_its_shares_do_not_include(upgraded):
    api, audits = upgraded.client("admin@acme"), audits_of(upgraded, "admin@acme")
    path = f"/audits/{audits['First release']['id']}"
    (key, *_) = api.get(f"{path}/remarks").json()["finding_titles"]
    said = {"revision": 0, "findings": {key: {"comment": "For counsel."}}}
    api.put(f"{path}/remarks", json=said).raise_for_status()
    assert "For counsel." in api.get(f"{path}/files/report.html").text
    assert "For counsel." not in upgraded.client("admin@city").get(f"{path}/files/report.html").text
    made = api.post("/engagements", json={"audit_ids": [each["id"] for each in audits.values()]})
    assert ended(api, f"/engagements/{made.json()['id']}")["state"] == "done"


def test_its_pages_open_and_its_upload_is_audited_again(upgraded):
    client, audits = Client(upgraded, "admin@acme"), audits_of(upgraded, "admin@acme")
    for audit in audits.values():
        assert text(client.open(f"/audits/{audit['id']}").h1) == audit["title"]
        client.open(f"/audits/{audit['id']}/findings/1")
    client.open(f"/screeners/{audit['screener_id']}")
    form = client.open(f"/uploads/{audits['Applicants']['upload_id']}/audit")
    path = client.submit(form, "Run the audit").url.removeprefix("http://127.0.0.1")
    again = ended(api := upgraded.client("admin@acme"), path)
    assert again["outcome"]["leading"]["value"] == 0.5
    assert api.delete(path).status_code == 204
