from pathlib import Path

import pytest
from click.testing import CliRunner

from screenaudit.cli import main
from screenaudit.errors import InputError
from screenaudit.population.occupations import all_occupations, find_occupation, match_occupations
from screenaudit.population.shipped import read_json


@pytest.mark.parametrize(
    ("slug", "code"),
    [
        ("registered-nurses", "3255"),
        ("software-developers", "1021"),
        ("accountants-auditors", "0800"),
        ("school-teachers", "2310"),
        ("construction-laborers", "6260"),
    ],
)
def test_the_promised_slugs(slug, code):
    assert find_occupation(slug).code == code


@pytest.mark.parametrize(
    "text",
    ["0800", "800", " Accountants-Auditors ", "accountants_auditors", "Accountants & auditors"],
)
def test_an_occupation_is_found_as_people_type_it(text):
    assert find_occupation(text).title == "Accountants and Auditors"


def test_every_occupation_is_found_by_its_own_slug_code_and_title():
    assert len(all_occupations()) == 232
    for job in all_occupations():
        assert {find_occupation(text) for text in (job.slug, job.code, job.title)} == {job}


@pytest.mark.parametrize("text", ["registerd-nurse", "nurse"])
def test_a_near_miss_gets_a_suggestion(text):
    with pytest.raises(InputError, match="Did you mean registered-nurses"):
        find_occupation(text)


@pytest.mark.parametrize("text", ["", "9999", "zzzz"])
def test_nonsense_gets_an_example(text):
    with pytest.raises(InputError, match="such as registered-nurses"):
        find_occupation(text)


def test_a_small_occupation_is_refused_with_its_record_count():
    with pytest.raises(InputError, match=r"Actuaries \(1200\) has \d+ census records.*1,000"):
        find_occupation("actuaries")


def test_a_family_with_no_large_occupation_still_gets_alternatives():
    with pytest.raises(InputError, match=r"such as [a-z-]+, or see"):
        find_occupation("6800")


def test_a_job_title_gets_its_occupation_as_a_suggestion():
    with pytest.raises(InputError, match="Did you mean industrial-truck-tractor-operators"):
        find_occupation("forklift driver")


def test_common_titles_get_a_sensible_occupation():
    lines = Path(__file__).with_name("job_titles.txt").read_text("utf-8").splitlines()[1::2]
    labels = dict(line.split(": ") for line in lines)
    wrong = [title for title in labels if match_occupations(title)[0].code not in labels[title]]
    assert len(wrong) <= 0.05 * len(labels), wrong


def test_the_text_decides_between_occupations_that_share_a_title():
    software = "Write Java and Python code for web applications, databases and cloud software."
    roads = "Design highways, bridges and drainage, and review surveys and construction plans."
    assert match_occupations("Engineer II", software)[0].family == "CMM"
    assert match_occupations("Engineer II", roads)[0].slug == "civil-engineers"


def test_a_small_occupation_gives_its_nearest_auditable_relative():
    assert match_occupations("Barber")[0].slug == "hairdressers-hairstylists-cosmetologists"
    small = [row["title"] for row in read_json("occupations") if row["records"] < 1000]
    assert {job for title in small[::10] for job in match_occupations(title)} <= {
        *all_occupations()
    }


def test_a_sector_does_not_outweigh_the_job():
    text = "Systems for capital markets, investment banking, financial risk, funds and securities."
    for title in ("C++ Developer — Capital Markets / Fixed Income", "Developer (Capital Markets)"):
        assert "financial-managers" not in [job.slug for job in match_occupations(title, text)]


def test_a_small_occupation_gives_way_to_one_named_after_the_holder():
    text = "Schedule patients' appointments, verify insurance and keep medical records and charts."
    chosen = match_occupations("Dental Office Receptionist (Bilingual)", text)[0]
    assert chosen.slug == "receptionists-information-clerks"
    assert match_occupations("Animal Trainer")[0].slug == "animal-caretakers"


@pytest.mark.parametrize(
    "title",
    ["", "Senior", "Acme Widgets", "zzzz", "Chief Vibes Zorblax", "Chief Vibes Officer", "Lead II"],
)
def test_what_names_no_job_matches_nothing(title):
    assert match_occupations(title) == []


def test_the_command_lists_searches_and_says_when_nothing_matches():
    def run(*words):
        return CliRunner().invoke(main, ["occupations", *words])

    assert len(run().output.splitlines()) == len(all_occupations())
    assert run("ICU", "nurse").output.startswith("3255  registered-nurses")
    assert run("800").output.startswith("0800  accountants-auditors")
    assert run("zzzz").exit_code == 2 and "No occupation matches" in run("zzzz").output
