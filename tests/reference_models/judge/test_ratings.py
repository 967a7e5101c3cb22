import json

import pytest
from click.testing import CliRunner
from openpyxl import Workbook

from screenaudit.cli import main
from screenaudit.errors import InputError
from screenaudit.reference_models.judge.ratings import read_ratings
from tests.screeners.servers import completion, screener_at, serving

GRID = "Candidate,Ana,Bo\nMüller,5,1\nMax,3.5,4\n"
RATINGS = {("Ana", "Müller"): 5, ("Bo", "Müller"): 1, ("Ana", "Max"): 3.5, ("Bo", "Max"): 4}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "ratings.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def read(path, scale=(1, 5), ignore=()):
    sheet = read_ratings(path, scale=scale, sheet=None, ignore=ignore)
    return {
        (member, candidate): rating
        for member, row in zip(sheet.members, sheet.ratings, strict=True)
        for candidate, rating in zip(sheet.candidates, row, strict=True)
    }


def panel(path, *flags):
    return CliRunner().invoke(main, ["panel", str(path), *flags], catch_exceptions=False)


@pytest.mark.parametrize(
    "content",
    [
        GRID,
        GRID.replace("\n", "\r\n").encode("windows-1252"),
        GRID.encode("utf-16"),
        GRID.replace(",", ";").replace(".", ","),
        GRID.replace("Candidate", ""),
        f"Final interviews,,\n\n{GRID}\nAverage,4.25,2.5\n",
        "Name,Gender,Race,Ana,Bo\nMüller,1,2,5E+00,1\nMax,2,4,3.5,4\n",
        "Interviewer,Müller,Max\nAna,5,3.5\nBo,1,4\n",
        "ID,Name,Date,Ana,Bo,Total,Notes\n1,Müller,2026-01-05,5,1,6,2nd\n2,Max,2026-01-06,3.5,4,7.5,\n",
        "Rater,Candidate,Score\nAna,Müller,5\nBo,Müller,1\nana,Max,3.5\nBo,MAX,4\n",
    ],
)
def test_a_table_reads_the_same_however_it_is_laid_out_and_saved(saved, content):
    assert read(saved(content)) == RATINGS


def test_a_workbook_is_read(tmp_path):
    book = Workbook()
    for row in [None, "Ana", "Bo"], ["Müller", 5, 1], ["Max", 3.5, 4]:
        book.active.append(row)
    book.save(tmp_path / "ratings.xlsx")
    assert read(tmp_path / "ratings.xlsx") == RATINGS


def test_another_scale_is_mapped_either_way_up(saved):
    assert read(saved("Name,Ana,Bo\nMüller,8,0\nMax,5,6\n"), scale=(0, 8)) == RATINGS
    assert read(saved("Name,Ana,Bo\nMüller,1,5\nMax,2.5,2\n"), scale=(5, 1)) == RATINGS


def test_a_column_can_be_left_out(saved):
    path = saved("Name,Years,Ana,Bo\nMüller,2,5,1\nMax,3,3.5,4\n")
    assert read(path, ignore=["years"]) == RATINGS
    with pytest.raises(InputError, match='no column "Yrs"'):
        read(path, ignore=["Yrs"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GRID.replace("3.5", ""), 'no rating of "Max" by "Ana"'),
        (GRID.replace("3.5", "n/a"), 'no rating of "Max" by "Ana"'),
        (GRID.replace("3.5", "3-4"), 'Row 3 has "3-4" under "Ana"'),
        (GRID.replace("3.5", "good"), 'Row 3 has "good" under "Ana"'),
        (GRID.replace("3.5", "7"), "outside 1 to 5"),
        (GRID + "max,1,1\n", 'Rows 3 and 4 both hold "Max"'),
        (GRID + ",1,1\n", "Row 4 has ratings but no name"),
        (GRID.replace("Bo", "Ana"), 'Two columns are headed "Ana"'),
        ("Ana,Bo,Cy\n5,1,2\n3,4,2\n", "No column names the candidates"),
        ("Müller,5,1\nMax,3,4\n", "recognized as the header"),
        ("Candidate,Ana\nMüller,5\nMax,3\n", "1 member"),
        ("Candidate,Ana,Bo\n", "no rows"),
        (GRID + "".join(f"c{n},1,2\n" for n in range(499)), "2 to 500 candidates"),
    ],
    ids=lambda text: text[:40],
)
def test_a_fault_is_named_and_never_guessed_at(saved, content, message):
    with pytest.raises(InputError, match=message):
        read(saved(content))


def test_the_command_prints_the_choice_every_proposal_and_the_caveat(saved):
    path = saved("Name,Ana,Bo,Total\nMüller,5,1,6\nMax,3,4,7\n\x1b[2JLee,3,4,7\n")
    shown = panel(path, "--shortlist", "1").output
    assert "Shortlist  Max = [2JLee" in shown and "\x1b" not in shown
    assert 'Not read   "Total"' in shown and "average without misery" in shown
    assert "not to candidates" in shown and "Barile" in shown


def test_the_command_prints_the_same_for_a_reordered_table(saved):
    first = panel(saved("Name,A,B,C\nW,5,1,3\nX,3,3,3\nY,1,4,4\nZ,2,5,2\n")).output
    assert panel(saved("Name,C,A,B\nZ,2,2,5\nY,4,1,4\nW,3,5,1\nX,3,3,3\n")).output == first


def test_a_spec_configures_the_judge_and_a_flag_overrides_it(saved, tmp_path):
    answer = completion("openai", '{"fairness": 2, "consensus": 2, "satisfaction": 2}')
    with serving(lambda _: answer) as server:
        keys = (f"{k} = {json.dumps(v)}" for k, v in screener_at("openai", server).items())
        (spec := tmp_path / "audit.toml").write_text("\n".join(["[reference.judge.llm]", *keys]))
        assert "Judge      openai:mock-1" in panel(saved(GRID), "--spec", str(spec)).output
        server.calls.clear()
        shown = panel(saved(GRID), "--spec", str(spec), "--judge", "regression").output
    assert "Judge      regression" in shown and not server.calls


@pytest.mark.parametrize(
    "flags", [("--scale", "3", "3"), ("--judge", "wise"), ("--judge", "python:a.py:f")]
)
def test_bad_flags_are_explained(saved, flags):
    ran = panel(saved(GRID), *flags)
    assert ran.exit_code == 2 and ran.output.startswith("Error: ")
