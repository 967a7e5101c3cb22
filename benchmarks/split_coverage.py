"""How often the causal split's 95% intervals contain a planted truth.

    python -m benchmarks.split_coverage [--runs 400] [--rows 2000]

Exits with status 1 if any effect's coverage is outside 92 to 98%.
"""

import argparse
import sys

import numpy as np

from tests.causal.planted import Neighbourhoods, World, by_name, measure

TARGET = (0.92, 0.98)
WORLDS = {
    "numeric, linear": World(),
    "numeric, nonlinear": World(nonlinear=True),
    "pass/fail, linear": World(pass_fail=True),
    "pass/fail, nonlinear": World(nonlinear=True, pass_fail=True),
    "numeric, 200 ZIPs": Neighbourhoods(zips=200),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400)
    parser.add_argument("--rows", type=int, default=2000)
    options = parser.parse_args()
    print(f"{options.runs} data sets of {options.rows:,} rows for each truth")
    print(f"{'':22}{'effect':12}{'truth':>8}{'bias':>8}{'SD':>8}{'covered':>9}{'withheld':>10}")
    missed = False
    for place, (title, world) in enumerate(WORLDS.items()):
        frames = (world.frame(options.rows, seed=[place, run]) for run in range(options.runs))
        splits = [by_name(measure(frame)) for frame in frames]
        for name, truth in world.truth(n=4_000_000).items():
            given = [split[name] for split in splits if split[name].value is not None]
            errors = np.array([effect.value - truth for effect in given])
            covered = np.mean([effect.low <= truth <= effect.high for effect in given])
            missed |= not TARGET[0] <= covered <= TARGET[1]
            print(
                f"{title:22}{name:12}{truth:8.3f}{errors.mean():8.3f}{errors.std():8.3f}"
                f"{covered:9.1%}{options.runs - len(given):10}",
                flush=True,
            )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
