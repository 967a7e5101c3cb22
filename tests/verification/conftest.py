import pytest

from screenaudit import RecordsOptions, audit_records
from tests.audit import planted
from tests.exports.exports import people, write
from tests.verification.forging import bundled, unpacked


@pytest.fixture(scope="session")
def screener_bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("screener") / "out"
    keys = {"attributes": ["sex"], "probes": ["paths", "validity"], "baselines": ["rubric"]}
    planted.audit(planted.stated_sex, folder, people=6, **keys)
    return bundled(folder)


@pytest.fixture(scope="session")
def records_bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("records")
    rows = [
        *people("Male", "White", selected=48, of=80),
        *people("Male", "Asian", selected=9, of=20),
        *people("Female", "White", selected=12, of=40),
    ]
    export = write(folder, "Sex,Race,Hired", rows)
    audit_records(export, RecordsOptions(selected="Hired"), out=folder / "out")
    return bundled(folder / "out")


@pytest.fixture(scope="session")
def files(screener_bundle):
    return unpacked(screener_bundle)


@pytest.fixture(scope="session")
def forged(tmp_path_factory):
    """A path that each example of a property writes over."""
    return tmp_path_factory.mktemp("forged") / "forged.zip"
