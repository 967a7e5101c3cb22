import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from screenaudit.cli import main
from screenaudit.reference_models.shield.items import read_item
from screenaudit.reference_models.shield.listing import read_list

JOBS = """id,description
J1,Phone sales
J2,Baking; night shifts
J3,Baking; pension
J4,<li>Baking</li><li>travel</li>
"""


@pytest.fixture
def shield(word_encoder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("jobs.csv").write_text(JOBS)
    return lambda *words: CliRunner().invoke(main, ["shield", *words, "--memory", "memory"])


def order(result):
    assert result.exit_code == 0, result.output
    return [row["item"] for row in json.loads(result.stdout)["ranking"]]


def test_a_job_seeker_ranks_teaches_and_forgets(shield):
    def rank(user):
        wish = "Baking, but no night shifts"
        return order(shield("rank", "jobs.csv", "--jobs", "--user", user, "-i", wish, "--json"))

    before = rank("ana")
    assert before[:2] == ["J3", "J4"]
    ana = ("--jobs", "--user", "ana")
    shield("feedback", "jobs.csv", *ana, "--chose", "j4", "--note", "I love travel")
    assert (rank("ana")[0], rank("ben")) == ("J4", before)
    assert "travel" in shield("profile", *ana).output.partition("Dislikes")[0]
    assert "Forgot" in shield("forget", *ana).output
    assert rank("ana") == before


def test_a_recruiter_ranks_files_and_sees_why(shield):
    Path("a.txt").write_text("Ann Lee\n\nSkills\nPlating")
    Path("b.txt").write_text("Bo Diaz\n\nSkills\nBaking")
    lines = shield("rank", "a.txt", "b.txt", "-i", "A cook with baking").output.splitlines()
    assert "Looked up  Cook" in lines
    assert lines[-2].split() == ["1", "2", "b.txt", "matches:", "baking"]


def test_a_table_of_candidates_is_read_without_its_other_columns(tmp_path):
    table = tmp_path / "list.csv"
    rows = "Export\r\nName;Town;Skills\r\nZoë Lee;Rye;Wound Care\r\n;;\r\nBo;Troy;Triage\r\n"
    table.write_bytes(rows.encode("cp1252"))
    texts = read_list([table], "candidates", id_column=None, text_columns=())
    assert list(texts) == ["Zoë Lee", "Bo"]
    assert read_item(texts["Zoë Lee"], "candidates").phrases == ("wound care",)


@pytest.mark.parametrize(
    ("table", "words", "message"),
    [
        (JOBS, ["rank"], "Say what you want"),
        (JOBS, ["rank", "-i", "no women"], "points to sex"),
        (JOBS, ["rank", "-i", "x", "--text", "body"], 'Its columns are "id", "description"'),
        (JOBS + "J1,Again\n", ["rank", "-i", "x"], '"J1" is in the list 2 times'),
        (JOBS + "J5,\n", ["rank", "-i", "x"], "Row 6 of jobs.csv has no text"),
        ("id,text\n", ["rank", "-i", "x"], "empty"),
        ("id,text\n" + "a,b\n" * 201, ["rank", "-i", "x"], "over 200 items"),
        (JOBS, ["feedback", "--chose", "J1"], "--user NAME"),
        (JOBS, ["feedback", "--user", "a", "--chose", "J9"], "names no one item"),
        (JOBS, ["feedback", "--user", "a", "--chose", "J1", "--over", "J1"], "both chosen"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_input_is_explained_and_nothing_is_stored(shield, table, words, message):
    Path("jobs.csv").write_text(table)
    result = shield(*words, "jobs.csv", "--jobs")
    assert (result.exit_code, message in result.output) == (2, True), result.output
    assert not Path("memory").exists()
