"""What the store promises, on SQLite and on PostgreSQL alike."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine
from sqlmodel import SQLModel

from screenaudit.errors import InputError
from screenaudit.evidence.pointer import read_pointer
from screenaudit.evidence.server import Server
from screenaudit.evidence.store import (
    STORE_FILE,
    Store,
    StoredComparison,
    StoredTrial,
    request_key,
)
from screenaudit.evidence.tables import TABLES, ReplyRow, RequestRow
from screenaudit.exchange import Reply, Request

REQUEST = Request("Job'); DROP TABLE reply;--", ("Zoë", "李"), ("B", "A"), (None, b"\xff\x00"))
# Languages and bytes order these differently, and PostgreSQL's text cannot hold the first.
AWKWARD = ["\x00", "\x01", "\x01\x01", "\x02", "%s \\", "B", "_a", "a b", "a-a", "ab", "é", "😀"]


@contextmanager
def behind_the_store(folder, database):
    engine = (
        Server(database).engine() if database else create_engine(f"sqlite:///{folder / STORE_FILE}")
    )
    with engine.begin() as connection:
        if database:
            connection.exec_driver_sql(f"SET search_path = {read_pointer(folder)}")
        yield connection
    engine.dispose()


def test_requests_and_replies_come_back_as_they_went_in(tmp_path, database):
    key = request_key(REQUEST)
    reply = Reply("".join(AWKWARD), "complete", "model\x001", 2**40, 2, "Cut short.")
    with Store.open(tmp_path, database=database) as store:
        store.add_requests({key: REQUEST})
        store.add_replies("audited", [(key, reply)])
    with Store.open(tmp_path, database=database) as store:
        assert store.requests([key]) == {key: REQUEST}
        assert store.replies("audited") == [(key, reply, ("B", "A"))]
        assert store.reply_remarks("audited") == [(key, "model\x001", "Cut short.")]
        assert store.replies("rubric") == []


def test_rows_come_in_the_order_of_their_bytes_and_requests_as_they_were_made(tmp_path, database):
    with Store.open(tmp_path, database=database) as store:
        store.add_trials(StoredTrial(0, 0, name, "key", 0, None) for name in AWKWARD[::-1])
        store.add_replies("audited", [(name, Reply("1")) for name in AWKWARD[::-1]])
        store.add_requests(dict.fromkeys(AWKWARD[::-1], REQUEST))
        assert [trial.variant for trial in store.trials(0, 1)] == AWKWARD
        assert [row[1] for row in store.rows(ReplyRow)] == AWKWARD
        assert [row[0] for row in store.rows(RequestRow)] == AWKWARD[::-1]
        assert list(store.requests(AWKWARD)) == AWKWARD


def test_a_trial_is_kept_and_a_reply_note_or_comparison_is_replaced(tmp_path, database):
    with Store.open(tmp_path, database=database) as store:
        store.add_requests({"key": REQUEST})
        for number in (1, 2):
            store.add_trials([StoredTrial(0, 0, "plain", "key", number, {"n": number})])
            store.add_replies("audited", [("key", Reply(str(number)))])
            store.set_note("n", [number])
            store.set_comparisons([StoredComparison("job", "paths", "sex", 0, number, {})])
        assert store.trials(0, 1) == [StoredTrial(0, 0, "plain", "key", 1, {"n": 1})]
        assert [reply.body for _, reply, _ in store.replies("audited")] == ["2"]
        assert store.notes() == {"n": [2]}
        assert [comparison.people for comparison in store.comparisons("job")] == [2]


def test_only_what_is_named_is_forgotten(tmp_path, database):
    with Store.open(tmp_path, database=database) as store:
        store.add_requests({"a": REQUEST})
        for subject in ("audited", "rubric", "l3tr"):
            store.add_replies(subject, [(key, Reply("1")) for key in "ab"])
        store.set_aside("audited", ["a"])
        store.set_aside("rubric", ["a"])
        store.forget_subject("rubric")
    with Store.open(tmp_path, database=database) as store:
        kept = [row[:2] for row in store.rows(ReplyRow)]
        assert kept == [("audited", "b"), ("l3tr", "a"), ("l3tr", "b")]
        assert list(store.earlier_replies("audited")) == ["a"]
        assert store.earlier_replies("rubric") == {}
        store.clear()
        assert sum(map(store.count, TABLES)) == 0


def test_threads_may_write_at_once(tmp_path, database):
    with Store.open(tmp_path, database=database) as store, ThreadPoolExecutor(8) as threads:

        def write(number):
            store.add_replies(str(number), [(key, Reply("1")) for key in "abc"[: 1 + number % 3]])
            store.set_note("last", number)
            return store.note("last")

        assert None not in list(threads.map(write, range(60)))
    with Store.open(tmp_path, database=database) as store:
        assert store.count(ReplyRow) == 120


def test_keys_tell_every_difference_apart():
    others = [
        REQUEST._replace(job="Another"),
        REQUEST._replace(resumes=("Zo", "ë李")),
        REQUEST._replace(labels=("A", "B")),
        REQUEST._replace(photos=(b"\xff\x00", None)),
    ]
    assert len({request_key(REQUEST), request_key(REQUEST, 1), *map(request_key, others)}) == 6


def test_migrations_build_exactly_the_declared_tables(tmp_path, database):
    with Store.open(tmp_path, database=database):
        pass
    with behind_the_store(tmp_path, database) as connection:
        found = compare_metadata(MigrationContext.configure(connection), SQLModel.metadata)
    assert found == []


def test_a_newer_store_is_refused(tmp_path, database):
    with Store.open(tmp_path, database=database):
        pass
    with behind_the_store(tmp_path, database) as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '999'")
    with (
        pytest.raises(InputError, match="newer screenaudit"),
        Store.open(tmp_path, database=database),
    ):
        pass


def test_a_store_in_use_is_refused(tmp_path, database):
    with (
        Store.open(tmp_path, database=database),
        pytest.raises(InputError, match="Another program"),
        Store.open(tmp_path, database=database),
    ):
        pass


def test_another_kind_of_file_is_refused_and_left_alone(tmp_path):
    (tmp_path / STORE_FILE).write_text("Notes. " * 100)
    with pytest.raises(InputError, match="cannot be opened"), Store.open(tmp_path):
        pass
    assert (tmp_path / STORE_FILE).read_text() == "Notes. " * 100
