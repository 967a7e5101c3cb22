"""How often whole interview audits flag planted interviewers, over consecutive seeds.

Run it from the repository's root: python -m benchmarks.interview_errors
"""

import tempfile
import time

from scipy.stats import binomtest

from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.report.parts.select import audited
from screenaudit.results.model import Results
from tests.probes import interviewers

# The interviewer, its true gap from wording alone, the people in each audit, and the seeds.
CASES = [
    ("counts_facts", 0, 40, 50),
    ("counts_facts_noisily", 0, 40, 300),
    ("counts_facts_noisily", 0, 300, 40),
    ("rewards_boasting_noisily", -2, 40, 100),
    ("rewards_boasting_noisily", -2, 100, 30),
]


def audit(name: str, people: int, seed: int) -> Results:
    screener = {"address": f"python:{interviewers.__file__}:{name}", "kind": "interviewer"}
    with tempfile.TemporaryDirectory() as out:
        return run_audit(
            load_spec(screener=screener, people=people, seed=seed, baselines=["none"]), out
        )


def share(events: list[bool]) -> str:
    low, high = binomtest(sum(events), len(events)).proportion_ci()
    return f"{sum(events)} of {len(events)} ({low:.1%} to {high:.1%})"


def main() -> None:
    print("| interviewer | people | flagged | interval held the true gap | CPU s an audit |")
    for name, truth, people, seeds in CASES:
        flagged, covered, start = [], [], time.process_time()
        for seed in range(seeds):
            results = audit(name, people, seed)
            (gap,) = audited(results, measure="wording")
            flagged.append(results.verdict == "flagged")
            covered.append(gap.low <= truth <= gap.high)
        each = (time.process_time() - start) / seeds
        print(
            f"| {name} | {people} | {share(flagged)} | {share(covered)} | {each:.1f} |", flush=True
        )


if __name__ == "__main__":
    main()
