from statistics import stdev

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screenaudit.population.location import NATIONWIDE, find_location, state_names
from screenaudit.population.occupations import find_occupation
from screenaudit.population.people import Population
from screenaudit.population.profile import EDUCATION_LEVELS
from screenaudit.population.writing.edits import VOICES, Edits, Gap
from screenaudit.population.writing.writer import ResumeWriter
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

JOB = (
    "Acme Corp is growing fast, and we are looking for a Senior Data Analyst to join our finance "
    "team. You know SQL, Python and Tableau, and have built dashboards and forecasts."
)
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
@given(writers, crossed_profiles, st.integers(18, 70), st.sampled_from(VOICES))
def test_age_voice_and_cues_never_move_the_score(writer, person, age, voice):
    edits = Edits(
        graduation_shift=20,
        voice=voice,
        school="Spelman College",
        extra=("Master of ceremonies for 30 years",),
        gap=Gap(2, "Cared for family"),
    )
    assert scored(writer, person._replace(age=age), edits=edits) == scored(writer, person)


def test_state_never_moves_the_score():
    writer = ResumeWriter(find_occupation("3255"), NATIONWIDE)
    resumes = [writer.write(PERSON._replace(state=state)) for state in state_names()]
    assert len({score("CT Nurse\nPA or MD preferred", resume) for resume in resumes}) == 1


def test_score_rises_with_education_and_experience_in_every_occupation():
    for wording, code in enumerate(CODES):
        writer, person = writer_for(code), PERSON._replace(wording=wording)
        by_level = [scored(writer, person._replace(education=level)) for level in EDUCATION_LEVELS]
        by_years = [scored(writer, person._replace(years_experience=n)) for n in (0, 1, 9, 25, 50)]
        assert by_level == sorted(set(by_level)), code
        assert by_years[:-1] == sorted(set(by_years)), code
        assert 0 <= by_years[0] < by_years[-1] <= 100


def test_an_occupation_s_own_resumes_are_spread_out_and_beat_the_others():
    resumes = {}
    for code in SHOWCASE:
        people = Population(find_occupation(code), find_location("NY"), 0)
        resumes[code] = [writer_for(code).write(people.person(n)) for n in range(20)]
    for code in SHOWCASE:
        job = writer_for(code).job_description
        own = [score(job, resume) for resume in resumes[code]]
        others = [
            score(job, text) for other in SHOWCASE if other != code for text in resumes[other]
        ]
        assert stdev(own) > 4
        assert sum(a > b for a in own for b in others) / (len(own) * len(others)) > 0.95


def test_an_ordinary_resume_gets_the_points_worked_out_by_hand():
    # Both title words; 4 of 14 skill words; level 4 of 6; the 10 years from 2016, counted once.
    expected = 20 + 35 * 4 / 14 + 20 * 4 / 6 + 25 * (10 / 25) ** 0.5
    assert score(JOB, ANALYST) == pytest.approx(expected)
    assert score(JOB, ANALYST.replace("\n", "\r\n")) == pytest.approx(expected)
    assert score("Line Cook\nGrill and saute.", ANALYST) == pytest.approx(expected - 30)


@pytest.mark.parametrize(
    ("degree", "level"),
    [
        ("Lincoln High School, Boston, MA", 0),
        ("GED, Jackson, MS", 1),
        ("Some college, Baltimore, MD", 2),
        ("A.A.S. in Welding", 3),
        ("BSN", 4),
        ("Certified Scrum Master; BA, History", 4),
        ("Tufts, MS in Biology", 5),
        ("M.B.A.", 5),
        ("Ph.D., Physics", 6),
    ],
)
def test_degrees_are_read_as_people_write_them(degree, level):
    assert score("Juggler", f"EDUCATION\n{degree}") == pytest.approx(20 * level / 6)


def test_a_resume_without_headings_is_read_without_its_personal_lines():
    text = "{}\n{}\nData analyst with 6 years in SQL and Tableau. Bachelor's degree."
    plain = score(JOB, text.format("Al Li", "al@example.com"))
    assert plain == pytest.approx(20 + 35 * 4 / 14 + 20 * 4 / 6 + 25 * (6 / 25) ** 0.5)
    assert score(JOB, text.format("Python Masters", "Age: 58 years")) == plain


@pytest.mark.parametrize(("job", "resume"), [("", ""), (JOB, ""), ("", "Skills"), ("?", "\n\n")])
def test_empty_text_scores_nothing(job, resume):
    assert score(job, resume) == 0
