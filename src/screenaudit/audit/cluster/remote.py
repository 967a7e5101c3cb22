"""A screener whose calls are made on a cluster's workers.

To the audit it is a connection like any other. Pacing, retries, budgets, the spending cap and the
store stay in the audit's process, which is why they hold however many workers there are.
"""

import logging
import math
import time
import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from distributed import Client, Event, Future, KilledWorker

from screenaudit.audit.cluster import worker
from screenaudit.audit.cluster.anchoring import anchored
from screenaudit.audit.cluster.client import open_cluster
from screenaudit.audit.cluster.worker import Answer, Batch, Order, Traits
from screenaudit.audit.planning.baseline_tables import screeners_in
from screenaudit.audit.planning.spec import Spec
from screenaudit.audit.running.spending import Meter
from screenaudit.errors import InputError, ScreenauditError
from screenaudit.exchange import Connection, Reply, Request
from screenaudit.options import RESUME, Option
from screenaudit.screeners.secrecy import as_public_message, guarded
from screenaudit.version import __version__

BATCH = 256  # The most calls in a task. A worker hands back those that it has no time for.
TASKS_A_WORKER = 2  # One running, and one ready for when it ends.
LOOK_EVERY = 2.0  # Seconds, as is the next.
WAIT_FOR_WORKERS = 120.0
MOST_LOSSES = 3  # Of one paid call. Dask has its own limit for the others.
SCHEDULER = Option("scheduler")
GO_ON = f"{RESUME}. Replies so far are saved."


@contextmanager
def open_remote(scheduler: str, spec: Spec, meter: Meter) -> Iterator[Connection]:
    if spec.screener.scheme == "files":
        raise InputError(f"A files: screener makes no calls. Leave out {SCHEDULER}.")
    own = spec.screener.baseline and spec.reference.get(spec.screener.baseline)
    if spec.spending_cap and own and screeners_in(own):
        raise InputError(
            f"On a worker, the calls that {spec.screener.address} makes to other screeners would "
            f"not count toward spending_cap. Leave out {SCHEDULER}."
        )
    with _without_dasks_tracebacks(), open_cluster(scheduler) as client:
        remote = _Remote(client, scheduler, spec)
        try:
            yield meter.metered(remote.connect(), spec.screener)
        finally:
            remote.close()


@contextmanager
def _without_dasks_tracebacks() -> Iterator[None]:
    """It logs one when its scheduler goes, of which the audit's own error tells."""

    def is_plain(record: logging.LogRecord) -> bool:
        return not record.exc_info

    logger = logging.getLogger("distributed.client")
    logger.addFilter(is_plain)
    try:
        yield
    finally:
        logger.removeFilter(is_plain)


