"""One record is all that another attribute of recorded decisions takes."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.exports.exports import people, write
from tests.report.test_pages import words

ROOT = Path(__file__).parents[2]
ROWS = [
    row
    for sex in "MF"
    for hand, selected, of in (("Right", 200, 400), ("L", 20, 100), ("Prefer not to say", 5, 10))
    for row in people(sex, "White", hand, selected=selected, of=of)
]
IN_THE_SERVICE = """
import sys, pathlib, tests.records.with_handedness
from screenaudit.service.pages import export_form, forms
from screenaudit.service.work.reading import reading

form = forms.Form()
form.fill({"hand": "Q7", "label.hand.L": "Right-handed"})
found = reading(pathlib.Path(sys.argv[1]), export_form.reading_choice(form).layout)
print(found.model_dump_json())
"""


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(
        command, cwd=ROOT, capture_output=True, encoding="utf-8", errors="replace"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def screenaudit(*arguments):
    return python("-m", "tests.records.with_handedness", *arguments)


def audited(folder, header, *options):
    export = write(folder, f"Gender,Race,{header},Advanced", ROWS)
    screenaudit("records", export, *options, "--no-pdf", "--out", folder / "out")
    return folder / "out"


def results_in(out):
    return json.loads((out / "results.json").read_bytes())


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return audited(tmp_path_factory.mktemp("hand"), "Writing hand")


def test_its_column_is_found_and_its_gap_flags_the_audit(out):
    results = results_in(out)
    assert results["recorded"]["columns"]["hand"] == "Writing hand"
    table = {"attribute": "hand", "known": 1000, "unknown": 20, "non_binary": 0}
    assert results["recorded"]["tables"][-1] == table
    (flagged,) = (m for m in results["measures"] if m["verdict"] == "flagged")
    assert (flagged["attribute"], flagged["group"]) == ("hand", "Left-handed")
    assert flagged["value"] == pytest.approx((40 / 200) / (400 / 800))
    assert results["verdict"] == "flagged"
    assert results["findings"][0]["title"] == "Adverse impact on Left-handed applicants"


def test_it_is_in_the_report_and_not_among_the_statutory_tables(out):
    report, summary = (
        words((out / name).read_text("utf-8")) for name in ("report.html", "summary.html")
    )
    assert "Adverse impact on Left-handed applicants" in report
    assert "Left-handed 200 40 20.0% 0.40" in report
    assert "1,000 in these categories, and 20 left out as unknown" in report
    assert "Left-handed" not in summary


def test_its_counts_are_bundled_and_recomputed(out, tmp_path):
    bundle = tmp_path / "evidence.zip"
    assert "handedness" in screenaudit("bundle", out, "--out", bundle)
    with zipfile.ZipFile(bundle) as archive:
        assert b'"hand"' in archive.read("decisions.csv").splitlines()[0]
    assert "flagged" in screenaudit("verify", bundle, "--no-pdf")


def test_it_has_a_flag_and_its_labels_can_be_mapped(tmp_path):
    out = audited(tmp_path, "Q7", "--hand", "Q7", "--map", "hand:Prefer not to say=left")
    assert results_in(out)["recorded"]["tables"][-1]["known"] == 1020


def test_the_services_form_can_name_its_column_and_correct_its_labels(tmp_path):
    export = write(tmp_path, "Gender,Race,Q7,Advanced", ROWS)
    (found,) = (
        c
        for c in json.loads(python("-c", IN_THE_SERVICE, export))["labels"]
        if c["field"] == "hand"
    )
    assert {each["label"]: each["meaning"] for each in found["labels"]}["L"] == "Right-handed"
