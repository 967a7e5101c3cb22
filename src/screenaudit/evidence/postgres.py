"""The store on PostgreSQL: a schema for each audit, and a copy in its folder once it is done."""

import itertools
import re
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, cast

import psycopg
from psycopg import sql
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.types.string import StrDumperUnknown
from sqlalchemy import Connection, Delete, NullPool, Select, inspect
from sqlalchemy.dialects import postgresql
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import class_mapper
from sqlmodel import SQLModel

from screenaudit.errors import InputError, ScreenauditError
from screenaudit.evidence.database import Clash, Database, Row, migrate, open_file, whole_table
from screenaudit.evidence.pointer import POINTER_FILE, new_schema, read_pointer, write_pointer
from screenaudit.evidence.server import Server
from screenaudit.evidence.tables import TABLES
from screenaudit.options import ANOTHER_OUT, DATABASE, OUT, RESUME

ROWS_AT_ONCE = 2000
LOCK_WAIT = "2s"  # The server takes a moment to notice that a run was killed.
SESSION = {
    # So that a machine that vanishes holds its audit's lock for a minute, not for hours.
    "tcp_keepalives_idle": "30",
    "tcp_keepalives_interval": "10",
    "tcp_keepalives_count": "3",
    "lock_timeout": LOCK_WAIT,
}
ENCODINGS = ("UTF8", "SQL_ASCII")  # The second stores whatever bytes it is given.
# By position, as the rows come. SQLAlchemy's own default would name each parameter.
_DIALECT = postgresql.dialect(paramstyle="format")  # type: ignore[no-untyped-call]
_ESCAPE = re.compile("\x01([\x01\x02])")


@contextmanager
def open_schema(server: Server, file: Path) -> Iterator[Database]:
    """Open or create the schema of `file`'s folder, and hold it against a second run.

    A new schema starts as a copy of the file, if there is one.
    """
    named = read_pointer(file.parent)
    schema = named or new_schema()
    with _session(server, schema, file.parent) as connection:
        database = _Schema(_driver(connection), file)
        exists = inspect(connection).has_schema(schema)
        if named and not exists and not file.exists():
            raise InputError(
                f"The database {server.name} does not hold the evidence of {file.parent} (schema "
                f"{schema}). Pass the same {DATABASE} as before, or {ANOTHER_OUT}."
            )
        if not exists:
            _create(_driver(connection), schema, file.parent)
        migrate(connection, f"The schema {schema} of {server.name}")
        if not exists and file.exists():
            with open_file(file, file) as earlier:
                _copy(earlier, database)
        connection.commit()  # All of it or nothing, and before the folder points to it.
        _driver(connection).autocommit = True
        if not named:
            _claim(file.parent, schema, _driver(connection))
        try:
            yield database
        except psycopg.Error as error:
            raise ScreenauditError(
                f"The database {server.name} failed ({server.cause(error)}). Put that right and "
                f"{RESUME}. Replies so far are saved."
            ) from None


def drop_store(folder: Path, url: str) -> None:
    """Delete the folder's schema, if it has one. The copy of a finished audit stays."""
    if schema := read_pointer(folder):
        with _session(Server(url), schema, folder) as connection:
            _drop(_driver(connection), schema)
            connection.commit()
        (folder / POINTER_FILE).unlink()


@contextmanager
def _session(server: Server, schema: str, folder: Path) -> Iterator[Connection]:
    """The lock lasts as long as the connection that writes, so a run that loses it stops."""
    try:
        with server.engine(poolclass=NullPool).connect() as connection:
            driver = _driver(connection)
            try:
                if driver.info.parameter_status("server_encoding") not in ENCODINGS:
                    raise InputError(
                        f"The database {server.name} cannot hold every letter of a name. Create "
                        "one with ENCODING 'UTF8'."
                    )
                for setting in (SESSION | {"search_path": schema}).items():
                    connection.exec_driver_sql("SELECT set_config(%s, %s, false)", setting)
                driver.execute("SELECT pg_advisory_lock(%s)", [int(schema[-15:], 16)])
                driver.execute("RESET lock_timeout")
                yield connection
            finally:
                connection.invalidate()  # Closed without a rollback, which a lost one would fail.
    except psycopg.errors.LockNotAvailable:
        raise InputError(
            f"Another program has the evidence of {folder} open. Wait for it, or {ANOTHER_OUT}."
        ) from None
    except (DBAPIError, psycopg.Error) as error:
        raise ScreenauditError(
            f"The database {server.name} cannot be used ({server.cause(error)}). Check "
            f"{DATABASE}, that the server is running, and that the user may create schemas."
        ) from None


