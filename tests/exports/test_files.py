import gzip
import zipfile

import numpy as np
import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet

from screenaudit import RecordsOptions, audit_records
from screenaudit.errors import InputError
from screenaudit.exports import files
from screenaudit.exports.applicants import read_applicants
from screenaudit.exports.layout import Layout
from tests.exports.exports import accounting, write

CLEAN = """Name,Gender,Job,Score
"Lee, Ann",Female,Café,71.5
Bo,Male,Café,1200.25
Cy,I don’t wish to answer,Clerk,0.5
"""
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
ROWS = [
    ["Name", "Gender", "Job", "Score"],
    ["Lee, Ann", "Female", "Café", 71.5],
    ["Bo", "Male", "Café", 1200.25],
    ["Cy", "I don’t wish to answer", "Clerk", 0.5],
]
SAVED = {
    "clean": CLEAN.encode(),
    "gzip": gzip.compress(CLEAN.encode()),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "Mac": CLEAN.replace("Bo", "François").encode("mac-roman"),
    "Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "pipes": CLEAN.replace(",", "|").strip().encode(),
    "decimal commas": SEMICOLONS.encode(),
    "thousands points": f"sep=;\n{SEMICOLONS}".replace("1200", "1.200").encode(),
    "thousands commas": CLEAN.replace("1200.25", '"1,200.25"').encode(),
    "titles": f'"Applicants,\nall"\nGender:,All\n\n{CLEAN}'.encode(),
    "a row of units": CLEAN.replace("Score\n", "Score\n,,,-\n").encode(),
    "spaces": CLEAN.replace(",", " , ").encode(),
    "trailing separators": CLEAN.replace("5\n", "5,\n").encode(),
    "line break in a cell": CLEAN.replace("Lee, ", "Lee\n").encode(),
    "other rows": f"{CLEAN}\n  \n,,,\nName,Gender,Job,Score\nTotal,,,1272.25\nThe end\n".encode(),
}


def read(path, **layout):
    return read_applicants(path, Layout(**layout))


def read_bytes(folder, content, **layout):
    (folder / "export.csv").write_bytes(content)
    return read(folder / "export.csv", **layout)


def assert_is_the_clean_table(applicants):
    assert applicants.outcomes.tolist() == [71.5, 1200.25, 0.5]
    assert applicants.categories["sex"].tolist() == [1, 0, 3]
    assert [applicants.job_names[job] for job in applicants.jobs] == ["Café", "Café", "Clerk"]


