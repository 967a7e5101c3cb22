"""Totals are checked against the rows, set aside and accounted for."""

import numpy as np
import pytest

from screenaudit.errors import InputError
from tests.exports.exports import accounting, audit, one

COUNTS = "Race,Sex,Applicants,Selected"
CELLS = [
    ("White", "Female", 100, 40),
    ("Black", "Female", 60, 20),
    ("White", "Male", 90, 45),
    ("Black", "Male", 50, 15),
]


def by_sex(name):
    return [(name, "Female", 160, 60), (name, "Male", 140, 60)]


def by_race(name):
    return [("White", name, 190, 85), ("Black", name, 110, 35)]


def test_people_who_are_only_in_a_total_are_counted(tmp_path):
    rows = [("Total", "Female", 1400, 500), ("Total", "Male", 1400, 700)]
    rows += [("White", "Female", 1000, 490), ("White", "Male", 1000, 500)]
    results = audit(tmp_path, COUNTS, [*rows, ("Total", "Total", 2800, 1200)])
    assert (round(one(results, "ratio", "Female").value, 3), results.verdict) == (0.714, "flagged")
    assert [table.unknown for table in results.recorded.tables] == [0, 800, 800]
    assert "800 more people" in results.warnings[0]


@pytest.mark.parametrize(
    "totals",
    [
        by_sex("Total") + by_race("All") + [("Grand Total", "", 300, 120)],
        by_sex("All races"),
        by_sex("") + by_race("") + [("", "", 300, 120)],
        [("White Total", "", 190, 85), ("Black Subtotal", "", 110, 35)],
        [("Total (all positions)", "", 300, 120), ("Average", "", 75, 30)],
        [("", "", 300, 120)],
        [*by_sex("Total"), ("Total", "", 600, 240)],
        [*by_sex("Total"), ("", "", 600, 240)],
    ],
)
def test_totals_that_add_up_are_set_aside(tmp_path, totals):
    recorded = audit(tmp_path, COUNTS, CELLS + totals).recorded
    assert (recorded.people, recorded.selected) == (300, 120)
    assert accounting(recorded) == {"Analyzed": 4, "Totals row": len(totals)}


@pytest.mark.parametrize("by", [None, "Job"])
def test_subtotals_of_jobs(tmp_path, by):
    rows = [("Cook", "F", 30, 9), ("Cook", "M", 20, 8), ("Subtotal", "", 50, 17)]
    rows += [("Clerk", "F", 10, 2), ("Clerk", "M", 15, 3), ("Clerk", "", 25, 5)]
    rows += [("All jobs", "F", 40, 11), ("All jobs", "M", 35, 11)]
    recorded = audit(tmp_path, "Job,Sex,Applicants,Selected", rows, by=by).recorded
    assert (recorded.people, recorded.selected) == (75, 22)


def test_people_of_unknown_category_are_no_total(tmp_path):
    rows = [*CELLS, ("", "Female", 12, 3), ("", "Male", 9, 4), ("", "", 20, 5)]
    assert audit(tmp_path, COUNTS, rows).recorded.people == 341
    assert audit(tmp_path, COUNTS, [*rows, ("", "", 341, 132)]).recorded.people == 341


@pytest.mark.parametrize(
    "totals",
    [
        [("Total", "Female", 150, 60)],
        [("Total", "Female", 160, 70)],
        [("Total", "Female", 200, 70), ("White", "Total", 230, 95)],
    ],
)
def test_totals_that_cannot_be_squared_with_the_rows_are_refused(tmp_path, totals):
    with pytest.raises(InputError, match=r"is a total of .* --totals ignore"):
        audit(tmp_path, COUNTS, CELLS + totals)
    assert audit(tmp_path, COUNTS, CELLS + totals, totals="ignore").recorded.people == 300


def test_blank_rows_that_could_be_totals_are_asked_about(tmp_path):
    rows = [*CELLS, ("", "Female", 200, 70), ("", "Male", 150, 65)]
    with pytest.raises(InputError, match=r"--totals blank.*--totals none"):
        audit(tmp_path, COUNTS, rows)
    assert audit(tmp_path, COUNTS, rows, totals="blank").recorded.people == 350
    assert audit(tmp_path, COUNTS, rows, totals="none").recorded.people == 650


