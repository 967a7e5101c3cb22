"""A Dask client, on worker processes of its own or on an existing cluster."""

import logging
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING

from screenaudit.errors import InputError, ScreenauditError

if TYPE_CHECKING:
    from distributed import Client

LOOPBACK = "127.0.0.1"  # Left to itself, Dask listens everywhere and asks the network who it is.
MOST_LOCAL_WORKERS = 4
CONNECT_WAIT = 10  # Seconds.
_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[0-9a-fA-F:]+\]):(\d{1,5})", re.ASCII)
_LOCAL = {
    "distributed.worker.daemon": False,  # A screener may start processes of its own.
    "distributed.worker.profile.enabled": False,
    # A killed worker that takes longer than this to start again is gone for good.
    "distributed.deploy.lost-worker-timeout": "10 minutes",
    "distributed.worker.http.routes": [],
    "distributed.scheduler.http.routes": [],
}


def check_scheduler(scheduler: str | None) -> None:
    """Raise InputError if `open_cluster` cannot work. Nothing is started or contacted."""
    if find_spec("distributed") is None:
        raise InputError('Workers need Dask. In a clone, run: pip install ".[cluster]"')
    if scheduler is not None:
        found = _ADDRESS.fullmatch(scheduler)
        if not found or not 0 < int(found[1]) < 2**16:
            raise InputError(
                "The scheduler's address must look like tcp://HOST:PORT or tls://HOST:PORT, as "
                "`dask scheduler` prints it."
            )


@contextmanager
def open_cluster(scheduler: str | None, *, workers: int | None = None) -> Iterator["Client"]:
    """Without an address, start `workers` processes, which end with this one however it ends."""
    check_scheduler(scheduler)
    with _existing(scheduler) if scheduler else _local(workers) as client:
        yield client


@contextmanager
def _existing(scheduler: str) -> Iterator["Client"]:
    from distributed import Client

    try:
        client = Client(scheduler, timeout=CONNECT_WAIT, set_as_default=False)
    except (OSError, TypeError, RuntimeError) as error:  # The last two are for TLS's settings.
        raise ScreenauditError(
            f"The Dask scheduler at {scheduler} cannot be reached ({error}). Check the address, "
            "that it is running, and for tls:// Dask's certificate settings."
        ) from None
    try:
        yield client
    finally:
        client.close()


@contextmanager
def _local(workers: int | None) -> Iterator["Client"]:
    import dask.config
    from distributed import Client, LocalCluster

    with (
        tempfile.TemporaryDirectory(prefix="screenaudit-", ignore_cleanup_errors=True) as scratch,
        dask.config.set(_LOCAL),
        LocalCluster(
            n_workers=workers or min(MOST_LOCAL_WORKERS, os.cpu_count() or 1),
            threads_per_worker=1,
            host=LOOPBACK,
            scheduler_kwargs={"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"},
            security=True,  # A scheduler runs any code that it is sent, by any user of the machine.
            memory_limit=None,  # An even share would kill the one worker that loads a model.
            local_directory=scratch,
            silence_logs=logging.ERROR,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client
