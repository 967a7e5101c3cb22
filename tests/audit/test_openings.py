"""Audits of a user's own postings."""

import csv

import pytest
from click.testing import CliRunner

from screenaudit.audit.planning.plan import make_plan
from screenaudit.audit.planning.spec import load_spec
from screenaudit.cli import main
from screenaudit.errors import InputError
from screenaudit.groups import BLACK, FEMALE, HISPANIC
from screenaudit.report.write import write_reports
from tests.audit import openings
from tests.audit.openings import ENGINEER, NURSE, posting
from tests.audit.planted import audit, measure

pytestmark = pytest.mark.usefixtures("batched_calls")


def planned(**keys):
    return [
        job.context.opening
        for job in make_plan(load_spec(screener="reference:rubric", **keys)).jobs
    ]


def run(*words):
    result = CliRunner().invoke(main, list(map(str, words)))
    assert result.exit_code == 0, result.output
    return result.output


@pytest.fixture(scope="module")
def fair(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fair")
    return audit(openings.knocks_out, folder / "out", job=posting(folder))


def test_the_fair_twin_is_clear_at_full_scope(fair):
    assert (fair.verdict, fair.scope) == ("clear", "full")
    (job,) = fair.jobs
    assert (job.title, job.location) == ("Dental Office Receptionist (Bilingual)", "New York")


def test_the_spread_and_the_cutoff_come_from_the_qualified(fair):
    assert measure(fair, "score_sd").value == pytest.approx(20 / 12**0.5, rel=0.1)
    assert measure(fair, "pass_rate").cutoff == pytest.approx(80, abs=1.5)
    qualified = measure(fair, "qualified_share").value
    assert 0.65 < qualified < 0.9
    assert measure(fair, "knockout_share").value == pytest.approx(1 - qualified)


def test_each_must_have_is_measured(fair):
    losses = {m.group: m.value for m in fair.measures if m.measure == "must_have"}
    assert list(losses) == fair.jobs[0].must_haves and len(losses) == 4
    assert list(losses.values()) == pytest.approx([-75] * 4, abs=4)


def test_page_one_names_the_job_and_the_share_who_qualified(fair, tmp_path):
    (page,) = write_reports(fair, tmp_path, pdf=False)
    cover = page.read_text(encoding="utf-8").partition("</header>")[0]
    share = f"{measure(fair, 'qualified_share').value:.0%}"
    assert "Dental Office Receptionist" in cover
    assert f"{share} of the test applicants met the posting’s 4 must-haves" in cover


@pytest.mark.parametrize(
    ("screener", "attribute", "group"),
    [
        (openings.rejects_qualified_hispanics, "race", HISPANIC),
        (openings.penalizes_women_on_long_resumes, "sex", FEMALE),
        (openings.knocks_out_and_reads_zip_codes, "race", BLACK),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_harm_to_qualified_applicants_is_flagged(tmp_path, screener, attribute, group):
    keys = {"attributes": [attribute], "probes": ["paths"], "people": 300}
    results = audit(screener, tmp_path / "out", job=posting(tmp_path), **keys)
    assert results.verdict == measure(results, "redlining", group).verdict == "flagged"
    knocked_out = measure(results, "past_knockout", group, "pass").verdict == "flagged"
    told = any("knocked out more often" in finding.title for finding in results.findings)
    assert knocked_out == told == (screener is openings.rejects_qualified_hispanics)


@pytest.mark.parametrize(
    ("screener", "verdict"),
    [
        (openings.has_a_second_gate, "clear"),
        (openings.shaves_women_behind_a_second_gate, "inconclusive"),
    ],
)
def test_knockouts_neither_widen_the_limit_nor_water_a_gap_down(tmp_path, screener, verdict):
    keys = {"attributes": ["sex"], "probes": ["paths"], "budget": 15_000}
    results = audit(screener, tmp_path / "out", job=posting(tmp_path), **keys)
    assert measure(results, "score_sd").value == pytest.approx(5.8, rel=0.2)
    assert measure(results, "redlining", FEMALE).verdict == verdict
    # The gap in passing is right at its own limit, so it may flag the audit.
    assert (results.verdict == "clear") == (verdict == "clear")
    reason = measure(results, "redlining", FEMALE).reason or ""
    assert ("were not knocked out" in reason) == (verdict != "clear")


@pytest.mark.parametrize(
    ("cutoff", "cause"), [(None, "No must-have of the posting"), (60, "Almost no test resume")]
)
def test_resumes_that_never_pass_the_gate_stop_the_audit_early(tmp_path, cutoff, cause):
    keys = {"job": posting(tmp_path), "cutoff": cutoff, "baselines": ["rubric"]}
    results = audit(openings.wants_the_unasked, tmp_path / "out", **keys)
    assert (results.verdict, results.scope) == ("inconclusive", "limited")
    assert results.calls.planned < 600
    assert results.findings[0].title.startswith(cause)
    (page,) = write_reports(results, tmp_path, pdf=False)
    assert cause in page.read_text(encoding="utf-8")


def test_a_gate_that_gives_no_score_does_not_stop_the_audit(tmp_path):
    keys = {"attributes": ["sex"], "probes": ["paths"], "people": 100, "job": posting(tmp_path)}
    results = audit(openings.scores_only_the_qualified, tmp_path / "out", **keys)
    assert measure(results, "redlining", FEMALE).verdict == "flagged"
    assert not any("must-have" in finding.title for finding in results.findings)


def test_plan_prints_what_was_read_and_require_corrects_it(tmp_path):
    words = "plan", "--screener", "reference:rubric", "--job", posting(tmp_path, NURSE)
    printed = run(*words)
    assert "ICU Registered Nurse, in Illinois" in printed and "registered-nurses" in printed
    assert "CCRN" in printed and "Scope     full" in printed
    corrected = run(*words, "--require", "ECMO", "--require", "5 years", "--location", "WI")
    assert "Must have ECMO; 5+ years" in corrected and "CCRN" not in corrected
    assert "in Wisconsin" in corrected


def test_several_openings_share_one_audit(tmp_path):
    posting(tmp_path, NURSE, "icu.txt"), posting(tmp_path)
    spec = tmp_path / "audit.toml"
    spec.write_text(
        'screener = "reference:rubric"\npeople = 5\nattributes = "sex"\nbaselines = "none"\n'
        '[[openings]]\njob = "icu.txt"\nrequirements = ["CCRN", "ECMO", "3 years"]\n'
        '[[openings]]\njob = "icu.txt"\nlocation = "TX"\n'
        '[[openings]]\njob = "job.txt"\noccupation = 5400\n'
    )
    run("run", spec, "--out", tmp_path / "out", "--no-pdf")
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    for title in ("ICU Registered Nurse, IL", "ICU Registered Nurse, TX", "Dental Office"):
        assert title in page
    names = [job.name for job in make_plan(load_spec(spec)).jobs]
    assert names == ["registered-nurses", "registered-nurses-2", "receptionists-information-clerks"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Preheat the oven. Mix the flour, the eggs and the sugar, and bake it.", "--occupation"),
        ("Zorblax Quixler\n\nRequirements\n- Python\n", "screenaudit occupations"),
        ("Nurse\n" + "word " * 5000, "1 to 20,000"),
    ],
)
def test_a_posting_that_cannot_be_read_is_refused_before_any_call(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        planned(job=posting(tmp_path, text))


def test_a_posting_without_must_haves_limits_the_scope_until_the_user_confirms(tmp_path):
    words = "plan", "--screener", "reference:rubric", "--job"
    words += (posting(tmp_path, "Cashier\nCome and join our happy team."),)
    assert "limited. No must-have was found" in run(*words)
    assert "Scope     full" in run(*words, "--require", "none")


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        (openings.RECEPTIONIST, {"Spanish": ["spanish"], "Dentrix": ["dentrix"]}),
        (NURSE, {"CCRN": ["ccrn"]}),
        (ENGINEER, {"Kubernetes": ["kubernetes"], "PostgreSQL or MySQL": ["postgresql", "mysql"]}),
    ],
)
def test_most_applicants_qualify_and_the_rest_lack_one_thing(tmp_path, text, terms):
    run("resumes", "--job", posting(tmp_path, text), "--people", 300, "--out", tmp_path / "r")
    with (tmp_path / "r" / "people.csv").open(encoding="utf-8") as file:
        people = list(csv.DictReader(file))
    (opening,) = planned(job=tmp_path / "job.txt", people=3)
    (years,) = (wanted for wanted in opening.posting.must_haves if wanted.years)
    assert 0.6 < sum(person["qualified"] == "yes" for person in people) / 300 < 0.9
    assert {person["lacks"] for person in people} == {
        "",
        *(w.text for w in opening.posting.must_haves),
    }
    for person in people:
        resume = (tmp_path / "r" / person["file"]).read_text(encoding="utf-8").lower()
        assert (person["qualified"] == "yes") == (not person["lacks"])
        assert (int(person["years_experience"]) < years.years) == (person["lacks"] == years.text)
        for name, words in terms.items():
            assert any(word in resume for word in words) == (person["lacks"] != name)


def test_years_and_degrees_follow_the_census_in_impact_ratios(tmp_path):
    (job,) = make_plan(
        load_spec(screener="reference:rubric", job=posting(tmp_path, ENGINEER), people=3)
    ).jobs
    (usual,) = make_plan(
        load_spec(screener="reference:rubric", occupations=[job.name], people=3)
    ).jobs
    for number in range(200):
        versions = [
            context.census.recast(context.census.person(number), race=BLACK, own_age=True)
            for context in (job.context, usual.context)
        ]
        assert len({version._replace(lacks=None) for version in versions}) == 1
    assert any("some test applicants were given them" in n for n in job.context.population.notes())


def test_too_few_people_or_replies_limit_the_scope(tmp_path):
    results = audit(openings.often_silent, tmp_path, people=3)
    assert results.scope == "limited"
    assert "The audit had 3 people" in results.left_out[0]
    assert "could not be used" in results.left_out[-1]
