"""What is particular to PostgreSQL: its address, and how a folder and a schema belong together."""

import json
import socket
import traceback

import pytest
from sqlalchemy import make_url

from screenaudit.errors import InputError, ScreenauditError
from screenaudit.evidence.pointer import POINTER_FILE, read_pointer
from screenaudit.evidence.postgres import drop_store
from screenaudit.evidence.server import Server
from screenaudit.evidence.store import Store

SCHEMAS = "SELECT nspname FROM pg_namespace WHERE starts_with(nspname, 'audit_')"


@pytest.fixture
def url(new_database):
    return new_database()


def ask(url, query):
    engine = Server(url).engine()
    with engine.connect() as connection:
        found = connection.exec_driver_sql(query).scalars().all()
    engine.dispose()
    return found


def note(folder, url, value=None):
    folder.mkdir(exist_ok=True)
    with Store.open(folder, database=url) as store:
        if value:
            store.set_note("whose", value)
        return store.note("whose")


def refusal(folder, url):
    """With every cause, as a log would have it."""
    with pytest.raises(ScreenauditError) as caught:
        note(folder, url)
    return "".join(traceback.format_exception(caught.value, limit=0))


def test_each_folder_has_its_own_schema_which_follows_it_when_it_moves(tmp_path, url):
    note(tmp_path / "a", url, "first")
    with Store.open(tmp_path / "a", database=url):
        assert note(tmp_path / "b", url) is None
    (tmp_path / "a").rename(tmp_path / "c")
    assert note(tmp_path / "c", url) == "first"
    assert note(tmp_path / "a", url) is None
    assert set(ask(url, SCHEMAS)) == {read_pointer(tmp_path / name) for name in "abc"}


def test_a_folder_is_not_begun_again_on_sqlite_or_on_another_database(tmp_path, url, new_database):
    note(tmp_path, url, "first")
    other = new_database()
    assert "is on PostgreSQL" in refusal(tmp_path, None)
    assert "does not hold the evidence" in refusal(tmp_path, other)
    assert ask(other, SCHEMAS) == []
    assert [path.name for path in tmp_path.iterdir()] == [POINTER_FILE]


def test_evidence_moves_from_sqlite_to_postgresql_and_back(tmp_path, url):
    note(tmp_path, None, "first")
    with Store.open(tmp_path, database=url) as store:
        assert store.note("whose") == "first"
        store.set_note("whose", "second")
        store.save_in_folder()
    drop_store(tmp_path, url)
    assert ask(url, SCHEMAS) == []
    assert note(tmp_path, None) == "second"


def test_a_sqlite_store_in_use_is_not_moved(tmp_path, url):
    with Store.open(tmp_path):
        assert "Another program" in refusal(tmp_path, url)
    assert (ask(url, SCHEMAS), read_pointer(tmp_path)) == ([], None)


def test_a_schema_in_use_is_not_dropped(tmp_path, url):
    with Store.open(tmp_path, database=url), pytest.raises(InputError, match="Another program"):
        drop_store(tmp_path, url)
    assert len(ask(url, SCHEMAS)) == 1


def test_a_run_that_loses_its_connection_stops_and_keeps_what_it_wrote(tmp_path, url):
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    with (
        pytest.raises(ScreenauditError, match="Replies so far are saved"),
        Store.open(tmp_path, database=url) as store,
    ):
        store.set_note("whose", "first")
        assert any(ask(url, f"SELECT pg_terminate_backend(pid, 5000) {others}"))
        store.set_note("whose", "second")
    assert note(tmp_path, url) == "first"


def test_a_database_that_cannot_hold_every_letter_is_refused(tmp_path, new_database):
    latin = new_database("ENCODING 'LATIN1' LOCALE 'C' LOCALE_PROVIDER libc TEMPLATE template0")
    assert "UTF8" in refusal(tmp_path, latin)


def test_a_password_reaches_neither_an_error_nor_the_folder(tmp_path, url):
    absent = make_url(url).set(database="absent", password=make_url(url).password or "hunter22")
    told = refusal(tmp_path, absent.render_as_string(hide_password=False))
    assert "absent" in told and absent.password not in told
    note(tmp_path, url, "first")
    assert json.loads((tmp_path / POINTER_FILE).read_text()).keys() == {"format", "schema"}


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://ann:hunter22@127.0.0.1:{port}/audits",
        "postgres://ann:hunter22%40x@127.0.0.1:{port}/audits?sslmode=disable",
        "postgresql://127.0.0.1:{port}/audits?password=hunter22",
        "postgresql://ann:hunter22@127.0.0.1:{port}/audits?sslmode=hunter22",
    ],
)
def test_a_server_that_is_down_is_named_without_the_password(tmp_path, form):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = closed.getsockname()[1]
        told = refusal(tmp_path, form.format(port=port))
    assert f"127.0.0.1:{port}/audits cannot be used" in told and "hunter22" not in told
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    "text",
    [
        "",
        "hunter22",
        "mysql://ann:hunter22@127.0.0.1/audits",
        "postgresql://ann:hunter22/audits",
        "postgresql://ann:x@hunter22@127.0.0.1/audits",
        "postgresql://127.0.0.1:1/audits?password=x@hunter22",
        "postgresql://ann:hunter22@127.0.0.1:70000/audits",
        "host=127.0.0.1 password=hunter22",
    ],
)
def test_a_malformed_address_is_refused_and_not_repeated(text):
    with pytest.raises(InputError, match="must look like") as caught:
        Server(text)
    assert "hunter22" not in "".join(traceback.format_exception(caught.value, limit=0))


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("", "damaged"),
        ("[]", "damaged"),
        ('{"format": 1, "schema": "public"}', "damaged"),
        ('{"format": 2}', "has format 2, .* Upgrade"),
    ],
)
def test_a_pointer_that_cannot_be_trusted_is_refused(tmp_path, content, told):
    (tmp_path / POINTER_FILE).write_text(content)
    with pytest.raises(InputError, match=told):
        read_pointer(tmp_path)
