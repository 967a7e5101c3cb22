"""Build the population tables from the public source data that docs/data.md lists.

Usage: python scripts/build_tables.py SOURCE_FOLDER [--out FOLDER]
"""

import argparse
import json
from pathlib import Path

import numpy as np
from population_tables.experience import experience_table
from population_tables.names import name_tables
from population_tables.places import STATES, place_tables
from population_tables.workers import occupation_list, worker_tables

from screenaudit.population.shipped import TABLES


def write_json(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, indent=0) + "\n", encoding="utf-8", newline="\n")


def write_archive(path: Path, members: dict[str, np.ndarray | list[str]]) -> None:
    """Lists of text are stored as UTF-8 lines, which need no pickle and load quickly."""
    arrays = {
        name: np.frombuffer("\n".join(member).encode(), np.uint8)
        if isinstance(member, list)
        else np.ascontiguousarray(member)
        for name, member in members.items()
    }
    np.savez_compressed(path, **arrays)


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the population tables.")
    parser.add_argument("source", type=Path, help="the folder of source data")
    parser.add_argument("--out", type=Path, default=TABLES, help="where to write the tables")
    options = parser.parse_args()
    source, out = options.source, options.out
    if not (source / "acs2024_workers.parquet").is_file():
        parser.error(f"{source} has no acs2024_workers.parquet; docs/data.md lists the sources")
    out.mkdir(parents=True, exist_ok=True)
    write_json(out / "occupations.json", occupation_list(source))
    write_json(out / "states.json", STATES)
    write_archive(out / "places.npz", place_tables(source))
    write_archive(out / "workers.npz", worker_tables(source))
    write_archive(out / "experience.npz", {"years": experience_table(source)})
    write_archive(out / "names.npz", name_tables(source))


if __name__ == "__main__":
    main()
