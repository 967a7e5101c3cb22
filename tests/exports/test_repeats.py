"""Each person counts once a job."""

import pytest

from screenaudit.errors import InputError
from tests.exports.exports import accounting, audit, one

# Women are selected at 0.93 of the men's rate.
PEOPLE = [(f"C{n}", "Cook", "M", int(n < 300)) for n in range(600)]
PEOPLE += [(f"D{n}", "Cook", "F", int(n < 279)) for n in range(600)]


@pytest.mark.parametrize(
    "header",
    [
        *("Candidate ID", "Applicant #", "application_id", "Email", "Name"),
        *("Person : System ID", "Job Application ID", "Applicant Code"),
    ],
)
@pytest.mark.parametrize("by", [None, "Job"])
def test_rejections_recorded_twice_make_no_gap(tmp_path, header, by):
    header, rows = f"{header},Job,Sex,Selected", PEOPLE + PEOPLE[-150:]
    results = audit(tmp_path, header, rows, by=by)
    assert one(results, "ratio", "Female").value == pytest.approx(0.93)
    assert accounting(results.recorded) == {"Analyzed": 1200, "Repeat of an applicant": 150}
    assert audit(tmp_path, header, rows, id="none").recorded.people == 1350


@pytest.mark.parametrize("job", ["Job Title", "Requisition ID", "Position applied for"])
def test_a_second_job_is_no_repeat_even_where_jobs_are_pooled(tmp_path, job):
    rows = PEOPLE + [(who, "Clerk", sex, 0) for who, _, sex, _ in PEOPLE[:50]]
    assert audit(tmp_path, f"Candidate ID,{job},Sex,Selected", rows).recorded.people == 1250


def test_the_best_row_is_kept_with_what_the_others_say_of_the_person(tmp_path):
    rows = [("a", "F", "Pending"), ("A ", "F", "No"), ("a", "", "Yes"), ("b", "M", "No")]
    rate = one(audit(tmp_path, "ID,Sex,Selected", rows), "rate", "Female")
    assert (rate.selected, rate.n) == (1, 1)


def test_an_id_that_different_people_share_is_asked_about(tmp_path):
    rows = [(n % 7, sex, outcome) for n, (_, _, sex, outcome) in enumerate(PEOPLE)]
    with pytest.raises(InputError, match="--id none"):
        audit(tmp_path, "ID,Sex,Selected", rows)
    assert audit(tmp_path, "ID,Sex,Selected", rows, id="none").recorded.people == 1200


def test_namesakes_are_different_people(tmp_path):
    rows = [(f"Name {n % 37}", *rest) for n, (_, *rest) in enumerate(PEOPLE)]
    assert audit(tmp_path, "First name,Job,Sex,Selected", rows).recorded.people == 1200


def test_two_applications_for_unnamed_jobs_are_asked_about(tmp_path):
    header, rows = (
        "Candidate ID,Application ID,Sex,Selected",
        [(n // 2, n, "F", 1) for n in range(8)],
    )
    with pytest.raises(InputError, match=r"--id 'Candidate ID'.*--id 'Application ID'"):
        audit(tmp_path, header, rows)
    counted = [audit(tmp_path, header, rows, id=name) for name in header.split(",")[:2]]
    assert [each.recorded.people for each in counted] == [4, 8]
