"""How often an audit's repeats notice a changed screener, and call an unchanged one changed.

python -m benchmarks.sameness_errors [--changed 200] [--unchanged 300]
"""

import argparse

import numpy as np

from screenaudit.audit.planning.spec import DEFAULT_BUDGET
from tests.audit.watching.drifts import CHANGES, UNCHANGED, alarm_at, noisy

NOISES = (0, 0.3)
MOMENTS = {
    "before a finished audit is reused": {"calls": 20_000},
    "between cancel at 300 calls and resume": {"calls": 300},
    "at call 500 of 20,000": {"calls": 20_000, "changes_at": 500, "rerun": False},
}


def alarms(before, after, rng, runs, **moment):
    return sum(alarm_at(before, after, rng, **moment) is not None for _ in range(runs))


def show_power(runs):
    rng = np.random.default_rng(0)
    print(f"| Noticed, at noise {NOISES}, {runs:,} runs | {' | '.join(MOMENTS)} |")
    print("|---" * (1 + len(MOMENTS)) + "|")
    for name, change in CHANGES.items():
        cells = (
            ", ".join(
                f"{alarms(noisy(sd), noisy(sd, change), rng, runs, **at) / runs:.0%}"
                for sd in NOISES
            )
            for at in MOMENTS.values()
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def show_false_alarms(runs):
    rng = np.random.default_rng(1)
    print(f"\n| Unchanged, {runs:,} audits of {DEFAULT_BUDGET:,} calls and a rerun | alarms |")
    print("|---|---|")
    for name, screener in UNCHANGED.items():
        count = alarms(screener, screener, rng, runs, calls=DEFAULT_BUDGET)
        print(f"| {name} | {count} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--changed", type=int, default=200, help="runs of each change")
    parser.add_argument("--unchanged", type=int, default=300, help="audits of each screener")
    options = parser.parse_args()
    if options.changed:
        show_power(options.changed)
    if options.unchanged:
        show_false_alarms(options.unchanged)


if __name__ == "__main__":
    main()
