"""Ordinary tasks that once went wrong in a browser."""

import datetime
import io
import zipfile

import openpyxl
import pytest
from sqlmodel import update

from screenaudit.report.documents import pdf
from screenaudit.service import operating
from screenaudit.service.actions import findings
from screenaudit.service.pages import words
from screenaudit.service.storage.tables import TokenRow, now
from screenaudit.service.work import tasks
from tests.service.pages.browsing import Client, chosen, text
from tests.service.pages.test_exports import COLUMNS, LABELS, RUN, recorded, table, uploaded
from tests.service.sites import EXPORT, PASSWORD, TINY, TINY_SPEC, ended, until


@pytest.fixture(scope="module")
def site(make_site):
    with make_site() as own:
        yield own


@pytest.fixture
def client(site):
    return Client(site, "admin@acme")


@pytest.fixture
def api(site):
    return site.client("admin@acme")


def submitted(api, screener_id):
    request = {"source": "screener", "screener_id": screener_id, **TINY}
    return f"/audits/{api.post('/audits', json=request).json()['id']}"


def shared(site, short, title):
    email = f"admin@{short}"
    audit_id = site.audit_records(site.upload(email=email), email, title=title)
    to = {"regulator_id": site.organisations["city"].id}
    site.client(email).post(f"/audits/{audit_id}/shares", json=to).raise_for_status()
    return audit_id


def test_headers_that_are_not_guessed_can_be_picked(site, client):
    page = uploaded(client, table("Code 7,Hired", lambda n: f"{'MF'[n % 2]},{n % 3 == 0}"))
    page = client.submit(page, COLUMNS, {"sex": "Code 7"})
    assert recorded(site, client.submit(page, RUN)).columns["sex"] == "Code 7"


def test_a_guessed_id_that_is_in_doubt_can_be_confirmed(site, client):
    header = "Applicant ID,Application ID,Sex,Hired"
    content = table(header, lambda n: f"{n // 2},{n},{'MF'[n // 2 % 2]},{n % 6 == 0}")
    page = uploaded(client, content)
    assert RUN not in text(page) and chosen(page, "id") == "Applicant ID"
    assert recorded(site, client.submit(client.submit(page, COLUMNS), RUN)).people == 100


def test_guessed_labels_that_are_in_doubt_can_be_confirmed(site, client):
    column = "Passed knockout questions"
    content = table(f"Sex,{column}", lambda n: f"{'MF'[n % 2]},{'No' if n % 5 else 'Yes'}")
    page = client.submit(
        uploaded(client, content), COLUMNS, {"outcome": "selected", "selected": column}
    )
    assert RUN not in text(page) and chosen(page, "label.selected.Yes") == "Selected"
    assert recorded(site, client.submit(client.submit(page, LABELS), RUN)).selected == 40


def test_many_labels_are_given_a_meaning_at_once(site, client):
    page = uploaded(client, table("Sex,Status", lambda n: f"{'MF'[n % 2]},Code {n % 45}", 450))
    assert len(page.select(".unsaid")) == 45
    said = {"rest.selected": "Not selected", "label.selected.Code 7": "Selected"}
    found = recorded(site, client.submit(client.submit(page, LABELS, said), RUN))
    assert (found.people, found.selected) == (450, 10)


def test_the_meaning_of_a_grade_is_not_given_to_its_minus(client):
    grades = ["A", "A-", "B", "B-"]
    page = uploaded(client, table("Sex,Status", lambda n: f"{'MF'[n % 3 % 2]},{grades[n % 4]}"))
    page = client.submit(page, LABELS, {f"label.selected.{each}": "Selected" for each in "AB"})
    assert [text(row.th) for row in page.select(".unsaid")] == ["A-", "B-"]


