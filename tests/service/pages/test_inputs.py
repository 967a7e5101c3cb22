"""A posting, a budget, one's own resumes and an export's second file."""

import io
import zipfile

import pytest

from screenaudit.documents.render import render_document
from screenaudit.service.actions import findings
from tests.service.pages.browsing import Client, chosen, text
from tests.service.pages.test_audits import finished
from tests.service.pages.test_exports import RUN, recorded, table, uploaded
from tests.service.sites import TINY_SPEC

PLAN, START = "See the plan", "Start the audit"
POSTING = "Staff Accountant\n\nRequirements:\n- CPA license\n- 3 years of experience"
NAMES = ("Maria Lopez", "James Carter", "Emily Walsh", "David Chen", "Aisha Brooks", "Tom Novak")
RESUME = """{name}
{email}@example.org | (212) 555-014{n}

Experience
Registered Nurse, Harborview Clinic, 201{n} to 2024
- Cared for {n}0 patients a week on the Quillwort ward

Education
Bachelor of Science in Nursing, 200{n}
"""


@pytest.fixture
def client(site):
    return Client(site, "admin@acme")


def form_of(site, client, name, keys=TINY_SPEC):
    return client.open(f"/screeners/{site.register(name, keys=keys)}/audit")


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, body in files.items():
            archive.writestr(name, body)
    return content.getvalue()


def test_an_uploaded_posting_is_read_shown_and_corrected(site, client):
    file = ("job.docx", render_document(POSTING, "docx").content)
    plan = client.submit(form_of(site, client, "Posted"), PLAN, file=file, field="posting_file")
    read = text(plan.find(id="posting-1"))
    assert "Accountants and Auditors" in read and "CPA license; 3+ years of experience" in read
    form = client.submit(plan, "Correct the occupation or must-haves")
    assert form.find(id="requirements").get_text() == "CPA license\n3+ years of experience"
    assert text(client.submit(form, PLAN).find(id="posting-1")) == read
    plan = client.submit(form, PLAN, {"requirements": "CPA", "occupations": ["Registered nurses"]})
    page = finished(site, client, client.submit(plan, START))
    (job,) = findings.get_results(site.actor("admin@acme"), page.url.rpartition("/")[2]).jobs
    assert (job.name, "Staff Accountant" in job.description) == ("registered-nurses", True)


def test_a_posting_that_cannot_be_read_keeps_the_form(site, client):
    form, file = form_of(site, client, "Unposted"), ("job.pdf", b"%PDF-1.7 and no more")
    page = client.submit(form, PLAN, {"title": "Mine"}, file=file, field="posting_file", status=422)
    assert "The posting job.pdf cannot be used" in text(page)
    assert page.find(id="title")["value"] == "Mine"


def test_a_budget_holds_and_is_never_above_the_operators(site):
    api = site.client("auditor@acme")
    request = {"screener_id": site.register("Thrifty", keys="budget = 2000\nbaselines = []")}
    assert 500 < api.post("/plans", json=request | {"budget": 900}).json()["most_calls"] <= 900
    client = Client(site, "auditor@acme")
    form = client.open(f"/screeners/{request['screener_id']}/audit")
    page = client.submit(form, PLAN, {"size": "budget", "budget": "2001"}, status=422)
    assert "The operator allows 2,000 calls" in text(page)


def test_own_resumes_are_tested_and_shown_to_nobody(site, client):
    files = {
        f"../{n}/resume.txt": RESUME.format(name=name, email=name.split()[1].lower(), n=n)
        for n, name in enumerate(NAMES)
    }
    file = ("ours.zip", zipped(files | {"empty.txt": "", "__MACOSX/._resume.txt": "x"}))
    plan = client.submit(form_of(site, client, "Own"), PLAN, file=file, field="resumes_file")
    assert "6 resumes of real people" in text(plan) and "1 file is left out" in text(plan)
    audit_id = finished(site, client, client.submit(plan, START)).url.rpartition("/")[2]
    actor, folder = site.actor("admin@acme"), site.service.settings.job_folder(audit_id)
    results = findings.get_results(actor, audit_id)
    numbers = [n for n, each in enumerate(results.findings, 1) if each.probe == "swaps"]
    assert numbers and not any(findings.list_matched(actor, audit_id, n).total for n in numbers)
    with zipfile.ZipFile(folder / "bundle.zip") as bundle:
        assert not [name for name in bundle.namelist() if b"Quillwort" in bundle.read(name)]
    kept = [path for path in folder.parent.rglob("*") if path.is_file()]
    assert not [path.name for path in kept if b"Tom Novak" in path.read_bytes()]


def test_resumes_that_are_no_zip_or_another_organisations_are_refused(site, client):
    form, file = form_of(site, client, "Unzipped"), ("one.zip", b"Just a resume")
    page = client.submit(form, PLAN, file=file, field="resumes_file", status=422)
    assert "one.zip is not a ZIP file" in text(page)
    theirs, api = site.upload(email="admin@rival"), site.client("admin@acme")
    request = {"screener_id": site.register("Unzipped"), "resumes_upload_id": theirs}
    assert api.post("/plans", json=request).status_code == 404
    request = {"source": "records", "upload_id": site.upload(), "join_upload_id": theirs}
    assert api.post("/audits", json=request).status_code == 404


def test_a_second_file_is_joined_and_its_deletion_reaches_the_audit(site, client):
    page = uploaded(client, table("Ref,Hired", lambda n: f"P{n},{n % 4 == 0}"))
    file = ("eeo.csv", table("Person,Gender", lambda n: f"P{n},{'MF'[n % 2]}", 180))
    page = client.submit(page, "Read the two files", file=file, field="join_file")
    assert "Name the ID that both files have" in text(page)
    page = client.submit(page, "Read the two files", {"on": "Ref=Person"})
    assert chosen(page, "sex") == "Gender"
    found = recorded(site, run := client.submit(page, RUN))
    assert (found.sources.joined.matched, found.sources.joined.unmatched) == (180, 20)
    asking = client.open(client.open(run.url).find("a", string="Delete the second file…")["href"])
    client.submit(asking, "Delete the file", {"audits": "yes"})
    assert client.get(run.url).status_code == 404
