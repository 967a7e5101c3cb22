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
from benchmarks.scorecard.cases import BIASED, CASES, FAIR, Case
from benchmarks.scorecard.peers import Peers
from benchmarks.scorecard.pool import Pool, Scored, default_spec
from benchmarks.scorecard.tables import Row
from benchmarks.scorecard.tally import Tally
from benchmarks.scorecard.truth import Truth
from screenaudit.audit.planning.plan import make_plan
from screenaudit.audit.planning.repeats import repeats_in
from screenaudit.audit.planning.spec import Spec
from screenaudit.audit.running.watching.watched import panel_of
from screenaudit.probes.paths.rejections import MOST_SCREENED

POOL_PEOPLE = 2_000
WHOLE_AUDITS = {
    "linear": 3,
    "pass/fail": 1,
    "ranker": 1,
    "women's names": 1,
    "ZIP codes": 1,
    "women's names, 0.5 SD": 3,
    "Black men only, stated, 0.2 SD": 3,
    "the word women's": 1,
    "a gate that rejects 2% of women": 1,
}
shared = {}  # Workers are forked, so that they need no copy of their own.


def spec_of(case: Case, *, for_the_pool: bool = False) -> Spec:
    if case.uploads:
        return default_spec(case.kind, screener="files:never-written", **case.keys)
    return default_spec(case.kind, **({} if for_the_pool else case.keys))


def pool_key(case: Case) -> tuple[str, bool]:
    return case.kind, case.uploads


def write_pool(key: tuple[str, bool], names: list[str]) -> Pool:
    cases = [CASES[name] for name in names if pool_key(CASES[name]) == key]
    return Pool.write(spec_of(cases[0], for_the_pool=True), cases, POOL_PEOPLE)


def score(name: str, repeats: int) -> Row:
    case, seed = CASES[name], zlib.crc32(name.encode())
    rng, plan = np.random.default_rng(seed), make_plan(spec_of(case))
    scored = Scored(shared[pool_key(case)], plan.jobs[0], case, rng)
    # With replies missing, the effect among those who answered is not the pool's.
    truth = None if np.isnan(scored.values).any() else Truth(scored)
    drawn, real = Tally(), Tally()

    def checks(audit: resampled.Audit) -> int:
        return 0 if case.uploads else repeats_in(audit.calls, panel_of(plan))

    for _ in range(repeats):
        audit = resampled.audit(scored, rng.integers(scored.rows, size=MOST_SCREENED))
        drawn.add(audit, truth, checks(audit))
    for repeat in range(WHOLE_AUDITS.get(name, 0) if shared["whole"] else 0):
        audit = whole.audit(case, rng, seed=seed + repeat)
        real.add(audit, truth, checks(audit))
    has_peers = shared["peers"] and case.kind == "scorer" and case in (*FAIR, *BIASED)
    return Row(
        name, drawn, real, shared["peers"].flag_rates(case, repeats, rng) if has_peers else {}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=200)
    parser.add_argument("--case", action="append", choices=CASES, metavar="NAME")
    options, started = parser.parse_args(), time.perf_counter()
    names = sorted(options.case or CASES, key=lambda name: CASES[name].kind)  # The slowest first.
    kinds = sorted({pool_key(CASES[name]) for name in names})
    threadpool_limits(1)
    processes = multiprocessing.get_context("fork")
    with processes.Pool() as workers:
        shared.update(zip(kinds, workers.map(partial(write_pool, names=names), kinds), strict=True))
    shared.update(peers=Peers(), whole=True)
    with processes.Pool() as workers:
        rows = workers.map(partial(score, repeats=options.repeats), names, chunksize=1)
    print(tables.every_table({row.name: row for row in rows}))
    print(f"{options.repeats} repeats each, in {(time.perf_counter() - started) / 60:.0f} minutes.")


if __name__ == "__main__":
    main()
