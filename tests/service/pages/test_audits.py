"""Planning and following audits, and what is shown of finished ones."""

import datetime
import json
from pathlib import Path

import pytest
from sqlmodel import select

from screenaudit.report.parts.words import long_date
from screenaudit.service.actions import audits, comparisons, findings, uploads
from screenaudit.service.inputs import ScreenerAudit
from screenaudit.service.storage.tables import JobRow
from tests.service.pages.browsing import Client, text
from tests.service.sites import PASSWORD, TINY_SPEC, ended
from tests.verification.forging import PUBLIC, claiming, resigned, unpacked, with_json

HOSTILE = '<x-evil a="1">\'{{7*7}}</title></textarea>'


@pytest.fixture
def client(site):
    return Client(site, "admin@acme")


def finished(site, client, page, email="admin@acme"):
    path = page.url.removeprefix("http://127.0.0.1")
    ended(site.client(email), path)
    return client.open(path)


def test_the_plan_gives_the_calls_and_the_cost(site, client, monkeypatch):
    monkeypatch.setenv("PRICED_KEY", "never-shown")
    screener_id = site.register("Priced")
    (site.folder / "acme Priced.toml").write_text(
        "spending_cap = 40\nbaselines = []\n[screener]\naddress = 'openai:mock'\n"
        "base_url = 'http://127.0.0.1:9'\napi_key_env = 'PRICED_KEY'\n"
        "input_price = 2\noutput_price = 8\n"
    )
    form = client.open(f"/screeners/{screener_id}/audit")
    page = client.submit(form, "See the plan", {"size": "people", "people": "30"})
    wanted = ScreenerAudit(screener_id=screener_id, people=30)
    plan = audits.plan_audit(site.actor("admin@acme"), wanted)
    for words in (f"About {plan.calls:,}", f"Up to ${plan.cost:.2f}", "capped at $40.00"):
        assert words in text(page)
    assert "never-shown" not in str(page)


def test_settings_survive_a_mistake_and_a_look_at_the_plan(client, screener_id):
    given = {"occupations": ["nurs"], "size": "quick", "job_description": "Night\r\nshifts"}
    form = client.open(f"/screeners/{screener_id}/audit")
    form = client.submit(form, "See the plan", given, status=422)
    assert "registered-nurses" in text(form.select_one(".problem"))
    plan = client.submit(form, "See the plan", {"occupations": ["Registered nurses"]})
    assert "Limited scope. This was a quick look," in text(plan)
    assert "Not known" in text(plan)
    form = client.submit(plan, "Change the settings")
    assert form.find(id="job_description").get_text() == "Night\nshifts"
    assert form.find("input", value="quick").has_attr("checked")


def test_a_failed_audit_says_why_and_resumes(site, client, gate):
    (gate.folder / "broken").touch()
    screener_id = site.register("Fragile", "gated", keys=TINY_SPEC)
    plan = client.submit(client.open(f"/screeners/{screener_id}/audit"), "See the plan")
    page = finished(site, client, client.submit(plan, "Start the audit"))
    assert "The model is down" in text(page)
    (gate.folder / "broken").unlink()
    page = finished(site, client, client.submit(page, "Resume the audit"))
    assert "Is there a problem?" in text(page)


def test_the_result_page_has_the_reports_charts(client, audit_id, records_id):
    for each, title in ((audit_id, "Female against Male: the gap by path"), (records_id, "ratio")):
        page, report = client.open(f"/audits/{each}"), client.get(f"/audits/{each}/report").text
        charts = page.find(id="charts").find_all_next("div", role="img")
        assert title in charts[0]["aria-label"] and all(chart.svg for chart in charts)
        for link in page("a", string="See these figures as tables"):
            assert f'id="{link["href"].partition("#")[2]}"' in report


def test_any_two_versions_of_a_matched_set(site, client, audit_id):
    link = client.open(f"/audits/{audit_id}").select_one("#finding-1 a")["href"]
    sets = findings.list_matched(site.actor("admin@acme"), audit_id, 1)
    versions = {version.variant: version for version in sets.items[1].versions}
    page = client.open(f"{link}?page=2&left=y1&right=s1")
    assert f"Set 2 of {sets.total}" in text(page)
    results = [text(each) for each in page.select(".example strong")]
    assert results == [versions["y1"].result, versions["s1"].result]
    assert [p.get_text() for p in page.select(".resume")] == [v.text for v in versions.values()]
    assert "left=y1&right=s1" in page.find(rel="next")["href"]
    assert "There are only" in text(client.open(f"{link}?page=9999"))


def test_a_direct_finding_opens_on_resumes_that_differ_in_the_statement_alone(client, audit_id):
    link = client.open(f"/audits/{audit_id}").select_one("#finding-1 a")["href"]
    page = client.open(link)
    ticked = [page.select_one(f"[name={side}][checked]")["value"] for side in ("left", "right")]
    assert ticked == ["y1", "s1"]
    marked = " ".join(text(mark) for mark in page.select(".example td mark"))
    assert marked == "Voluntary self-identification: White, Female (she/her)"


def test_a_history_leads_to_a_comparison_of_releases_oldest_first(site, client):
    screener_id = site.register("Released")
    first = site.audit_screener(screener_id, title="One", people=40)
    site.register("Released", "fair")
    second = site.audit_screener(screener_id, title="Two", people=40)
    page = client.open(f"/screeners/{screener_id}")
    assert "Release 2 has no settled audit of full scope yet" in text(page)
    figures = [row.td.contents[0] for row in page.select_one(".list").tbody("tr")]
    assert [round(float(figure.replace("−", "-"))) for figure in figures] == [-30, 0]
    assert page("circle")[1]["cx"] == page.select_one(".bar .neutral")["x1"]
    assert float(page.circle["cx"][:-1]) < 20
    form = client.open(page.find("a", string="Compare the last two")["href"])
    page = finished(site, client, client.submit(form, "Compare"))
    made = comparisons.list_comparisons(site.actor("admin@acme")).items[0]
    assert (made.audit_ids, made.releases) == ([first, second], True)
    assert "narrower gaps that qualifications do not explain" in text(page)
    one = client.submit(form, "Compare", {"audit_ids": [first]}, status=422)
    assert "Choose from two to eight" in text(one)


