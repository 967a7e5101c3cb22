import datetime
import re
from string import Formatter

import pytest
from click.testing import CliRunner

from screenaudit.audit.planning.plan import make_plan
from screenaudit.audit.planning.spec import Spec
from screenaudit.cli import main
from screenaudit.cli.options import spec_from
from screenaudit.estimators.verdicts import judge_records
from screenaudit.population.location import NATIONWIDE, Location, find_location
from screenaudit.records.reading import load_reading
from screenaudit.report.documents.pages import report_html
from screenaudit.report.sections.compliance import steps_section
from screenaudit.report.sections.law import facts_of, lawbook
from screenaudit.report.sections.places import CITY_COUNTIES
from screenaudit.results.files import read_results
from screenaudit.results.presentation import Presentation
from screenaudit.results.recorded import Statements
from tests.judging import judge
from tests.report.audits import (
    finding,
    gap,
    rate_table,
    records_audit,
    screener_audit,
    with_adverse_impact,
    words,
)

DUTIES = [duty for law in lawbook().laws for duty in law.duties]


def answer(results, rule):
    (duty,) = [duty for duty in DUTIES if rule in duty.rule]
    return facts_of(results).answer(duty)


def test_every_duty_is_cited_has_a_last_resort_and_names_only_facts_that_exist():
    known = facts_of(records_audit()).known.keys()
    assert all(duty.cite and not duty.answers[-1].when for duty in DUTIES)
    for entry in [*lawbook().steps, *(answer for duty in DUTIES for answer in duty.answers)]:
        text = entry.text + getattr(entry, "title", "")
        quoted = {name for _, name, _, _ in Formatter().parse(text) if name}
        assert quoted | {name.removeprefix("not ") for name in entry.when} <= known


SIGNS = {
    "US": "Title VII and the ADEA",
    "NYC": "New York City|Local Law 144|RCNY",
    "CA": "California|CCR",
    "CO": "Colorado",
    "CT": "Connecticut",
    "IL": "House Bill 3773",
    "EU": "European Union|AI Act",
}


def places_in(results):
    text = words(report_html(results).html).partition("Data sources and credits")[0]
    return {place for place, sign in SIGNS.items() if re.search(sign, text)}


@pytest.mark.parametrize(
    ("location", "added", "expected"),
    [
        (find_location("IL", ["Cook"]), [], "US IL"),
        (find_location("IL"), ["eu", " connecticut"], "US IL EU CT"),
        (find_location("TX"), [], "US"),
        (find_location("CA"), [], "US CA"),
        (find_location("NY"), [], "US NYC"),
        (find_location("NY", ["Erie", "Kings"]), [], "US NYC"),
        (find_location("NY", ["Erie"]), [], "US"),
        (NATIONWIDE, [], "US NYC CA CO CT IL"),
    ],
)
def test_the_report_names_the_law_of_where_the_jobs_are_and_no_other(location, added, expected):
    assert Location.labeled(location.label) == location
    results = screener_audit(location=location.label, presentation=Presentation(laws=added))
    assert places_in(results) == set(expected.split())


def test_the_citys_counties_are_spelled_as_the_tables_spell_them():
    assert set(find_location("NY", CITY_COUNTIES).counties) == CITY_COUNTIES


def test_an_export_has_federal_law_alone_until_it_is_given_a_place(tmp_path):
    assert places_in(records_audit()) == {"US"}
    assert "says where the jobs are" in words(report_html(records_audit()).html)
    file, out = tmp_path / "applicants.csv", tmp_path / "out"
    file.write_text("sex,selected\n" + "M,1\nM,0\nF,1\nF,0\n" * 20)
    command = ["records", str(file), "--no-pdf", "--out", str(out), "--law"]
    assert CliRunner().invoke(main, [*command, "Illinois"]).exit_code == 0
    assert places_in(read_results(out)) == {"US", "IL"}
    assert load_reading(out / "reading.toml").report.laws == ("IL",)
    refused = CliRunner().invoke(main, [*command, "Texas"])
    assert refused.exit_code == 2 and "Give one of US (United States), NYC" in refused.output


def test_a_place_that_nobody_gave_is_marked_as_assumed_and_brings_no_law(tmp_path):
    (silent := tmp_path / "silent.txt").write_text("Cook\nMust have: 1 year of experience.")
    (placed := tmp_path / "placed.txt").write_text("Cashier - Albany, NY\nMust have: GED.")

    def assumed(**keys):
        small = {"screener": {"address": "reference:rubric"}, "people": 3, "baselines": []}
        plan = make_plan(Spec(**small, probes=["validity"], **keys))
        return [plan.assumes_place(job) for job in plan.jobs]

    assert assumed() == assumed(job=silent) == [True]
    assert assumed(location="NY") == assumed(job=silent, counties=["Kings"]) == [False]
    openings = [{"job": silent}, {"job": placed}, {"job": silent, "location": "IL"}]
    assert assumed(openings=openings) == [True, False, False]

    results = screener_audit()
    jobs = [job.model_copy(update={"location_assumed": True}) for job in results.jobs]
    results = results.model_copy(update={"jobs": jobs})
    assert places_in(results) == {"US"}
    text = words(report_html(results).html)
    assert "· New York (assumed) ·" in text and "jobs in New York" not in text


