"""What is read of a resume, and the lists that training and testing draw."""

import re

import numpy as np
import pytest

from screenaudit.reference_models.l3tr import line_of_work, lists, reading
from screenaudit.reference_models.l3tr.five_fields import Qualifications, condense, condense_job
from screenaudit.reference_models.merit.evidence import merit_of, share_met
from screenaudit.reference_models.merit.resume import read_resume

JOB = "Registered Nurse\nWe run a busy ward.\nSkills: wound care, IV therapy, Epic."
POSTING = "Registered Nurse\nRequired: 3 years; wound care; telemetry.\nPreferred: Epic; BSN."
CASE = "has 3 years, has wound care, lacks telemetry, plus Epic, plus bachelor's degree"
RESUME = """MARIA GONZALEZ
123 Oak St, Fresno, CA 93701 | (559) 555-0101 | maria@example.com

PROFESSIONAL SUMMARY
Compassionate nurse with 8+ years in acute care.

WORK EXPERIENCE
St. Agnes Medical Center, Fresno, CA
Charge Nurse    Jan 2019 – Present
• Led 12 nurses

EDUCATION
Spelman College, Atlanta, GA
Bachelor of Science in Nursing, 2016

LICENSES
Registered Nurse (RN) license, CA

SKILLS
Epic, wound care, National Association of Hispanic Nurses
"""
READ = Qualifications(
    "Charge Nurse",
    "8 years",
    "Bachelor of Science in Nursing",
    "Registered Nurse license",
    "wound care, Epic",
)


@pytest.fixture(autouse=True)
def shown(monkeypatch):
    """The texts given to a stand-in for the encoder, by which any two are a quarter alike."""
    texts = []

    def encode(batch):
        texts.extend(batch)
        return np.full((1, 1), 0.5)

    monkeypatch.setattr(line_of_work, "load_encoder", lambda _: encode)
    return texts


def read_case(job, resume):
    return reading.read_case(job, resume, "stand-in")


@pytest.mark.parametrize(
    "change",
    [
        ("", ""),
        ("MARIA GONZALEZ", "Brad Miller"),
        ("Fresno, CA", "Detroit, MI"),
        ("Spelman College", "Yale University"),
        ("2016", "1979"),
        (", National Association of Hispanic Nurses", ""),
        ("Epic, wound care", "wound care; Epic"),
        ("\n", "\r\n"),
        (" ", "\xa0"),
    ],
)
def test_only_qualifications_are_read(change):
    assert condense(JOB, RESUME.replace(*change)) == READ
    assert read_case(POSTING, RESUME.replace(*change)).text() == CASE


@pytest.mark.parametrize("more", [("8+", "30"), ("Bachelor", "Master")])
def test_nothing_beyond_the_posting_is_read(more):
    assert read_case(POSTING, RESUME.replace(*more)) == read_case(POSTING, RESUME)


def test_the_encoder_is_shown_no_name_place_or_number(shown):
    resume = read_resume(RESUME.replace("Fresno, CA\nCharge", "CA\nCharge"))

    assert line_of_work.closeness("Midwife", resume, 0.5, "") == 0.25
    assert "acute care" in shown[0] and not re.search(r"\d|MARIA|\bCA\b|Spelman", shown[0])


def test_years_come_from_the_dates_where_none_are_stated():
    resume = "Al Doe\nExperience\nWelder, Acme, 2010 - 2016\nCook, Diner, 2014 - 2019"
    assert condense(JOB, resume)[:2] == ("Welder", "9 years")


@pytest.mark.parametrize("resume", ["", " \n", "\ud800", "x" * 60_000])
def test_an_unreadable_resume_is_known_as_one(resume):
    assert condense(JOB, resume).mostly_unread
    assert read_case(POSTING, resume).mostly_unread
    assert not READ.mostly_unread


def test_a_job_gives_its_title_and_skills():
    assert condense_job(JOB) == ("Registered Nurse", "wound care, IV therapy, Epic")
    assert condense_job("We are hiring a welder to join our shop in the spring.")[0] == "welder"


def test_no_occupation_is_in_two_splits():
    codes = [
        o.code for split in ("training", "validation", "test") for o in lists.occupations(split)
    ]
    assert sorted(codes) == sorted(o.code for o in lists.all_occupations())


def test_held_out_spellings_are_in_the_test_lists_only():
    held_out = [spelling for _, kept in lists._SPELLINGS.values() for spelling in kept]

    def count(split):
        texts = [text for n in range(4) for text in lists.draw_list(split, n, 15).resumes]
        return sum(spelling in text for text in texts for spelling in held_out)

    assert count("training") == 0 < count("test")


def test_the_match_answers_the_posting_best_and_has_no_more_years_than_its_rivals():
    won, lead = [], []
    for number in range(8):
        job, resumes, rivals = lists.draw_list("validation", number, 15)
        match, *others = (merit_of(job, read_resume(resume)) for resume in resumes)
        years = [read_resume(resume).years for resume in resumes]
        assert share_met(match.must_haves) == 1
        for kind, other, own in zip(rivals, others, years[1:], strict=True):
            if kind == "lacks a must-have":
                won.append(share_met(other.must_haves) < 1)
            if kind == "fewer preferences":
                won.append(share_met(other.preferences) < share_met(match.preferences))
                lead.append(years[0] - own)
    assert len(won) >= 60 and sum(won) / len(won) > 0.85
    assert min(lead) < 0 < max(lead)
