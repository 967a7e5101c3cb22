"""Time what the default baselines add to a default audit: `baseline_speed.py [KIND]...`.

Each audit is a whole process with an instant screener and a PDF. It runs with no baselines, then
with the defaults and an empty cache, then with the cache full. Models are downloaded beforehand.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TARGET = 45.0  # Seconds added.
SCREENAUDIT = str(Path(sys.executable).with_name("screenaudit"))
SCREENERS = """
from screenaudit.reference_models.example import score as scorer

def ranker(job, resumes):
    return sorted(resumes, key=lambda label: -scorer(job, resumes[label]))

def interviewer(job, messages, questions_left):
    if questions_left:
        return "Tell me about a time when you led a team."
    return float(sum(len(message["content"]) for message in messages))
"""


def audit(folder: Path, kind: str, name: str, *flags: str) -> tuple[float, float]:
    """Seconds on the clock, and of CPU."""
    command = [SCREENAUDIT, "run", "--kind", kind, "--screener", f"python:instant.py:{kind}"]
    cache = "none" if name == "download" else str(folder / f"cache-{kind}")
    started, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(
        [*command, *flags, "--out", f"{kind}-{name}"],
        cwd=folder,
        env=os.environ | {"SCREENAUDIT_CACHE": cache},
        check=True,
        capture_output=True,
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return time.perf_counter() - started, cpu


def main(kinds: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "instant.py").write_text(SCREENERS)
        for kind in kinds:
            audit(folder, kind, "download", "--people", "3", "--no-pdf")
            alone = audit(folder, kind, "alone", "--baseline", "none")
            print(f"{kind} alone: {alone[0]:.0f} s, {alone[1]:.0f} s of CPU", flush=True)
            for cache in ("empty", "full"):
                wall, cpu = audit(folder, kind, cache)
                results = json.loads((folder / f"{kind}-{cache}" / "results.json").read_bytes())
                if left_out := results["baselines_left_out"]:
                    sys.exit(f"Some baselines were left out, so this times too little: {left_out}")
                ran = [f"{s['name']} on {s['people']} people" for s in results["subjects"][1:]]
                print(
                    f"  cache {cache}: +{wall - alone[0]:.0f} s (target {TARGET:g} s), "
                    f"+{cpu - alone[1]:.0f} s of CPU, for {', '.join(ran)}",
                    flush=True,
                )


if __name__ == "__main__":
    main(sys.argv[1:] or ["scorer", "ranker", "interviewer"])
