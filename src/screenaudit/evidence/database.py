"""What the store needs of a database, and the default one: a SQLite file."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Literal, Protocol, cast

from sqlalchemy import Connection, Delete, Select, StaticPool, create_engine
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DatabaseError, OperationalError
from sqlalchemy.orm import class_mapper
from sqlmodel import SQLModel, col, insert, select

from screenaudit.errors import InputError, ScreenauditError
from screenaudit.evidence.migrating import upgrade
from screenaudit.evidence.tables import RequestRow
from screenaudit.options import ANOTHER_OUT, RESUME

MIGRATIONS = Path(__file__).with_name("migrations")

Row = tuple[Any, ...]
Clash = Literal["IGNORE", "REPLACE"]  # What becomes of a row whose key is taken.


class Database(Protocol):
    """Every change is committed before it returns. Safe to use from several threads."""

    def read(self, query: Select[*Row]) -> list[Row]: ...

    def rows(self, table: type[SQLModel]) -> Iterator[Row]: ...

    def write(
        self, table: type[SQLModel], rows: Sequence[Any], clash: Clash = "IGNORE"
    ) -> None: ...

    def delete(self, statement: Delete) -> None: ...

    def save_in_folder(self) -> None: ...


def migrate(connection: Connection, name: str) -> None:
    upgrade(connection, MIGRATIONS, name)


def whole_table(table: type[SQLModel]) -> Select[*Row]:
    """By key. Requests come as they were made, which packs them best."""
    as_made = col(RequestRow.block), col(RequestRow.line)
    order = as_made if table is RequestRow else class_mapper(table).primary_key
    return select(table).order_by(*order)


@contextmanager
def open_file(file: Path, path: Path) -> Iterator[Database]:
    """Open or create the file, and hold it so that no second run can send the same calls.

    Messages call it `path`, which differs where the file is a copy.
    """
    with closing(_File(_migrated(file, path))) as database:
        try:
            yield database
        except (sqlite3.OperationalError, OperationalError) as error:
            raise ScreenauditError(
                f"{file} cannot be written ({getattr(error, 'orig', error)}). "
                f"Free some disk space and {RESUME}. Replies so far are saved."
            ) from error


class _File:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        # Writes go straight to the driver: a commit through SQLAlchemy costs more than a fast call.
        self._driver = cast(sqlite3.Connection, connection.connection.driver_connection)
        self._lock = threading.Lock()

    def read(self, query: Select[*Row]) -> list[Row]:
        with self._lock, self._connection.execute(query) as result:
            # From the driver's cursor, since every column is already a plain value.
            return cast(list[Row], result.cursor.fetchall())

    def rows(self, table: type[SQLModel]) -> Iterator[Row]:
        return self._driver.execute(str(whole_table(table).compile(dialect=sqlite.dialect())))

    def write(self, table: type[SQLModel], rows: Sequence[Any], clash: Clash = "IGNORE") -> None:
        with self._lock, self._driver:
            if len(rows) > 1:  # A single row is a transaction already.
                self._driver.execute("BEGIN")
            self._driver.executemany(_insert(table, clash), rows)

    def delete(self, statement: Delete) -> None:
        with self._lock:
            self._connection.execute(statement)
            self._connection.commit()

    def save_in_folder(self) -> None:
        """It is there already."""

    def close(self) -> None:
        with self._lock, closing(self._driver):
            self._connection.close()


@cache
def _insert(table: type[SQLModel], clash: Clash) -> str:
    return str(insert(table).prefix_with(f"OR {clash}").compile(dialect=sqlite.dialect()))


def _migrated(file: Path, path: Path) -> Connection:
    engine = create_engine("sqlite://", creator=lambda: _connect(file), poolclass=StaticPool)
    try:
        connection = engine.connect()
        connection.exec_driver_sql("BEGIN EXCLUSIVE")  # A crash leaves no half-made schema.
        migrate(connection, str(path))
        connection.commit()
    except InputError:
        engine.dispose()
        raise
    except DatabaseError as error:
        engine.dispose()
        if "locked" in str(error.orig):
            raise InputError(
                f"Another program has {path} open. Wait for it, or {ANOTHER_OUT}."
            ) from error
        raise InputError(
            f"{path} cannot be opened as an evidence store ({error.orig}). Check that the folder "
            f"can be written and the disk has room, or {ANOTHER_OUT}."
        ) from error
    return connection


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=1, isolation_level=None, check_same_thread=False)
    # In WAL mode NORMAL loses nothing when the process is killed, and spares a flush a reply.
    for pragma in (
        "page_size=8192",
        "locking_mode=EXCLUSIVE",
        "journal_mode=WAL",
        "synchronous=NORMAL",
        "wal_autocheckpoint=8000",
        "cache_size=-32000",
    ):
        connection.execute(f"PRAGMA {pragma}")
    return connection
