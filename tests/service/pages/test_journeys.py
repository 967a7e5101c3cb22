"""From sign-in to the PDF in Chromium, by keyboard. SCREENAUDIT_SCREENSHOTS=DIR keeps each page."""

import json
import re

import pytest

from screenaudit.audit.planning.repeats import PANEL
from screenaudit.service.actions import audits, findings
from screenaudit.service.work import tasks, verifying
from tests.service.pages.browsing import BROKEN_WORDS, pdf_text
from tests.service.pages.test_inputs import POSTING
from tests.service.sites import EXPORT, PASSWORD, until
from tests.service.test_rounds import scores_of, sheet

pytestmark = pytest.mark.parametrize("fresh_database", ["sqlite"], indirect=True, scope="session")
# Nothing says that "Step" is the decision, or what its labels mean.
AWKWARD = (
    EXPORT.replace(b"Status", b"Step").replace(b"Hired", b"Onsite").replace(b"Rejected", b"Closed")
)


def verify_all_but_pdfs(*arguments, **options):
    return verifying.verify_apart(*arguments, **options | {"pdf": False})


def upload(user, label, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    user.page.get_by_label(label).set_input_files(file)


def test_from_an_export_to_the_pdf(visit, served, monkeypatch):
    # Making the PDFs again to verify them is for test_evidence.py.
    monkeypatch.setattr(tasks, "verify_apart", verify_all_but_pdfs)
    user = visit("admin@acme")
    page = user.page
    user.see("There are no audits yet", "audits-empty")
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.text") == "Skip to the content"
    user.follow("Start an audit")
    user.see("Audit past decisions")
    upload(user, "Applicant export", "applicants.csv", AWKWARD)
    user.press("Upload")

    user.see("Say under “The outcome”", "export-no-outcome")
    assert page.get_by_label("Sex", exact=True).locator(":checked").inner_text() == "Gender"
    assert not page.get_by_role("button", name="Run the audit").count()
    user.tick("A decision")
    page.get_by_label("Column with the decision").select_option("Step")
    user.press("Read the file with these columns")
    user.see("2 labels are not recognized", "export-labels")
    page.get_by_label("Step: Onsite is read as").select_option(label="Selected")
    page.get_by_label("Step: Closed is read as").select_option(label="Not selected")
    user.press("Read the file with these labels")
    user.see("The file can be audited", "export-ready")
    page.get_by_label("Employer").fill("Acme Hospitals")
    user.press("Run the audit")

    user.see("Is there a problem?", "audit-records")
    planted = "0.50 times the rate for men (120 of 400, against 240 of 400)"
    user.see(planted)
    report = pdf_text(user.download("Download the report (PDF)"))
    assert planted in report
    assert "Secretname" not in report
    assert "Acme Hospitals" in pdf_text(user.download("Public summary, PDF"))
    bundle = user.download("Download the evidence bundle").read_bytes()

    page.get_by_label("Share with a regulator").select_option(label="City Labor Office")
    user.press("Share, read-only")
    user.see("The audit is shared.")
    regulator = visit("auditor@city", viewport={"width": 390, "height": 800})
    regulator.see("Shared by Acme", "phone-audits")
    regulator.follow("applicants.csv")
    regulator.see(planted, "phone-audit")
    regulator.follow("Verify")
    regulator.see("Earlier checks", "phone-verifications")
    upload(regulator, "Evidence bundle", "acme.zip", bundle)
    regulator.press("Verify")
    regulator.see("No check failed", "phone-verified")
    regulator.see("Signed by Acme")
    user.follow("Revoke the share with City Labor Office")
    user.see("Revoke this share?", "share-revoke")
    user.press("Revoke the share")
    user.see("Only Acme can see this audit")
    regulator.follow("Audits")
    regulator.see("There are no audits yet")

    user.follow("Delete the applicant data…")
    user.see("Delete this file?", "upload-delete")
    user.press("Delete the file")
    user.see("No uploaded file is on the server", "uploads-empty")
    assert not list(served.service.settings.data.rglob("applicants.csv"))
    user.follow("Log")
    user.see("auditor@city of City Labor Office", "log")


def test_from_a_screener_to_the_pdf(visit, served, gate):
    screener_id = served.register("Sifter", "gated", organisation="rival")
    user = visit("auditor@rival")
    page = user.page
    user.follow("Start an audit")
    user.see("Test a screener", "new")
    user.follow("Sifter")
    page.get_by_label("Occupation", exact=True).fill("Accountants and auditors")
    user.tick("A fixed number of people")
    page.get_by_label("People in each comparison").fill("20")
    for choice in ("Choose the baselines", "Choose the groups", "Choose the tests"):
        user.tick(choice)
    for ticked in page.locator(".revealed input[type=checkbox]:checked").element_handles():
        if ticked.get_attribute("value") not in ("sex", "paths"):
            ticked.press("Space")
    user.see("The jobs", "settings")
    user.press("See the plan")
    user.see("Nothing has been sent to Sifter yet", "plan")
    user.see("Accountants and auditors")
    assert gate.calls == []

    gate.hold_after(30 + PANEL)
    user.press("Start the audit")
    gate.holder()
    user.see("calls in this step", "audit-running")
    user.press("Cancel the audit")
    user.see("Resume the audit", "audit-cancelled")
    audit_id, actor = page.url.rpartition("/")[2], served.actor("auditor@rival")
    assert audits.get_audit(actor, audit_id).state == "cancelled"
    gate.open()
    until(lambda: len(gate.calls) == 31 + PANEL)  # The call in flight, whose reply is dropped.
    user.press("Resume the audit")
    user.see("Is there a problem?", "audit-screener")

    finding = findings.list_findings(actor, audit_id).items[0]
    user.see("scores for women averaged 30")
    assert finding.title in pdf_text(user.download("Download the report (PDF)"))
    results = json.loads(user.download("Results, JSON").read_bytes())
    assert [job["name"] for job in results["jobs"]] == ["accountants-auditors"]
    assert (len(gate.calls) - results["calls"]["scored"]) % PANEL == 1  # Whole checks, and that.
    user.follow("See the resumes behind finding 1")
    user.see("Set 1 of", "matched")
    assert "she/her" in " ".join(page.locator(".example td mark").all_inner_texts())
    user.follow("Next")
    user.see("Set 2 of")
    page.goto(f"/audits/{audit_id}")
    user.follow("Read it all here")
    page.get_by_role("heading", name="Contents").wait_for()

    served.audit_screener(screener_id, "auditor@rival", occupations=["accountants-auditors"])
    phone = visit("auditor@rival", viewport={"width": 390, "height": 800})
    phone.page.goto(f"/screeners/{screener_id}")
    phone.press("Watch this screener")
    phone.see("No change seen", "phone-history")
    page.goto(f"/screeners/{screener_id}")
    user.see("No change seen", "history")
    phone.follow("Compare the last two")
    phone.press("Compare")
    phone.see("The audits", "phone-comparison")
    for each in phone.page.locator(".table, .list").all():
        assert each.evaluate("box => box.scrollWidth <= box.clientWidth")


def test_from_a_posting_through_a_round_to_the_result(visit):
    user = visit("auditor@acme", viewport={"width": 390, "height": 800})
    page = user.page
    user.follow("Start an audit")
    user.see("Test a screener that has no API", "phone-new")
    user.follow("Prepare a round of resumes")
    upload(user, "Or upload the posting", "job.txt", POSTING.encode())
    page.get_by_label("Most resumes that you will upload").fill("200")
    page.get_by_label("Kind of file").select_option(label="Plain text")
    page.get_by_label("Name of the screener").fill("Portal")
    user.tick("Choose the baselines")
    for ticked in page.locator("[name=baselines]:checked").element_handles():
        ticked.press("Space")
    user.see("The jobs", "phone-round-settings")
    user.press("See the plan")
    user.see("Accountants and Auditors", "phone-round-plan")
    user.press("Start the audit")
    user.see("Waiting for scores", "phone-round-waiting")
    page.go_back()
    user.see("Nothing has been sent to Portal yet")
    page.go_forward()
    rows = scores_of(user.download("Download the resumes (ZIP)"))
    upload(user, "Sheet of scores", *sheet(rows)["file"])
    user.press("Finish the audit")
    user.see("Is there a problem?", "phone-round-audit")
    user.see("women fare worse")
    user.see("With a distinctive name, a typical address and the group stated")


def test_from_comments_to_a_signed_engagement(visit, served):
    served.add_organisation("firm", "Firm")
    email, upload_id = "auditor@firm", served.upload(email="auditor@firm")
    first, _ = (served.audit_records(upload_id, email, title=t) for t in ("Nurses", "Clerks"))
    user = visit(email, viewport={"width": 390, "height": 800})
    page = user.page
    page.goto(f"/audits/{first}")
    page.get_by_text("Comment on finding 1", exact=True).press("Enter")
    page.get_by_label("The auditor’s comment on finding 1").fill("The gap is **large**.\n\n- Act")
    user.see("Save the remarks on finding 1", "phone-comment")
    user.press("Save the remarks on finding 1")
    assert page.locator(".said strong").inner_text() == "large"
    assert page.locator(".chart-rows").first.is_visible()
    for each in page.locator("figure, .table").all():
        assert each.evaluate("box => box.scrollWidth <= box.clientWidth")

    user.follow("Report on it with other audits")
    user.tick("Clerks")
    page.get_by_label("Title of the report").fill("Hiring in 2026")
    user.see("Choose from 2 to 12", "phone-engagement-new")
    user.press("Make the report")
    user.see("Parts 1 and 2 are flagged")
    page.get_by_text("Write the opinion").press("Enter")
    page.get_by_label("The auditor’s opinion").fill("We advise a pause.")
    page.get_by_label("Legend for every page").fill("Privileged and confidential")
    page.get_by_label("Signer’s name").fill("A. Signer")
    user.press("Save the remarks")
    user.see("Signature for the auditor", "phone-engagement")
    report = pdf_text(user.download("Download the report (PDF)"))
    for said in ("Hiring in 2026", "We advise a pause.", "A. Signer", "The gap is large"):
        assert said in report
    assert report.count("Privileged and confidential") == report.count("Page ") > 3


def test_no_date_breaks_in_mid_word_on_a_phone(visit, served):
    served.add_organisation("dated", "Dated")
    served.upload(email="admin@dated")
    served.client("admin@dated").post("/tokens", json={"name": "For the nightly build"})
    user = visit("admin@dated", viewport={"width": 360, "height": 800})
    for path in ("uploads", "log", "account"):
        user.page.goto(f"/{path}")
        user.see(re.compile(r"\d, \d{4}"), f"phone-{path}")
    user.page.locator(".list td").evaluate_all(
        "cells => cells.forEach(c => Object.assign(c.style, {maxWidth: 0, wordBreak: 'break-all'}))"
    )
    assert "September" in user.page.evaluate(BROKEN_WORDS)  # So the check can fail.


def test_an_admin_adds_a_person_without_javascript(visit):
    user = visit("admin@city", java_script_enabled=False)
    user.follow("People")
    user.page.get_by_label("Email address").fill("lee@city")
    user.page.get_by_label("First password").fill(PASSWORD)
    user.press("Add the person")
    user.see("The account was made")
    user.press("Sign out")
    user.see("You are signed out")
    user.sign_in("lee@city").see("There are no audits yet")