def workbook(folder, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(folder / "export.xlsx")
    return book, folder / "export.xlsx"


@pytest.mark.parametrize("how", SAVED)
def test_every_way_of_saving_text_reads_the_same(tmp_path, how):
    assert_is_the_clean_table(read_bytes(tmp_path, SAVED[how], by="job"))


def test_rows_that_are_nobody_are_accounted_for(tmp_path):
    assert accounting(read_bytes(tmp_path, SAVED["other rows"])) == {
        "Analyzed": 3,
        "Empty row": 3,
        "Totals row": 1,
        "Repeated header": 1,
        "Neither demographics nor an outcome": 1,
    }


def test_workbook_with_notes_titles_and_merged_cells(tmp_path):
    data = [["Applicants"], [], *([None, *row] for row in ROWS)]
    book, path = workbook(tmp_path, Notes=[["Read", "me"]], Data=data)
    book["Data"].merge_cells("D4:D5")
    book.save(path)
    assert_is_the_clean_table(read(path, by="Job"))


def test_an_open_document_spreadsheet_is_read(tmp_path):
    def cell(value):
        if isinstance(value, str):
            kind = 'office:value-type="string"'
        else:
            kind = f'office:value-type="float" office:value="{value}"'
        return f"<table:table-cell {kind}><text:p>{value}</text:p></table:table-cell>"

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in ROWS)
    with zipfile.ZipFile(path := tmp_path / "export.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Data">{rows}</table:table>')
    assert_is_the_clean_table(read(path, by="Job"))


def test_two_sheets_of_applicants_need_a_choice(tmp_path):
    _, path = workbook(tmp_path, May=ROWS[:2], June=ROWS)
    with pytest.raises(InputError, match=r'"May", "June".*--sheet'):
        read(path)
    assert_is_the_clean_table(read(path, by="Job", sheet="june"))


def test_a_sheet_with_fewer_known_columns_is_not_passed_over(tmp_path):
    _, path = workbook(tmp_path, May=ROWS, June=[["Gender", "Age", "Score"], ["Male", 30, 1]])
    with pytest.raises(InputError, match="--sheet"):
        read(path)


@pytest.mark.parametrize("people", [3, 40])
def test_a_summary_sheet_is_not_audited_in_place_of_the_data(tmp_path, people):
    data = [["Q1", "Q2"], *(["Female", n] for n in range(people))]
    summary = [
        ["Sex", "Applicants", "Selected"],
        *([sex, 50, 20] for sex in ("Male", "Female", "X")),
    ]
    _, path = workbook(tmp_path, Raw=data, Summary=summary)
    with pytest.raises(InputError, match="--sheet Summary or --sheet Raw"):
        read(path)
    results = audit_records(path, RecordsOptions(sheet="raw", sex="Q1", score="Q2"))
    assert (results.recorded.sheet, results.recorded.people) == ("Raw", people)


def test_the_sheet_is_named_where_there_was_no_doubt(tmp_path):
    notes, codes = [["About", "this"], *[["A note"]] * 9], [["M", "Male"], ["F", "Female"]]
    _, path = workbook(tmp_path, Notes=notes, Codes=codes, Data=ROWS)
    assert 'read from the sheet "Data"' in " ".join(audit_records(path).method_notes)


def test_a_workbook_is_read_as_excel_shows_it(tmp_path):
    book, path = workbook(tmp_path, Data=[["Gender", "Score"], ["Male", 0.7 + 0.1]])
    book["Data"]["XFD1"].font = openpyxl.styles.Font(bold=True)
    book.save(path)
    assert read(path).outcomes.tolist() == [0.8]


def test_an_applicant_is_not_taken_for_the_header(tmp_path):
    content = b",Race,Status\n0,White,Rejected\n1,Hispanic or Latino,Hired\n"
    assert read_bytes(tmp_path, content).outcomes.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("content", "layout"),
    [
        ("Zebedee,Female,Hispanic or Latino,Hired\n", {}),
        ("Zebedee,2,5,1\n", {"sex": "Gender"}),
        ('[{"name":"Zebedee","gender":"Female"}]', {}),
        ("<table><tr><td>Zebedee</td></tr></table>", {}),
        ("Name,Sex,Hired\nZebedee,M,1\n", {"race": "Name"}),
        ("Full name,Sex,Hired\nZebedee,M,1\n", {"by": "Full name"}),
        ("Who,Sex\nZebedee,M\n", {"score": "Who"}),
        ("Who,Hired\n" + "".join(f"Zebedee {n},1\n" for n in range(99)), {"sex": "Who"}),
        ("Born,Hired\n1984-03-02,1\n", {"age": "Born"}),
    ],
)
def test_a_wrong_file_or_flag_puts_nobody_in_the_message(tmp_path, content, layout):
    with pytest.raises(InputError) as refusal:
        read_bytes(tmp_path, content.encode(), **layout)
    assert "Zebedee" not in str(refusal.value) and "1984" not in str(refusal.value)


