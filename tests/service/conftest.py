import os

import pytest
from argon2 import PasswordHasher
from dask import config
from distributed import Client, LocalCluster
from sqlalchemy import event

from screenaudit.service import credentials
from screenaudit.service.storage.database import _sqlite_engine
from screenaudit.service.work import workers
from tests.service.sites import Gate, open_site

DATABASES = ["sqlite", *(["postgresql"] if os.environ.get("SCREENAUDIT_TEST_DATABASE") else [])]
# The cluster lives for the session, and watching itself would cost more than its tasks do.
UNWATCHED = {
    "distributed.worker.profile.enabled": False,
    "distributed.admin.system-monitor.interval": "1h",
    "distributed.admin.tick.interval": "1s",
    "distributed.scheduler.active-memory-manager.start": False,
    "distributed.scheduler.work-stealing": False,
}


def without_fsync(settings):
    engine = _sqlite_engine(settings)
    event.listen(engine, "connect", lambda made, _: made.execute("PRAGMA synchronous=OFF"))
    return engine


@pytest.fixture(scope="session")
def dask():
    loopback = "127.0.0.1"
    with config.set(UNWATCHED):  # Not for the whole session, whose other clusters would get it.
        cluster = LocalCluster(
            processes=False,
            n_workers=1,
            threads_per_worker=2,
            memory_limit=None,
            host=loopback,
            protocol="tcp://",
            dashboard_address=f"{loopback}:0",
            scheduler_kwargs={"dashboard": False},
        )
    with (
        pytest.MonkeyPatch.context() as patch,
        cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        # Sizing up its idle messages draws from `random`, which Hypothesis would notice.
        patch.setattr("distributed.comm.utils.OFFLOAD_THRESHOLD", False)
        yield client


@pytest.fixture(scope="session", params=DATABASES)
def fresh_database(request):
    """Gives the `--database` of a new service."""
    return request.getfixturevalue("new_database") if request.param != "sqlite" else lambda: None


@pytest.fixture(scope="session")
def make_site(dask, fresh_database, tmp_path_factory):
    """`with make_site(pdf=True) as site` is a service of one's own. It takes Settings' keys."""
    with pytest.MonkeyPatch.context() as patch:
        cheap = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)
        patch.setattr(credentials, "HASHER", cheap)
        patch.setattr("screenaudit.service.storage.database._sqlite_engine", without_fsync)
        patch.setattr(workers, "run_apart", workers.run_job)  # test_server.py keeps it.
        yield lambda **settings: open_site(
            tmp_path_factory.mktemp("site"), dask, database=fresh_database(), **settings
        )


@pytest.fixture(scope="session")
def site(make_site):
    """Shared by the tests, so change nothing of acme's that another may count on."""
    with make_site() as shared:
        yield shared


@pytest.fixture(scope="session")
def screener_id(site):
    return site.register("Sifter")


@pytest.fixture(scope="session")
def audit_id(site, screener_id):
    """A finished audit of acme's, flagged for what stating their sex costs women."""
    return site.audit_screener(screener_id)


@pytest.fixture(scope="session")
def records_id(site):
    return site.audit_records(site.upload())


@pytest.fixture
def gate(tmp_path, monkeypatch):
    made = Gate(tmp_path / "gate")
    monkeypatch.setenv("GATE", str(made.folder))
    yield made
    made.open()
