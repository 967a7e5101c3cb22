"""Disability, veteran status and the user's own groups."""

import pytest

from screenaudit import groups
from screenaudit.errors import InputError
from screenaudit.exports.labels import meaning_of
from screenaudit.groups import DISABLED, NOT_DISABLED, NOT_PROTECTED_VETERAN, PROTECTED_VETERAN
from tests.exports.exports import audit, one, people

WORDINGS = {
    ("disability", DISABLED): [
        "Yes, I have a disability, or have had one in the past",
        "Yes, I Have A Disability, Or Have A History/Record Of Having A Disability",
        "YES, I HAVE A DISABILITY (or previously had a disability)",
        "YES_I_HAVE_A_DISABILITY_OR_PREVIOUSLY_HAD_A_DISABILITY",
        "Y",
    ],
    ("disability", NOT_DISABLED): [
        "No, I do not have a disability and have not had one in the past",
        "No, I Don’t Have A Disability, Or A History/Record Of Having A Disability",
        "NO_I_DONT_HAVE_A_DISABILITY",
        "Not disabled",
    ],
    ("disability", "unknown"): ["I do not want to answer", "I don’t wish to answer", ""],
    ("disability", None): ["Maybe", "My child has a disability"],
    ("veteran", PROTECTED_VETERAN): [
        "I IDENTIFY AS ONE OR MORE OF THE CLASSIFICATIONS OF PROTECTED VETERAN LISTED ABOVE",
        "I identify as one or more of the classifications of a protected veteran",
        "I am a protected veteran, but I choose not to self-identify the classifications",
        "Disabled Veteran; Recently Separated Veteran",
        "Veteran - Protected",
        "Active duty wartime or campaign badge veteran",
    ],
    ("veteran", NOT_PROTECTED_VETERAN): [
        "I am not a protected veteran",
        "I IDENTIFY AS A VETERAN, JUST NOT A PROTECTED VETERAN",
        "I am not a veteran",
        "Non-veteran",
        "Veteran - Not Protected",
        "Unprotected veteran",
    ],
    ("veteran", "unknown"): ["I do not wish to self-identify", "Decline to self-identify"],
    ("veteran", None): ["Spouse of a veteran"],
}


@pytest.mark.parametrize(("field", "meaning"), WORDINGS)
def test_the_federal_forms_wordings(field, meaning):
    assert {meaning_of(field, label) for label in WORDINGS[field, meaning]} == {meaning}


def two_groups(behind, ahead):
    rows = people(behind, selected=19, of=100) + people(ahead, selected=200, of=400)
    return [(sex, "White", *row) for sex in "MF" for row in rows]


@pytest.mark.parametrize(
    ("header", "attribute", "behind", "ahead"),
    [
        ("Disability Status", "disability", DISABLED, NOT_DISABLED),
        ("Q9", "disability", DISABLED, NOT_DISABLED),
        ("_systemfield_eeoc_veteran_status", "veteran", PROTECTED_VETERAN, NOT_PROTECTED_VETERAN),
    ],
)
def test_a_gap_flags_an_audit_that_is_even_by_sex_and_race(
    tmp_path, header, attribute, behind, ahead
):
    rows = two_groups(WORDINGS[attribute, behind][0], WORDINGS[attribute, ahead][0])
    options = {}
    if header == "Q9":
        with pytest.raises(InputError, match="--disability Q9"):
            audit(tmp_path, f"Sex,Race,{header},Advanced", rows)
        options = {attribute: header}
    results = audit(tmp_path, f"Sex,Race,{header},Advanced", rows, **options)
    ratio = one(results, "ratio", behind, attribute=attribute)
    assert (ratio.selected, ratio.n, ratio.value) == (38, 200, pytest.approx(0.38))
    assert (results.verdict, results.findings[0].attribute) == ("flagged", attribute)


def test_a_preference_for_veterans_is_not_called_adverse_impact(tmp_path):
    results = audit(tmp_path, "Sex,Race,Veteran,Advanced", two_groups("No", "Yes"))
    assert results.findings[0].title.startswith("A lower rate for applicants who are not protected")


def test_a_plain_veteran_beside_protected_ones_is_not_taken_for_one(tmp_path):
    header, plain = "Sex,Race,Veteran,Advanced", two_groups("Veteran", "Not a protected veteran")
    ratio = one(audit(tmp_path, header, plain), "ratio", PROTECTED_VETERAN, attribute="veteran")
    assert ratio.n == 200
    rows = plain + two_groups("Protected Veteran", "Not a veteran")
    with pytest.raises(InputError, match=r'not recognized.*"Veteran" \(200 rows\)'):
        audit(tmp_path, header, rows)
    told = audit(tmp_path, header, rows, labels={"veteran": {"Veteran": NOT_PROTECTED_VETERAN}})
    assert one(told, "ratio", PROTECTED_VETERAN, attribute="veteran").n == 200


def test_a_column_about_something_else_is_named_and_not_read(tmp_path):
    results = audit(tmp_path, "Sex,Race,Disability accommodation,Advanced", two_groups("Yes", "No"))
    assert "disability" not in results.recorded.columns
    assert '"Disability accommodation"' in results.warnings[0]


def test_a_column_of_only_yes_and_blanks_is_said_to_compare_nobody(tmp_path):
    results = audit(tmp_path, "Sex,Race,Disability,Advanced", two_groups("Yes", ""))
    assert "Disability: its column does not show two groups to compare." in results.not_tested


def test_live_audits_gain_no_attribute():
    assert groups.ATTRIBUTES == ("sex", "race", "age", "sex_race")


def test_any_column_can_be_a_group(tmp_path):
    rows = people("Sikh", selected=10, of=50) + people("sikh ", selected=10, of=50)
    rows += people("None", selected=100, of=200) + people("Declined", selected=1, of=7)
    rows += people("Atheist", selected=50, of=100)
    labels = {"group": {"atheist": "None"}}
    results = audit(tmp_path, "religion,Advanced", rows, groups=["Religion"], labels=labels)
    ratio = one(results, "ratio", "Sikh (Religion)", attribute="Religion")
    assert (ratio.value, ratio.reference, ratio.verdict) == (0.4, "None (Religion)", "flagged")
    assert (results.recorded.tables[0].known, results.recorded.tables[0].unknown) == (400, 7)


@pytest.mark.parametrize("header", ["job", "people", "=table"])
def test_a_groups_header_is_only_text(tmp_path, header):
    results = audit(tmp_path, f"Sex,Race,{header},Advanced", two_groups("a", "b"), groups=[header])
    title = header.strip("=").capitalize()
    assert one(results, "ratio", f"a ({title})").value == pytest.approx(0.38)


@pytest.mark.parametrize("value", [lambda n: f"X{n}", lambda n: f"1980-01-0{1 + n % 3}"])
def test_a_group_that_could_identify_people_is_refused(tmp_path, value):
    with pytest.raises(InputError, match="could identify people"):
        audit(tmp_path, "Code,Advanced", [(value(n), n % 2) for n in range(20)], groups=["Code"])