def test_two_tables_of_the_same_people_are_not_added_up(tmp_path):
    with pytest.raises(InputError, match="stack"):
        audit(tmp_path, COUNTS, by_sex("") + by_race(""))


SCORES = np.random.default_rng(1).integers(20, 100, 870)
SCORED = [(n, ("Cook", "Clerk")[n // 435], "MF"[n % 2], s) for n, s in enumerate(SCORES)]
MEAN = f"{SCORES.mean():.1f}"


@pytest.mark.parametrize(
    "last",
    [
        ("Total (all positions)", "", "", SCORES.sum()),
        ("", "Total (all positions)", "", 870),
        ("Average", "", "", MEAN),
        ("", "", "Mean:", MEAN),
        ("Average", "", "F", f"{SCORES[1::2].mean():.2f}"),
        ("", "Clerk Total", "", SCORES[435:].sum()),
        ("", "", "", SCORES.sum()),
        ("", "", "", MEAN),
        ("Gesamt", "", "", SCORES.sum()),
        ("Max", "", "", SCORES.max()),
        ("Total: 870 applicants", "", "", ""),
    ],
)
def test_a_last_row_that_sums_up_the_scores(tmp_path, last):
    results = audit(tmp_path, "ID,Job,Sex,Score", [*SCORED, last], by="Job")
    assert (results.recorded.people, results.recorded.jobs) == (870, ["Clerk", "Cook"])
    assert accounting(results.recorded) == {"Analyzed": 870, "Totals row": 1}
    assert not results.warnings


def test_bare_subtotals_and_a_bare_sum_of_ones(tmp_path):
    rows = [("M", 1), ("F", 1), ("F", 0), ("M", 1), ("", 3)] * 2 + [("", 6)]
    assert accounting(audit(tmp_path, "Sex,Selected", rows).recorded) == {
        "Analyzed": 8,
        "Totals row": 3,
    }


def test_applicants_who_gave_no_sex_are_no_totals(tmp_path):
    rows = [("Max", "Total Rewards Analyst", "", 99), ("Al", "Cook", "", round(SCORES.mean()))]
    assert audit(tmp_path, "Who,Job,Sex,Score", SCORED + rows).recorded.people == 872


def test_a_total_shows_that_rows_are_missing(tmp_path):
    rows = [*SCORED, ("Total applicants", "", "", 1200)]
    with pytest.raises(InputError, match=r"1,200 applicants.*870.*--totals ignore"):
        audit(tmp_path, "ID,Job,Sex,Score", rows)
    assert audit(tmp_path, "ID,Job,Sex,Score", rows, totals="ignore").recorded.people == 870
    rows[-1] = ("Average", "", "", 12.5)
    assert "does not follow" in audit(tmp_path, "ID,Job,Sex,Score", rows).warnings[0]


def test_labels_that_only_resemble_totals(tmp_path):
    rows = [("Al", "Average", "", 50), ("Bo", "Total - Rewards", "F", 60), *SCORED]
    assert audit(tmp_path, "Who,Job,Sex,Score", rows, by="Job").recorded.people == 872


def test_averages_by_job_and_sex_and_a_sum_that_is_off(tmp_path):
    means = [("", "Cook average", s, f"{SCORES[n:435:2].mean():.2f}") for n, s in enumerate("MF")]
    rows = [*SCORED[:435], *means, *SCORED[435:], ("", "", "", SCORES.sum() + 900)]
    results = audit(tmp_path, "ID,Job,Sex,Score", rows, by="Job")
    assert accounting(results.recorded) == {"Analyzed": 870, "Totals row": 3}
    assert "Row 874" in results.warnings[0]


def test_a_footnote_under_the_categories(tmp_path):
    assert audit(tmp_path, COUNTS, [*CELLS, (), ("Source: our system",)]).recorded.people == 300
