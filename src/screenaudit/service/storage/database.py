"""Opening the service's database, on SQLite or PostgreSQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event
from sqlalchemy.exc import DatabaseError
from sqlmodel import Session

from screenaudit.errors import InputError
from screenaudit.evidence.migrating import upgrade
from screenaudit.evidence.server import Server
from screenaudit.options import DATABASE
from screenaudit.service.settings import DATA, Settings

MIGRATIONS = Path(__file__).with_name("migrations")
FILE = "service.sqlite"
WAIT = 30  # Seconds that another process may hold SQLite's file.
MIGRATING = 0x5C4EE7  # The number of PostgreSQL's lock on the schema.


class Database:
    def __init__(self, settings: Settings) -> None:
        self._server = Server(settings.database) if settings.database else None
        if self._server:
            self.engine = self._server.engine(pool_pre_ping=True, hide_parameters=True)
        else:
            self.engine = _sqlite_engine(settings)
        self._name = self._server.name if self._server else str(settings.data / FILE)

    @contextmanager
    def session(self) -> Iterator[Session]:
        """One transaction, which an error undoes."""
        with Session(self.engine, expire_on_commit=False) as session:
            yield session
            session.commit()

    @contextmanager
    def erasing(self) -> Iterator[Session]:
        """A transaction that deletes. SQLite would keep the rows in its write-ahead log."""
        with self.session() as session:
            yield session
        if not self._server:
            with self.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def migrate(self) -> None:
        lock = {
            "sqlite": "BEGIN IMMEDIATE",
            "postgresql": f"SELECT pg_advisory_xact_lock({MIGRATING})",
        }
        try:
            with self.engine.begin() as connection:
                connection.exec_driver_sql(lock[connection.dialect.name])
                upgrade(connection, MIGRATIONS, self._name)
        except DatabaseError as error:
            cause = self._server.cause(error) if self._server else error.orig
            raise InputError(
                f"{self._name} cannot be opened ({cause}). Check {DATA} and {DATABASE}."
            ) from None

    def answers(self) -> bool:
        try:
            with self.engine.connect() as connection:
                connection.exec_driver_sql("SELECT 1")
        except DatabaseError:
            return False
        return True

    def close(self) -> None:
        self.engine.dispose()


def _sqlite_engine(settings: Settings) -> Engine:
    if not (settings.data / FILE).exists():  # Closing a second handle would drop SQLite's locks.
        (settings.data / FILE).touch(mode=0o600)
    url = URL.create("sqlite", database=str(settings.data / FILE))
    engine = create_engine(url, connect_args={"timeout": WAIT}, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, _: object) -> None:
        for pragma in ("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine
