import pytest

from tests.audit.watching.scripted import Scripted


@pytest.fixture
def screener(monkeypatch, tmp_path):
    return Scripted(monkeypatch, tmp_path / "out")
