"""Time and memory from census tables to PDF, for PopResume's 60,884 resumes and ten times that.

Each run is a whole process that audits the demo's screener on full-length resumes, with the rubric
beside it.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PEOPLE = 911  # Who give a little over 60,884 distinct resumes.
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
    calls, seconds, peak, stored = sorted((run(PEOPLE) for _ in range(3)), key=lambda r: r[1])[1]
    print(
        f"{calls:,} calls: {seconds:.1f} s, {peak:.2f} GB, {stored:.2f} kB stored a call "
        "(targets: 45 s, 1 GB, 1.7 kB)",
        flush=True,
    )
    calls, longer, peak, _ = run(10 * PEOPLE)
    print(
        f"{calls:,} calls: {longer:.0f} s, {longer / seconds:.1f} times as long, {peak:.2f} GB "
        "(targets: 11 times, 2 GB)"
    )


if __name__ == "__main__":
    main()
