"""What any release wrote must open in this one. make.py writes the files, with planted values."""

import gzip
import shutil
from pathlib import Path

import pytest

from screenaudit import load_spec
from screenaudit.audit.verification.opening import open_audit
from screenaudit.audit.verification.verify import verify
from screenaudit.evidence.keys import read_public_key
from screenaudit.reference_models.shield.memory import MemoryFile
from screenaudit.reference_models.weights import load_weights
from screenaudit.results.comparison import Comparison
from screenaudit.version import __version__
from tests.audit.planted import measure
from tests.records.exports import one

RELEASES = sorted(path for path in Path(__file__).parent.glob("[0-9]*") if path.is_dir())


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


def test_this_release_has_its_files():
    assert __version__ in [path.name for path in RELEASES], "Run python -m tests.formats.make"


@pytest.mark.parametrize("name", ["screener", "screener.zip"])
def test_a_screeners_audit_opens_and_is_measured_again(release, name, tmp_path):
    path = release / name
    if path.is_dir():
        shutil.copy(path / "results.json", tmp_path)
        store = gzip.decompress((path / "evidence.sqlite.gz").read_bytes())
        (tmp_path / "evidence.sqlite").write_bytes(store)
    with open_audit(tmp_path if path.is_dir() else path) as audit:
        for results in (audit.results, audit.recompute()):
            assert measure(results, "direct", "Female").value == pytest.approx(-4)
            assert measure(results, "direct", "Female", subject="rubric").value == 0


@pytest.mark.parametrize("name", ["records", "records.zip"])
def test_an_audit_of_records_opens_and_is_measured_again(release, name):
    with open_audit(release / name) as audit:
        for results in (audit.results, audit.recompute()):
            assert one(results, "ratio", "Female").value == pytest.approx(0.5)


@pytest.mark.parametrize("name", ["screener.zip", "records.zip"])
def test_a_bundles_signature_and_hashes_hold(release, name):
    """Its figures and resumes may not, since methods and wording can change between releases."""
    checks = verify(release / name, key=read_public_key(release / "signer.pub")).checks
    held = [check.name for check in checks if check.made and not check.problems]
    assert held[:3] == ["Signature", "Files", "Evidence"]


def test_the_other_files_open(release):
    assert load_spec(release / "audit.toml").limits.score_sd == 0.05
    comparison = Comparison.model_validate_json((release / "comparison/results.json").read_bytes())
    assert len(comparison.audits) == 2
    weights = load_weights(release / "weights.safetensors", "judge")
    assert (weights.arrays["w"].tolist(), weights.settings) == ([0, 1, 2], {"size": 3})
    assert MemoryFile("example", "candidates", release / "memory").read().profile == {"triage": 0.5}
