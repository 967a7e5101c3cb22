"""Two files, several exports and whole workbooks, each against a count by hand."""

import openpyxl
import pytest

from screenaudit import InputError, RecordsOptions, audit_records
from tests.exports.exports import accounting, one, write

# People 1 to 6 are men, of whom 1 to 3 pass. People 7 to 10 are women, of whom 7 passes.
DECISIONS = [(f"{n:05}", "Yes" if n in (1, 2, 3, 7, 11) else "No") for n in range(1, 13)]
ANSWERS = [(n, "Male" if n < 7 else "Female") for n in range(1, 11)]


def joined(folder, answers=ANSWERS, decisions=DECISIONS, headers=(), **options):
    first, second = headers or ("Candidate ID,Advanced", "Candidate ID,Gender")
    other = write(folder, second, answers, name="self-id.csv")
    return audit_records(write(folder, first, decisions), RecordsOptions(**options), join=other)


def tally(results, group, job=None):
    rate = one(results, "rate", group, job)
    return rate.selected, rate.n


def workbook(folder, sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(folder / "book.xlsx")
    return folder / "book.xlsx"


def test_every_row_of_both_files_is_accounted_for(tmp_path):
    strays = [(2, "M"), (99, "Female"), (99, "Female"), ("", "Male"), ("", "")]
    results = joined(tmp_path, [*ANSWERS, *strays], [*DECISIONS, ("", "No"), ("", "")])
    assert (tally(results, "Male"), tally(results, "Female")) == ((3, 6), (1, 4))
    assert results.recorded.tables[0].unknown == 3
    join = results.recorded.sources.joined
    assert (join.matched, join.unmatched) == (10, 3)
    assert accounting(join) == {
        "Matched to an applicant": 10,
        "Repeat of a matched ID": 1,
        "Matches no applicant": 2,
        "No ID": 1,
        "Empty row": 1,
    }
    assert accounting(results.recorded) == {"Analyzed": 13, "Empty row": 1}


@pytest.mark.parametrize(
    "spelling", ["{}", "{}.0", "{},00", "'{:05}", '="{:05}"', " {:07} ", "{}\u00a0"]
)
def test_ids_match_as_spreadsheets_leave_them(tmp_path, spelling):
    results = joined(tmp_path, [(spelling.format(n), sex) for n, sex in ANSWERS])
    assert (tally(results, "Male"), tally(results, "Female")) == ((3, 6), (1, 4))


def test_thousands_marks_and_letter_case_do_not_part_ids(tmp_path):
    ours, theirs = ["1234567", "Ann@x.org", "1234"], ["1,234,567", "ann@X.org", "1,234.00"]
    results = joined(tmp_path, [(n, "F") for n in theirs], [(n, "Yes") for n in ours])
    assert tally(results, "Female") == (3, 3)


def test_ids_that_one_file_tells_apart_by_zeros_stay_apart(tmp_path):
    results = joined(
        tmp_path, [("7", "F"), ("8", "M")], [("007", "Yes"), ("7", "No"), ("08", "Yes")]
    )
    assert (tally(results, "Female"), tally(results, "Male")) == ((0, 1), (1, 1))
    assert "1 ID is written both with and without leading zeros" in results.warnings[0]


def test_an_answer_counts_over_a_blank_and_two_answers_as_unknown(tmp_path):
    answers = [(1, "Decline to self-identify"), *ANSWERS, (7, "Male"), (8, ""), (9, "F")]
    results = joined(tmp_path, answers)
    assert (tally(results, "Male"), tally(results, "Female")) == ((3, 6), (0, 3))
    assert '1 ID has rows that disagree under "Gender"' in results.warnings[0]


def test_two_answers_of_an_added_group_are_compared_as_they_are_read(tmp_path):
    answers = [(n, "Sikh" if n < 7 else "None") for n in range(1, 13)]
    answers += [(1, "None"), (4, "Sikhism")]
    said = {"groups": ["Faith"], "labels": {"group": {"Sikhism": "Sikh"}}}
    results = joined(tmp_path, answers, headers=("ID,Advanced", "ID,Faith"), **said)
    assert tally(results, "Sikh (Faith)") == (2, 5)
    assert '1 ID has rows that disagree under "Faith"' in results.warnings[0]


def test_two_dates_of_birth_are_compared_as_dates(tmp_path):
    answers = [(n, "1960-12-25") for n in range(1, 13)]
    answers += [(1, "1999-01-31"), (2, "25 Dec 1960"), (3, "0000-00-00")]
    decisions = [(*row, "2025-03-01") for row in DECISIONS]
    results = joined(tmp_path, answers, decisions, ("ID,Advanced,Date applied", "ID,DOB"))
    assert tally(results, "40 and over") == (4, 11)
    assert '1 ID has rows that disagree under "DOB"' in results.warnings[0]


def test_a_person_counts_in_each_job_and_a_repeated_header_in_none(tmp_path):
    rows = [(1, "A", "Yes"), ("Ref", "Job", "Advanced"), (1, "B", "No"), (7, "B", "Yes")]
    headers = "Ref,Job,Advanced", "Person,Gender"
    results = joined(
        tmp_path, decisions=[*rows, (7, "B", "No")], headers=headers, on="Ref=Person", by="Job"
    )
    assert (tally(results, "Male"), tally(results, "Female")) == ((1, 2), (1, 1))
    assert accounting(results.recorded)["Repeated header"] == 1


def test_the_outcome_can_be_in_the_second_file_but_must_not_conflict(tmp_path):
    headers = "Candidate ID,Gender", "Candidate ID,Advanced"
    assert tally(joined(tmp_path, DECISIONS, ANSWERS, headers), "Female") == (1, 4)
    with pytest.raises(InputError, match=r'row 2 shares its ID .* under "Advanced"'):
        joined(tmp_path, [*DECISIONS, ("00001", "No")], ANSWERS, headers)


def test_the_second_files_answers_replace_the_firsts_but_its_status_does_not(tmp_path):
    headers = "Candidate ID,Status,Gender", "Candidate ID,gender,Status"
    decisions = [(*row, "Male") for row in DECISIONS]
    results = joined(tmp_path, [(*row, "Completed") for row in ANSWERS], decisions, headers)
    assert tally(results, "Female") == (1, 4)
    assert 'Both files have a column "Gender"' in results.warnings[0]


@pytest.mark.parametrize(
    ("answers", "options", "message"),
    [
        ([("1.23457E+11", "M")], {}, "rounded the ID in row 2"),
        ([("X55501", "M")], {}, "No ID under"),
        ([(99, "M"), (1, "M"), (2, "Q")], {}, 'first in row 4 of "self-id.csv"'),
        (ANSWERS, {"on": "Ref"}, "no column .* --on First=Second"),
        (ANSWERS, {"groups": ["Candidate ID"]}, "identifies applicants"),
        (ANSWERS, {"by": "Candidate ID"}, "identifies applicants"),
        ([], {}, "self-id.csv: The file has a header and no rows"),
    ],
)
def test_refusals_give_the_cause_and_no_id(tmp_path, answers, options, message):
    with pytest.raises(InputError, match=message) as refusal:
        joined(tmp_path, answers, **options)
    assert not any(text in str(refusal.value) for text in ("23457", "55501", "00001"))


def test_an_id_column_needs_its_file(tmp_path):
    with pytest.raises(InputError, match="Give it with --join"):
        audit_records(write(tmp_path, "ID,Sex,Advanced", [(1, "M", 1)]), RecordsOptions(on="ID"))


NURSE = [("ID", "Gender", "Advanced"), (1, "M", 1), (2, "F", 0), (3, "F", 1), ("Total", None, 2)]
DRIVER = [("Drivers",), ("advanced", "ID", "Gender", "Note"), (0, 1, "M", "x"), (1, 4, "F", "")]


def test_a_workbook_with_a_sheet_for_each_job_is_audited_whole(tmp_path):
    book = workbook(tmp_path, {"Read me": [("Made in May",)], "Nurse": NURSE, "Driver": DRIVER})
    with pytest.raises(InputError, match="--sheet all"):
        audit_records(book)
    results = audit_records(book, RecordsOptions(sheet="all"))
    assert results.recorded.jobs == ["Driver", "Nurse"]
    assert (tally(results, "Male"), tally(results, "Female")) == ((1, 2), (2, 3))
    assert tally(results, "Female", "Nurse") == (1, 2)
    assert accounting(results.recorded) == {"Analyzed": 5, "Totals row": 1}
    assert 'were not read: "Read me"' in results.warnings[0]


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ({"Driver": [("ID", "Advanced"), (5, 1)]}, '"Driver" has no column "Gender"'),
        ({"Driver": [NURSE[0], (5, "Q", 1)]}, 'row 2 of "Driver"'),
        ({"All jobs": NURSE}, '"All jobs" seems to repeat people'),
    ],
)
def test_a_sheet_that_does_not_fit_is_named(tmp_path, sheets, message):
    with pytest.raises(InputError, match=message):
        audit_records(workbook(tmp_path, {"Nurse": NURSE} | sheets), RecordsOptions(sheet="all"))


