"""The processes that do what a user waits for on a page."""

import faulthandler
import multiprocessing
import signal
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any

from screenaudit.service.work.children import live_until

HELPERS = 2
MOST_SECONDS = 180  # So that one awkward file cannot keep a helper from everyone else.


class Helpers(ProcessPoolExecutor):
    def __init__(self) -> None:
        super().__init__(HELPERS, multiprocessing.get_context("spawn"), _start)

    def submit(self, function: Callable[..., Any], /, *args: Any, **keys: Any) -> Future[Any]:
        return super().submit(_within, MOST_SECONDS, function, *args, **keys)


def ignore_interrupts() -> None:
    """Ctrl-C reaches every process of the terminal, and it is for the server to close the rest."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _within(seconds: float, function: Callable[..., Any], *args: Any, **keys: Any) -> Any:
    faulthandler.dump_traceback_later(seconds, exit=True)
    try:
        return function(*args, **keys)
    finally:
        faulthandler.cancel_dump_traceback_later()


def _start() -> None:
    ignore_interrupts()
    parent = multiprocessing.parent_process()
    assert parent is not None
    live_until(parent.join)  # A pool's process would outlive a server that was killed.
