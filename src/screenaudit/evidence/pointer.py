"""The file by which a folder names its audit's schema on PostgreSQL. It holds no address."""

import json
import os
import re
import uuid
from pathlib import Path

from screenaudit.errors import InputError, refuse_newer_format
from screenaudit.options import ANOTHER_OUT, DATABASE, NEW_AUDIT

POINTER_FILE = "evidence.postgresql.json"
FORMAT = 1
_SCHEMA = re.compile(r"audit_[0-9a-f]{32}")


def new_schema() -> str:
    """Random, so that a folder may move, and a new one at an old path starts afresh."""
    return f"audit_{uuid.uuid4().hex}"


def read_pointer(folder: Path) -> str | None:
    path = folder / POINTER_FILE
    if not path.exists():
        return None
    try:
        with path.open("rb") as file:
            stated = json.loads(file.read(1000))
        refuse_newer_format(path, stated["format"], FORMAT)
        if found := _SCHEMA.fullmatch(stated["schema"]):
            return found[0]
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise InputError(f"{path} is damaged. Restore it from a backup, or {ANOTHER_OUT}.")


def write_pointer(folder: Path, schema: str) -> None:
    """Raises FileExistsError where another run came first."""
    with (folder / POINTER_FILE).open("x", encoding="ascii") as file:
        print(json.dumps({"format": FORMAT, "schema": schema}), file=file, flush=True)
        os.fsync(file.fileno())


def refuse_if_on_a_server(file: Path) -> None:
    """Going on in the store's `file` would send again what only the server holds."""
    pointer = file.with_name(POINTER_FILE)
    if pointer.exists():
        otherwise = (
            f"To go on from the copy in {file.name} instead, delete {pointer}."
            if file.exists()
            else NEW_AUDIT
        )
        raise InputError(
            f"The evidence of {file.parent} is on PostgreSQL. Pass the same {DATABASE} as before. "
            + otherwise
        )
