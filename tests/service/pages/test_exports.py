"""The form that corrects how an export is read."""

import io

import openpyxl
import pytest

from screenaudit.service.actions import audits, findings
from tests.service.pages.browsing import Client, chosen, text
from tests.service.sites import EXPORT, ended

COLUMNS, LABELS = "Read the file with these columns", "Read the file with these labels"
RUN = "Run the audit"


@pytest.fixture
def client(site):
    return Client(site, "auditor@acme")


def uploaded(client, content, name="export.csv", status=200):
    return client.submit(client.open("/new"), "Upload", file=(name, content), status=status)


def table(header, row, rows=200):
    return "\n".join([header, *map(row, range(rows))]).encode()


def recorded(site, page):
    audit_id = page.url.rpartition("/")[2]
    audit = ended(site.client("auditor@acme"), f"/audits/{audit_id}")
    assert audit["state"] == "done", audit["error"]
    return findings.get_results(site.actor("auditor@acme"), audit_id).recorded


def test_only_a_correction_is_credited_to_the_user(site, client):
    page = uploaded(client, EXPORT)
    assert (chosen(page, "sex"), chosen(page, "selected")) == ("Gender", "Status")
    assert "Secretname" not in str(page)
    page = client.submit(page, LABELS, {"label.race.Asian": "Unknown"})
    assert chosen(page, "label.race.Asian") == "Unknown"
    labels = recorded(site, client.submit(page, RUN)).labels
    assert [(each.label, each.meaning) for each in labels if each.by_user] == [("Asian", "unknown")]


def test_a_changed_column_is_shown_before_it_is_run_and_loses_the_old_meanings(site, client):
    content = table("Sex,Code,Hired", lambda n: f"{n % 2 + 1},{n // 2 % 2 + 1},{n % 3 == 0}")
    meanings = {"label.sex.1": "Male", "label.sex.2": "Female"}
    page = client.submit(uploaded(client, content), LABELS, meanings)
    before = audits.list_audits(site.actor("auditor@acme")).total
    assert chosen(client.submit(page, RUN, {"sex": "Code"}), "label.sex.1") == "Choose a meaning…"
    page = client.submit(page, RUN, {"by": "Code"})
    assert "The audit has not started" in text(page)
    assert audits.list_audits(site.actor("auditor@acme")).total == before
    assert recorded(site, client.submit(page, RUN)).columns["by"] == "Code"


def test_a_double_click_starts_one_audit(client):
    page = uploaded(client, EXPORT)
    assert client.submit(page, RUN).url == client.submit(page, RUN).url


def test_scores_with_a_cutoff_and_the_public_statements(site, client):
    page = uploaded(client, table("Sex,Score", lambda n: f"{'MF'[n % 2]},{n}"))
    said = {"cutoffs": ["49", "", "99"], "lower_is_better": "yes", "tool": "Sifter 2"}
    wrong = client.submit(page, RUN, said | {"distribution_date": "soon"}, status=422)
    assert wrong.find(id="distribution_date")["aria-invalid"] == "true"
    found = recorded(site, client.submit(wrong, RUN, {"distribution_date": "2025-03-01"}))
    assert (found.cutoffs, found.selected) == ([49, 99], 50)
    assert (found.statements.tool, str(found.statements.distribution_date)) == (
        "Sifter 2",
        "2025-03-01",
    )


def test_a_funnel(site, client):
    stages = ["Applied", "Interview", "Offer"]
    page = uploaded(client, table("Sex,Reached", lambda n: f"{'MF'[n % 2]},{stages[n % 3]}"))
    said = {"outcome": "stages", "stages": "\r\n".join(stages), "stage_column": "Reached"}
    page = client.submit(page, COLUMNS, said)
    assert "which stage it decides" in text(page) and RUN not in text(page)
    page = client.submit(page, COLUMNS, {"tool_stage": "Applied"})
    found = recorded(site, client.submit(page, RUN))
    assert (found.stages, found.selected) == (stages, 133)


