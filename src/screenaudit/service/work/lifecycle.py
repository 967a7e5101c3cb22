"""One job on a worker, from queued to its ending. Running it twice does no harm."""

import logging
import shutil
import time
from contextlib import closing
from typing import Any, NamedTuple

from filelock import FileLock
from sqlmodel import col, update

from screenaudit.errors import ScreenauditError
from screenaudit.service.settings import Settings
from screenaudit.service.storage.database import Database
from screenaudit.service.storage.tables import JobRow, now
from screenaudit.service.views import ACTIVE, Progress, State
from screenaudit.service.wording import reworded

REPORT_EVERY = 0.5  # Seconds.
UNEXPECTED = "It stopped on an error in screenaudit. Ask the operator to look at the server’s log."
logger = logging.getLogger(__name__)


class _Stopped(KeyboardInterrupt):
    """The library treats it as it does Ctrl-C."""


class WaitingError(Exception):
    """The job goes on once a user has done their part. It may say what was wrong with that."""


class Finished(NamedTuple):
    outcome: str  # JSON.
    files: tuple[str, ...] = ()


class Work:
    def __init__(self, settings: Settings, database: Database, job: JobRow) -> None:
        self.settings, self.database, self.job = settings, database, job
        self.folder = settings.job_folder(job.id)
        self._step, self._next_report = "", 0.0
        self._moved = ("", 0), time.monotonic()  # The last step and count, and when they came.

    def report(
        self, step: str, done: int = 0, expected: int = 0, readings: tuple[str, ...] = ()
    ) -> None:
        """Record progress. It does not return if the job was cancelled or deleted."""
        if (step, done) != self._moved[0]:
            self._moved = (step, done), time.monotonic()
        if step == self._step and time.monotonic() < self._next_report:
            return
        self._step, self._next_report = step, time.monotonic() + REPORT_EVERY
        progress = Progress(
            step=step,
            done=done,
            expected=max(done, expected),
            readings=readings,
            silent_for=int(time.monotonic() - self._moved[1]) if self.job.kind == "screener" else 0,
        ).model_dump_json()
        if not _change(self.database, self.job.id, ("running",), progress=progress):
            raise _Stopped


def run_job(settings: Settings, job_id: str, _after: object = None) -> None:
    folder = settings.job_folder(job_id)
    if not folder.parent.is_dir():
        raise ScreenauditError(f"This worker cannot see {settings.data}. Mount it at that path.")
    folder.mkdir(exist_ok=True)
    # A cluster's worker may still be at it, for a server that was killed.
    with closing(Database(settings)) as database, FileLock(folder / ".lock"):
        end(database, job_id, "cancelled", only=("cancelling",))
        if _change(database, job_id, ("queued", "running"), state="running"):
            _carry_out(settings, database, job_id)
        with database.session() as session:
            deleted = session.get(JobRow, job_id) is None
    if deleted:
        shutil.rmtree(folder, ignore_errors=True)


def end(
    database: Database, job_id: str, state: State, only: tuple[State, ...] = ACTIVE, **more: Any
) -> None:
    _change(database, job_id, only, state=state, finished_at=now(), **more)


def _carry_out(settings: Settings, database: Database, job_id: str) -> None:
    from screenaudit.service.work.tasks import TASKS

    try:
        with database.session() as session:
            job = session.get_one(JobRow, job_id)
        outcome, files = TASKS[job.kind](Work(settings, database, job))
    except _Stopped:
        end(database, job_id, "cancelled")
    except WaitingError as waiting:
        problem = reworded(str(waiting), settings) or None
        _change(database, job_id, ACTIVE, state="waiting", error=problem, progress=None)
    except ScreenauditError as error:
        end(database, job_id, "failed", error=reworded(error.message, settings))
    except Exception:
        logger.exception("Job %s failed.", job_id)
        end(database, job_id, "failed", error=UNEXPECTED)
    else:
        end(database, job_id, "done", outcome=outcome, files=" ".join(files), progress=None)


def _change(database: Database, job_id: str, states: tuple[State, ...], **values: Any) -> bool:
    chosen = update(JobRow).where(col(JobRow.id) == job_id, col(JobRow.state).in_(states))
    with database.session() as session:
        return bool(session.exec(chosen.values(**values)).rowcount)