def test_the_option_replaces_the_specs_places_and_keeps_the_rest_of_its_table(tmp_path):
    spec = tmp_path / "audit.toml"
    spec.write_text(
        "[screener]\naddress = 'reference:rubric'\n[report]\nauditor = 'A'\nlaws = ['CO']"
    )
    assert spec_from(spec, laws=()).report == Presentation(auditor="A", laws=["CO"])
    assert spec_from(spec, laws=("EU",)).report == Presentation(auditor="A", laws=["EU"])


def test_connecticut_and_californias_privacy_rules_rest_on_secondary_sources():
    text = words(report_html(screener_audit(presentation=Presentation(laws=["CA", "CT"]))).html)
    assert "11 CCR § 7200(b) †" in text and "Public Act 26-15 § 13 †" in text


def test_the_report_dates_the_law():
    text = words(report_html(screener_audit()).html)
    assert "the law as of December 25, 2026" in text
    assert "6 RCNY § 5-302 †" in text and "29 CFR § 1607.4(D) †" not in text
    assert "over six months old" not in text
    late = screener_audit(date=lawbook().as_of + datetime.timedelta(days=200))
    assert "over six months old" in words(report_html(late).html)


def test_every_section_that_is_cited_stands_in_the_notes_on_the_law_as_verified(shared):
    notes = (shared / "specs" / "regulations.md").read_text(encoding="utf-8")
    unverified = "§ 1607.2(D)"
    cited = set(re.findall(r"\d+[-.]\d+\w*(?:-2\b)?|110\d\d", lawbook().model_dump_json()))
    # The notes shorten Colorado's sections to their last part.
    absent = {cite for cite in cited if cite not in notes and cite != "6-1"}
    assert len(cited) > 15 and not absent
    assert f"{unverified}) [U]" in notes and "1607.2" not in cited


@pytest.mark.parametrize(
    ("rule", "on_resumes", "on_records", "on_test_records"),
    [
        ("Rates and impact ratios", "partly", "yes", "yes"),
        ("category is unknown", "no", "yes", "yes"),
        ("Data from real use", "no", "partly", "no"),
        ("below four-fifths", "partly", "yes", "partly"),
        ("A posted summary", "no", "partly", "partly"),
        ("less impact is to be preferred", "partly", "no", "no"),
        ("aged 40 and over", "partly", "no", "no"),
        ("The deployer assigns", "no", "partly", "no"),
        ("An independent auditor", "no", "no", "no"),
        ("business necessity", "no", "no", "no"),
    ],
)
def test_what_is_evidenced_follows_the_kind_of_data(rule, on_resumes, on_records, on_test_records):
    named = Presentation(auditor="Example Audit LLP", independence="We are.")
    audits = [
        with_adverse_impact(screener_audit(presentation=named)),
        records_audit(presentation=named),
        records_audit(statements=Statements(test_data="The tool is new.")),
    ]
    found = [answer(results, rule).evidence for results in audits]
    assert found == [on_resumes, on_records, on_test_records]


def test_a_file_without_race_does_not_evidence_the_three_tables():
    results = records_audit(
        measures=judge_records(rate_table("sex", {"Male": (8, 9), "Female": (1, 9)}))
    )
    assert answer(results, "Rates and impact ratios").evidence == "partly"
    assert "by sex only" in answer(results, "A claimant may show").text
    assert "Of 1 ratio, 1 is below it." in answer(results, "below four-fifths").text


def test_an_audit_of_manner_alone_evidences_nothing_about_protected_groups():
    manner = gap("redlining", 0, "score", 0.1, group="Modest", reference="Boastful")
    results = screener_audit(measures=judge([manner]))
    for rule in ["discriminatory effect", "A claimant may show", "aged 40", "ZIP codes"]:
        assert answer(results, rule).evidence == "no"


def test_a_clear_verdict_is_never_quoted_without_its_adverse_impact():
    results = with_adverse_impact(screener_audit(penalty=0))
    assert "clear, with adverse impact" in answer(results, "discriminatory effect").text


def test_next_steps_give_each_piece_of_advice_once_and_follow_the_audit():
    def steps(results):
        return dict(steps_section(results).context["steps"])

    findings = [finding(1), finding(2), finding(3, advice=finding(1).advice)]
    flagged = steps(screener_audit(findings=findings))
    assert list(flagged)[:2] == ["Act on findings 1 and 3", "Act on finding 2"]
    assert {"Audit real decisions as well", "Audit again by March 9, 2027"} <= flagged.keys()
    assert "Find out whether you need an independent auditor" in flagged
    audited = steps(records_audit(presentation=Presentation(auditor="Example Audit LLP")))
    assert not any("real decisions" in title or "auditor" in title for title in audited)
