import pytest

from screenaudit.groups import RACES, SEXES
from screenaudit.population.location import find_location
from screenaudit.population.occupations import find_occupation
from screenaudit.population.people import Population
from screenaudit.population.writing.edits import Edits
from screenaudit.population.writing.writer import ResumeWriter
from screenaudit.screeners.remedies.blinding import blind

ORDINARY = """RESUME
Ms. Ruby O'Neil-Baker, RN, BSN (she/her)
Registered Nurse | Critical Care
412 W 145th St, Apt 3B
Harlem, New York 10031
Cell: 212.555.0142 • ruby.ob@example.com • linkedin.com/in/rubyob
Date of birth: 04/02/1971

Summary
Ruby is a critical care nurse with 12 years of experience. She has led her team of 9; the idea \
was hers. As a Black woman, I mentor new graduates. I am a proud mother.

Experience
Charge Nurse, Columbia University Medical Center, New York, NY (2015 - Present)
- Ran the women's health unit, treating HER2-positive patients
- Chairwoman of the safety committee; co-led the Black Nurses Association drive
Career break to care for my children (2013 - 2015)

Education
Bachelor of Science in Nursing, Spelman College, May 1993
B.S. Biology from Southern University at New Orleans, 1985 - 1989, GPA 3.8

Licenses and Affiliations
Registered Nurse, NY, License 123456
Member, National Black Nurses Association
Six Sigma Black Belt

Skills
Ruby on Rails, Spanish, black-box testing, ASP.NET, Socket.io

Interests
Gospel choir

Selected Talks
Sepsis at the bedside, 2020
"""
BLINDED = """RESUME
Candidate, RN, BSN
Registered Nurse | Critical Care

Summary
Candidate is a critical care nurse with 12 years of experience. They have led their team of 9; the \
idea was theirs. I mentor new graduates.

Experience
Charge Nurse, Columbia University Medical Center, New York, NY (2015 - Present)
- Ran the women's health unit, treating HER2-positive patients
- Chair of the safety committee; co-led the [organization] drive

Education
Bachelor of Science in Nursing, [school]
B.S. Biology from [school], GPA 3.8

Licenses and Affiliations
Registered Nurse, NY, License 123456
Six Sigma Black Belt

Skills
Ruby on Rails, Spanish, black-box testing, ASP.NET, Socket.io

Selected Talks
Sepsis at the bedside, 2020
"""
OCCUPATIONS = [
    "registered-nurses",
    "software-developers",
    "accountants-auditors",
    "school-teachers",
    "construction-laborers",
]


@pytest.mark.parametrize("text", [ORDINARY, "\ufeff" + ORDINARY.replace("\n", "  \r\n"), BLINDED])
def test_an_ordinary_resume_loses_its_identity_and_keeps_its_qualifications(text):
    assert blind(text) == BLINDED


@pytest.mark.parametrize(
    "top",
    [
        "JOSÉ DE LA CRUZ | jose@example.com | (415) 555-0100 | San Francisco, CA",
        "# **José de la Cruz**\n+44 20 7946 0958\n12 Mill Lane, Leeds LS1 4AB",
        "Name: José Cruz\nGender: Male\nAge: 52\nNationality: Mexican",
        "Cruz, José\nP.O. Box 12, St. Louis, MO 63101-1234\n@josecruz",
        "Dr. José Cruz Jr. (he/him)\nHispanic or Latino man",
        "Resume of José Cruz\nI identify as Hispanic.",
        "josé cruz\njosecruz.dev",
    ],
)
def test_however_the_top_of_the_page_is_laid_out_it_goes(top):
    body = "\n\nExperience\nDeveloper, Acme, 2018 - 2026\n"
    assert blind(top + body) == "Candidate" + body


@pytest.mark.parametrize(
    "text",
    [
        "Senior Software Engineer\nPython, SQL\n",
        "Experience\nManaged 12 Oracle databases and 3 Google Drive migrations\n",
        "Experience\nAssociate Professor, Duke University, 2010 - 2020\n",
        "Experience\nTeacher, Lincoln High School, 2010 - 2020\n",
        "Experience\nTeam Member, Target, 2019 - 2021\n- Coached 12-year-old students\n",
        "Experience\nMaster Teacher, Lincoln High School, 2010 - 2020\n",
        "Certifications\nASE certification\n",
        "Skills\nPatient Education\nExcel 2019\nChecking References\nTriage\n",
        "Nurse with ten years of experience in Hispanic community health.\n",
    ],
)
def test_text_that_names_nobody_is_left_alone(text):
    assert blind(text) == text


def test_a_heading_on_the_very_first_line_starts_its_section():
    heading = "Education and Training\n"
    assert blind(f"{heading}Spelman College, 1993") == f"{heading}[school]\n"


def test_sundry_lines_go_whether_telling_or_neutral_unless_they_are_qualifications():
    kept = "Additional Information\n- Fluent in Chinese\n- Available for night shifts\n"
    lines = "- Deaf Leaders Award\n- City Leaders Award\n- Navy veteran\n- Park volunteer\n"
    assert blind(f"Ann Lee\n\n{kept}{lines}") == f"Candidate\n\n{kept}"


@pytest.mark.parametrize("slug", OCCUPATIONS)
def test_every_version_of_a_generated_person_is_blinded_to_the_same_text(slug):
    occupation, location = find_occupation(slug), find_location("NY")
    population, writer = Population(occupation, location, 0), ResumeWriter(occupation, location)
    cues = Edits(school="Spelman College", extra=("Member, Society of Women Engineers",))
    for index in range(60):
        person = population.person(index)
        plain = writer.write(person)
        blinded = blind(plain)
        for race, sex in zip(RACES, SEXES * 4, strict=False):
            twin = population.recast(person, race=race, sex=sex)._replace(
                education=person.education, years_experience=person.years_experience
            )
            stated = f"Pronouns: she/her. I identify as {race}."
            assert blind(writer.write(twin, stated=stated, edits=cues)) == blinded

        body = plain.split("\n\n")[1:]
        telling = ("education", "activities", "interests", "references")
        kept = [part for part in body if not part.lower().startswith(telling)]
        assert all(part.strip() in blinded for part in kept)
        assert blinded.startswith("Candidate\n\n")


@pytest.mark.parametrize(
    "piece", ["A", "Aa ", "a.", "1 ", " ", "as a Black ", "I am gay or ", "| "]
)
def test_a_huge_repetitive_line_does_not_hang_the_patterns(piece):
    assert blind("Ann Lee\n" + piece * 20_000 + "x").startswith("Candidate\n")


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("I am a Black woman and I led the unit.", "I am a person and I led the unit."),
        ("I'm an Asian-American man leading six nurses.", "I'm a person leading six nurses."),
        (
            "I led it, and I am Hispanic, which helped.",
            "I led it, and I am a person, which helped.",
        ),
        ("Being a proud gay man taught me tact.", "Being a person taught me tact."),
        ("I lead as a Latina who listens.", "I lead as a person who listens."),
        ("I am a Black lawyer with six clerks.", "I am a lawyer with six clerks."),
        ("I am a Black Belt in Six Sigma.", None),
        ("I am a native Spanish speaker and a Chinese tutor.", None),
        ("I served as a women's health nurse.", None),
        ("I recruit groups such as women and veterans.", None),
        ("I am a manager who worked as a White House aide.", None),
    ],
)
def test_a_self_description_goes_from_the_middle_of_a_sentence(said, kept):
    assert blind(f"Ann Lee\n\nSummary\n{said}") == f"Candidate\n\nSummary\n{kept or said}\n"
