"""How often `explain` names a planted cause, and how often it confirms a false one.

    python benchmarks/explain.py [RUNS] [PLANT ...]

A list counts as named if the values found are at least half of the planted ones. A cause is
false if the screener does not read it.
"""

import os
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).parents[1]))

from screenaudit.audit.explain.follow_up import Effort
from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.stored.explaining import explain_audit
from tests.audit.explain import screeners as planted

NOISES = (0, 0.3)
PATHS, CUES = {"probes": ["paths"], "people": 150}, {"probes": ["cues"], "people": 150}
# Each with its audit, and the causes that are true.
PLANTS = {
    "word": (PATHS | {"attributes": ["sex"], "people": 40}, {planted.WORD}),
    "keyword": (PATHS | {"attributes": ["race"], "people": 40}, {planted.KEYWORD}),
    "year": (PATHS | {"attributes": ["age"], "people": 60}, {f"years before {planted.YEAR}"}),
    "zip_codes": (PATHS | {"attributes": ["race"]}, planted.ZIP_CODES),
    "college": (CUES | {"attributes": ["race"]}, planted.colleges()),
}
# True, though larger than what was planted.
COARSER = {"keyword": {planted.HOST_WORD}, "zip_codes": {"ZIP codes"}, "college": {"colleges"}}


def run(name, seed, folder):
    if name == "degree":
        (job := Path(folder, "job.txt")).write_text(planted.POSTING)
        keys = {"job": job, "probes": ["impact"], "attributes": ["race"], "cutoff": 50}
    else:
        keys = PLANTS[name][0]
    spec = load_spec(
        screener=f"python:{planted.__name__}:{name}", baselines=["none"], seed=seed, **keys
    )
    planted._calls.clear()
    run_audit(spec, out := Path(folder, "out"))
    # Remedies have no bearing on what is measured here, and would take much of the time.
    with patch("screenaudit.audit.explain.follow_up.fitting_remedies", return_value=[]):
        results = explain_audit(out, lambda _: spec, Effort())
    causes = {m.group for m in results.measures if m.probe == "cause" and m.group}
    calls = max(
        (m.details["calls"] for m in results.measures if m.measure == "cause_gap"), default=0
    )
    if name == "degree":
        titles = [f.title.lower() for f in results.findings if f.probe == "alternative"]
        true = {cause for cause in causes if "bachelor" in cause.lower()}
        return (
            bool(true) and any("drop “" in t and "bachelor" in t for t in titles),
            1,
            causes - true,
            calls,
        )
    true = PLANTS[name][1]
    found = len(causes & true) / len(true)
    return found >= 0.5, found, causes - true - COARSER.get(name, set()), calls


def main(runs="10", *names):
    print("| planted | noise | runs | named | of a list | with a false cause | most calls a gap |")
    print("|---|---|---|---|---|---|---|")
    for name in names or (*PLANTS, "degree"):
        for noise in NOISES:
            os.environ["PLANTED_NOISE"] = str(noise)
            outcomes = []
            for seed in range(1, int(runs) + 1):
                with tempfile.TemporaryDirectory() as folder:
                    outcomes.append(run(name, seed, folder))
            named, shares, false, calls = zip(*outcomes, strict=True)
            print(
                f"| {name} | {noise} | {runs} | {sum(named)} | {sum(shares) / len(shares):.0%} "
                f"| {sum(map(bool, false))} | {max(calls):,} |",
                *set().union(*false),
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
