from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The folder of source data and published cases, which is not part of the repository."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the source data and published cases in ../shared")
    return folder
