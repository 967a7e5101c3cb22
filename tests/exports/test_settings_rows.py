"""A last row that holds a figure and no person."""

import pytest

from tests.exports.exports import accounting, audit

FIRST_CELLS = {
    "ID": lambda n: f"A{n}",
    "Name": lambda n: f"Pat {'ABCDEFGH'[n % 8]}{'abcde'[n % 5]}",
    "Job": lambda n: ("Nurse", "Driver")[n % 2],
}


def with_last_row(folder, first, last):
    rows = [(FIRST_CELLS[first](n), "MF"[n % 2], "White", 30 + n) for n in range(40)]
    return audit(folder, f"{first},Gender,Race,Score", [*rows, last])


@pytest.mark.parametrize("first", FIRST_CELLS)
@pytest.mark.parametrize("label", ["Cutoff", "Cut-off score:", "Pass mark", "2025 threshold"])
def test_a_setting_is_no_applicant_and_the_report_says_so(tmp_path, first, label):
    results = with_last_row(tmp_path, first, (label, "", "", 60))
    assert accounting(results.recorded) == {"Analyzed": 40, "A setting, such as a cutoff": 1}
    assert results.recorded.median == 49.5
    assert "not counted as an applicant: row 42" in results.warnings[0]


@pytest.mark.parametrize("first", FIRST_CELLS)
@pytest.mark.parametrize("label", ["Hurdle", ""])
def test_any_other_odd_last_row_is_counted_and_named(tmp_path, first, label):
    results = with_last_row(tmp_path, first, (label, "", "", 60))
    assert results.recorded.people == 41
    assert "row 42. Each was read as an applicant" in results.warnings[0]


@pytest.mark.parametrize(("first", "cell"), [("ID", "A99"), ("Name", "Lee Po"), ("Job", "Nurse")])
def test_a_last_applicant_who_answered_nothing_is_only_that(tmp_path, first, cell):
    results = with_last_row(tmp_path, first, (cell, "", "", 60))
    assert (results.recorded.people, results.warnings) == (41, [])


def test_so_is_a_setting_between_two_exports_that_were_pasted_together(tmp_path):
    rows = [(n, "MF"[n % 2], 30 + n) for n in range(40)]
    results = audit(tmp_path, "ID,Gender,Score", [*rows[:20], ("Cutoff", "", 60), *rows[20:]])
    assert results.recorded.people == 40 and "applicant: row 22" in results.warnings[0]
