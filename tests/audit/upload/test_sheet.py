import openpyxl
import pytest

from screenaudit.audit.upload.sheet import read_scores
from screenaudit.errors import InputError

A, B, C = (f"resume-{digit * 10}" for digit in "abc")
KEYS = {A: "a", B: "b", C: "c", "ann.lee3000@example.com": "a", "bo.wu3001@example.com": "b"}


def read(tmp_path, content):
    path = tmp_path / "scores.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_scores(path, KEYS)


@pytest.mark.parametrize(
    "content",
    [
        f"file,score\nresumes/{A}.txt,72.5\nresumes/{B}.txt,0\nresumes/{C}.txt,\n",
        f"\ufeffScore;File;Note\r\n0;{B}.pdf;ok\r\n;;\r\n72,5;{A.upper()};\r\nN/A;{C};\r\n",
        f"Export of 3 May\n\nfile\tscore\n{A}\t72.5%\n{B}\t0%\nAverage\t36\n".encode("utf-16"),
        f"file,score\nC:\\cv\\{A} (1).txt, 72.5 \n{A},72.50\n{B},0\n{B},\n",
        "Email,Score\nAnn.Lee3000@example.com,72.5\nreal@mail.example,9\nbo.wu3001@example.com,0",
    ],
    ids=["clean", "European", "Unicode text with a title", "repeated rows", "export by email"],
)
def test_sheets_as_they_are_really_saved(tmp_path, content):
    assert read(tmp_path, content) == {"a": "72.5", "b": "0.0"}


def test_a_workbook_under_the_sheets_name(tmp_path):
    book = openpyxl.Workbook()
    for row in (("file", "score"), (A, 72.5), (B, None)):
        book.active.append(row)
    book.save(tmp_path / "scores.csv")
    assert read_scores(tmp_path / "scores.csv", KEYS) == {"a": "72.5"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"file,result\n{A},1\n", 'headed "score"'),
        (f"file,score\n{A},1\n{A},2\n", "Row 3 .* second, different score"),
        ("file,score\nresume-0123456789,1\n", "Row 2 .* not a resume of this audit"),
        (f"file,email,score\n{A},bo.wu3001@example.com,1\n", "different resumes"),
        (f"file,score\n{A},1\n{B},2\n{C},7o\n", 'Row 4 has "7o"'),
        (f'file,score\n{A},"1,234"\n{B},2\n', "no mark for thousands"),
    ],
)
def test_a_doubtful_sheet_is_refused_with_the_row(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)