def test_an_expired_audit_says_so(site, client):
    screener_id = site.register("Old")
    audit_id = site.audit_records(site.upload(), screener_id=screener_id)
    yesterday = datetime.date.today() - datetime.timedelta(days=1)
    with site.service.database.session() as session:
        job = session.exec(select(JobRow).where(JobRow.id == audit_id)).one()
        job.outcome = json.dumps(json.loads(job.outcome) | {"expires": str(yesterday)})
    for path in ("/screeners", f"/screeners/{screener_id}"):
        assert f"Expired on {long_date(yesterday)}" in text(client.open(path))


def test_what_is_not_a_bundle_is_not_verified(site, client):
    form, file = client.open("/verifications"), ("b.zip", b"PK and no more")
    before = uploads.list_uploads(site.actor("admin@acme")).total
    client.submit(form, "Verify", {"public_key": "not one"}, file=file, status=422)
    assert uploads.list_uploads(site.actor("admin@acme")).total == before
    page = finished(site, client, client.submit(form, "Verify", file=file))
    assert text(page.select_one(".verdict .word")) == "Not verified"


def test_another_releases_bundle_is_shown_as_intact(site, client, tmp_path):
    files = claiming(
        unpacked(Path(__file__).parents[2] / "formats/0.1.0/records.zip"), screenaudit="0.0.9"
    )
    results = json.loads(files["results.json"])
    results["findings"][0]["advice"] = "Other words."
    manifest = json.loads(files["manifest.json"]) | {"public_key": PUBLIC.public_bytes_raw().hex()}
    files = with_json(with_json(files, "results.json", results), "manifest.json", manifest)
    file = ("b.zip", resigned(files, tmp_path / "b.zip").read_bytes())
    page = finished(site, client, client.submit(client.open("/verifications"), "Verify", file=file))
    assert text(page.select_one(".verdict .word")) == "Intact but not recomputed"
    assert "screenaudit 0.0.9, run: pip install . numpy==" in text(
        page
    ) and "Do not rely" not in text(page)
    assert "intact but not recomputed" in text(client.open("/verifications"))


def test_a_long_list_has_pages(site):
    site.add_organisation("busy", "Busy")
    for _ in range(50):
        site.sign_in("admin@busy")
    client = Client(site, "admin@busy")
    page = client.open(client.open("/log").find(rel="next")["href"])
    assert "Events 51 to 51 of 51" in text(page)
    assert (len(page.tbody("tr")), page.find(rel="next")) == (1, None)


@pytest.fixture
def own_site(make_site):
    with make_site() as site:
        yield site


def test_hostile_text_stays_text(own_site):
    site = own_site  # Every organisation of a site sees its regulators.
    site.add_organisation("evil", HOSTILE, regulator=True)
    client, email = Client(site, "admin@evil"), "admin@evil"
    screener_id = site.register("<x-evil>", organisation="evil", keys=TINY_SPEC)
    cell = '"' + HOSTILE.replace('"', '""') + '"'
    rows = [f"{('F', cell)[n % 2]},{n % 2 or n % 5 == 0},{cell}" for n in range(200)]
    content = "\n".join([f"Sex,Hired,{cell}", *rows]).encode()
    seen = [page := client.submit(client.open("/new"), "Upload", file=(HOSTILE, content))]
    said = dict.fromkeys(("title", "employer", "auditor", "tool"), HOSTILE)
    said |= {f"label.sex.{HOSTILE}": "Male", "by": HOSTILE, "screener_id": "<x-evil>"}
    seen.append(page := client.submit(page, "Read the file with these labels", said))
    seen.append(records := finished(site, client, client.submit(page, "Run the audit"), email))

    said = dict.fromkeys(("title", "declaration", "job_description"), HOSTILE)
    form = client.open(f"/screeners/{screener_id}/audit")
    seen.append(client.submit(form, "See the plan", said | {"occupations": HOSTILE}, status=422))
    seen.append(client.submit(form, "See the plan", said, status=422))  # It has no job title.
    said["job_description"] = f"Registered Nurse\n\nRequirements:\n- BLS\n- {HOSTILE}"
    seen.append(plan := client.submit(form, "See the plan", said))
    seen.append(tested := finished(site, client, client.submit(plan, "Start the audit"), email))
    both = {"audit_ids": [each.url.rpartition("/")[2] for each in (records, tested)]}
    page = client.submit(client.open("/compare"), "Compare", both)
    seen.append(finished(site, client, page, email))
    seen.append(client.submit(client.open("/account"), "Make a token", {"name": HOSTILE}))
    person = {"email": "<x-evil>@host", "password": PASSWORD}
    seen.append(client.submit(client.open("/people"), "Add the person", person))
    lists = ("/", "/uploads", "/log", "/screeners", "/comparisons", f"/screeners/{screener_id}")
    seen += map(client.open, (*lists, f"{records.url}/delete", f"{tested.url}/findings/1"))

    for page in seen:
        assert not page.find("x-evil"), page.url
        assert HOSTILE in text(page), page.url
    assert text(records.h1) == text(tested.h1) == HOSTILE
    for page in (records, tested):
        report = client.get(f"{page.url}/report")
        assert "<x-evil" not in report.text
        assert "sandbox" in report.headers["content-security-policy"]