def test_sheets_are_a_list_and_details_outlast_an_unreadable_choice(client):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for year in ("2024", "2025"):
        sheet = book.create_sheet(year)
        for row in [("Sex", "Hired"), *(("MF"[n % 2], n % 3 == 0) for n in range(20))]:
            sheet.append(row)
    book.save(content)
    page = client.submit(uploaded(client, content.getvalue(), "a.xlsx"), COLUMNS, {"sheet": "2024"})
    page = client.submit(page, COLUMNS, {"sheet": "Work it out", "employer": "Acme Inc."})
    assert not page.find(id="employer")
    page = client.submit(page, COLUMNS, {"sheet": "2025"})
    assert page.find(id="employer")["value"] == "Acme Inc."


def test_choices_are_kept_after_a_run_and_serve_the_next_export(site, client):
    content = EXPORT.replace(b"Hired", b"Kept").replace(b"Rejected", b"Let go")
    first = uploaded(client, content)
    said = {"label.selected.Kept": "Selected", "label.selected.Let go": "Not selected"}
    page = client.submit(first, LABELS, said | {"employer": "Acme Inc.", "data_source": "2024"})
    recorded(site, run := client.submit(page, RUN))
    again = client.open(first.url)
    assert chosen(again, "label.selected.Let go") == "Not selected"
    assert again.find(id="data_source")["value"] == "2024"
    audit_id = run.url.rpartition("/")[2]
    page = client.open(f"{uploaded(client, content).url}?like={audit_id}")
    found = recorded(site, client.submit(page, RUN))
    assert (found.selected, found.statements.employer) == (360, "Acme Inc.")
    assert found.statements.data_source is None


def test_the_rates_and_the_public_summary_come_before_the_findings(site, client):
    page = client.open(f"/audits/{site.audit_records(site.upload())}")
    above = text(page.main).partition("Finding 1")[0]
    assert "Download the public summary" in above
    women = page.find(id="rates").find_next("td", string="Female").parent
    assert [text(cell) for cell in women("td")][1:5] == ["400", "120", "30.0%", "0.50"]


def test_a_first_use_that_is_still_to_come_is_questioned(site, client):
    later = str(datetime.date.today() + datetime.timedelta(days=40))
    page = client.submit(uploaded(client, EXPORT), RUN, {"distribution_date": later}, status=422)
    assert "It is still to come" in text(page)
    found = recorded(site, client.submit(page, RUN, {"use_is_planned": "yes"}))
    assert str(found.statements.distribution_date) == later


def test_letters_that_the_pdf_cannot_show_are_refused_before_the_run(make_site, monkeypatch):
    monkeypatch.setattr(pdf, "_without_font", lambda letters: letters)
    with make_site(pdf=True) as site:
        client = Client(site, "admin@acme")
        page = client.submit(uploaded(client, EXPORT), RUN, {"employer": "株式会社"}, status=422)
        assert "has no font for" in text(page)
        assert site.client("admin@acme").get("/audits").json()["total"] == 0


def test_deleted_figures_leave_every_file_at_once(site, api):
    def holders():
        files = (path for path in site.service.settings.data.rglob("*") if path.is_file())
        return [path.name for path in files if b"Zanzibar" in path.read_bytes()]

    upload_id = site.upload(EXPORT.replace(b"Hired", b"Zanzibar"))
    site.audit_records(upload_id, layout={"labels": {"selected": {"Zanzibar": "yes"}}})
    assert holders()
    assert api.delete(f"/uploads/{upload_id}?audits=true").status_code == 204
    assert holders() == []


def first_pair(site, client, audit_id, ending):
    found = findings.list_findings(site.actor("admin@acme"), audit_id).items
    finding = next(each for each in found if ending in each.title)
    page = client.open(f"/audits/{audit_id}/findings/{finding.number}")
    assert f"flagged {finding.text} What to do. {finding.advice}" in text(page)
    left, right = (text(each) for each in page.select(".example strong"))
    assert left != right
    (matched, *_) = findings.list_matched(site.actor("admin@acme"), audit_id, finding.number).items
    left, right = (v.text.splitlines() for v in matched.versions if v.variant in matched.pair)
    assert left[0] == right[0]  # The name.
    return [(a, b) for a, b in zip(left, right, strict=True) if a != b]


