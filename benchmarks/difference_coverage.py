"""How often the intervals beside a baseline hold a planted truth: `[RUNS] [PEOPLE]...`.

Run it from the repository's root, as `python -m benchmarks.difference_coverage`.
"""

import sys

import numpy as np

from screenaudit.audit.baselines.differences import paired_differences
from screenaudit.estimators.estimate import ALPHA
from screenaudit.estimators.verdicts import holm
from tests.audit.baselines import planted


def main(runs: int, sizes: list[int]) -> None:
    for people in sizes:
        rng, hits, false_alarms = np.random.default_rng(people), [], 0
        for _ in range(runs):
            scorers = paired_differences(*planted.scorers(rng, people))
            rankers = paired_differences(*planted.rankers(rng, people))
            truth = planted.scorers_truth() | planted.rankers_truth()
            hits.append(planted.covered(scorers + rankers, truth))
            alike = paired_differences(*planted.scorers(rng, people, alike=True))
            false_alarms += min(holm(m.p_value for m in alike if m.p_value is not None)) < ALPHA
        print(f"{people} people, {runs} runs: the screener's own interval, and the difference's")
        for name, group in hits[0]:
            own, between = np.mean([hit[name, group] for hit in hits], axis=0)
            print(f"  {name:<20}{group or '':<27}{own:7.1%}{between:7.1%}")
        print(f"  Any difference starred between two alike: {false_alarms / runs:.1%}", flush=True)


if __name__ == "__main__":
    runs, *sizes = map(int, sys.argv[1:] or ["200"])
    main(runs, sizes or [50, 150])
