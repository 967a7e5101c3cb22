"""An audit of a screener, in a process of its own under the worker.

A worker lives long and serves every organisation. Python would hand one screener the modules that
another had imported under the same name, or those of its own last release.
"""

import os
import pickle
import subprocess
import sys
import threading

from screenaudit.errors import ScreenauditError
from screenaudit.memory_tuning import collect_rarely
from screenaudit.service.settings import Settings
from screenaudit.service.work.lifecycle import run_job

LINGER = 10  # Seconds that a screener's own threads may keep a finished process.


def run_apart(settings: Settings, job_id: str, _after: object = None) -> None:
    """Not by multiprocessing, which a cluster's daemonic workers may not use."""
    command = [sys.executable, "-P", "-m", __name__]
    # In its own session, so that Ctrl-C at the server does not pass for the screener's failure.
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as child:
        assert child.stdin
        pickle.dump((settings, job_id), child.stdin)
        child.stdin.flush()
        if child.wait():
            raise ScreenauditError(f"The audit’s process ended with status {child.returncode}.")


def _main() -> None:
    collect_rarely()
    settings, job_id = pickle.load(sys.stdin.buffer)
    from_worker = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def end_with_worker() -> None:
        os.read(from_worker, 1)
        os._exit(1)

    threading.Thread(target=end_with_worker, daemon=True).start()
    run_job(settings, job_id)
    last_resort = threading.Timer(LINGER, os._exit, [0])
    last_resort.daemon = True
    last_resort.start()


if __name__ == "__main__":
    _main()
