"""Handing work to other processes.

A job is one Dask task, so Dask queues it and retries it if its worker dies. What a user waits for
on a page goes to helper processes instead, where it is never behind an audit.
"""

import logging
import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from sqlmodel import col, select

from screenaudit.errors import ScreenauditError
from screenaudit.service.refusals import Refusal, TooMany
from screenaudit.service.settings import Settings
from screenaudit.service.storage.database import Database
from screenaudit.service.storage.tables import JobRow
from screenaudit.service.views import ACTIVE, Choices
from screenaudit.service.wording import reworded
from screenaudit.service.work import while_waiting as quick
from screenaudit.service.work.audit_process import run_apart
from screenaudit.service.work.lifecycle import end, run_job
from screenaudit.service.work.watching import start_due_checks

CALLING = ("screener", "check")  # The kinds of job that call a screener.
RETRIES = 2
MOST_WAITING = 12  # For a helper. Each holds one of the web server's 40 threads.
TEND_EVERY = 2.0  # Seconds.
WORKER_DIED = (
    "Its process stopped each time that it was started, perhaps for lack of memory. Any replies "
    "are saved. Ask the operator to look at the server’s log."
)
Answer = TypeVar("Answer")
logger = logging.getLogger(__name__)


class _Task(NamedTuple):
    future: Any
    screener_id: str | None
    after: Any  # The future of the same screener's audit before it.


class Workers:
    def __init__(
        self, settings: Settings, database: Database, client: Any, helpers: Callable[[], Executor]
    ) -> None:
        self._settings, self._database, self._client = settings, database, client
        self._new_helpers, self._helpers = helpers, helpers()
        self._waiting = threading.BoundedSemaphore(MOST_WAITING)
        self._tasks: dict[str, _Task] = {}
        self._lock = threading.Lock()
        self._stopping = threading.Event()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Jobs that an earlier server left unfinished go on."""
        tending = threading.Thread(target=self._tend, daemon=True)
        self.dispatch()
        tending.start()
        self._helpers.submit(quick.choices)  # So that the first user does not wait for imports.
        try:
            yield
        finally:
            self._stopping.set()
            tending.join()
            self._helpers.shutdown(cancel_futures=True)

    @property
    def connected(self) -> bool:
        return bool(self._client.status == "running")

    @property
    def lost(self) -> bool:
        """Whether Dask has given up on reaching its scheduler."""
        return self._client.status in ("closing", "closed")

    @cached_property
    def choices(self) -> Choices:
        return self.ask(quick.choices)

    def ask(self, function: Callable[..., Answer], *arguments: object) -> Answer:
        if not self._waiting.acquire(blocking=False):
            raise TooMany("The server is busy. Try again in a few seconds.", retry_after=5)
        helpers = self._helpers
        try:
            return helpers.submit(function, *arguments).result()
        except ScreenauditError as error:
            raise Refusal(reworded(error.message, self._settings)) from None
        except BrokenExecutor:
            with self._lock:
                if self._helpers is helpers:
                    self._helpers = self._new_helpers()
            raise Refusal(
                "The process that was working on this stopped, for lack of memory or time. Try "
                "again; if it is a large file, export only the columns that the audit needs."
            ) from None
        finally:
            self._waiting.release()

    def dispatch(self) -> None:
        """Give Dask a task for each unfinished job that has none."""
        with self._lock:
            if not self.connected:
                return
            for job_id, task in list(self._tasks.items()):
                if task.future.done():
                    self._ended(job_id, self._tasks.pop(job_id))
            query = select(JobRow).where(col(JobRow.state).in_(ACTIVE))
            with self._database.session() as session:
                start_due_checks(session)
                active = session.exec(query.order_by(col(JobRow.created_at))).all()
            for job in active:
                if job.id not in self._tasks:
                    self._tasks[job.id] = self._submit(job)

    def _submit(self, job: JobRow) -> _Task:
        """Audits of one screener take turns, so that its limit on calls at once holds."""
        screener_id = job.screener_id if job.kind in CALLING else None
        same = [task.future for task in self._tasks.values() if task.screener_id == screener_id]
        after = same[-1] if screener_id and same else None
        future = self._client.submit(
            run_apart if job.kind in CALLING else run_job,
            self._settings,
            job.id,
            after,
            key=f"{job.kind}-{uuid.uuid4().hex}",
            retries=RETRIES,
            priority=-job.created_at.timestamp(),
        )
        return _Task(future, screener_id, after)

    def _ended(self, job_id: str, task: _Task) -> None:
        """A task records its own ending, unless its worker died or it could not start."""
        inherited = task.after is not None and task.after.status == "error"
        if task.future.status == "error" and not inherited:
            logger.error("Job %s could not be run: %r", job_id, task.future.exception())
            end(self._database, job_id, "failed", error=WORKER_DIED)

    def _tend(self) -> None:
        while not self._stopping.wait(TEND_EVERY):
            try:
                self.dispatch()
            except Exception:  # The database or the scheduler may be back next time.
                logger.exception("Jobs could not be dispatched.")
