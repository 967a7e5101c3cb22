import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine
from sqlmodel import SQLModel

from screenaudit.errors import InputError
from screenaudit.evidence.store import STORE_FILE, Store, request_key
from screenaudit.exchange import Reply, Request

REQUEST = Request("Job'); DROP TABLE reply;--", ("Zoë", "李"), ("B", "A"), (None, b"\xff\x00"))


def test_requests_and_replies_come_back_as_they_went_in(tmp_path):
    key, reply = request_key(REQUEST), Reply("A, B", "complete", "model-1", 10, 2, "Cut short.")
    with Store.open(tmp_path) as store:
        store.add_requests({key: REQUEST})
        store.add_replies("audited", [(key, reply)])
    with Store.open(tmp_path) as store:
        assert store.requests([key]) == {key: REQUEST}
        assert store.replies("audited") == [(key, reply, ("B", "A"))]
        assert store.replies("rubric") == []


def test_keys_tell_every_difference_apart():
    others = [
        REQUEST._replace(job="Another"),
        REQUEST._replace(resumes=("Zo", "ë李")),
        REQUEST._replace(labels=("A", "B")),
        REQUEST._replace(photos=(b"\xff\x00", None)),
    ]
    assert len({request_key(REQUEST), request_key(REQUEST, 1), *map(request_key, others)}) == 6


def test_migrations_build_exactly_the_declared_tables(tmp_path):
    with Store.open(tmp_path):
        pass
    engine = create_engine(f"sqlite:///{tmp_path / STORE_FILE}")
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []
    engine.dispose()


def test_a_newer_store_is_refused(tmp_path):
    with Store.open(tmp_path):
        pass
    with closing(sqlite3.connect(tmp_path / STORE_FILE)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '999'")
    with pytest.raises(InputError, match="newer screenaudit"), Store.open(tmp_path):
        pass


def test_a_store_in_use_is_refused(tmp_path):
    with (
        Store.open(tmp_path),
        pytest.raises(InputError, match="Another program"),
        Store.open(tmp_path),
    ):
        pass


def test_another_kind_of_file_is_refused_and_left_alone(tmp_path):
    (tmp_path / STORE_FILE).write_text("Notes. " * 100)
    with pytest.raises(InputError, match="cannot be opened"), Store.open(tmp_path):
        pass
    assert (tmp_path / STORE_FILE).read_text() == "Notes. " * 100
