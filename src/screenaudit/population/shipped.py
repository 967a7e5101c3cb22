"""The statistical tables that ship in the package. scripts/build_tables.py makes them."""

import io
import json
import threading
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

TABLES = Path(__file__).parent / "tables"

# The age axis of every table.
YOUNGEST, OLDEST = 18, 70
AGES = range(YOUNGEST, OLDEST + 1)

# First names are tabulated for people of this many consecutive ages at a time.
COHORT_YEARS = 5

_one_reader = threading.Lock()


@cache
def read_json(table: str) -> Any:
    return json.loads((TABLES / f"{table}.json").read_text(encoding="utf-8"))


def read_array(table: str, member: str) -> NDArray[Any]:
    """Unpack one member of a table, and leave the others packed."""
    with _one_reader:
        return np.asarray(_archive(table)[member])


def read_lines(table: str, member: str) -> list[str]:
    return read_array(table, member).tobytes().decode().split("\n")


@cache
def _archive(table: str) -> Any:
    """Kept open, since listing hundreds of members takes far longer than unpacking one."""
    return np.load(io.BytesIO((TABLES / f"{table}.npz").read_bytes()))
