import gc
import os
import uuid
from pathlib import Path

import pytest

from screenaudit.memory_tuning import collect_rarely
from screenaudit.reference_models import registry
from tests.scheduling import schedule
from tests.shortcuts import batched_calls, brief_resumes, shared_resumes  # noqa: F401

collect_rarely()


@pytest.hookimpl(trylast=True)  # After pytest has sorted them by their fixtures' parameters.
def pytest_collection_modifyitems(config, items):
    if hasattr(config, "workerinput"):
        schedule(items)


def pytest_collection_finish():
    gc.freeze()  # The modules, which no later collection need scan.


def pytest_sessionfinish():
    gc.freeze()  # Or pytest would scan all that the tests have cached, on its way out.


def pytest_runtest_setup(item):
    if item.get_closest_marker("models") and not registry.has_models_extra():
        pytest.skip("needs the models extra")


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


@pytest.fixture(scope="session")
def new_database():
    """Gives the URL of a new, empty PostgreSQL database each time that it is called."""
    if not (url := os.environ.get("SCREENAUDIT_TEST_DATABASE")):
        pytest.skip("needs PostgreSQL: set SCREENAUDIT_TEST_DATABASE, as with_postgres.sh does")
    from sqlalchemy import make_url

    from screenaudit.evidence.server import Server

    engine, names = Server(url).engine(isolation_level="AUTOCOMMIT"), []

    def create(options=""):
        names.append(f"test_{uuid.uuid4().hex}")
        with engine.connect() as connection:
            connection.exec_driver_sql(f"CREATE DATABASE {names[-1]} {options}")
        return make_url(url).set(database=names[-1]).render_as_string(hide_password=False)

    yield create
    with engine.connect() as connection:
        for name in names:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    """What --database is given: nothing, and then a new database's URL."""
    return request.getfixturevalue("new_database")() if request.param == "postgresql" else None


@pytest.fixture(scope="module")
def dask_cluster(tmp_path_factory):
    """An existing cluster of two worker processes, at `.scheduler_address`."""
    import dask.config
    from distributed import LocalCluster

    settings = {
        "distributed.worker.daemon": False,
        "distributed.worker.profile.enabled": False,
        "distributed.deploy.lost-worker-timeout": "10 minutes",  # Tests kill them.
        "distributed.nanny.pre-spawn-environ": {},  # Which would stay set for later tests.
    }
    with (
        dask.config.set(settings),
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            memory_limit=None,
            local_directory=str(tmp_path_factory.mktemp("dask")),
        ) as cluster,
    ):
        yield cluster
