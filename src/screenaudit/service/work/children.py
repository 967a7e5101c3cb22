"""A child process that works for the server, and never outlives it."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from screenaudit.memory_tuning import collect_rarely

TICK = 0.5  # Seconds.


def run_child(
    module: str,
    arguments: tuple[object, ...],
    *,
    environment: Mapping[str, str] | None = None,
    on_tick: Callable[[], None] = lambda: None,
) -> int:
    """The exit status of a module that calls `become_child`. `on_tick` stops it by raising.

    Not by multiprocessing, which a cluster's daemonic workers may not use.
    """
    with subprocess.Popen(
        [sys.executable, "-P", "-m", module],
        env=environment,
        stdin=subprocess.PIPE,
        start_new_session=True,  # Or Ctrl-C at the server would pass for the work's own failure.
    ) as child:
        try:
            assert child.stdin
            pickle.dump(arguments, child.stdin)
            child.stdin.flush()
            while child.poll() is None:
                on_tick()
                with suppress(subprocess.TimeoutExpired):
                    child.wait(TICK)
        finally:
            child.kill()
    return child.returncode


def become_child() -> Any:
    """Returns the arguments that `run_child` was given."""
    arguments = pickle.load(sys.stdin.buffer)
    from_parent = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    live_until(lambda: os.read(from_parent, 1))
    return arguments


def live_until(parent_ends: Callable[[], object]) -> None:
    """`parent_ends` blocks for as long as the parent lives."""

    def watch() -> None:
        parent_ends()
        os._exit(1)

    collect_rarely()
    threading.Thread(target=watch, daemon=True).start()
