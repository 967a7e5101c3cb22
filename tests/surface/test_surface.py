"""What is promised for good: commands, spec keys, Python names, results.json and routes."""

import difflib
import re
from importlib.resources import files

import pytest

import screenaudit
from tests.surface.describe import FOLDER, SNAPSHOTS, text_of

CHANGED = """\
The public surface differs from tests/surface/{name}.txt:

{lines}

An addition (+) is fine, unless users must now supply it. A line that is removed or changed (-)
breaks a promise to users, unless it only accepts more than it did. To record an addition, run:

    .venv/bin/python tests/surface/describe.py
"""


@pytest.mark.parametrize("name", SNAPSHOTS)
def test_the_surface_is_as_promised(name):
    promised, found = (FOLDER / f"{name}.txt").read_text(encoding="utf-8"), text_of(name)
    if found != promised:
        diff = difflib.unified_diff(promised.splitlines(), found.splitlines(), n=0, lineterm="")
        lines = "\n".join(line for line in diff if not line.startswith(("---", "+++", "@@")))
        pytest.fail(CHANGED.format(name=name, lines=lines), pytrace=False)


def test_the_package_shows_only_its_public_names():
    assert dir(screenaudit) == sorted([*screenaudit.__all__, "__version__"])


def test_the_spec_that_init_writes_is_valid_with_its_examples_switched_on(tmp_path):
    written = (files("screenaudit") / "templates" / "audit.toml").read_text(encoding="utf-8")
    examples = re.sub(r"^# (?=\[|\w+ = )", "", written, flags=re.MULTILINE)
    examples = examples.partition("[[openings]]\n")[0]  # They stand in place of `job`.
    (tmp_path / "audit.toml").write_text(examples.replace("logo =", "# logo ="), encoding="utf-8")
    spec = screenaudit.load_spec(tmp_path / "audit.toml")
    assert spec.cues and spec.reference and spec.screener.input_price and spec.report.auditor


def test_public_functions_take_paths_as_text(tmp_path):
    export, out = tmp_path / "export.csv", str(tmp_path / "out")
    export.write_text("Sex,Hired,People\nMale,yes,48\nMale,no,32\nFemale,yes,12\nFemale,no,28\n")
    options = screenaudit.RecordsOptions(count="People")
    results = screenaudit.audit_records(str(export), options, out=out)
    assert screenaudit.read_results(out) == results
    assert tmp_path / "out" / "report.html" in screenaudit.write_reports(results, out, pdf=False)
