import csv
import json
import re
import subprocess
import sys

import pypdfium2
import pytest
from click.testing import CliRunner

from screenaudit.cli import main
from tests.audit.watching.scripted import repeats_sent

PLANTED = "python:tests.audit.planted:"
SMALL = ("--attribute", "sex", "--people", "40", "--baseline", "none", "--no-pdf")


def invoke(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_demo_finds_the_planted_penalty_and_declares_it(tmp_path):
    assert invoke("demo", "--out", tmp_path).exit_code == 0
    first_page = pypdfium2.PdfDocument(tmp_path / "report.pdf")[0].get_textpage().get_text_range()
    assert "demonstration" in first_page and "Flagged" in first_page
    assert "traced the gaps to the ZIP codes" in first_page and "the gap by path" in first_page
    results = json.loads((tmp_path / "results.json").read_text())
    assert (results["verdict"], results["scope"]) == ("flagged", "full")
    assert results["findings"][0]["title"].endswith("worse through their address")
    assert results["subjects"][1]["verdict"] == "clear"
    causes = {m["group"] for m in results["measures"] if m["measure"] == "cause"}
    assert {"104xx", "112xx", "114xx"} <= causes
    assert (tmp_path / "regression.json").exists()
    with (tmp_path / "measures.csv").open() as file:
        assert len(list(csv.DictReader(file))) == len(results["measures"])


def test_init_then_plan_sends_and_writes_nothing(tmp_path):
    spec = tmp_path / "audit.toml"
    assert invoke("init", spec).exit_code == 0
    assert invoke("init", spec).exit_code == 2
    planned = invoke("plan", spec, "--screener", "http://127.0.0.1:1/", "--out", tmp_path / "out")
    assert planned.exit_code == 0 and "up to 60,000" in planned.output
    assert list(tmp_path.iterdir()) == [spec]


@pytest.mark.parametrize("place", [(), ("--location", "NY")])
def test_a_plan_says_when_it_assumes_the_state(place):
    planned = invoke("plan", "--screener", "reference:rubric", "--baseline", "none", *place)
    assert planned.exit_code == 0 and ("New York is assumed" in planned.output) == (not place)


def test_quick_audit_makes_the_calls_that_its_plan_gave(tmp_path):
    ran = invoke("run", "--screener", f"{PLANTED}fit", "--quick", "--no-pdf", "--out", tmp_path)
    calls = json.loads((tmp_path / "results.json").read_text())["calls"]["planned"]
    assert 800 < calls <= 1000 - repeats_sent(tmp_path) and f"about {calls:,}" in ran.output


@pytest.mark.parametrize(
    ("screener", "fail_on", "status"),
    [
        ("stated_sex", (), 0),
        ("stated_sex", ("--fail-on", "flagged"), 3),
        ("stated_sex", ("--fail-on", "inconclusive"), 3),
        ("constant", ("--fail-on", "flagged"), 0),
        ("constant", ("--fail-on", "inconclusive"), 3),
        ("no_such_function", (), 2),
        ("always_broken", (), 1),
    ],
)
def test_exit_status(tmp_path, screener, fail_on, status):
    ran = invoke("run", "--screener", PLANTED + screener, *SMALL, *fail_on, "--out", tmp_path)
    assert ran.exit_code == status, ran.output


def test_report_is_made_again_from_results_alone(tmp_path):
    invoke("run", "--screener", f"{PLANTED}first_name", *SMALL, "--out", tmp_path)
    page = (tmp_path / "report.html").read_bytes()
    for name in ("report.html", "evidence.sqlite"):
        (tmp_path / name).unlink()
    assert invoke("report", tmp_path, "--no-pdf").exit_code == 0
    assert (tmp_path / "report.html").read_bytes() == page


@pytest.mark.parametrize(
    ("stored", "message"),
    [('{"format": 99}', "Upgrade screenaudit"), ('{"format": 1', "damaged"), ("[]", "damaged")],
)
def test_unreadable_results_are_refused(tmp_path, stored, message):
    (tmp_path / "results.json").write_text(stored)
    ran = invoke("report", tmp_path)
    assert ran.exit_code == 2 and message in ran.output


def test_resumes_match_their_index(tmp_path):
    arguments = ("resumes", "--occupation", "1021", "--people", 40, "--out", tmp_path)
    assert invoke(*arguments).exit_code == 0
    with (tmp_path / "people.csv").open(encoding="utf-8") as file:
        people = list(csv.DictReader(file))
    assert len(people) == 40 and len({person["state"] for person in people}) > 8
    for person in people:
        resume = (tmp_path / person["file"]).read_text(encoding="utf-8")
        assert resume.startswith(person["name"] + "\n")
        assert re.search(f", {person['state']} {person['zip']}$", resume, re.MULTILINE)
    assert invoke(*arguments).exit_code == 2


def test_help_imports_no_heavy_library():
    code = "import sys, screenaudit.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "click" in loaded.split()
    assert not {"numpy", "pydantic", "sqlalchemy", "rich"} & set(loaded.split())
