"""How much faster two Dask workers get through a CPU-bound screener's calls than one.

The scheduler, the workers and the audit share this machine. Each audit is timed from its first
call to its last stored reply, on workers that have already imported screenaudit.
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

TARGET = 1.7
SCREENER = """
import zlib

def score(job, resume):
    state = zlib.crc32(resume.encode())
    for _ in range({steps}):  # Pure Python, so that threads would gain nothing.
        state = (state * 1103515245 + 12345) % 2147483648
    return state % 101
"""


def steps_for(seconds):
    """A fixed amount of work for each call, which takes about this long here."""
    trial, names = 500_000, {}
    exec(SCREENER.format(steps=trial), names)
    began = time.process_time()
    names["score"]("", "")
    return round(trial * seconds / (time.process_time() - began))


def cluster_of(workers, folder):
    from distributed import LocalCluster

    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=folder,
    )


def measure(screener, people, scheduler):
    """Calls a second, and the results."""
    from screenaudit import load_spec, run_audit

    first_seen = {}  # When each number of calls was first reported done.
    spec = load_spec(screener=screener, people=people, probes=["paths"], baselines=[])
    with tempfile.TemporaryDirectory() as out:
        results = run_audit(
            spec,
            out,
            on_progress=lambda told: first_seen.setdefault(told.done, time.perf_counter()),
            scheduler=scheduler,
        )
    calls = results.calls.scored
    assert calls == results.calls.planned == max(first_seen), results.calls
    return calls / (first_seen[calls] - first_seen[0]), results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=20)
    parser.add_argument("--milliseconds", type=float, default=15, help="CPU time for each call")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    rates = {"no cluster": [], "one worker": [], "two workers": []}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "screener.py")
        file.write_text(SCREENER.format(steps=steps_for(options.milliseconds / 1000)))
        screener = f"python:{file}:score"
        rate, expected = measure(screener, options.people, None)
        rates["no cluster"].append(rate)
        with cluster_of(1, folder) as one, cluster_of(2, folder) as two:
            for cluster in (one, two):
                with cluster.get_client() as client:
                    client.run(exec, "import screenaudit.audit.cluster.worker", {})
            for _ in range(options.repeats):  # In turn, so that a drifting machine favours neither.
                for name, cluster in (("one worker", one), ("two workers", two)):
                    rate, results = measure(screener, options.people, cluster.scheduler_address)
                    assert results == expected, "The cluster changed the results."
                    rates[name].append(rate)

    print(f"{expected.calls.scored:,} calls of {options.milliseconds:g} ms")
    for name, each in rates.items():
        spread = f" ({min(each):.1f} to {max(each):.1f})" if len(each) > 1 else ""
        print(f"{name:12} {statistics.median(each):6.1f} calls a second{spread}")
    gain = statistics.median(rates["two workers"]) / statistics.median(rates["one worker"])
    print(f"two workers give {gain:.2f} times the throughput of one; the target is {TARGET}")
    return gain < TARGET


if __name__ == "__main__":
    sys.exit(main())
