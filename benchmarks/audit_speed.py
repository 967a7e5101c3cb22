"""Time a default audit of one occupation with an instant screener, PDF included, and --help.

Each is a whole process. A bare start of Python is timed beside them.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

AUDIT_TARGET = 45.0  # Seconds, as is the next.
HELP_TARGET = 0.3
SCREENAUDIT = str(Path(sys.executable).with_name("screenaudit"))
# An audit sizes itself, so its time depends on how much a screener's gaps vary.
SCREENERS = """
import zlib
from screenaudit.reference_models.example import score as demo
from screenaudit.reference_models.example import qualifications as fair

def erratic(job, resume):
    return zlib.crc32(resume.encode()) % 100
"""
CASES = {
    "fair": "reads only qualifications",
    "demo": "the demo's ZIP-code penalty",
    "erratic": "a hash of the text, which uses the whole budget",
}


def seconds(*command: str, folder: Path | None = None) -> float:
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", action="append", choices=CASES)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    bare = statistics.median(seconds(sys.executable, "-c", "pass") for _ in range(9))
    helped = statistics.median(seconds(SCREENAUDIT, "--help") for _ in range(9))
    print(
        f"--help: {helped:.2f} s, {helped / bare:.1f} times a bare start (target {HELP_TARGET} s)"
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "instant.py").write_text(SCREENERS)
        for case in options.case or CASES:
            screener = f"python:instant.py:{case}"
            command = (SCREENAUDIT, "run", "--screener", screener, "--baseline", "rubric", "--out")
            outs = [folder / f"{case}-{repeat}" for repeat in range(options.repeats)]
            took = sorted(seconds(*command, str(out), folder=folder) for out in outs)
            calls = json.loads((outs[0] / "results.json").read_bytes())["calls"]["planned"]
            print(
                f"{CASES[case]}: {calls:,} calls, {statistics.median(took):.1f} s "
                f"({took[0]:.1f} to {took[-1]:.1f}; target {AUDIT_TARGET:g} s)"
            )


if __name__ == "__main__":
    main()
