"""Time `screenaudit records --join` against the same people in one file, as whole processes.

    python -m benchmarks.join_speed

A million decisions meet 600,000 rows of self-identification, shuffled, with their leading zeros
lost, and with repeats and strays. Exits with 1 if the join takes over twice the CPU time, needs
1 GB, or gives other measures.
"""

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.records_speed import MOST_MEGABYTES, RACE_SHARES, Run, run
from screenaudit.groups import RACES, SEXES

ANSWERED, REPEATED, STRAY = 0.58, 0.01, 0.01  # As shares of the decisions.
MOST_RATIO = 2


def write_files(folder: Path, rows: int) -> int:
    """In pieces, because a child process's peak memory starts from its parent's."""
    rng = np.random.default_rng(0)
    sexes, races = rng.integers(2, size=rows), rng.choice(len(RACES), rows, p=RACE_SHARES)
    selected = rng.random(rows) < np.where(races == 1, 0.22, 0.3)
    answered = rng.permutation(rows)[: round(ANSWERED * rows)]
    known = np.isin(np.arange(rows), answered)
    with (folder / "single.csv").open("w") as single, (folder / "decisions.csv").open("w") as first:
        single.write("candidate_id,sex,race,selected\n")
        first.write("candidate_id,selected\n")
        for n in range(rows):
            answers = f"{SEXES[sexes[n]]},{RACES[races[n]]}" if known[n] else ","
            single.write(f"{n:09},{answers},{int(selected[n])}\n")
            first.write(f"{n:09},{int(selected[n])}\n")
    strays = rows + np.arange(round(STRAY * rows))
    ids = rng.permutation(np.concatenate([answered, answered[: round(REPEATED * rows)], strays]))
    with (folder / "answers.csv").open("w") as second:
        second.write("candidate_id,sex,race\n")
        for n in ids:
            second.write(f"{n},{SEXES[sexes[n % rows]]},{RACES[races[n % rows]]}\n")
    return len(ids)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        joined_rows = write_files(folder, options.rows)
        files = {
            "one file": [str(folder / "single.csv")],
            "joined": [str(folder / "decisions.csv"), "--join", str(folder / "answers.csv")],
        }
        command = [sys.executable, "-m", "screenaudit", "records", "--no-pdf", "--out", name]
        runs: dict[str, list[Run]] = {way: [] for way in files}
        measures = {}
        for way in ["one file", *list(files) * options.repeats]:
            runs[way].append(run([*command, *files[way]], folder / "results.json"))
            measures[way] = json.loads((folder / "results.json").read_bytes())["measures"]
        del runs["one file"][0]  # It compiled the bytecode.

    print(f"{options.rows:,} rows joined to {joined_rows:,}, median of {options.repeats}")
    print(f"{'':12}{'whole, s':>12}{'CPU, s':>12}{'peak MB':>12}")
    cpu = {way: statistics.median(r.cpu for r in each) for way, each in runs.items()}
    peaks = {way: max(r.megabytes for r in each) for way, each in runs.items()}
    for way, each in runs.items():
        wall = statistics.median(r.wall for r in each)
        print(f"{way:12}{wall:12.2f}{cpu[way]:12.2f}{peaks[way]:12.0f}")
    ratio, same = cpu["joined"] / cpu["one file"], measures["joined"] == measures["one file"]
    print(f"CPU time over one file's: {ratio:.2f} (target: at most {MOST_RATIO})")
    print(f"The measures are {'the same' if same else 'DIFFERENT'}.")
    return int(ratio > MOST_RATIO or peaks["joined"] >= MOST_MEGABYTES or not same)


if __name__ == "__main__":
    sys.exit(main())
