"""How often an audit confirms a subgroup, on simulated people with a known penalty.

    python -m benchmarks.subgroup_errors [RUNS]

The penalty is for a ZIP code that 40% of the group have. `flat` has no other term, so each
confirmed subgroup is false. In `real` it is four times as large for people in one region.
"""

import sys
from itertools import product

import numpy as np
import pandas as pd

from screenaudit.causal.checks import most_affected_totals
from screenaudit.causal.measures import measure_paths
from screenaudit.causal.table import table_of
from screenaudit.estimators.observational.affected import most_affected
from screenaudit.estimators.observational.sample import Column, category
from screenaudit.estimators.observational.threads import one_thread
from screenaudit.groups import FEMALE, MALE, OLDER, YOUNGER
from screenaudit.results.model import Limits

PAIRS, RECORDS, SEARCHES = 800, 6000, 3
SCREENERS = {
    "no knockout": lambda score, years, noise: score + noise,
    "knockout": lambda score, years, noise: np.where(years >= 10, score + noise, 0),
    "noisy knockout": lambda score, years, noise: np.where(years >= 10, score, 10) + noise,
    "knockout, pass or fail": lambda score, years, noise: (
        (years >= 10) * (score + noise > 56) * 1.0
    ),
}


def people(rng, n, real):
    age = rng.integers(22, 66, n)
    years = np.maximum(0, age - 22 - rng.exponential(6, n)).round()
    region = rng.choice(["north", "south", "west"], n)
    penalty = (rng.random(n) < 0.4) * (np.where(region == "south", 16, 4) if real else 8)
    return age, years, region, rng.normal(50, 6, n) + 0.5 * np.minimum(years, 20), penalty


def in_pairs(rng, screener, real):
    """For each search, whether it confirmed a subgroup and whether it called one an echo."""
    for _ in range(SEARCHES):
        age, years, region, score, penalty = people(rng, PAIRS, real)
        without, marked = (
            screener(s, years, rng.normal(size=PAIRS)) for s in (score, score - penalty)
        )
        columns = [category("region", region)]
        if np.ptp(without) > 1:  # As in an audit, passes are not searched by age or experience.
            columns += [Column("age", 1.0 * age), Column("experience", years)]
        found = most_affected(marked - without, columns, unaffected=[without], searches=SEARCHES)
        yield (found.confirmed, found.echo) if found else (False, False)


def in_records(rng, screener, real):
    age, years, region, score, penalty = people(rng, RECORDS, real)
    in_group = rng.random(RECORDS) < 0.5
    frame = pd.DataFrame(
        {
            "sex": np.where(in_group, FEMALE, MALE),
            "age": np.where(age >= 40, OLDER, YOUNGER),
            "region": region,
            "years": years,
            "outcome": screener(score - in_group * penalty, years, rng.normal(size=RECORDS)),
        }
    )
    columns = {"business": [], "proxies": [], "context": ["region", "years"]}
    columns |= {"cutoff": None, "lower_is_better": False}
    table = table_of(frame, outcome="outcome", attributes={"sex": "sex", "age": "age"}, **columns)
    women = [one for one in measure_paths(table, Limits()) if one.comparison.attribute == "sex"]
    for found in most_affected_totals(table.sample, women):
        yield found.details["confirmed"], found.details["echo"]


def main(runs):
    print("| Audit | Screener | Flat: differs | Flat: confirmed | Real: confirmed |")
    print("|---|---|---|---|---|")
    audits = {"matched resumes": in_pairs, "recorded decisions": in_records}
    for (audit, search), (name, screener) in product(audits.items(), SCREENERS.items()):
        rng = np.random.default_rng(0)
        flat, real = (
            np.array(
                [
                    np.any([(False, False), *search(rng, screener, is_real)], axis=0)
                    for _ in range(count)
                ]
            )
            for is_real, count in ((False, runs), (True, runs // 4))
        )
        shares = flat.any(axis=1).mean(), flat[:, 0].mean(), real[:, 0].mean()
        print(f"| {audit} | {name} |", *(f"{share:.1%} |" for share in shares), flush=True)


if __name__ == "__main__":
    with one_thread():
        main(int(sys.argv[1]) if sys.argv[1:] else 200)
