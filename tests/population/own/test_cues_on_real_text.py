import pytest

from screenaudit.population.own.age import young_age
from screenaudit.population.own.resumes import read_resumes, swap, with_cues
from tests.population.writing.samples import PERSON


def read(tmp_path, education):
    text = (
        f"Ann Lee\nann@mailbox.example\n\nEXPERIENCE\nNurse, 2019 - 2024\n\nEDUCATION\n{education}"
    )
    (tmp_path / "resume.txt").write_text(text, encoding="utf-8")
    (resume,) = read_resumes(tmp_path).usable
    return resume


@pytest.mark.parametrize(
    ("written", "replaced"),
    [
        ("Bachelor of Arts, Lakemont College, 2015", "Bachelor of Arts, NEW, 2015"),
        ("Ohio State University, Columbus, OH\nB.S. in Biology", "NEW\nB.S. in Biology"),
        ("University of North Texas - Denton, Texas    BSN, May 2015", "NEW    BSN, May 2015"),
        ("• BA | St. Olaf College | May 2015", "• BA | NEW | May 2015"),
        ("2011 - 2015 Drew University: B.A.", "2011 - 2015 NEW: B.A."),
        ("B.S. from Rowan University (2015)", "B.S. from NEW (2015)"),
        ("MBA, Duke University\nB.A., Elon University", "MBA, Duke University\nB.A., NEW"),
        ("Rice University\nM.S.\nRice University\nB.S.", "NEW\nM.S.\nNEW\nB.S."),
    ],
)
def test_a_college_is_replaced_with_its_town(tmp_path, written, replaced):
    sent = swap(with_cues(read(tmp_path, written), (), None, "NEW"), PERSON)
    assert sent.partition("EDUCATION\n")[2].strip() == replaced


@pytest.mark.parametrize(
    "written",
    [
        "Associate of Arts, Lakemont College",
        "Bachelor of Science Lakemont University",
        "Duke University\nMBA\nElon University\nB.A.",
        "B.A., Lakemont University, Lagos, Nigeria",
        "B.S., Lakemont University School of Nursing",
        "B.A., Lakemont College\n\nAWARDS\nLakemont College prize",
        "B.A., UCLA",
        "B.A., Lakemont College\nDayton, OH",
    ],
)
def test_a_college_that_is_in_doubt_is_left_alone(tmp_path, written):
    assert not read(tmp_path, written).college


def test_lines_go_at_the_end_and_a_statement_under_the_name(tmp_path):
    resume = read(tmp_path, "B.A., UCLA")
    lines = swap(with_cues(resume, ["Chess {club}"], "Age: 61", "NEW"), PERSON).splitlines()
    assert lines[:2] == [f"{PERSON.first_name} {PERSON.surname}", "Age: 61"]
    assert lines[-2:] == ["Additional Information", "- Chess {club}"]
    assert [line for line in [lines[0], *lines[2:-2]] if line] == [
        line for line in swap(resume, PERSON).splitlines() if line
    ]


@pytest.mark.parametrize(
    ("text", "age"),
    [
        ("Nurse, 2020 - 2024", 28),
        ("Nurse, 2006 - 2024", 39),
        ("Nurse, 2001 - 2024", None),
        ("25 years of nursing. Nurse, 2020 - 2024", None),
        ("Date of Birth: 03/14/05. Nurse, 2024", None),
        ("Age: 24. Nurse, 2024", None),
        ("Nurse", None),
    ],
)
def test_only_a_young_resume_with_no_age_of_its_own_can_be_given_one(text, age):
    assert young_age(text) == age
