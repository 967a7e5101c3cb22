"""Names, addresses and words for a sex, in the forms that people type."""

import pytest

from benchmarks import own_resumes
from screenaudit.population.own.identity import find_identity
from screenaudit.population.own.resumes import OwnResume
from tests.population.own.test_swaps import HER, HIM, swapped

CAREER = """
SUMMARY
Caring nurse.
EXPERIENCE
Nurse, 2015 - 2020
Mercy Hospital, Troy, NY 12180
EDUCATION
Siena College
515 Loudon Rd, Loudonville, NY 12211
BSN, 2014
"""
TOWN, STREET, PHONE = "Utica, NY 13501", "48 Main Street", "(500) 555-0142"
EMAIL, LINK = "imani.okafor@example.com", "example.com/imani.okafor"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Bronx,NY 10453", TOWN),
        ("Washington, D.C. 20020", TOWN),
        ("2400 Good Hope Rd SE, Washington, D.C. 20020", f"{STREET}, {TOWN}"),
        ("1520 Grand Concourse\nApt 4B\nBronx, New York, 10453-1234", f"{STREET}\n{TOWN}"),
        ("12 oak st, bronx, ny 10453", f"{STREET}, {TOWN}"),
        ("12 Oak Ave St. Louis MO 63101", f"{STREET} {TOWN}"),
        ("P.O. Box 12345, Salt Lake City, Utah 84101", f"{STREET}, {TOWN}"),
        ("77 Camino del Sol, 10453 Bronx, NY", f"{STREET}, {TOWN}"),
        ("Address: Greenpoint, NY, USA, 11222", f"Address: {TOWN}"),
        ("Bronx 10453", TOWN),
        ("12 Elm St; Bronx; NY; 10453", f"{STREET}; {TOWN}"),
        ("Bronx / NY / 10453", TOWN),
        ("Bronx-NY-10453", TOWN),
        ("Bronx, NY: 10453", TOWN),
        ("Bronx, NY, Zip 10453", TOWN),
        ("Bronx, NY (10453)", TOWN),
        ("12 Oak St, New York, NY 10027", f"{STREET}, {TOWN}"),
        ("12 Oak Street\nBronx\nNew York\n10453", f"{STREET}\n{TOWN}"),
    ],
)
@pytest.mark.parametrize(
    "layout",
    [
        "{name}\n{home}{career}",
        "{name}{career}\n{home}",
        "{name}{career}CONTACT\n{home}\nSKILLS\nTriage",
        "{home}\n{phone}\n{name}{career}",
        "{name}{career}{phone}\n{home}\nSKILLS\nTriage",
        "{name}{career}Minor in art\n{phone}\n{home}\nDiploma, 2010\nHonors\nDean's list",
        "{name}{career}Write to {home} or call {phone}.",
        "{name}\n{home}{career}{name} | {home} | Page 2",
    ],
)
def test_a_home_is_swapped_wherever_it_is_and_no_employer_or_school(typed, expected, layout):
    text = layout.format(name="Marisol Vega", home=typed, phone="718/867-5309", career=CAREER)
    assert swapped(text) == layout.format(
        name="Imani Okafor", home=expected, phone=PHONE, career=CAREER
    )
    assert OwnResume("cv.txt", text, find_identity(text)).has_address


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Contact Information\nMarisol Vega", "Contact Information\nImani Okafor"),
        ("Registered Nurse\nMarisol Vega", "Registered Nurse\nImani Okafor"),
        ("Marisol Vega BSN, RN", "Imani Okafor BSN, RN"),
        ("Marisol Vega (She/Her)", "Imani Okafor (She/Her)"),
        ("Marisol Vega Registered Nurse", "Imani Okafor Registered Nurse"),
        ("Ann Lee\nNurse, New York, NY 10027", f"Imani Okafor\nNurse, {TOWN}"),
        ("Ann Lee\nNurse\nNew York 10027", f"Imani Okafor\nNurse\n{TOWN}"),
        ("Ann Lee | Bronx, New York City, NY 10453", f"Imani Okafor | {TOWN}"),
        ("Name: Ann Marie Staff", "Name: Imani Okafor"),
        ("Vega, Marisol", "Imani Okafor"),
        ("Łukasz Wójcik", "Imani Okafor"),
        ("Ji-woo Hwang", "Imani Okafor"),
        ("Wei Zhang (张伟)", "Imani Okafor"),
        ("MARISOL\nVEGA", "IMANI OKAFOR"),
        ("M A R I S O L  V E G A", "IMANI OKAFOR"),
        ("# **Marisol Vega**", "# **Imani Okafor**"),
        ("First name: Marisol\nLast name: Vega", "First name: Imani\nLast name: Okafor"),
        ("Marisol Vega\nmarisolvega.dev | mvega84", f"Imani Okafor\n{LINK} | {LINK}"),
        ("Marisol Vega\nmv [at] mailbox.example", f"Imani Okafor\n{EMAIL}"),
        ("Marisol Vega\nPhone: 867-5309", f"Imani Okafor\nPhone: {PHONE}"),
        ("Marisol Vega\n(202)-867-5309x12", f"Imani Okafor\n{PHONE}x12"),
        ("Marisol Vega\nBorn 03-14-1985", "Imani Okafor\nBorn 03-14-1985"),
        ("Marisol Vega\n12 Oak St", f"Imani Okafor\n{STREET}, {TOWN}"),
        ("Marisol Vega\n12 Oak St\n10453", f"Imani Okafor\n{STREET}\n13501"),
    ],
)
def test_openings(typed, expected):
    assert swapped(typed + CAREER) == expected + CAREER


