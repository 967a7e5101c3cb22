"""An audit of a screener, in a process of its own under the worker.

A worker lives long and serves every organisation. Python would hand one screener the modules that
another had imported under the same name, or those of its own last release.
"""

import os
import threading

from screenaudit.errors import ScreenauditError
from screenaudit.service.settings import Settings
from screenaudit.service.work.children import become_child, run_child
from screenaudit.service.work.lifecycle import run_job

LINGER = 10  # Seconds that a screener's own threads may keep a finished process.


def run_apart(settings: Settings, job_id: str, _after: object = None) -> None:
    if status := run_child(__name__, (settings, job_id)):
        raise ScreenauditError(f"The audit’s process ended with status {status}.")


def _main() -> None:
    run_job(*become_child())
    last_resort = threading.Timer(LINGER, os._exit, [0])
    last_resort.daemon = True
    last_resort.start()


if __name__ == "__main__":
    _main()
