"""The statistical tables that ship in the package. scripts/build_tables.py makes them."""

import json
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


@cache
def read_json(table: str) -> Any:
    return json.loads((TABLES / f"{table}.json").read_text(encoding="utf-8"))


def read_array(table: str, member: str) -> NDArray[Any]:
    """Unpack one member of a table, and leave the others on disk."""
    with np.load(TABLES / f"{table}.npz") as archive:
        return np.asarray(archive[member])


def read_lines(table: str, member: str) -> list[str]:
    return read_array(table, member).tobytes().decode().split("\n")
