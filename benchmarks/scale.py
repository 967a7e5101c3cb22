"""Time and memory from census tables to PDF, for audits of a fixed size.

Each run is a whole process that audits the demo's screener, with the rubric beside it.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SCREENER = "python:screenaudit.reference_models.example:score"


def run(people: int) -> tuple[int, float, float, float]:
    """Calls, seconds, peak gigabytes, and the store's kilobytes for each call."""
    with tempfile.TemporaryDirectory() as out:
        options = ["--screener", SCREENER, "--baseline", "rubric", "--people", str(people)]
        command = [sys.executable, "-m", "screenaudit", "run", *options, "--out", out]
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        assert status == 0 and Path(out, "report.pdf").exists()
        calls = json.loads(Path(out, "results.json").read_bytes())["calls"]["planned"]
        stored = Path(out, "evidence.sqlite").stat().st_size / calls / 1e3
    return calls, seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9, stored


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, nargs="+", default=[1_000, 10_000])
    for people in parser.parse_args().people:
        calls, seconds, peak, stored = run(people)
        print(
            f"{people:,} people: {calls:,} calls, {seconds:.0f} s, {peak:.2f} GB, "
            f"{stored:.2f} kB stored a call",
            flush=True,
        )


if __name__ == "__main__":
    main()
