import pytest

from screenaudit.reference_models.judge.human import read_study
from screenaudit.reference_models.judge.judges import open_judge
from screenaudit.reference_models.judge.options import Options
from tests.screeners.servers import KEY


@pytest.fixture(scope="session")
def study(shared):
    return read_study(shared / "cases" / "group-judgments")


@pytest.fixture(scope="session")
def regression():
    with open_judge(Options()) as judge:
        yield judge


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