class _Remote:
    def __init__(self, client: Client, scheduler: str, spec: Spec) -> None:
        self._client, self._scheduler, self._settings = client, scheduler, spec.screener
        own = spec.screener.baseline
        self._order = Order(
            run=uuid.uuid4().hex,
            version=__version__,
            folder=Path.cwd(),
            settings=anchored(spec.screener),
            tables={name: anchored(table) for name, table in spec.reference.items() if name == own},
        )
        self._paid = spec.screener.is_priced
        self._identity: dict[str, str] | None = None
        self._overlaps = False
        self._running: set[Future[Answer]] = set()
        self._errors: list[ScreenauditError] = []
        self._losses = Counter[Request]()

    def connect(self) -> Connection:
        traits = self._traits()
        self._identity = traits.identity
        workers = max(1, len(self._client.nthreads()))
        computes = traits.concurrency == 1  # As against waiting on a network.
        self._overlaps = not computes or (self._settings.concurrency or 1) > workers
        connection = Connection(
            send=self._send,
            # A reply that costs money or a place in a rate limit is stored as soon as it exists.
            batch_size=BATCH if computes and not self._paid else traits.batch_size,
            concurrency=TASKS_A_WORKER * workers if computes else traits.concurrency,
            held_until=lambda _: math.inf,  # The worker keeps the time, once the call's turn comes.
        )
        # Workers hide the secrets that they know, and this machine may know others.
        return replace(guarded(connection, self._settings), identity=traits.identity)

    def close(self) -> None:
        if self._client.status == "running":
            with suppress(OSError, CancelledError):
                self._client.cancel(list(self._running))
                self._client.run(worker.release, self._order.run, on_error="ignore")

    def _traits(self) -> Traits:
        answer = self._submit(Batch(()))
        if answer.traits is None:
            raise self._could_not_open(answer)
        return answer.traits

    def _send(self, requests: Sequence[Request]) -> Sequence[Reply]:
        with suppress(IndexError):
            raise self._errors.pop()
        begun = uuid.uuid4().hex if self._paid else None
        answer = self._submit(Batch(requests, self._overlaps, begun))
        if answer.traits is None:
            raise self._could_not_open(answer)
        self._check_identity(answer.traits.identity)
        if answer.error and not answer.replies:
            raise answer.error
        if answer.error:  # The replies are stored first. Its call is unanswered, and comes again.
            self._errors.append(answer.error)
        if answer.replies[0].lost:
            self._losses[requests[0]] += 1
            if self._losses[requests[0]] >= MOST_LOSSES:
                raise _deadly()
        return answer.replies

    def _submit(self, batch: Batch) -> Answer:
        try:
            key = f"screenaudit-{uuid.uuid4().hex}"
            future = self._client.submit(worker.answer, self._order, batch, key=key)
            self._running.add(future)
            try:
                return self._result(future)
            finally:
                self._running.discard(future)
                future.release()
                if batch.begun and future.done():
                    Event(batch.begun, self._client).clear()
        except ScreenauditError:
            raise
        except KilledWorker:
            raise _deadly() from None
        except (Exception, CancelledError) as error:
            if self._client.status != "running" or isinstance(error, (OSError, CancelledError)):
                raise ScreenauditError(
                    f"The Dask scheduler at {self._scheduler} was lost. Start it, and {GO_ON}"
                ) from None
            cause = as_public_message(f"{type(error).__name__}: {error}", self._settings)
            raise ScreenauditError(
                f"The cluster could not run a task ({cause}). Install the same screenaudit, Dask "
                f"and Python on the scheduler and every worker, and {GO_ON}"
            ) from None

    def _result(self, future: "Future[Answer]") -> Answer:
        """Dask would wait for a worker without end."""
        last_seen = time.monotonic()
        while True:
            try:
                return future.result(timeout=LOOK_EVERY)
            except TimeoutError:
                if self._client.nthreads():
                    last_seen = time.monotonic()
                elif time.monotonic() - last_seen > WAIT_FOR_WORKERS:
                    raise ScreenauditError(
                        f"The cluster has had no worker for {WAIT_FOR_WORKERS:g} s. Start one "
                        f"with `dask worker {self._scheduler}`, and {GO_ON}"
                    ) from None

    def _check_identity(self, found: dict[str, str]) -> None:
        assert self._identity is not None
        if found != self._identity:
            differing = sorted({name for name, _ in found.items() ^ self._identity.items()})
            raise ScreenauditError(
                f"The workers do not all have the same screener. What differs: "
                f"{', '.join(differing)}. Those replies were left out. Make them alike, and {GO_ON}"
            )

    def _could_not_open(self, answer: Answer) -> ScreenauditError:
        assert answer.error is not None
        return type(answer.error)(
            f"A worker could not open the screener. {answer.error}\nEach worker needs the "
            "screener's files, at the same paths, and its environment variables."
        )


def _deadly() -> ScreenauditError:
    return ScreenauditError(
        "Several workers stopped while they made the same calls, perhaps for lack of memory. "
        f"Look at their logs, put that right and {GO_ON}"
    )
