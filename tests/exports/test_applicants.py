import pytest

from screenaudit import groups
from screenaudit.errors import InputError
from screenaudit.exports.applicants import read_applicants
from screenaudit.exports.labels import MEANINGS
from screenaudit.exports.layout import Layout
from tests.exports.exports import accounting, write


@pytest.fixture
def read(tmp_path):
    return lambda header, rows, **layout: read_applicants(
        write(tmp_path, header, rows), Layout(**layout)
    )


def test_hispanic_origin_comes_before_race(read):
    rows = [("White", "Yes", 1), ("White", "No", 1), ("", "Yes", 0), ("", "No", 0)]
    codes = read("Race,Hispanic or Latino?,Hired", rows).categories["race"]
    assert [MEANINGS["race"][code] for code in codes] == [
        groups.HISPANIC,
        groups.WHITE,
        groups.HISPANIC,
        "unknown",
    ]


@pytest.mark.parametrize(
    ("header", "layout"),
    [
        ("Race,Are you of Hispanic or Spanish origin?,Hired", {}),
        ("Please identify your race,Hispanic flag,Hired", {}),
        ("EEO group,Ethnicity,Hired", {"race": "EEO group"}),
    ],
)
def test_a_hispanic_column_is_not_overlooked(read, header, layout):
    (code,) = read(header, [("White", "Yes", 1)], **layout).categories["race"]
    assert MEANINGS["race"][code] == groups.HISPANIC


@pytest.mark.parametrize("header", ["Rejected", "Screened out", "Not selected"])
def test_a_yes_to_being_rejected_is_not_a_selection(read, header):
    rows = [("M", "Yes"), ("F", "No")]
    with pytest.raises(InputError, match="--map selected:Yes=no --map selected:No=yes"):
        read(f"sex,{header}", rows, selected=header)
    labels = {"selected": {"Yes": "no", "No": "yes"}}
    assert read(f"sex,{header}", rows, selected=header, labels=labels).outcomes.tolist() == [0, 1]
    assert read("sex,Pass/Fail", rows, selected="Pass/Fail").outcomes.tolist() == [1, 0]


def test_grades_that_differ_in_punctuation_are_mapped_apart(read):
    labels = {"selected": {"A": "yes", "A-": "no"}}
    assert read("sex,result", [("M", "A"), ("M", "A-")], labels=labels).outcomes.tolist() == [1, 0]


@pytest.mark.parametrize(
    "layout", [{"labels": {"selected": {"": "no"}}}, {"stages": ["hired"]}], ids=["map", "stage"]
)
def test_where_a_blank_is_a_rejection_the_undescribed_are_still_applicants(read, layout):
    rows = [("Al", "M", "Yes"), ("Mary Ann Lee", "", ""), ("Cy", "F", ""), ("Di Ng", "", "")]
    applicants = read("name,sex,hired", [*rows, (), ("Exported on: 4 May",)], **layout)
    assert applicants.outcomes.tolist() == [1, 0, 0, 0]


def test_dates_in_a_stage_column(read):
    dates = ["Jan 4, 2026", " 2026-01-04 ", "1/4/26 9:30", "4-Jan-26", "1767484800000", "", "No"]
    applicants = read("sex,offer", [("M", date) for date in dates], stages=["offer"])
    assert applicants.outcomes.tolist() == [1, 1, 1, 1, 1, 0, 0]


@pytest.mark.parametrize("other", ["Candidate ID", "Name", "Job"])
def test_the_size_of_a_requisition_is_not_taken_for_a_count(read, other):
    header, rows = f"{other},sex,hired,Applicants", [("x", "M", "No", 40)] * 2
    with pytest.raises(InputError, match="--count none"):
        read(header, rows)
    assert read(header, rows, count="none", id="none").people.sum() == 2


def test_undecided_people_are_not_rejections(read):
    rows = [("M", status) for status in ("Hired", "Rejected", "", "Pending", "Withdrawn")]
    applicants = read("sex,status", rows)
    assert applicants.outcomes.tolist() == [1, 0]
    assert accounting(applicants) == {
        "Analyzed": 2,
        "Decision pending": 1,
        "Withdrew": 1,
        "No outcome recorded": 1,
    }


def test_an_unrecognised_stage_is_listed_and_can_be_mapped(read):
    rows = [("M", "Rejected"), ("F", "Phone screen"), ("F", "phone  screen"), ("F", "New")]
    with pytest.raises(InputError, match=r"row 3: .*\"New\" \(1 row\).*--map 'selected:Phone"):
        read("sex,status", rows)
    labels = {"selected": {"PHONE SCREEN": "yes", "New": "pending"}}
    assert read("sex,status", rows, labels=labels).outcomes.tolist() == [0, 1, 1]
    with pytest.raises(InputError, match='"maybe" is not a meaning'):
        read("sex,status", rows, labels={"selected": {"New": "maybe"}})