def _driver(connection: Connection) -> psycopg.Connection[Row]:
    return cast(psycopg.Connection[Row], connection.connection.driver_connection)


def _create(driver: psycopg.Connection[Row], schema: str, folder: Path) -> None:
    name, whose = sql.Identifier(schema), ascii(str(folder.resolve()))[1:-1]
    driver.execute(sql.SQL("CREATE SCHEMA {}").format(name))
    driver.execute(sql.SQL("COMMENT ON SCHEMA {} IS {}").format(name, whose))


def _drop(driver: psycopg.Connection[Row], schema: str) -> None:
    driver.execute(sql.SQL("DROP SCHEMA IF EXISTS {} CASCADE").format(sql.Identifier(schema)))


def _claim(folder: Path, schema: str, driver: psycopg.Connection[Row]) -> None:
    try:
        write_pointer(folder, schema)
    except OSError as error:
        _drop(driver, schema)
        if isinstance(error, FileExistsError):
            raise InputError(
                f"Another program has just begun an audit in {folder}. Choose another {OUT}."
            ) from None
        raise InputError(f"{folder} cannot be used for {OUT}: {error.strerror}.") from None


def _copy(source: Database, target: Database) -> None:
    for table in TABLES:
        rows = source.rows(table)
        while batch := list(itertools.islice(rows, ROWS_AT_ONCE)):
            target.write(table, batch)


class _Schema:
    """Statements go straight to the driver: SQLAlchemy would reconnect, without the lock."""

    def __init__(self, driver: psycopg.Connection[Row], file: Path) -> None:
        self._driver, self._file = driver, file
        self._lock = threading.Lock()  # Keeps other threads' statements out of a transaction.
        self._cursors = itertools.count()
        driver.adapters.register_dumper(str, _Escaping)
        driver.adapters.register_loader("varchar", _Unescaping)

    def read(self, query: Select[*Row]) -> list[Row]:
        with self._lock:
            return self._driver.execute(*_compiled(query)).fetchall()

    def rows(self, table: type[SQLModel]) -> Iterator[Row]:
        cursor = self._driver.cursor(f"rows_{next(self._cursors)}", withhold=True)
        try:
            with self._lock:
                cursor.execute(*_compiled(whole_table(table)))
            while True:
                with self._lock:
                    batch = cursor.fetchmany(ROWS_AT_ONCE)
                if not batch:
                    return
                yield from batch
        finally:
            cursor.close()

    def write(self, table: type[SQLModel], rows: Sequence[Any], clash: Clash = "IGNORE") -> None:
        with self._lock:
            if len(rows) == 1:
                self._driver.execute(_insert(table, clash), rows[0])
            elif rows:
                with self._driver.transaction(), self._driver.cursor() as cursor:
                    cursor.executemany(_insert(table, clash), rows)

    def delete(self, statement: Delete) -> None:
        with self._lock:
            self._driver.execute(*_compiled(statement))

    def save_in_folder(self) -> None:
        # Moved into place, so that the folder never holds half a copy.
        unfinished = self._file.with_name(".unfinished-evidence")
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir()
        copy = unfinished / self._file.name
        with open_file(copy, self._file) as database:
            _copy(self, database)
        copy.replace(self._file)
        shutil.rmtree(unfinished)


class _Escaping(StrDumperUnknown):
    """PostgreSQL's text cannot hold NUL, and a screener's reply can. The escapes sort alike."""

    def dump(self, obj: str) -> bytes:
        return obj.encode().replace(b"\x01", b"\x01\x02").replace(b"\x00", b"\x01\x01")


class _Unescaping(Loader):
    def load(self, data: Buffer) -> str:
        text = str(data, "utf-8")
        return _ESCAPE.sub(lambda pair: chr(ord(pair[1]) - 1), text) if "\x01" in text else text


def _compiled(statement: Select[*Row] | Delete) -> tuple[bytes, list[Any]]:
    compiled = statement.compile(dialect=_DIALECT, compile_kwargs={"render_postcompile": True})
    values = compiled.params
    return str(compiled).encode(), [values[name] for name in compiled.positiontup or ()]


@cache
def _insert(table: type[SQLModel], clash: Clash) -> bytes:
    statement, key = postgresql.insert(table), class_mapper(table).primary_key
    if clash == "IGNORE":
        statement = statement.on_conflict_do_nothing()
    else:
        others = table.model_fields.keys() - {column.name for column in key}
        new = {name: statement.excluded[name] for name in others}
        statement = statement.on_conflict_do_update(index_elements=key, set_=new)
    return str(statement.inline().compile(dialect=_DIALECT)).encode()
