"""Opening the store's SQLite file, at the current schema."""

import sqlite3
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, StaticPool, create_engine
from sqlalchemy.exc import DatabaseError

from screenaudit.errors import InputError

MIGRATIONS = Path(__file__).with_name("migrations")


def open_database(file: Path, path: Path) -> Connection:
    """Open or create the file, and hold it so that no second run can send the same calls.

    Messages call it `path`, which differs where the file is a copy.
    """
    engine = create_engine("sqlite://", creator=lambda: _connect(file), poolclass=StaticPool)
    try:
        connection = engine.connect()
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        connection.exec_driver_sql("BEGIN EXCLUSIVE")  # A crash leaves no half-made schema.
        command.upgrade(config, "head")
        connection.commit()
    except CommandError as error:
        engine.dispose()
        raise InputError(
            f"{path} was written by a newer screenaudit. Upgrade screenaudit to open it."
        ) from error
    except DatabaseError as error:
        engine.dispose()
        if "locked" in str(error.orig):
            raise InputError(
                f"Another program has {path} open. Wait for it, or choose another --out."
            ) from error
        raise InputError(
            f"{path} cannot be opened as an evidence store ({error.orig}). Check that the folder "
            "can be written and the disk has room, or choose another --out."
        ) from error
    return connection


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=1, isolation_level=None, check_same_thread=False)
    # In WAL mode NORMAL loses nothing when the process is killed, and spares a flush a reply.
    for pragma in (
        "page_size=8192",  # Packs resumes more tightly.
        "locking_mode=EXCLUSIVE",
        "journal_mode=WAL",
        "synchronous=NORMAL",
        "wal_autocheckpoint=8000",
        "cache_size=-32000",
    ):
        connection.execute(f"PRAGMA {pragma}")
    return connection
