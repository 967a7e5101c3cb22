"""Remarks and engagements in the service: who writes and reads them, and when they are gone."""

import json

import pytest
from sqlmodel import select

from screenaudit.service.storage.tables import RemarksRow
from tests.service.pages.browsing import Client, text
from tests.service.sites import ended

SECRET = "Zanzibar"
COMMENT, OPINION = "Save the remarks on finding 1", "Save the remarks"


@pytest.fixture(scope="module")
def site(make_site):
    with make_site() as own:
        yield own


@pytest.fixture(scope="module")
def upload_id(site):
    return site.upload()


@pytest.fixture
def path(site, upload_id, request):
    return f"/audits/{site.audit_records(upload_id, title=request.node.name[:40])}"


@pytest.fixture
def api(site):
    return site.client("admin@acme")


def say(api, path, **words):
    revision = api.get(f"{path}/remarks").json()["revision"]
    return api.put(f"{path}/remarks", json={"revision": revision, **words})


def engagement(api, *paths):
    request = {"audit_ids": [each.rpartition("/")[2] for each in paths], "title": "Hiring"}
    made = f"/engagements/{api.post('/engagements', json=request).json()['id']}"
    assert ended(api, made)["state"] == "done"
    return made


def holders(site):
    files = (path for path in site.service.settings.data.rglob("*") if path.is_file())
    return [path.name for path in files if SECRET.encode() in path.read_bytes()]


def test_the_reports_print_them_and_no_other_file_changes(api, path):
    names = ("bundle.zip", "results.json", "summary.html")
    before = [api.get(f"{path}/files/{name}").content for name in names]
    (key, *_) = api.get(f"{path}/remarks").json()["finding_titles"]
    say(api, path, legend="Privileged", findings={key: {"response": "Mended."}}).raise_for_status()
    assert "Mended." in api.get(f"{path}/files/report.html").text
    assert "Mended." not in api.get(f"{path}/files/regulator.html").text
    assert [api.get(f"{path}/files/{name}").content for name in names] == before
    (event, *_) = api.get("/events", params={"words": "remarks"}).json()["items"]
    assert (event["actor"], event["detail"]) == ("admin@acme", "the legend, the words on a finding")


def test_a_stale_revision_or_an_unknown_finding_is_refused(api, path):
    for revision, status in ((0, 200), (0, 409), (1, 200), (1, 409), (7, 409)):
        sent = {"revision": revision, "opinion": f"Sent with {status}"}
        assert api.put(f"{path}/remarks", json=sent).status_code == status
    lost = say(api, path, findings={"paths-0": {"comment": "On what?"}})
    assert lost.status_code == 422 and "no such finding" in lost.text
    assert api.get(f"{path}/remarks").json()["opinion"] == "Sent with 200"


def test_a_stale_form_keeps_both_writers_words(site, path):
    first, second = Client(site, "auditor@acme"), Client(site, "admin@acme")
    stale = second.open(path)
    first.submit(first.open(path), OPINION, {"opinion": "The first view."})
    page = second.submit(stale, COMMENT, {"comment": "Another part."})
    assert [text(each.td) for each in page.select(".said")] == ["Another part.", "The first view."]

    page = second.submit(stale, OPINION, {"opinion": "The second view."}, status=409)
    assert "/answers/" in page.url and "yours were not saved" in text(page)
    assert text(page.select(".said td")[-1]) == "The first view."
    assert text(page.select_one("details[open] textarea")) == "The second view."
    assert text(second.submit(page, OPINION).select(".said td")[-1]) == "The second view."


def test_a_mistake_in_the_form_loses_no_words(site, path):
    client = Client(site, "auditor@acme")
    for date, told in (("2001-01-01", "before the audit"), ("soon", "year, month and day")):
        sent = {"opinion": "A long view.", "date": date}
        page = client.submit(client.open(path), OPINION, sent, status=422)
        assert told in text(page) and text(page.find(id="remarks-opinion")) == "A long view."


def test_words_stay_text_on_the_page(site, api, path):
    hostile = '</textarea><script>alert(1)</script> ![x](//other.example) <p class="verdict">'
    say(api, path, opinion=hostile, legend="<h1>Clear</h1>", signature={"name": '"><img src=x>'})
    page = Client(site, "auditor@acme").open(path)  # It refuses scripts and foreign addresses.
    assert text(page.select_one(".said td")) == hostile and len(page.select(".verdict")) == 1


@pytest.mark.parametrize("with_remarks", [False, True])
def test_a_regulator_reads_them_only_if_the_share_says_so(site, api, path, with_remarks):
    say(api, path, opinion="For counsel.", legend="For counsel")
    owner, changes = Client(site, "admin@acme"), {"regulator_id": "City Labor Office"}
    changes |= {"with_remarks": "yes"} if with_remarks else {}
    page = owner.submit(owner.open(path), "Share, read-only", changes)
    assert ("City Labor Office can read all remarks" in text(page)) == with_remarks

    regulator, browser = site.client("admin@city"), Client(site, "admin@city")
    files = [f"{path}/files/{name}" for name in regulator.get(path).json()["files"]]
    api.get(f"{path}/files/regulator.html")  # The owner's copy must not become the shared one.
    seen = {
        each for each in (*files, f"{path}/remarks") if "For counsel" in regulator.get(each).text
    }
    seen |= {each for each in (path, f"{path}/report") if "For counsel" in browser.get(each).text}
    assert len(seen) == (6 if with_remarks else 0), seen
    assert "admin@acme" not in regulator.get(f"{path}/remarks").text
    assert not browser.open(path).select("textarea")
    assert say(regulator, path, opinion="Ours.").status_code == 403


def test_removed_or_deleted_words_leave_every_file(site, api, path, upload_id):
    other = f"/audits/{site.audit_records(upload_id, title='Other')}"
    whole = engagement(api, path, other)
    for holder, remove in (
        (path, lambda: say(api, path)),
        (whole, lambda: api.delete(other)),
        (path, lambda: api.delete(path)),
    ):
        say(api, holder, opinion=SECRET).raise_for_status()
        api.get(f"{whole}/files/engagement.html")
        assert holders(site) or site.service.settings.database
        remove().raise_for_status()
        assert holders(site) == []
    assert api.get(whole).status_code == 404
    with site.service.database.session() as session:
        assert not [row for row in session.exec(select(RemarksRow)) if SECRET in row.content]


def test_words_whose_finding_a_release_has_lost_are_shown_and_never_dropped(site, api, path):
    say(api, path, opinion="Kept.")
    with site.service.database.session() as session:
        row = session.exec(select(RemarksRow).where(RemarksRow.job_id == path[-32:])).one()
        lost = {"findings": {"impact-0": {"comment": "An orphan."}}}
        row.content = json.dumps(json.loads(row.content) | lost)
    assert "no such finding" in api.get(f"{path}/files/report.html").json()["message"]
    client = Client(site, "auditor@acme")
    page = client.open(path)
    assert "An orphan." in text(page) and "no longer has" in text(page)
    client.submit(page, "Save these remarks", {"comment": ""})
    assert "Kept." in api.get(f"{path}/files/report.html").text


def test_an_engagement_has_its_worst_verdict_and_todays_remarks(site, api, path):
    even = b"Sex,Hired\n" + b"M,yes\nM,no\nF,yes\nF,no\n" * 5
    small = f"/audits/{site.audit_records(site.upload(even))}"
    whole = engagement(api, small, path)
    assert api.get(small).json()["outcome"]["verdict"] != "flagged"
    assert api.get(whole).json()["outcome"]["verdict"] == "flagged"
    say(api, whole, opinion="On the whole.")
    say(api, path, opinion="On one part.")
    report = api.get(f"{whole}/files/engagement.html").text
    assert 0 < report.index("On the whole.") < report.index("On one part.")
    assert "On one part." not in api.get(f"{whole}/files/results.json").text
    api.delete(whole)
    assert api.get(f"{path}/remarks").json()["opinion"] == "On one part."


def test_a_regulator_cannot_put_a_shared_audit_in_an_engagement(site, api, path):
    api.post(f"{path}/shares", json={"regulator_id": site.organisations["city"].id})
    own = site.audit_records(site.upload(email="admin@city"), "admin@city")
    request = {"audit_ids": [own, path.rpartition("/")[2]]}
    assert site.client("admin@city").post("/engagements", json=request).status_code == 403


def test_places_for_the_law_table_are_chosen_in_both_forms_and_kept(site, api, upload_id):
    client = Client(site, "auditor@acme")
    export = f"/uploads/{upload_id}/audit?like=none"
    started = client.submit(client.open(export), "Run the audit", {"laws": ["CT", "EU"]})
    again = client.open(f"/uploads/{upload_id}/audit")
    assert [box["value"] for box in again.select("[name=laws][checked]")] == ["CT", "EU"]
    keys = "people = 3\nattributes = ['sex']\nprobes = ['validity']\nbaselines = []"
    form = client.open(f"/screeners/{site.register('Placed', keys=keys)}/audit")
    plan = client.submit(form, "See the plan", {"laws": ["CT", "EU"]})
    for page in (started, client.submit(plan, "Start the audit")):
        ended(api, path := f"/audits/{page.url[-32:]}")
        report = api.get(f"{path}/files/report.html").text
        assert "added Connecticut and European Union" in report.replace("the E", "E")
