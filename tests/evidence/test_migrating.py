import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from alembic.runtime.environment import EnvironmentContext

from screenaudit.evidence.database import open_file
from screenaudit.service.settings import Settings
from screenaudit.service.storage.database import FILE, Database


def tables(file):
    with closing(sqlite3.connect(file)) as database:
        return {name for (name,) in database.execute("SELECT name FROM sqlite_master")}


def test_a_store_and_the_service_can_be_migrated_at_once(tmp_path, monkeypatch):
    meeting, enter = threading.Barrier(2), EnvironmentContext.__enter__

    def enter_and_wait_for_the_other(context):
        entered = enter(context)
        with suppress(threading.BrokenBarrierError):  # If they take turns, it never comes.
            meeting.wait(0.5)
        return entered

    def store():
        with open_file(tmp_path / "store", tmp_path / "store"):
            pass

    def service():
        with closing(Database(Settings(data=tmp_path))) as database:
            database.migrate()

    monkeypatch.setattr(EnvironmentContext, "__enter__", enter_and_wait_for_the_other)
    with ThreadPoolExecutor(2) as pool:
        for migration in [pool.submit(store), pool.submit(service)]:
            migration.result()
    assert "reply" in tables(tmp_path / "store") - tables(tmp_path / FILE)
    assert "service_version" in tables(tmp_path / FILE) - tables(tmp_path / "store")