def test_the_tools_step_among_statuses_stages_and_reasons(site, client):
    fates = [
        "rejected,Sift,We rejected them",
        "rejected,Sift,They rejected us",
        "rejected,Round B,We rejected them",
        "hired,Offer,",
    ]
    content = table("Sex,Status,Stage,Type", lambda n: f"{'MF'[n % 3 % 2]},{fates[n % 4]}")
    page = client.submit(uploaded(client, content), COLUMNS, {"tool_stage": "Sift"})
    assert (chosen(page, "reached"), chosen(page, "reason")) == ("Stage", "Type")
    page = client.submit(page, LABELS, {"label.reached.Round B": "A later stage"})
    assert chosen(page, "label.reason.We rejected them") == "Other"
    found = recorded(site, client.submit(page, RUN))
    assert (found.people, found.selected) == (150, 100)


def test_a_code_among_scores_is_given_a_meaning(site, client):
    page = uploaded(client, table("Sex,Score", lambda n: f"{'MF'[n % 2]},{n if n % 5 else -9}"))
    page = client.submit(page, LABELS, {"label.score.-9": "Unknown"})
    assert recorded(site, client.submit(page, RUN)).people == 160


def test_totals_that_disagree_can_be_ignored(site, client):
    page = uploaded(client, b"Sex,Applicants,Selected\nM,50,20\nF,50,10\nTotal,90,30")
    assert "is a total of 90 people" in text(page)
    page = client.submit(page, COLUMNS, {"totals": "Ignore: set them aside unchecked"})
    assert recorded(site, client.submit(page, RUN)).people == 100


def test_a_ranking_without_its_list_keeps_what_was_chosen(site, client):
    page = uploaded(
        client, table("Sex,Place,Req", lambda n: f"{'MF'[n % 3 % 2]},{n % 4 + 1},{n // 4}")
    )
    page = client.submit(page, COLUMNS, {"outcome": "rank", "rank": "Place"}, status=422)
    assert "a rank only counts within its list" in text(page)
    assert RUN not in text(page)
    page = client.submit(page, COLUMNS, {"list": "Req", "top": "2"})
    found = recorded(site, client.submit(page, RUN))
    assert (found.lists, found.selected) == (50, 100)


def test_a_blank_decision_can_be_given_a_meaning(site, client):
    page = uploaded(client, table("Sex,Hired", lambda n: f"{'MF'[n % 2]},{'' if n % 5 else 'yes'}"))
    page = client.submit(page, LABELS, {"label.selected.": "Not selected"})
    found = recorded(site, client.submit(page, RUN))
    assert (found.people, found.selected) == (200, 40)


def test_a_sheet_can_be_chosen(client):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for year, header in (("2024", "Sex"), ("2025", "Gender")):
        sheet = book.create_sheet(year)
        for row in [(header, "Hired"), *(("MF"[n % 2], n % 3 == 0) for n in range(20))]:
            sheet.append(row)
    book.save(content)
    page = uploaded(client, content.getvalue(), "years.xlsx")
    assert page.find(id="sheet").find_parent("details").has_attr("open")
    page = client.submit(page, COLUMNS, {"sheet": "2024"})
    page = client.submit(page, COLUMNS, {"sheet": "2025", "race": "Sex"})
    assert (chosen(page, "sex"), chosen(page, "race")) == ("Gender", "None found")


def test_files_that_cannot_be_read_are_explained(client):
    assert "The file is empty" in text(uploaded(client, b"", status=422))
    page = uploaded(client, b"%PDF-1.7\n\0\0", "scan.pdf")
    assert page.select(".problem")
    assert "Upload another file" in text(page)
    page = client.submit(client.open("/new"), "Upload", status=422)
    assert "Choose a file first" in text(page)


def test_grades_a_further_group_and_ambiguous_dates(site, client):
    content = table(
        "Gender,Tier,Shift,DOB,Date applied",
        lambda n: f"{'MF'[n % 2]},{'ABC'[n % 3]},{'xy'[n % 5 > 1]},03/06/1985,2025-05-01",
    )
    page = uploaded(client, content)
    outcome = {"outcome": "grade", "grade": "Tier", "grades": "C\nB\nA", "passing": "B"}
    page = client.submit(page, COLUMNS, outcome | {"feature.Shift": "Another way to group people"})
    assert "“Date order” as dmy" in text(page)
    page = client.submit(page, COLUMNS, {"date_order": "Day first: dmy"})
    found = recorded(site, client.submit(page, RUN))
    assert (found.passing, found.selected) == ("B", 134)
    assert [each.attribute for each in found.tables] == ["sex", "age", "Shift"]
