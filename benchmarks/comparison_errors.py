"""How often two audits of one screener show a significant change: `[RUNS] [PEOPLE]...`.

Run it from the repository's root, as `python -m benchmarks.comparison_errors`.
"""

import sys
from collections.abc import Iterable

import numpy as np

from screenaudit.audit.baselines.differences import paired_differences
from screenaudit.comparing.changes import as_difference
from screenaudit.estimators import rates
from screenaudit.estimators.estimate import ALPHA, Estimate
from screenaudit.estimators.unpaired import unpaired_difference
from screenaudit.estimators.verdicts import holm
from screenaudit.results.model import Measure
from tests.audit.baselines import planted

SHARES = np.array([0.55, 0.2, 0.12, 0.08, 0.03, 0.01, 0.01])  # Of applicants; the reference first.
RATES = 0.2 * np.array([1, 0.8, 0.7, 1.1, 0.9, 0.6, 1])
APPLICANTS = (500, 5000)


def changed(p_values: Iterable[float | None]) -> bool:
    return min(holm(p for p in p_values if p is not None), default=1) < ALPHA


def own_figures(measures: list[Measure]) -> dict[tuple[str, str | None], Estimate]:
    found = (as_difference(measure, None) for measure in measures)
    return {
        (d.measure, d.group): Estimate(**d.second.model_dump(), n=d.n)
        for d in found
        if d.second and d.topic != "summary"
    }


def screeners(rng: np.random.Generator, people: int, runs: int) -> tuple[float, float]:
    """On the same people, and on others. Each audit is also set beside the one before it."""
    paired, unpaired, before = [], [], {}
    for _ in range(runs + 1):
        found = paired_differences(*planted.scorers(rng, people, alike=True), peers=True)
        now = own_figures(found)
        if shared := before.keys() & now.keys():
            paired.append(changed(measure.p_value for measure in found))
            unpaired.append(changed(unpaired_difference(before[k], now[k]).p_value for k in shared))
        before = now
    return float(np.mean(paired)), float(np.mean(unpaired))


def recorded_ratios(rng: np.random.Generator, applicants: int) -> dict[int, Estimate]:
    people = rng.multinomial(applicants, SHARES)
    reference, *groups = map(rates.Tally, rng.binomial(people, RATES).tolist(), people.tolist())
    ratios = {n: rates.ratio(group, reference) for n, group in enumerate(groups) if group.people}
    return {n: ratio for n, ratio in ratios.items() if isinstance(ratio, Estimate)}


def records(rng: np.random.Generator, applicants: int) -> bool:
    one, other = (recorded_ratios(rng, applicants) for _ in range(2))
    return changed(unpaired_difference(one[n], other[n]).p_value for n in one.keys() & other.keys())


def main(runs: int, sizes: list[int]) -> None:
    for people in sizes:
        same, others = screeners(np.random.default_rng(people), people, runs)
        print(f"{people} people, {runs} runs: same people {same:.1%}, other people {others:.1%}")
    for applicants in APPLICANTS:
        rng = np.random.default_rng(applicants)
        share = np.mean([records(rng, applicants) for _ in range(5 * runs)])
        print(f"Records of {applicants:,} applicants, {5 * runs:,} runs: {share:.1%}")


if __name__ == "__main__":
    runs, *sizes = map(int, sys.argv[1:] or ["200"])
    main(runs, sizes or [50, 150])