def test_a_sheet_of_those_who_passed_is_no_further_job(tmp_path):
    rows = [(n, "MF"[n % 2], int(n < 6)) for n in range(12)]
    book = workbook(tmp_path, {"Nurse": [NURSE[0], *rows], "Short": [NURSE[0], *rows[:6]]})
    with pytest.raises(InputError, match='"Short" seems to repeat people'):
        audit_records(book, RecordsOptions(sheet="all"))


def test_both_files_can_be_sheets_of_one_workbook(tmp_path):
    sheets = {"Decisions": [("ID", "Advanced"), *DECISIONS], "EEO": [("ID", "Gender"), *ANSWERS]}
    book = workbook(tmp_path, sheets)
    with pytest.raises(InputError, match="--join-sheet EEO"):
        audit_records(book, RecordsOptions(sheet="Decisions"), join=book)
    results = audit_records(book, RecordsOptions(sheet="all", join_sheet="EEO"), join=book)
    assert tally(results, "Female") == (1, 4)


def test_several_exports_are_one_audit_and_an_overlap_counts_once(tmp_path):
    first = write(tmp_path, "ID,Advanced", DECISIONS[:8], name="h1.csv")
    second = write(
        tmp_path, "Advanced,ID", [r[::-1] for r in DECISIONS[6:]], "h2.csv", delimiter=";"
    )
    other = write(tmp_path, "ID,Gender", ANSWERS, name="self-id.csv")
    results = audit_records([first, second], join=other)
    assert (tally(results, "Male"), tally(results, "Female")) == ((3, 6), (1, 4))
    assert accounting(results.recorded) == {"Analyzed": 12, "Repeat of an applicant": 2}
    assert [file.name for file in results.recorded.sources.files] == ["h1.csv", "h2.csv"]
    by_file = audit_records([first, second], RecordsOptions(by="File"), join=other)
    assert tally(by_file, "Female", "h1.csv") == (1, 2)
    with pytest.raises(InputError, match="would count twice"):
        audit_records([first, first], join=other)
