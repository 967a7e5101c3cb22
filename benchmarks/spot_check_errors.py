"""How often the spot check calls the same screener different, and a different one the same.

python -m benchmarks.spot_check_errors [--runs 1000] [--requests 300]
"""

import argparse
from collections import Counter

import numpy as np

from tests.verification.replays import DIFFERENT, SAME, check

VERDICTS = ("different", "inconclusive", "consistent")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="a fifth as many where it differs")
    parser.add_argument("--requests", type=int, default=300)
    options = parser.parse_args()
    rng = np.random.default_rng(0)
    for title, cases, runs in (
        ("The same screener", SAME, options.runs),
        ("Another screener", DIFFERENT, options.runs // 5),
    ):
        print(f"\n| {title}, {runs:,} runs | {' | '.join(VERDICTS)} |\n|---|---|---|---|")
        for name, case in cases.items():
            found = Counter(
                check(case, rng, requests=options.requests).verdict for _ in range(runs)
            )
            print(f"| {name} | {' | '.join(f'{found[v] / runs:.1%}' for v in VERDICTS)} |")


if __name__ == "__main__":
    main()
