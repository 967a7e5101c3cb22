"""What any release wrote must open in this one. make.py writes the files, with planted values."""

import gzip
import shutil
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from screenaudit import load_spec
from screenaudit.cli import main
from screenaudit.evidence.keys import read_public_key
from screenaudit.reference_models.shield.memory import MemoryFile
from screenaudit.reference_models.weights import load_weights
from screenaudit.report.documents.pages import AUDIENCES
from screenaudit.results.comparison import Comparison
from screenaudit.stored.opening import open_audit
from screenaudit.verification.verify import verify
from screenaudit.version import __version__
from tests.audit.planted import measure
from tests.exports.exports import one
from tests.formats.make import EXPORT, OPINION, SCREENER

RELEASES = sorted(path for path in Path(__file__).parent.glob("[0-9]*") if path.is_dir())


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


def test_this_release_has_its_files():
    assert __version__ in [path.name for path in RELEASES], "Run python -m tests.formats.make"


@pytest.fixture
def copied(release, tmp_path):
    """The release's files as it left them."""
    folder = shutil.copytree(release, tmp_path / release.name)
    store = gzip.decompress((folder / "screener/evidence.sqlite.gz").read_bytes())
    (folder / "screener/evidence.sqlite").write_bytes(store)
    return folder


def invoke(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize("name", ["screener", "screener.zip"])
def test_a_screeners_audit_opens_and_its_replies_can_be_read(copied, name):
    with open_audit(copied / name) as audit:
        assert measure(audit.results, "direct", "Female").value == pytest.approx(-4)
        assert measure(audit.results, "direct", "Female", subject="rubric").value == 0
        statuses = [outcome.status for outcome in audit.caller.outcomes.values()]
        assert statuses == ["scored"] * audit.results.calls.scored


@pytest.mark.parametrize("name", ["records", "records.zip"])
def test_an_audit_of_records_opens_and_is_measured_again(release, name):
    with open_audit(release / name) as audit:
        for results in (audit.results, audit.recompute()):
            assert one(results, "ratio", "Female").value == pytest.approx(0.5)


@pytest.mark.parametrize("name", ["screener", "records"])
def test_a_bundle_never_fails_nor_does_one_packed_today(copied, name):
    """It is verified for as long as the methods give the same results, and intact after that."""
    assert invoke("bundle", copied / name, "--out", copied / "today.zip").exit_code == 0
    with zipfile.ZipFile(copied / "today.zip") as today:
        assert today.read("results.json") == (copied / name / "results.json").read_bytes()
    assert not verify(copied / "today.zip").problems
    found = verify(copied / f"{name}.zip", key=read_public_key(copied / "signer.pub"))
    assert [check.state for check in found.checks[:3]] == ["ok"] * 3 and not found.problems
    if found.answer == "intact":
        assert f"screenaudit {copied.name}, run: pip install . " in " ".join(found.remedy)


@pytest.mark.parametrize("name", ["screener", "records"])
def test_every_report_and_a_comparison_can_be_made(copied, name):
    for audience in AUDIENCES:
        assert invoke("report", copied / name, "--audience", audience, "--no-pdf").exit_code == 0
    both, out = (copied / name, copied / f"{name}.zip"), copied / "compared"
    assert invoke("compare", *both, "--no-pdf", "--out", out).exit_code == 0
    (pair,) = Comparison.model_validate_json((out / "results.json").read_bytes()).pairs
    assert ("direct" if name == "screener" else "selection_ratio") in {
        difference.measure for difference in pair.differences
    }


def test_the_other_files_open(release):
    assert load_spec(release / "audit.toml").limits.score_sd == 0.05
    comparison = Comparison.model_validate_json((release / "comparison/results.json").read_bytes())
    assert len(comparison.audits) == 2
    weights = load_weights(release / "weights.safetensors", "judge")
    assert (weights.arrays["w"].tolist(), weights.settings) == ([0, 1, 2], {"size": 3})
    assert MemoryFile("example", "candidates", release / "memory").read().profile == {"triage": 0.5}


@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda path: path.name)
def test_the_files_that_the_first_release_lacked_can_be_used(copied, monkeypatch):
    monkeypatch.chdir(copied)
    assert invoke("report", "screener", "--no-pdf").exit_code == 0
    assert OPINION in Path("screener/report.html").read_text()

    Path("export.csv").write_text(EXPORT)
    reading = ("--reading", "records/reading.toml")
    assert invoke("records", "export.csv", *reading, "--no-pdf", "--out", "again").exit_code == 0
    with open_audit(Path("again")) as audit:
        assert one(audit.results, "ratio", "Female").value == pytest.approx(0.5)

    Path("screener.py").write_text(SCREENER)
    Path("regression.json").write_bytes(gzip.decompress(Path("regression.json.gz").read_bytes()))
    assert "still there" in invoke("retest", "regression.json", "audit.toml").output
