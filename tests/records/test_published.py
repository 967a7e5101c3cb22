"""Checking someone else's tables. Each planted fault is found, and nothing else."""

import json

import pytest
from click.testing import CliRunner

from screenaudit.cli import main
from screenaudit.errors import InputError
from screenaudit.groups import RACES
from screenaudit.records.published.check import check_summary
from tests.exports.exports import write
from tests.report.test_pages import words

HEADER = "Category,# of Applicants,# Selected,Selection Rate,Impact Ratio"


def sound():
    """In each race, 50 of 100 men and 45 of 100 women are selected."""
    rows = {"Male": (700, 350, "50%", "1.00"), "Female": (700, 315, "45%", "0.90")}
    rows |= dict.fromkeys(RACES, (200, 95, "47.5%", "1"))
    for race in RACES:
        rows |= {
            f"Male - {race}": (100, 50, "50%", "1.00"),
            f"{race} Female": (100, 45, "45%", ".9"),
        }
    return rows | {"Unknown": (80, "", "", "")}


def checked(folder, rows, header=HEADER):
    pairs = rows.items() if isinstance(rows, dict) else rows
    return check_summary(write(folder, header, [(name, *row) for name, row in pairs if row]))


def kinds(check):
    return [(remark.kind, remark.categories) for remark in check.remarks]


def test_sound_tables_draw_no_remark(tmp_path):
    check = checked(tmp_path, sound())
    assert (check.remarks, check.rates_checked, check.ratios_checked) == ([], 23, 23)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"Female": (700, 315, "47%", "0.90")}, [("rate", ["Female"])]),
        ({"Female": (700, 315, "45%", "0.92")}, [("ratio", ["Female"])]),
        ({"Female": (700, 315, "45%", "1")}, [("ratio", ["Female"])]),
        (
            {"Male": (700, 350, "50%", "1.11"), "Female": (700, 315, "45%", "1.00")},
            [("ratio_over_one", ["Male"]), ("benchmark", ["Female", "Male"])],
        ),
        ({"Asian Female": None}, [("missing_category", ["Asian Female"])]),
        ({"Asian": (200, 95, "47.5%", "N/A")}, [("missing_figure", ["Asian"])]),
        ({"Unknown": None}, [("missing_unknown", [])]),
        ({"Male": None, "Female": None}, [("missing_table", [])]),
        (
            {"Asian Female": (100, 46, "46%", "0.92")},
            [("tables_disagree", ["Female"]), ("tables_disagree", ["Asian"])],
        ),
        ({"Total": (1500, "", "", "")}, [("total", [])]),
        ({"Total": (1480, 700, "", "")}, []),
        ({"Unknown": (80, 81, "", "")}, [("impossible_counts", ["Unknown"])]),
    ],
)
def test_a_planted_fault(tmp_path, change, expected):
    found = kinds(checked(tmp_path, sound() | change))
    assert [each for each in found if each[0] != "totals_differ"] == expected


def errors(check):
    return [remark.kind for remark in check.of_level("error")]


def test_a_wrong_benchmark_can_hide_a_ratio_below_four_fifths(tmp_path):
    rows = {"White": (100, 50, "50%", "1.00"), "Black": (100, 42, "42%", "0.84")}
    check = checked(tmp_path, rows | {"Asian": (100, 60, "60%", "")})
    assert errors(check) == ["benchmark"]
    assert "Black or African American (from 0.84 to 0.700)" in check.remarks[0].text


@pytest.mark.parametrize(("size", "expected"), [(19, []), (20, ["benchmark"])])
def test_only_a_category_under_two_percent_may_be_passed_over(tmp_path, size, expected):
    rows = {"White": (580, 290, "", "1.00"), "Black": (400, 180, "", "0.90")}
    assert errors(checked(tmp_path, rows | {"Asian": (size, size, "", "*")})) == expected


def test_rounding_in_another_way_is_no_error(tmp_path):
    check = checked(
        tmp_path, {"Male": (1000, 104, "10%", "1.00"), "Female": (1000, 86, "9%", "0.90")}
    )
    assert not errors(check) and ("rounding", ["Female"]) in kinds(check)


def test_rates_without_counts_are_checked_as_far_as_they_go(tmp_path):
    rows = {"Male": (10, "55%", "1"), "Female": (200, "44%", "0.70")}
    assert errors(checked(tmp_path, rows, "Category,Applicants,Rate,Ratio")) == ["ratio", "rate"]


def test_each_table_has_its_own_total_and_unknown(tmp_path):
    rows = [
        *(("Male", (60, 30, "", "")), ("Female", (40, 20, "", "")), ("Unknown", (5, "", "", ""))),
        ("Total", (100, 50, "", "")),
        ("Race categories", ("Applicants", "Selected", "Rate", "Ratio")),
        *(("White", (90, 45, "", "")), ("Not disclosed", (25, "", "", ""))),
    ]
    (remark,) = checked(tmp_path, rows).of_level("error")
    assert "105 by sex and 115 by race" in remark.text


@pytest.mark.parametrize(
    ("header", "rows", "message"),
    [
        (HEADER, {"Martian": (1, 1, "", "")}, 'Row 2 has the category "Martian"'),
        (HEADER, {"Male": (1, 1, "about 5", "")}, "Row 2 .* not a number"),
        (HEADER, {"Male": ("1.5", 1, "", "")}, "Row 2 .* whole number"),
        (HEADER, {"Male": (1, 1, "", ""), "Men": (1, 1, "", "")}, "Row 3 lists .* again"),
        (HEADER, {}, "has no figures"),
        ("Sex,Hired", {"Male": ("Yes",)}, "one row for each category"),
    ],
)
def test_what_cannot_be_read_is_refused(tmp_path, header, rows, message):
    with pytest.raises(InputError, match=message):
        checked(tmp_path, rows, header)


def test_the_citys_own_example_contradicts_itself(shared, tmp_path):
    folder = shared / "cases/regulatory"
    for name in ("dcwp_scoring_example", "eeoc_rates_only_example", "eeoc_two_group_example"):
        assert not errors(check_summary(folder / f"{name}.csv"))
    command = [
        "check-summary",
        folder / "dcwp_selection_example.csv",
        "--no-pdf",
        "--out",
        tmp_path,
    ]
    assert CliRunner().invoke(main, list(map(str, command))).exit_code == 0
    stored = json.loads((tmp_path / "check.json").read_bytes())
    found = [(r["kind"], r["categories"]) for r in stored["remarks"] if r["level"] == "error"]
    assert (found, stored["ratios_checked"]) == ([("tables_disagree", ["Hispanic or Latino"])], 23)
    text = words((tmp_path / "check.html").read_text("utf-8"))
    assert "204 selected of 408 applicants in the table by race, but 172 of 395" in text
    assert "(0.789, p = 0.461)" in text
