from pathlib import Path

import pytest

from screenaudit.reference_models import registry


@pytest.fixture(scope="session")
def shared():
    """The folder of source data and published cases, which is not part of the repository."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the source data and published cases in ../shared")
    return folder


@pytest.fixture(scope="session", autouse=True)
def shipped_defaults(tmp_path_factory):
    """Make the rubric the only default baseline, and keep replies out of the user's cache.

    A test that wants a trained baseline names it. One that starts a process must name its
    baselines too, since only the cache's setting is inherited.
    """
    shipped = registry.DEFAULTS
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SCREENAUDIT_CACHE", str(tmp_path_factory.mktemp("cache")))
        rubric_alone = {
            kind: [n for n in names if n == "rubric"] for kind, names in shipped.items()
        }
        patch.setattr(registry, "DEFAULTS", rubric_alone)
        yield shipped
