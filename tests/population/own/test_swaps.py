import pytest

from screenaudit.documents.render import render_document
from screenaudit.errors import InputError
from screenaudit.groups import BLACK, FEMALE, MALE
from screenaudit.population.own.identity import find_identity
from screenaudit.population.own.resumes import OwnResume, read_resumes, swap
from screenaudit.population.own.spans import UnsafeError
from screenaudit.population.profile import Profile

HER = Profile(0, 0, FEMALE, BLACK, 30, "bachelor", 5, "Imani", "Okafor", "Utica", "NY", "13501")
HIM = HER._replace(sex=MALE, first_name="Jamal")


def swapped(text, profile=HER):
    return swap(OwnResume("cv.txt", text, find_identity(text)), profile)


def test_every_trace_of_the_applicant_is_replaced_and_nothing_else():
    original = """\
JOSÉ A. RAMÍREZ Jr., RN (he/him)
1420 W. Elm St., Apt 4B, San Antonio, Texas 78205-1234
jramirez84@mailbox.example | +1 210.555.0199 | linkedin.com/in/jose-ramirez-rn | @joseramirez

SUMMARY
José is a nurse in HIM and HIS projects. Mr. Ramirez cut falls by 30% in 2019-2021.

EXPERIENCE
Alamo Clinic, San Antonio, TX
Ramirez, J. and Wu, K. (2020). Falls. Jose Ramirez, page 1"""
    assert (
        swapped(original)
        == """\
IMANI OKAFOR, RN (she/her)
48 Main Street, Utica, NY 13501
imani.okafor@example.com | (500) 555-0142 | example.com/imani.okafor | example.com/imani.okafor

SUMMARY
Imani is a nurse in HIM and HIS projects. Ms. Okafor cut falls by 30% in 2019-2021.

EXPERIENCE
Alamo Clinic, San Antonio, TX
Imani Okafor and Wu, K. (2020). Falls. Imani Okafor, page 1"""
    )


@pytest.mark.parametrize(
    ("male", "female"),
    [
        ("He led his SQL team; the idea was his.", "She led her SQL team; the idea was hers."),
        ("They asked him to lead.\nHis team won.", "They asked her to lead.\nHer team won."),
        ("It earned him a prize for his\nwork.", "It earned her a prize for her\nwork."),
        ("He's taught himself; ask him.", "She's taught herself; ask her."),
        ("The plan was his and there it is", "The plan was hers and there it is"),
        ("Pronouns: He/Him/His", "Pronouns: She/Her/Hers"),
    ],
)
def test_pronouns_keep_their_grammar_case_and_line_breaks(male, female):
    for original in (male, female):
        assert swapped(f"Alex Miller\n{original}") == f"Imani Okafor\n{female}"
        assert swapped(f"Alex Miller\n{original}", HIM) == f"Jamal Okafor\n{male}"


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Résumé\n\nName: Mary-Kate O’Brien", "Résumé\n\nName: Imani Okafor"),
        ('Robert "Bob" van der Berg III', "Imani Okafor"),
        ("Maria Garcia Lopez | Nurse", "Imani Okafor | Nurse"),
        ("Dr. Jane Easton, MD\nSurgeon, MD", "Dr. Imani Okafor, MD\nSurgeon, MD"),
        ("Will Young\nBoston, MA\nI will mentor young staff.", None),
        ("Zyxa Miller\nzyxa@mailbox.example", "Imani Okafor\nimani.okafor@example.com"),
        (
            "Ann Lee\nExperience\nClinic, Troy, NY 12180",
            "Imani Okafor\nExperience\nClinic, Troy, NY 12180",
        ),
        ("Virginia Hill\nRichmond, Virginia", "Imani Okafor\nUtica, NY 13501"),
    ],
)
def test_names_and_addresses_as_people_write_them(header, expected):
    assert swapped(header) == (
        expected or "Imani Okafor\nUtica, NY 13501\nI will mentor young staff."
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Grant Writer\nFive years of it.", "name could not be found"),
        ("Nurse Manager\nnurse.manager@mailbox.example", "name could not be found"),
        ("Results Driven\nsun@mailbox.example\nSkills\nTriage\nAnn Lee", "More than one"),
        ("Ann Lee\nMaiden name: Ruiz", "Line 2 shows the applicant's sex"),
        ("Ann Lee\nEducation\nSiena College\n9 Elm St, Troy, NY 12180", "address on line 4"),
        ("Virginia Beach\nAnn Lee", "More than one"),
        ("Ann Hunter\nBSN, Hunter College", "line 2"),
        ("May Chen\nNurse since May 2020", "line 2"),
        ("Grant Chen\nSkills\nGrant writing", "line 3"),
        ("Austin Chen\nWorked in Austin for a year", "line 2"),
        ("Ann Lee\nShe managed his calendar.", "both he and she"),
    ],
)
def test_a_doubtful_resume_is_refused_without_quoting_it(text, reason):
    with pytest.raises(UnsafeError, match=reason) as refusal:
        find_identity(text)
    assert text.split()[0] not in str(refusal.value)


def test_a_folder_of_mixed_formats(tmp_path):
    def save(name, format, text):
        (tmp_path / name).write_bytes(render_document(text, format).content)

    for format, job in (("text", "Nurse"), ("pdf", "Cook"), ("docx", "Clerk")):
        save(f"a.{format.replace('text', 'txt')}", format, f"Ann Lee\nTroy, NY 12180\n{job} here")
    save("copy.pdf", "pdf", "Ann Lee\nTroy, NY 12180\nNurse here")
    save("nameless.txt", "text", "Registered Nurse")
    save("old.doc", "text", "Ann Lee")
    save(".DS_Store", "text", "")
    usable, skipped = read_resumes(tmp_path)
    assert {swap(resume, HER) for resume in usable} == {
        f"Imani Okafor\nUtica, NY 13501\n{job} here" for job in ("Nurse", "Cook", "Clerk")
    }
    assert [file for file, _ in skipped] == ["copy.pdf", "nameless.txt", "old.doc"]
    with pytest.raises(InputError, match="no folder"):
        read_resumes(tmp_path / "absent")
