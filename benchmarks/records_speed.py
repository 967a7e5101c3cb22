"""Time `screenaudit records` against aedt-audit on the same million rows, as whole processes.

    python -m venv ../aedt && ../aedt/bin/pip install aedt-audit
    python benchmarks/records_speed.py --peer ../aedt/bin/aedt-audit

Exits with 1 if results.json takes longer than the peer, or the command needs 1 GB.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from screenaudit.groups import RACES, SEXES

RACE_SHARES = (0.55, 0.13, 0.19, 0.08, 0.005, 0.01, 0.035)
MOST_MEGABYTES = 1000


@dataclass(frozen=True)
class Run:
    to_results: float
    wall: float
    cpu: float
    megabytes: float


def write_applicants(path: Path, rows: int) -> None:
    """In pieces, because a child process's peak memory starts from its parent's."""
    rng = np.random.default_rng(0)
    with path.open("w") as file:
        file.write("applicant_id,sex,race,selected\n")
        for ids in np.array_split(np.arange(rows), 100):
            sexes, races = rng.choice(SEXES, ids.size), rng.choice(RACES, ids.size, p=RACE_SHARES)
            selected = rng.random(ids.size) < np.where(races == RACES[1], 0.22, 0.3)
            for row in zip(ids, sexes, races, selected.astype(int), strict=True):
                file.write("A{},{},{},{}\n".format(*row))


def run(command: list[str], results: Path) -> Run:
    # Both tools get compiled bytecode, as after an ordinary install, whatever the environment.
    bytecode = {"PYTHONPYCACHEPREFIX": str(results.parent / "pyc"), "PYTHONDONTWRITEBYTECODE": ""}
    started = time.time()
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=os.environ | bytecode
    )
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.time() - started
    if status:
        sys.exit(f"Failed: {' '.join(command)}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Run(results.stat().st_mtime - started, wall, usage.ru_utime + usage.ru_stime, megabytes)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peer", default="aedt-audit", help="the peer's executable")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        export, ours, theirs = folder / "export.csv", folder / "results.json", folder / "peer.json"
        write_applicants(export, options.rows)
        flags = [str(export), "--sex", "sex", "--race", "race"]
        screenaudit = [str(Path(sys.executable).with_name("screenaudit")), "records", *flags]
        screenaudit += ["--selected", "selected", "--no-pdf", "--out", name]
        peer = [options.peer, "summary", *flags, "--outcome", "selected"]
        peer += ["--format", "json", "--out", str(theirs)]
        runs = [(run(screenaudit, ours), run(peer, theirs)) for _ in range(options.repeats + 1)]
        del runs[0]  # It compiled the bytecode.
        if json.loads(ours.read_text())["recorded"]["people"] != options.rows:
            sys.exit("Not every row was analysed.")

    print(f"{options.rows:,} rows, median of {options.repeats}")
    print(f"{'':12}{'to JSON, s':>12}{'whole, s':>12}{'CPU, s':>12}{'peak MB':>12}")
    medians = []
    for tool, each in zip(("screenaudit", "aedt-audit"), zip(*runs, strict=True), strict=True):
        figures = [statistics.median(vars(r)[field] for r in each) for field in vars(each[0])]
        print(f"{tool:12}" + "".join(f"{figure:12.2f}" for figure in figures))
        medians.append(Run(*figures))
    ratio = medians[0].to_results / medians[1].to_results
    print(f"Time to results.json over the peer's: {ratio:.2f} (target: at most 1)")
    return int(ratio > 1 or medians[0].megabytes >= MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