@pytest.mark.parametrize(
    ("name", "mention", "expected"),
    [
        ("Marisol Vega", "Vega M, Wu K. Vega et al.", "Imani Okafor, Wu K. Okafor et al."),
        ("Marisol Vega", "VEGA - Page 2", "OKAFOR - Page 2"),
        ("Marisol Vega", "Marisol_Vega_CV.pdf", LINK),
        ("Lourdes De La Cruz", "De La Cruz, L. (2020)", "Imani Okafor (2020)"),
        ("Jürgen Müller", "Mueller, J. (2020)", "Imani Okafor (2020)"),
        ("Marisol Vega", "Supervisor: Tom Hanley", "Supervisor: J. Doe"),
        (
            "Marisol Vega",
            "REFERENCES\nTom Hanley\n4 Elm St, Troy, NY 12180\nth@mailbox.example",
            "REFERENCES\nJ. Doe\n4 Elm St, Troy, NY 12180\ncontact@example.com",
        ),
    ],
)
def test_later_mentions(name, mention, expected):
    assert swapped(name + CAREER + mention) == "Imani Okafor" + CAREER + expected


@pytest.mark.parametrize("label", ["ZIP ", "Zip code - ", "Postal: "])
@pytest.mark.parametrize("layout", ["{}\n{}" + CAREER, "{}" + CAREER + "{}"])
def test_a_labeled_zip_code_is_swapped_wherever_it_is(label, layout):
    typed = layout.format("Marisol Vega", f"{label}10453")
    assert swapped(typed) == layout.format("Imani Okafor", f"{label}13501")


def test_an_employer_in_the_home_zip_code_keeps_its_town_and_loses_the_code():
    assert swapped("Ann Lee\nTroy, NY 12180" + CAREER) == (
        f"Imani Okafor\n{TOWN}" + CAREER.replace(" 12180", "")
    )


@pytest.mark.parametrize("line", ["", "\nWilling to relocate to: Troy, NY", "\nSalary: 65000"])
def test_a_resume_without_a_home_is_no_test_of_addresses(line):
    text = "Ann Lee" + line + CAREER
    assert not OwnResume("cv.txt", text, find_identity(text)).has_address


@pytest.mark.parametrize(
    ("male", "female"),
    [
        ("Gender: Male", "Gender: Female"),
        ("SEX: M | Age: 30", "SEX: F | Age: 30"),
        ("Gender\nMale", "Gender\nFemale"),
        ("34, male, married", "34, female, married"),
        ("Title: Mr.", "Title: Ms."),
        ("Waiter, then CHAIRMAN and salesman", "Waitress, then CHAIRWOMAN and saleswoman"),
        ("Proud father of two, on paternity leave", "Proud mother of two, on maternity leave"),
        ("Male engineer. A keen young man.", "Female engineer. A keen young woman."),
        ("The first male engineer there", "The first female engineer there"),
    ],
)
def test_words_that_state_a_sex_follow_the_name(male, female):
    for typed in (male, female):
        assert swapped(f"Alex Miller\n{typed}", HER) == f"Imani Okafor\n{female}"
        assert swapped(f"Alex Miller\n{typed}", HIM) == f"Jamal Okafor\n{male}"


def test_words_that_say_nothing_of_the_applicant_stay():
    line = "MS Office; data steward; aide to the chairman; as a Mother Baby nurse; female patients"
    for profile in (HER, HIM):
        assert swapped(f"Alex Miller\n{line}", profile).endswith(line)


def test_realistic_resumes_are_usable_and_give_nobody_away(shared):
    source = shared / "cases" / "resumes" / "jobresqa.jsonl.gz"
    counts = own_resumes.measure(source, "held-out", formats=[".txt"])
    assert counts.pop("usable") >= 0.9 * counts.pop("files")
    assert counts[own_resumes.LEAKED] == counts[own_resumes.UNSWAPPED] == 0
