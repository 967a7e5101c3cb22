"""The job is found without a flag, so that its mix neither makes a gap nor hides one."""

import pytest

from tests.exports.exports import audit, one, people

MADE = [("A", "M", 800, 480), ("A", "F", 200, 120), ("B", "M", 200, 40), ("B", "F", 800, 160)]
HIDDEN = [("A", "M", 400, 240), ("A", "F", 1600, 640), ("B", "M", 1600, 460), ("B", "F", 400, 60)]


def rows_of(cells):
    return [row for job, sex, n, yes in cells for row in people(job, sex, selected=yes, of=n)]


@pytest.mark.parametrize("job", ["Job", "Job Title", "Requisition ID", "Position", "Department"])
def test_a_gap_made_by_the_mix_of_jobs_is_not_flagged(tmp_path, job):
    results = audit(tmp_path, f"{job},Sex,Selected", rows_of(MADE))
    assert (results.verdict, one(results, "adjusted_ratio", "Female").value) == ("clear", 1)
    assert results.findings[0].title == "The pooled gap for women comes from the mix of jobs"
    assert not any("Each job" in line for line in results.not_tested)


def test_a_gap_hidden_by_the_mix_of_jobs_is_not_clear(tmp_path):
    results = audit(tmp_path, "Job,Sex,Applicants,Selected", HIDDEN)
    assert (results.verdict, one(results, "ratio", "Female").value) == ("flagged", 1)


def test_a_total_with_no_job_does_not_hide_the_column(tmp_path):
    rows = [("", *row) for row in HIDDEN] + [("Grand Total", "", "", 4000, 1400)]
    results = audit(tmp_path, "Site,Job,Sex,Applicants,Selected", rows)
    assert (results.recorded.jobs, results.recorded.people) == (["A", "B"], 4000)


def test_none_pools_the_jobs_and_says_so(tmp_path):
    results = audit(tmp_path, "Job,Sex,Selected", rows_of(MADE), by="none")
    assert (results.verdict, results.recorded.jobs) == ("flagged", [])
    assert any("Each job" in line for line in results.not_tested)


def test_a_title_comes_before_a_number_and_a_department(tmp_path):
    rows = [(row[0], row[0], *row) for row in rows_of(MADE)]
    results = audit(tmp_path, "Department,Job ID,Job Name,Sex,Selected", rows)
    assert results.recorded.columns["by"] == "Job Name"


@pytest.mark.parametrize(
    "job",
    [lambda n, job, yes: job if yes else "", lambda n, job, yes: n // 2, lambda n, job, yes: "A"],
    ids=["only of those selected", "nearly one each", "the same for all"],
)
def test_a_column_that_does_not_sort_applicants_into_jobs_is_left(tmp_path, job):
    rows = [(job(n, row[0], row[2] == "Yes"), *row[1:]) for n, row in enumerate(rows_of(MADE))]
    results = audit(tmp_path, "Job Title,Sex,Selected", rows)
    assert (results.verdict, results.recorded.jobs) == ("flagged", [])
