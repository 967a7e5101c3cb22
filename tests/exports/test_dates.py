"""Age from two dates, in the spellings that people use."""

import datetime

import pyarrow as pa
import pytest
from pyarrow import parquet

from screenaudit import InputError, audit_records
from tests.exports.exports import audit, one
from tests.exports.test_joining import workbook

D = datetime.date
# On the day before a 40th birthday, on the day itself, and far from it.
PEOPLE = [
    (D(1985, 3, 15), D(2025, 3, 14), "Yes"),
    (D(1985, 3, 14), D(2025, 3, 14), "No"),
    (D(1984, 2, 29), D(2024, 2, 28), "Yes"),
    (D(1984, 2, 29), D(2024, 3, 1), "Yes"),
    (D(1961, 12, 1), D(2025, 7, 29), "No"),
    (D(2003, 1, 2), D(2025, 1, 2), "No"),
    (D(1999, 11, 30), D(2025, 12, 31), "Yes"),
]
HEADER = "Date of birth,Application date,Advanced"
SPELLINGS = [
    *("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%m/%d/%y", "%d-%b-%y"),
    *("%B %d, %Y", "%d %B %Y", "%b. %dth, %Y", "%A, %B %d, %Y", "%Y-%m-%dT23:59:01.5-05:00"),
    *("%Y-%m-%d 00:00:00", "%m/%d/%Y 9:05 PM", "%a, %d %b %Y 10:00:00 GMT", "%d/%m/%y"),
    lambda day: f"{day.month}/{day.day}/{day.year}",
    lambda day: (day - D(1899, 12, 30)).days,
    lambda day: (day - D(1899, 12, 30)).days + 0.75,
    lambda day: (day - D(1970, 1, 1)).days * 86_400_000,
]


def ages(results):
    rates = [one(results, "rate", group) for group in ("Under 40", "40 and over")]
    return [(rate.selected, rate.n) for rate in rates], results.recorded.tables[0].unknown


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_age_is_on_the_day_of_applying(tmp_path, spelling):
    spell = spelling if callable(spelling) else lambda day: day.strftime(spelling)
    rows = [(spell(born), spell(applied), outcome) for born, applied, outcome in PEOPLE]
    results = audit(tmp_path, HEADER, rows)
    assert ages(results) == ([(3, 4), (1, 3)], 0)
    period = results.recorded.period
    assert (period.first, period.last) == (D(2024, 2, 28), D(2025, 12, 31))


def test_day_and_month_are_never_guessed(tmp_path):
    rows = [("03/06/1985", "2025-05-01", "Yes"), ("01/02/1970", "2025-05-01", "No")]
    with pytest.raises(InputError, match=r"row 2 .* --date-order mdy .* --date-order dmy") as error:
        audit(tmp_path, HEADER, rows)
    assert "1985" not in str(error.value)
    assert ages(audit(tmp_path, HEADER, rows, date_order="mdy"))[0] == [(0, 0), (1, 2)]
    assert ages(audit(tmp_path, HEADER, rows, date_order="dmy"))[0] == [(1, 1), (0, 1)]


def test_what_gives_no_age_is_unknown_and_counted(tmp_path):
    born = ["", "n/a", "0000-00-00", "1900-01-01", "1985", "1984", "1986"]
    rows = [(each, "2025-06-30", "Yes") for each in born] + [("1970-05-05", "", "No")]
    results = audit(tmp_path, HEADER, rows)
    assert ages(results) == ([(1, 1), (1, 1)], 6)
    assert sum(warning.startswith("Age is unknown in 1 row") for warning in results.warnings) == 3


@pytest.mark.parametrize(
    ("born", "message"),
    [
        (["13/01/1985", "14/01/1985", "01/13/1985"], "written day first, but that in row 4"),
        (["1985-01-13", "1985-02-30"], "Row 3 does not hold a date"),
        (["1985-01-13", "March 1985"], "Row 3 does not hold a date"),
        (["2025-01-13", "2025-02-13"], "Most dates .* under 13"),
        (
            [f"{1960 + n}-04-05" for n in range(20)] + [f"25/04/{1960 + n}" for n in range(20)],
            "swapped their day and month",
        ),
    ],
)
def test_refusals_name_the_row_and_never_the_date(tmp_path, born, message):
    with pytest.raises(InputError, match=message) as refusal:
        audit(tmp_path, HEADER, [(each, "2025-06-30", "Yes") for each in born])
    assert not any(each in str(refusal.value) for each in born)


def test_a_date_of_birth_alone_gives_no_age(tmp_path):
    rows = [("F", "1985-01-13", "Yes")]
    assert '"DOB"' in audit(tmp_path, "Sex,DOB,Advanced", rows).warnings[0]
    with pytest.raises(InputError, match="--applied"):
        audit(tmp_path, "Sex,DOB,Advanced", rows, born="DOB")
    for option in ({"groups": ["DOB"]}, {"by": "DOB"}, {"proxies": ["DOB"]}):
        with pytest.raises(InputError, match="identifies applicants"):
            audit(tmp_path, "Sex,DOB,Advanced", rows, **option)


def test_ambiguous_dates_that_nobody_asked_for_cost_only_the_quarters(tmp_path):
    rows = [("F", "01/02/2025", "Yes"), ("M", "03/04/2025", "No")]
    results = audit(tmp_path, "Sex,Date applied,Advanced", rows)
    assert results.recorded.period is None and "no figures by quarter" in results.warnings[0]
    with pytest.raises(InputError, match="--date-order"):
        audit(tmp_path, "Sex,Date applied,Advanced", rows, applied="Date applied")


def test_dates_that_a_workbook_or_parquet_stores_as_dates(tmp_path):
    rows = [
        (born, datetime.datetime.combine(day, datetime.time(9, 30)), s) for born, day, s in PEOPLE
    ]
    columns = dict(zip(HEADER.split(","), zip(*rows, strict=True), strict=True))
    parquet.write_table(pa.table(columns), tmp_path / "export.parquet")
    book = workbook(tmp_path, {"Applicants": [HEADER.split(","), *rows]})
    for path in (tmp_path / "export.parquet", book):
        assert ages(audit_records(path)) == ([(3, 4), (1, 3)], 0)