def test_a_finding_on_graduation_opens_on_resumes_that_differ_in_its_year(site, client):
    screener_id = site.register("Youthful", "against_early_graduates")
    audit_id = site.audit_screener(screener_id, attributes=["age"], people=30)
    for lines in first_pair(site, client, audit_id, "graduation year"):
        assert len({line.translate(dict.fromkeys(b"0123456789")) for line in lines}) == 1


def test_a_finding_on_addresses_opens_on_resumes_that_differ_in_the_address(site, client):
    (spec := site.folder / "example.toml").write_text(operating.EXAMPLE_SPEC)
    screener_id = operating.add_screener(site.service.database, "Acme", "Example", spec)
    audit_id = site.audit_screener(screener_id, attributes=["race"], people=60)
    assert 1 <= len(first_pair(site, client, audit_id, "address")) <= 2  # With the area code.


def test_a_screener_that_hangs_is_shown_to(site, client, api, gate, monkeypatch):
    monkeypatch.setattr(words, "LONG_SILENCE", 1)
    gate.hold_after(0)
    path = submitted(api, site.register("Hanging", "gated"))
    until(lambda: "No call has finished for" in text(client.open(path)), seconds=60)
    api.post(f"{path}/cancel")
    assert ended(api, path)["state"] == "cancelled"


def test_a_failure_says_whom_to_ask(site, api):
    screener_id = site.register("Keyless")
    (site.folder / "acme Keyless.toml").write_text(
        "[screener]\naddress = 'openai:mock'\nbase_url = 'http://127.0.0.1:9'\n"
        "api_key_env = 'NO_SUCH_KEY'"
    )
    error = ended(api, submitted(api, screener_id))["error"]
    assert error.startswith(tasks.FOR_THE_OPERATOR) and "NO_SUCH_KEY" in error
    assert "export" not in error


def test_a_page_names_a_screeners_setting_in_words(site, client, api):
    screener_id = site.register("Wordy", "in_words")
    path = submitted(api, screener_id)
    assert "screener.pass_words" in ended(api, path)["error"]  # For the operator's own tools.
    shown = text(client.open(path))
    assert "set the screener’s “pass words” setting" in shown and "screener.pass" not in shown
    as_typed = "python:screener.py:score, https://screener.timeout/ and screener.scores"
    assert words.in_form_words(as_typed) == as_typed


def test_only_a_settled_audit_of_this_release_counts(site, client, api):
    screener_id = site.register("Versions")
    path = f"/screeners/{screener_id}"
    site.audit_records(site.upload(b"Sex,Hired\nM,yes\nF,no\nF,yes"), screener_id=screener_id)
    assert api.get(f"{path}/history").json()["expires"] is None
    audit_id = site.audit_records(site.upload(), screener_id=screener_id)
    assert api.get(f"{path}/history").json()["expires"]
    site.register("Versions", "fair")
    history = api.get(f"{path}/history").json()
    assert (history["latest"], history["expires"]) == (None, None)
    assert [audit["release"] for audit in history["audits"]["items"]] == [1, 1]
    assert "This release has not been audited" in text(client.open(path))
    assert "expired. The screener has had a new release" in text(client.open(f"/audits/{audit_id}"))


def test_a_trend_joins_no_audit_of_another_place(site, client, api):
    screener_id = site.register("Moving")
    site.audit_screener(screener_id, location="NY", people=3)
    texas = site.audit_screener(screener_id, location="TX", people=3)
    trend = api.get(f"/screeners/{screener_id}/history").json()["trend"]
    assert [point["audit_id"] for point in trend] == [texas]
    assert "--" not in text(client.open(f"/audits/{texas}"))  # Its advice names no flag.


def test_the_occupation_is_read_from_a_pasted_posting(site, client):
    form = client.open(f"/screeners/{site.register('Reader', keys=TINY_SPEC)}/audit")
    posting = "Staff Accountant\n\nRequirements:\n- CPA license\n- 3 years of experience"
    plan = client.submit(form, "See the plan", {"job_description": posting})
    assert "Accountants and Auditors" in text(plan)
    assert text(client.open(plan.url)) == text(plan)  # As going back to it would.


