"""No column that looks demographic is dropped without a word."""

import pytest

from screenaudit import groups
from screenaudit.errors import InputError
from tests.exports.exports import audit, offered, one, people


def by_race(*before, white="White", black="Black"):
    return [
        row
        for sex in "MF"
        for race, selected in ((white, 60), (black, 20))
        for row in people(sex, *before, race, selected=selected, of=100)
    ]


def black(results):
    return round(one(results, "ratio", groups.BLACK).value, 3), results.verdict


@pytest.mark.parametrize("race", ["RaceDesc", "RACE_CD", "Ethnic background", "Self-ID race 1"])
@pytest.mark.parametrize(
    ("origin", "no"), [("HispanicLatino", "No"), ("Ethnicity", "Not Hispanic or Latino")]
)
def test_a_header_and_values_that_agree_are_read(tmp_path, race, origin, no):
    results = audit(tmp_path, f"Sex,{origin},{race},Hired", by_race(no))
    assert black(results) == (0.333, "flagged")
    assert (results.recorded.columns["race"], results.recorded.columns["hispanic"]) == (
        race,
        origin,
    )


@pytest.mark.parametrize("header", ["Q7", "EEO group", "Predicted race"])
def test_values_alone_or_inferred_ones_are_asked_about(tmp_path, header):
    columns = f"Sex,{header},Selected"
    with pytest.raises(InputError) as refusal:
        audit(tmp_path, columns, by_race())
    assert offered(refusal, "--race") == [header, "none"]
    assert black(audit(tmp_path, columns, by_race(), race=header)) == (0.333, "flagged")
    (warning,) = audit(tmp_path, columns, by_race(), race="none").warnings
    assert f'"{header}"' in warning and "on request" in warning


@pytest.mark.parametrize(
    ("header", "values", "flag"),
    [
        ("Race code", ("1", "2"), "--race"),
        ("Col 4", ("W", "B"), "--race"),
        ("Black", ("0", "1"), "--race"),
        ("EEO Code", ("1", "2"), "--race"),
        ("EEO Category", ("WHT", "BLK"), "--race"),
        ("URM", ("No", "Yes"), "--race"),
        ("Group", ("White - British", "Asian/Pacific Islander"), "--race"),
        ("Hispanic", ("Yes", "No"), "--hispanic"),
        ("Band", ("25-34", "45-54"), "--age"),
        ("Over 40", ("Y", "N"), "--age"),
    ],
)
def test_other_lookalikes_are_named_in_a_refusal(tmp_path, header, values, flag):
    rows = by_race(white=values[0], black=values[1])
    with pytest.raises(InputError, match=f'"{header}".*{flag} none'):
        audit(tmp_path, f"Sex,{header},Selected", rows)
    assert (
        header in audit(tmp_path, f"Sex,{header},Selected", rows, **{flag[2:]: "none"}).warnings[0]
    )


def test_hispanic_origin_alone_is_not_taken_for_race(tmp_path):
    with pytest.raises(InputError, match=r'"Ethnicity" says who is Hispanic.*--race'):
        audit(tmp_path, "Sex,Ethnicity,Selected", by_race(white="Not Hispanic", black="Hispanic"))


def test_an_empty_column_does_not_hide_a_full_one(tmp_path):
    assert black(audit(tmp_path, "Sex,Race,Race Name,Selected", by_race(""))) == (0.333, "flagged")


def test_columns_that_stay_unread_are_named(tmp_path):
    header = "Sex,Race Code,Recruiter gender,Marital Status,Race Desc,Selected"
    warnings = " ".join(audit(tmp_path, header, by_race("7", "Female", "No")).warnings)
    assert all(f'"{name}"' in warnings for name in header.split(",")[1:4])


@pytest.mark.parametrize("header", ["Pronouns", "YOB", "Generation", "Citizenship"])
def test_a_column_that_is_not_audited_is_named(tmp_path, header):
    (warning,) = audit(tmp_path, f"Sex,{header},Selected", by_race(white="x", black="y")).warnings
    assert f'were not audited: "{header}"' in warning


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("Grade", "AB"),
        ("Shirt size", "SM"),
        ("Are you 18 years of age or older?", "YN"),
        ("Requisition age", ("30", "45")),
        ("Years of experience", ("0-5", "10-20")),
        ("Average rating", "45"),
        ("Trace", "12"),
        ("EEO Category", ("Professionals", "Technicians")),
        ("EEO form completed", "YN"),
    ],
)
def test_ordinary_columns_draw_no_question(tmp_path, header, values):
    rows = by_race(white=values[0], black=values[1])
    assert not audit(tmp_path, f"Sex,{header},Selected", rows).warnings