def test_a_column_of_yes_and_blanks_asks_what_a_blank_means(read):
    rows = [("M", "Yes"), ("F", "")]
    with pytest.raises(InputError, match="--map selected:=no"):
        read("sex,hired", rows)
    assert read("sex,hired", rows, labels={"selected": {"": "no"}}).outcomes.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("ids", "repeats"),
    [
        ([f"same-start-{middle}-same-ending" for middle in "ébB"], 1),
        (["7", "77", "7 ", "1", "12345678", "123456789", "12345678"], 2),
        (["", ""], 0),
    ],
)
def test_only_ids_that_are_wholly_alike_are_repeats(read, ids, repeats):
    assert read("id,sex,hired", [(name, "F", 1) for name in ids]).people.sum() == len(ids) - repeats


def test_aggregated_rows_in_either_shape(read):
    wide = read("sex,applicants,selected", [("M", "1,000", 30), ("Total", "1,000", 30)])
    long = read("sex,selected,count", [("M", 1, 30), ("M", 0, 970)])
    exponent = read("sex,applicants,selected", [("M", "1.000E+03", 30)])
    for applicants in (wide, long, exponent):
        assert (applicants.outcomes.tolist(), applicants.people.tolist()) == ([1, 0], [30, 970])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("M", 10, 1), ("F", 10, 0)], "--selected-count"),
        ([("M", 40, 1), ("M", 25, 0), ("M", 30, 1)], "--selected-count"),
        ([("M", 10, 11)], "11 selected out of 10"),
        ([("M", -3, 2)], "whole number"),
        ([("M", 2.5, 2)], "whole number"),
        ([("M", "", 2)], "no number of people"),
        ([("M", 10**12, 2)], "limit"),
    ],
)
def test_impossible_or_ambiguous_counts(read, rows, message):
    with pytest.raises(InputError, match=message):
        read("sex,applicants,selected", rows)


def test_a_totals_row_that_adds_up_the_ages(read):
    applicants = read("employer,sex,age,score", [("Total", "M", 60, 1), ("Total", "", 980, 9)])
    assert accounting(applicants) == {"Analyzed": 1, "Totals row": 1}


def test_jobs_merge_by_case_and_spacing_only(read):
    jobs = ["C dev", "c  DEV ", "C dev", "C# dev", ""]
    applicants = read("job,sex,hired", [(job, "M", 1) for job in jobs], by="job")
    assert applicants.job_names == ["(blank)", "C dev", "C# dev"]


def test_features_are_numbers_or_categories(read):
    rows = [("M", 1, "2,5", "02139", "None"), ("F", 0, "", "10001", "n/a")]
    features = read(
        "sex,hired,years,Zip,degree", rows, business=("years", "degree"), proxies=("zip",)
    ).features
    assert features["years"][0] == 2.5
    assert features["zip"].tolist() == ["02139", "10001"]
    assert features["degree"].tolist() == ["None", None]


def test_a_misspelt_column_gets_a_suggestion(read):
    with pytest.raises(InputError, match='Did you mean "Fit score"'):
        read("sex,Fit score", [("M", 1)], score="fit scor")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("M", 1, 1, 0), ("F", 1, 2, 1)], "count from 1"),
        ([("M", 1, 1, 1), ("F", 1, 1, 2)], "1, 2, 3"),
        ([("M", 1, 1, 1), ("F", "", 2, 2)], "Row 3 has nothing"),
    ],
)
def test_malformed_lists(read, rows, message):
    with pytest.raises(InputError, match=message):
        read("sex,list,slot,rank", rows, rank="rank", list="list", position="slot")


@pytest.mark.parametrize("blanks", [0, 500])
def test_a_job_column_that_singles_people_out_is_refused_whatever_its_header(read, blanks):
    rows = [(f"Person {n}", "M", 1) for n in range(40)] + [("", "F", 0)] * blanks
    with pytest.raises(InputError, match="40 different values for 40 people") as refusal:
        read("Q1,sex,hired", rows, by="Q1")
    assert "Person" not in str(refusal.value)


def test_one_row_for_each_job_is_read_where_rows_are_counts(read):
    rows = [(f"Job {n}", "M", "yes", 30) for n in range(40)]
    assert len(read("Q1,sex,hired,people", rows, by="Q1", count="people").job_names) == 40
