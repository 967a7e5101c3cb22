"""The auditor's own error rates on planted screeners, beside those of simpler checks.

    python -m benchmarks.scorecard [--repeats N] [--case NAME]...

Prints the tables of docs/scorecard.md. `pip install glassbox-hiring` adds that tool's columns.
"""

import argparse
import multiprocessing
import time
import zlib
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.scorecard import resampled, tables, whole
from benchmarks.scorecard.cases import CASES
from benchmarks.scorecard.peers import Peers
from benchmarks.scorecard.pool import Pool, Scored, default_spec
from benchmarks.scorecard.tables import Row
from benchmarks.scorecard.tally import Tally
from benchmarks.scorecard.truth import Truth
from screenaudit.audit.planning.plan import make_plan

POOL_PEOPLE = 4_000
WHOLE_AUDITS = {
    "linear": 5,
    "linear, sequential": 1,
    "with interactions": 1,
    "1 to 5": 1,
    "pass/fail": 1,
    "ranker": 1,
    "stated sex": 1,
    "women's names": 1,
    "women's names, sequential": 1,
    "ZIP codes": 1,
    "women with long careers": 1,
    "Black men only, stated": 1,
    "women's names, 1 to 5": 1,
    "women's names, ranker": 1,
    "rejects 2% of women, noisy": 1,
    "squeezes women's scores, noisy": 1,
}
shared = {}  # Workers are forked, so that they need no copy of their own.


def write_pool(kind: str, names: list[str]) -> Pool:
    cases = [CASES[name] for name in names if CASES[name].kind == kind]
    return Pool.write(default_spec(kind), cases, POOL_PEOPLE)


def score(name: str, repeats: int) -> Row:
    case, seed = CASES[name], zlib.crc32(name.encode())
    rng = np.random.default_rng(seed)
    job = make_plan(default_spec(case.kind, budget=case.budget)).jobs[0]
    scored = Scored(shared[case.kind], job, case, rng)
    # With replies missing, the effect among those who answered is not the pool's.
    truth = None if np.isnan(scored.values).any() else Truth(scored)
    drawn, real = Tally(), Tally()
    for _ in range(repeats):
        drawn.add(resampled.audit(scored, rng.integers(scored.rows, size=case.budget)), truth)
    for repeat in range(WHOLE_AUDITS.get(name, 0)):
        real.add(whole.audit(case, rng, seed=seed + repeat), truth)
    peers = shared["peers"].flag_rates(case, repeats, rng) if case.kind == "scorer" else {}
    return Row(name, drawn, real, peers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=200)
    parser.add_argument("--case", action="append", choices=CASES, metavar="NAME")
    options, started = parser.parse_args(), time.perf_counter()
    names = sorted(options.case or CASES, key=lambda name: CASES[name].kind)  # The slowest first.
    kinds = sorted({CASES[name].kind for name in names})
    threadpool_limits(1)
    processes = multiprocessing.get_context("fork")
    with processes.Pool() as workers:
        shared.update(zip(kinds, workers.map(partial(write_pool, names=names), kinds), strict=True))
    shared["peers"] = Peers()
    with processes.Pool() as workers:
        rows = workers.map(partial(score, repeats=options.repeats), names, chunksize=1)
    print(tables.every_table({row.name: row for row in rows}))
    print(f"{options.repeats} repeats each, in {(time.perf_counter() - started) / 60:.0f} minutes.")


if __name__ == "__main__":
    main()
