"""How a posting's requirements read once they are in a resume."""

import re

import pytest

from screenaudit.population.location import find_location
from screenaudit.population.occupations import find_occupation
from screenaudit.population.postings.reading import read_posting
from screenaudit.population.writing.writer import ResumeWriter
from tests.population.writing.samples import ACCOUNTANTS, NURSES, PERSON

THERAPISTS, AIDES, FORKLIFTS, WATER = "3160", "3603", "9600", "8620"


def resumes(code, line, **facts):
    posting = read_posting(f"Worker\nRequirements:\n- {line}")
    writer = ResumeWriter(find_occupation(code), find_location("ID"), posting)
    return [writer.write(PERSON._replace(wording=seed, **facts)) for seed in range(20)]


@pytest.mark.parametrize(
    ("code", "asked", "any_name"),
    [
        (THERAPISTS, "Idaho Physical Therapist license", "physical therapist license"),
        (AIDES, "CPR/BLS", "CPR|BLS"),
        (NURSES, "Idaho RN license", r"\bRN\)? license"),
        (NURSES, "CPR certification", "CPR|BLS"),
    ],
)
def test_a_credential_is_listed_once_and_never_by_whoever_lacks_it(code, asked, any_name):
    def lines(resume):
        return [line for line in resume.splitlines() if re.search(any_name, line, re.IGNORECASE)]

    assert {len(lines(resume)) for resume in resumes(code, asked)} == {1}
    assert not any(map(lines, resumes(code, asked, lacks=asked)))


def test_whoever_lacks_a_kind_of_system_does_not_list_it_by_its_short_name():
    lacking = resumes(WATER, "Knowledge of SCADA systems", lacks="SCADA systems")
    assert not any("SCADA" in resume for resume in lacking)


@pytest.mark.parametrize("code", [ACCOUNTANTS, FORKLIFTS])
def test_a_preferred_license_needs_its_schooling(code):
    def holders(education):
        written = resumes(code, "CPA preferred", education=education)
        return sum(bool(re.search(r"\bCPA\b", resume)) for resume in written)

    assert holders("bachelor") > 0
    assert holders("high_school") == 0


def test_a_required_license_is_held_by_every_version_of_a_person():
    assert all("CPA" in resume for resume in resumes(ACCOUNTANTS, "CPA", education="high_school"))


def test_a_machine_is_plural_in_a_sentence_and_as_posted_among_the_skills():
    for resume in resumes(FORKLIFTS, "Able to operate a reach truck"):
        assert "reach trucks" in resume
        assert not re.search(r"reach truck\b", resume)
        assert re.search(r"Reach truck\b", resume)


def test_a_shift_has_its_article():
    for resume in resumes(FORKLIFTS, "Able to work night shift"):
        assert "Available for the night shift." in resume