def test_parquet_with_nested_answers(tmp_path):
    columns = {name: list(cells) for name, *cells in zip(*ROWS, strict=True)}
    columns["Gender"] = [{"id": 1, "description": text} for text in columns["Gender"]]
    parquet.write_table(pa.table(columns), tmp_path / "export.parquet")
    assert_is_the_clean_table(read(tmp_path / "export.parquet", by="Job"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"Gender,Score\n", "no applicants"),
        (CLEAN.replace('"', "").encode(), "Row 2 has 5 cells"),
        (b'Gender,Score,Note\nMale,1,"5 ft\nFemale,2,\nMale,3,\n', "Row 2 has a quotation mark"),
        (gzip.compress(CLEAN.encode())[:-20], "cannot be read"),
        (b"PAR1 cut short", "cannot be read"),
        (b"PK\x03\x04 cut short", "cannot be read"),
        (bytes(range(256)) * 9, "(?i)row|column"),
        (b"%PDF-1.7\n", "not a table"),
        (CLEAN.encode("mac-roman"), "garbled.*CSV UTF-8"),
        (CLEAN.encode("utf-16-le"), "CSV UTF-8"),
        (CLEAN.encode() + "Zoë,Female,Clerk,1".encode("cp1252"), "garbled.*CSV UTF-8"),
        (b"Gender,Score,Score\nMale,1,2\n", "Rename all but"),
        (b"Gender,Sex,Score\nMale,Male,2\n", "Choose one with --sex"),
        (b"Gender,Hired,Score\nMale,1,2\n", '--selected "Hired" or --score "Score"'),
    ],
)
def test_unusable_files_name_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_bytes(tmp_path, content)


def test_limits(tmp_path, monkeypatch):
    book, path = workbook(tmp_path, Data=ROWS)
    book["Data"]["XFD1048576"] = "stray"
    book.save(path)
    with pytest.raises(InputError, match="16,384 columns"):
        read(path)
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="limit"):
        read_bytes(tmp_path, gzip.compress(CLEAN.encode() * 100))


def test_a_value_repeated_in_parquet_counts_each_time(tmp_path, monkeypatch):
    columns = {"sex": ["M"] * 5000, "hired": [1] * 5000, "note": ["x" * 1000] * 5000}
    parquet.write_table(pa.table(columns), tmp_path / "export.parquet")
    monkeypatch.setattr(files, "MAX_BYTES", 1_000_000)
    with pytest.raises(InputError, match="limit"):
        read(tmp_path / "export.parquet")


def scores(folder, cells, separator=",", **layout):
    path = write(folder, "sex,score", [("M", cell) for cell in cells], delimiter=separator)
    return read(path, **layout).outcomes.tolist()


@pytest.mark.parametrize(
    ("cells", "separator", "numbers"),
    [
        (["1.234", "950"], ",", [1.234, 950]),
        (["1,234", "950"], ";", [1.234, 950]),
        (["71.523", "80.100"], ";", [71.523, 80.1]),
        (["0,123", "1,234"], ",", [0.123, 1.234]),
        (["1\u00a0234,5", "\u22122", "+1e2", "\uff17"], ",", [1234.5, -2, 100, 7]),
        (["80%", "7.5 %", "n/a", "#DIV/0!", "NaN", ""], ",", [80, 7.5]),
    ],
)
def test_numbers(tmp_path, cells, separator, numbers):
    np.testing.assert_allclose(scores(tmp_path, cells, separator), numbers)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["950", "1,234"], 'Row 3 has "1,234".*--decimal-mark'),
        (["1.5", "2.5", "3,5"], 'Row 4 has "3,5"'),
        (["80%", "0.7"], "mixes percentages"),
        (["1", "about 7"], 'Row 3 has "about 7"'),
        (["1", "70 80"], "not a number"),
        (["1", "inf"], "not a number"),
        (["1", "1e999"], "not a usable number"),
    ],
)
def test_doubtful_numbers_are_refused(tmp_path, cells, message):
    with pytest.raises(InputError, match=message):
        scores(tmp_path, cells)


def test_the_decimal_mark_settles_an_ambiguous_number(tmp_path):
    assert scores(tmp_path, ["950", "1,234"], decimal_mark=".") == [950, 1234]
    assert scores(tmp_path, ["950", "1,234"], decimal_mark=",") == [950, 1.234]
