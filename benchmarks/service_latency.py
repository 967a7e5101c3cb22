"""How fast the service's pages answer, idle and then with ten audits queued and running.

It starts `screenaudit serve` on loopback with its two local workers, makes two finished audits to
read, and asks for each page in turn, as one user who never pauses for long. The ten audits are of
full size and of a screener that runs in the workers, so both workers are busy throughout.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import httpx

TARGET = 0.3  # Seconds, at the 95th percentile.
AUDITS, WORKERS = 10, 2
PAUSE = 0.05
COMMAND = [sys.executable, "-c", "from screenaudit.cli import main; main()"]
SIGN_IN = re.compile(r"Sign in as (\S+) with the password (\S+)")
SPEC = """\
baselines = ["rubric"]
[screener]
address = "python:screenaudit.reference_models.example:score"
"""


@contextmanager
def server(data):
    """Yields a client that is signed in for both the pages and the API."""
    options = ["serve", "--port", "0", "--workers", str(WORKERS), "--data", data]
    with subprocess.Popen([*COMMAND, *options], stdout=subprocess.PIPE, text=True) as child:
        try:
            greeting = ""
            while not (password := SIGN_IN.search(greeting)):
                greeting += child.stdout.readline() or sys.exit("The server did not start.")
            url = re.search(r"http://\S+", greeting)[0]
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                token = re.search(r'name="csrf" value="(\w+)"', client.get("/sign-in").text)[1]
                given = {"email": password[1], "password": password[2], "csrf": token}
                client.post("/sign-in", data=given)
                client.headers["Authorization"] = f"Bearer {client.cookies['screenaudit_session']}"
                yield client
        finally:
            child.terminate()


def register(client, data):
    """One screener for each worker, since audits of one screener take turns."""
    (spec := Path(data, "benchmark.toml")).write_text(SPEC)
    for number in range(WORKERS):
        arguments = ["add-screener", "--data", data, "My organisation", f"Busy {number}", spec]
        subprocess.run([*COMMAND, "admin", *arguments], check=True, capture_output=True)
    found = client.get("/api/v1/screeners").raise_for_status().json()["items"]
    return [each["id"] for each in found if each["name"].startswith("Busy")]


def submit(client, screener_id, **keys):
    request = {"source": "screener", "screener_id": screener_id, **keys}
    return client.post("/api/v1/audits", json=request).raise_for_status().json()["id"]


def states(client):
    found = client.get("/api/v1/audits").raise_for_status().json()["items"]
    if errors := [audit["error"] for audit in found if audit["error"]]:
        sys.exit(f"An audit failed: {errors[0]}")
    return Counter(audit["state"] for audit in found)


def wait_for(client, state, audits):
    while states(client)[state] < audits:
        time.sleep(0.5)


def seconds_for(client, path):
    start = time.perf_counter()
    client.get(path).raise_for_status()
    return time.perf_counter() - start


def measure(client, pages, rounds, before_round=lambda: None):
    times = {name: [] for name in pages}
    for _ in range(rounds):
        before_round()
        for name, path in pages.items():
            times[name].append(seconds_for(client, path))
            time.sleep(PAUSE)
    return times | {"every page": [each for own in times.values() for each in own]}


def percentile_95(times):
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def run(client, data, rounds, people):
    screeners = register(client, data)
    finished = [submit(client, screeners[0], people=people) for _ in range(2)]
    wait_for(client, "done", 2)
    pages = {
        "audits": "/",
        "a finished audit": f"/audits/{finished[0]}",
        "matched resumes": f"/audits/{finished[0]}/findings/1",
        "screeners": "/screeners",
        "history and trend": f"/screeners/{screeners[0]}",
        "settings of a test": f"/screeners/{screeners[0]}/audit",
        "choosing to compare": "/compare",
        "log": "/log",
    }
    for path in pages.values():
        seconds_for(client, path)  # A template is compiled, and a chart drawn, only once.
    idle = measure(client, pages, rounds)

    submitted, running = [], []

    def top_up():
        while (now := states(client))["queued"] + now["running"] < AUDITS:
            submitted.append(submit(client, screeners[len(submitted) % WORKERS]))
        running.append(now["running"])

    top_up()
    wait_for(client, "running", WORKERS)
    running.clear()
    busy = measure(client, pages | {"progress": f"/audits/{submitted[-1]}"}, rounds, top_up)
    first_view = seconds_for(client, f"/audits/{finished[1]}")
    return idle, busy, first_view, statistics.mean(running)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=40, help="requests for each page")
    parser.add_argument("--people", type=int, default=100, help="in each finished audit")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as data, server(data) as client:
        idle, busy, first_view, running = run(client, data, options.rounds, options.people)

    def figures(times):
        if not times:
            return " " * 16
        return f"{1000 * statistics.median(times):8.0f}{1000 * percentile_95(times):8.0f}"

    print(f"{'milliseconds':22}{'idle':>16}{f'{AUDITS} audits':>16}")
    print(" " * 22 + f"{'median':>8}{'95th':>8}" * 2)
    for name, times in busy.items():
        print(f"{name:22}{figures(idle.get(name))}{figures(times)}")
    print(f"On average {running:.1f} of the {AUDITS} audits were running, and the rest queued.")
    print(f"The first view of a finished audit, under that load, took {1000 * first_view:.0f} ms.")
    print(f"The target is {1000 * TARGET:.0f} ms at the 95th percentile, for each page.")
    return max(map(percentile_95, busy.values())) > TARGET


if __name__ == "__main__":
    sys.exit(main())