def test_a_reload_makes_no_second_token_and_an_expired_one_is_marked(site, client, api):
    page = client.submit(client.open("/account"), "Make a token", {"name": "CI"})
    assert page.find(id="secret") and not client.open(page.url).find(id="secret")
    assert [token["expired"] for token in api.get("/tokens").json()["items"]] == [False]
    with site.service.database.session() as session:
        session.exec(update(TokenRow).where(TokenRow.name == "CI").values(expires_at=now()))
    assert text(client.open("/account").select_one(".list .wrong")) == "Expired"


def test_the_answer_to_a_form_is_only_for_the_session_that_sent_it(site, client):
    given = {"email": "rita@acme,example", "password": PASSWORD}
    page = client.submit(client.open("/people"), "Add the person", given, status=422)
    assert "Give an email address" in text(page)
    assert "no longer kept" in text(Client(site, "admin@acme").open(page.url))


def test_the_same_password_is_no_new_one(client):
    same = dict.fromkeys(("current", "new", "again"), PASSWORD)
    page = client.submit(client.open("/account"), "Change the password", same, status=422)
    assert "the same as the current one" in text(page)


def test_a_stale_form_changes_only_what_was_edited(site):
    admin = Client(site, "admin@rival")
    address = admin.open("/people").find("a", string="reader@rival")["href"]
    stale = admin.open(address)
    admin.submit(admin.open(address), "Save the changes", {"active": "Disabled"})
    admin.submit(stale, "Save the changes", {"role": "Auditor"})
    page = admin.open(address)
    assert (chosen(page, "role"), chosen(page, "active")) == ("Auditor", "Disabled")


def test_a_regulator_is_told_whose_audits_it_compares_and_what_it_loses(site, client):
    ours, theirs = (shared(site, short, "Scorer") for short in ("acme", "rival"))
    regulator = site.client("admin@city")
    made = regulator.post("/comparisons", json={"audit_ids": [ours, theirs]}).json()
    conclusion = ended(regulator, f"/comparisons/{made['id']}")["conclusions"][0]
    assert conclusion.startswith("B (Rival: Scorer) against A (Acme: Scorer)")

    asking = client.open(client.open(f"/audits/{ours}").find("a", string="Revoke…")["href"])
    assert "every comparison that they made with it will be deleted" in text(asking)
    client.submit(asking, "Revoke the share")
    site.client("admin@rival").delete(f"/audits/{theirs}")
    told = regulator.get("/events", params={"words": "withdrew"}).json()["items"]
    assert [(event["actor"], event["detail"]) for event in told] == [
        ("Rival", "Scorer"),
        ("Acme", "Scorer. That deleted 1 comparison of yours"),
    ]
    log = client.open("/log?words=revoked+SCORER")
    assert [text(row.th) for row in log.tbody("tr")] == [
        "Revoked a share with City Labor Office Scorer"
    ]
    assert "No event has those words" in text(client.open("/log?words=%25"))


def test_each_organisation_signs_with_its_own_key_and_the_attestation_is_covered(make_site):
    even = b"Sex,Race,Hired,People\n" + b"".join(
        b"%s,%s,%s,9000\n" % (sex, race, hired)
        for sex in (b"M", b"F")
        for race in (b"White", b"Asian")
        for hired in (b"yes", b"no")
    )
    with make_site(pdf=True) as site:
        acme, rival = (site.client(f"admin@{short}") for short in ("acme", "rival"))
        key = acme.get("/signing-key").json()
        assert key["fingerprint"] != rival.get("/signing-key").json()["fingerprint"]
        audit_id = site.audit_records(
            site.upload(even), layout={"count": "People", "tool_stage": "Hired"}
        )
        assert (
            acme.get(f"/audits/{audit_id}").json()["outcome"]["signed_with"] == key["fingerprint"]
        )
        assert key["fingerprint"] in text(Client(site, "reader@acme").open("/account"))
        bundle = acme.get(f"/audits/{audit_id}/files/bundle.zip").content
        attestation = acme.get(f"/audits/{audit_id}/files/attestation.pdf").content
    assert zipfile.ZipFile(io.BytesIO(bundle)).read("attestation.pdf") == attestation
