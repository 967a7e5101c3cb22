import pytest

from screenaudit import groups as g
from screenaudit.exports.columns import guess_columns
from screenaudit.exports.labels import meaning_of

US = " (United States of America)"
SPELLINGS = {
    ("race", g.AMERICAN_INDIAN): [
        "American Indian or Alaskan Native",
        "American Indian or Alaska Native (Not Hispanic or Latino)",
        "AMERICAN_INDIAN_OR_ALASKAN_NATIVE",
        "Native American or Alaska Native",
        "American Indian/Alaska Native",
    ],
    ("race", g.ASIAN): ["Asian", "Asian (Not Hispanic or Latino)" + US, "Asian; asian"],
    ("race", g.BLACK): ["BLACK_OR_AFRICAN_AMERICAN", "Black/African-American", "black."],
    ("race", g.HISPANIC): [
        "Hispanic or Latino" + US,
        "Hispanic/Latino",
        "Latinx",
        "White (Hispanic or Latino)",
        "White; Hispanic or Latino",
    ],
    ("race", g.WHITE): [
        "7-White (Not Hispanic or Latino)" + US,
        "White, not Hispanic or Latino",
        "Non-Hispanic White",
        "\uff37hite\u00a0",
    ],
    ("race", g.PACIFIC_ISLANDER): [
        "Native Hawaiian or Other Pacific Islander (Not Hispanic or Latino)",
        "Native Hawaiian or Pacific Islander",
    ],
    ("race", g.MULTIRACIAL): [
        "Two or More Races (Not Hispanic or Latino)",
        "6-Two or More Races" + US,
        "2 or more races",
        "Asian (Not Hispanic or Latino)\nWhite (Not Hispanic or Latino)",
        "White, Black",
    ],
    ("race", "unknown"): [
        "",
        "Decline To Self Identify",
        "Decline to self-identify",
        "DECLINE_TO_SELF_IDENTIFY",
        "8-I don't wish to answer." + US,
        "I don’t wish to answer",
        "Opt Out",
        "Not Hispanic or Latino",
        "#N/A",
    ],
    ("race", None): ["Asian/Pacific Islander", "Indian", "A", "3", "Non-White", "White; Martian"],
    ("sex", g.MALE): ["Male", " MALE ", "m", "Man"],
    ("sex", g.FEMALE): ["Female", "F", "woman"],
    ("sex", "Non-binary"): ["NON-BINARY", "nonbinary", "X"],
    ("sex", "unknown"): ["OTHER", "Prefer not to say", "Not specified", "n/a"],
    ("sex", None): ["1", "2", "Femal"],
    ("hispanic", "yes"): ["Yes", "Hispanic or Latino", "TRUE"],
    ("hispanic", "no"): ["N", "Not Hispanic or Latino", "Non-Hispanic"],
    ("age", g.YOUNGER): ["39", "39.9", "39,5", "Under 40", "<40", "25-34", "18 to 24 years"],
    ("age", g.OLDER): ["40", "40.0", "4e1", "40+", "40 and over", ">=40", "55 or older", "45–54"],
    ("age", None): ["35-44", "1984", "0", "-45", "1984-03-02", "<=40", "over 30", "inf"],
    ("selected", "yes"): ["Yes", "1", "1.0", "TRUE", "Hired", "passed", "✅"],
    ("selected", "no"): ["no", "0", "0,0", "False", "Rejected", "Not selected"],
    ("selected", "pending"): ["Pending", "In Review"],
    ("selected", "unknown"): ["", "N/A"],
    ("selected", None): ["Phone screen", "Declined", "-1", "2", "0.1", "1.5", "👎"],
}


@pytest.mark.parametrize(("field", "meaning"), SPELLINGS)
def test_spellings(field, meaning):
    labels = SPELLINGS[field, meaning]
    assert {label: meaning_of(field, label) for label in labels} == dict.fromkeys(labels, meaning)


def test_vendor_headers_are_guessed_and_lookalikes_are_not():
    headers = ["_systemfield_eeoc_gender", "Race/Ethnicity (Locale Sensitive)", "currentStage"]
    lookalikes = ["Manager", "Average", "Recruiter gender", "Credit score", "Job ID"]
    assert guess_columns([*headers, *lookalikes, "candidate_id"]) == {
        "sex": [headers[0]],
        "race": [headers[1]],
        "selected": ["currentStage"],
        "id": ["candidate_id"],
    }


def test_ethnicity_is_the_race_column_only_when_there_is_no_other():
    assert guess_columns(["Ethnicity"]) == {"race": ["Ethnicity"]}
    assert guess_columns(["Ethnicity", "Race"]) == {"race": ["Race"], "hispanic": ["Ethnicity"]}
