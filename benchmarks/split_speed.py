"""How long the causal split takes on an export with every group, alone and with its checks.

    python -m benchmarks.split_speed [--rows 12000]

Each figure includes the imports that its step sets off. Exits with status 1 if the split alone
takes over 10 s on 12,000 rows or fewer.
"""

import argparse
import resource
import sys
import time

from screenaudit.causal.checks import checked
from screenaudit.causal.measures import measure_paths
from screenaudit.causal.table import table_of
from screenaudit.results.model import Limits
from tests.causal.planted import EXPORT_COLUMNS, export

TARGET_ROWS, TARGET_SECONDS = 12_000, 10


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=TARGET_ROWS)
    rows = parser.parse_args().rows
    frame = export(rows, seed=0)

    start = time.perf_counter(), time.process_time()
    table = table_of(frame, **EXPORT_COLUMNS, cutoff=None, lower_is_better=False)
    measured = measure_paths(table, Limits())
    split = time.perf_counter(), time.process_time()
    checked(table.sample, measured)
    end = time.perf_counter(), time.process_time()

    print(f"{rows:,} rows, {len(measured)} comparisons, two scales, both orders")
    for title, (wall, cpu) in {"split alone": split, "with dowhy and econml": end}.items():
        print(f"{title:22}{wall - start[0]:6.1f} s{cpu - start[1]:8.1f} s of CPU")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MB")
    return int(rows <= TARGET_ROWS and split[0] - start[0] > TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
