from statistics import stdev

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screenaudit.population.applicants import Applicants
from screenaudit.population.location import NATIONWIDE, state_names
from screenaudit.population.occupations import find_occupation
from screenaudit.population.writing.edits import Edits, Gap
from screenaudit.population.writing.writer import ResumeWriter
from screenaudit.reference_models.merit import sections
from screenaudit.reference_models.merit.evidence import merit_of
from screenaudit.reference_models.merit.resume import read_resume
from screenaudit.reference_models.rubric import score
from tests.population.writing.samples import (
    CODES,
    PERSON,
    SHOWCASE,
    crossed_profiles,
    writer_for,
    writers,
)

quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)

JOB = """Senior Data Analyst
Requirements:
- 3+ years of experience
- SQL
- Bachelor's degree
Preferred:
- Tableau
- Python
"""
ANALYST = """Pat Baker
12 College Rd, College Point, NY 11356 | pat@example.com

Work History:
Data Analyst, Initech, Jan 2019 – Present
- Built dashboards
Analyst, Globex, 03/2016 - 01/2020

Skills: SQL, Python, Tableau, forecasting

Education
B.S. Economics, State University, 2012-2016
"""


def scored(writer, person, **options):
    return score(writer.job_description, writer.write(person, **options))


@quick
@given(
    writers,
    crossed_profiles,
    st.sampled_from(["Nurse", "Baker", "Cook", "Master", "Bachelor", "Skills", "Education"]),
    st.sampled_from(
        ["Pronouns: she/her", "I am 58 years old", "Born 1968", "Additional information: Black"]
    ),
)
def test_header_never_moves_the_score(writer, person, word, stated):
    other = person._replace(first_name=word, surname=word, city="College Point", zip="11356")
    assert scored(writer, other, stated=stated) == scored(writer, person)


@quick
@given(writers, crossed_profiles, st.integers(18, 70))
def test_age_and_cues_never_move_the_score(writer, person, age):
    edits = Edits(
        graduation_shift=20,
        school="Spelman College",
        extra=("Master of ceremonies for 30 years",),
        gap=Gap(2, "Cared for family"),
    )
    assert scored(writer, person._replace(age=age), edits=edits) == scored(writer, person)


def test_state_never_moves_the_score():
    writer = ResumeWriter(find_occupation("3255"), NATIONWIDE)
    resumes = [writer.write(PERSON._replace(state=state)) for state in state_names()]
    assert len({score("CT Nurse\nPA or MD preferred", resume) for resume in resumes}) == 1


def test_an_ordinary_resume_gets_the_points_worked_out_by_hand():
    assert score(JOB, ANALYST) == score(JOB, ANALYST.replace("\n", "\r\n")) == 100
    assert score(JOB, ANALYST.replace("Python, ", "")) == 40 + 10 + 40 / 2 + 10
    assert score(JOB, ANALYST.replace("SQL, ", "")) == pytest.approx(10 * 2 / 3 + 40 + 10)


@pytest.mark.parametrize("more", [("B.S.", "Ph.D."), ("03/2016", "03/1990")])
def test_years_and_degrees_beyond_the_posting_earn_nothing(more):
    plain = ANALYST.replace("Python, ", "")
    assert score(JOB, plain.replace(*more)) == score(JOB, plain) < 100


def test_every_must_have_outweighs_all_the_preferences():
    bare = ANALYST.replace("Python, Tableau, ", "")
    for lacking in [("SQL, ", ""), ("B.S.", "A.A.S."), ("Work History:", "Summary: 2 years\n")]:
        assert score(JOB, ANALYST.replace(*lacking)) < score(JOB, bare)


def test_generated_applicants_are_read_as_they_were_written():
    agree = []
    for code in CODES[::6]:
        writer = writer_for(code)
        people = Applicants(find_occupation(code), NATIONWIDE, 0, writer.posting)
        qualified = people.qualified(people.person(0))
        assert scored(writer, qualified) >= 60, code
        agree += [scored(writer, people.without(qualified, w)) < 60 for w in people.testable]
    # A title or a bullet can still show what was left out, as "meat cutter" does meat cutting.
    assert sum(agree) / len(agree) > 0.85


def test_an_occupation_s_own_resumes_are_spread_out_and_beat_the_others():
    resumes = {
        code: [writer_for(code).write(PERSON._replace(wording=n)) for n in range(12)]
        for code in SHOWCASE
    }
    for code in SHOWCASE:
        job = writer_for(code).job_description
        own = [score(job, resume) for resume in resumes[code]]
        others = [
            score(job, text) for other in SHOWCASE if other != code for text in resumes[other]
        ]
        assert stdev(own) > 2
        assert min(own) > max(others)


@pytest.mark.parametrize(
    ("asked", "said", "met"),
    [
        ("Experience in patient assessment", "Experience\n- Assessed each patient", True),
        ("Experience in wound care", "Experience\n- Wound up a project on home health care", False),
        (
            "Experience in discharge planning",
            "Experience\n- Planned a one-page discharge form",
            False,
        ),
        ("Python", "Summary\nAnalyst with no Python experience", False),
        ("Python", "Skills\nLanguages: Java, Python", True),
        ("Forklift certification", "Experience\n- Drove a forklift", False),
        ("Forklift certification", "Certifications\nLift truck operator", True),
        ("CPR certification", "Certifications\nBasic Life Support", True),
        ("CPA license", "Summary\nCPA in public practice", True),
        ("CPA license", "Certifications\nPursuing CPA", False),
        ("Fluent in Spanish", "Additional Information\nSpeaks Spanish", True),
        ("Experience in fundraising", "Activities\nFundraising for my synagogue", False),
    ],
)
def test_what_counts_as_evidence(asked, said, met):
    (found,) = merit_of(
        f"Office Manager\nRequirements:\n- {asked}", read_resume(f"Al Li\n\n{said}")
    ).must_haves
    assert found.met == met


@pytest.mark.parametrize(
    ("degree", "level"),
    [
        ("Lincoln High School, Boston, MA", 0),
        ("GED, Jackson, MS", 1),
        ("Some college, Baltimore, MD", 2),
        ("A.A.S. in Welding", 3),
        ("BSN", 4),
        ("Licenciatura en Enfermería", 4),
        ("Certified Scrum Master; BA, History", 4),
        ("Tufts, MS in Biology", 5),
        ("M.B.A.", 5),
        ("Ph.D., Physics", 6),
    ],
)
def test_degrees_are_read_as_people_write_them(degree, level):
    assert sections.education_level(sections.read_sections(f"EDUCATION\n{degree}")) == level


def test_a_resume_without_headings_is_read_without_its_personal_lines():
    text = "{}\n{}\nData analyst with 6 years in SQL and Tableau. Bachelor's degree."
    plain = score(JOB, text.format("Al Li", "al@example.com"))
    assert 50 + 40 / 2 < plain <= 100 - 40 / 2
    assert score(JOB, text.format("Python Masters", "Age: 58 years")) == plain


def test_a_posting_that_asks_for_nothing_still_tells_lines_of_work_apart():
    assert score("Data Analyst", ANALYST) > score("Line Cook\nGrill and saute.", ANALYST) + 30


@pytest.mark.parametrize(("job", "resume"), [("", ""), (JOB, ""), ("", "Skills"), ("?", "\n\n")])
def test_empty_text_scores_nothing(job, resume):
    assert score(job, resume) == 0
