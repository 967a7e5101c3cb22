"""Bringing a database's schema up to date."""

import threading
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection

from screenaudit.errors import InputError

# Alembic keeps the migration in progress in its modules' globals, whichever database it is for.
_ONE_AT_A_TIME = threading.Lock()


def upgrade(connection: Connection, migrations: Path, name: str) -> None:
    """`name` is the database's, for an error."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(migrations).replace("%", "%%"))
    try:
        with _ONE_AT_A_TIME:
            command.upgrade(config, "head")
    except CommandError as error:
        raise InputError(
            f"{name} was written by a newer screenaudit. Upgrade screenaudit to open it."
        ) from error
