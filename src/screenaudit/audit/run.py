"""Running an audit, from a plan to its results."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from screenaudit.audit.analysis.conclusions import analyse
from screenaudit.audit.analysis.missing import missing_replies
from screenaudit.audit.baselines.asking import open_baselines
from screenaudit.audit.cluster.client import check_scheduler
from screenaudit.audit.explain.follow_up import (
    EXPLAINED,
    Effort,
    Followed,
    follow_up,
    stored_effort,
)
from screenaudit.audit.explain.regression import REGRESSION_FILE
from screenaudit.audit.planning.plan import Plan, make_plan
from screenaudit.audit.planning.spec import Spec
from screenaudit.audit.planning.upload_round import is_round
from screenaudit.audit.running.caller import Caller
from screenaudit.audit.running.replacements import write_replacements
from screenaudit.audit.running.resuming import claim
from screenaudit.audit.running.sampling import sample_jobs
from screenaudit.audit.running.sealing import sealed
from screenaudit.audit.running.spending import Meter, open_metered
from screenaudit.audit.running.voice import open_voice
from screenaudit.audit.running.watching.watched import SYSTEMATIC, WatchedCaller
from screenaudit.audit.upload.exchange import exchange_round
from screenaudit.errors import InputError
from screenaudit.evidence.server import Server
from screenaudit.evidence.store import STORE_FILE, Store
from screenaudit.exchange import Connection
from screenaudit.options import OUT
from screenaudit.results.files import RESULTS_FILE, save, write_results
from screenaudit.results.model import AUDITED, Measure, Results

UPLOADS_FILE = "uploads.jsonl"


@dataclass(frozen=True, slots=True, kw_only=True)
class Progress:
    job: str
    done: int  # Calls that this run has finished for this job.
    expected: int  # About how many it will have made by the end of this stage.
    readings: tuple[str, ...] = ()  # How this run's first few replies were read, once they are in.


def run_audit(
    spec: Spec,
    out: Path | str,
    *,
    on_progress: Callable[[Progress], None] | None = None,
    database: str | None = None,
    scheduler: str | None = None,
) -> Results:
    """Audit a screener, or resume the audit in `out`, and write results.json and measures.csv.

    `database` is the URL of a PostgreSQL database for the evidence, and `scheduler` the address of
    a Dask cluster whose workers are to call the screener. Neither changes a result.
    """
    check_places(database, scheduler)
    report = on_progress or (lambda _: None)
    return run_plan(make_plan(spec), Path(out), report, database=database, scheduler=scheduler)


def check_places(database: str | None, scheduler: str | None) -> None:
    """Refuse a malformed address or a missing extra before any work is done."""
    if database is not None:
        Server(database)
    if scheduler is not None:
        check_scheduler(scheduler)


def run_plan(
    plan: Plan,
    out: Path,
    on_progress: Callable[[Progress], None],
    *,
    database: str | None = None,
    scheduler: str | None = None,
    effort: Effort | None = None,
) -> Results:
    """With an `effort`, the audit is explained as well."""
    spec = plan.spec
    if (out / RESULTS_FILE).exists() and not (out / STORE_FILE).exists():
        raise InputError(f"{out} holds the results of another audit. Choose another {OUT}.")
    meter = Meter(spec.spending_cap)
    with (
        _open_audited(spec, scheduler, meter) as connection,
        open_baselines(plan, meter) as baselines,
    ):
        _make_folder(out)
        with Store.open(out, database=database) as store, open_voice(spec, store, meter) as voice:
            meter.keep_in(store)
            claim(store, plan, connection.identity, out)
            connection.list_uploads_in(out / UPLOADS_FILE)
            if spec.resumes:
                write_replacements(plan.jobs[0].context, out)
            tracker = Tracker(on_progress)
            caller = _caller(plan, connection, store, tracker)
            sample_jobs(
                plan, caller, store, on_job=tracker.start, on_round=tracker.expect, voice=voice
            )
            caller.confirm_unchanged()
            baselines.ask(store, caller.outcomes, voice, tracker.tell)
            results = analyse(plan, store, caller.outcomes)
            store.set_note(SYSTEMATIC, any(missing_replies(_of_audited(results))))
            effort = stored_effort(store) or effort  # An audit that was explained stays so.
            followed = follow_up(results, plan, caller, store, effort, tracker.restart)
            return concluded(followed, effort, store, out)


def concluded(followed: Followed, effort: Effort | None, store: Store, out: Path) -> Results:
    """Seal the results to their evidence, and write them."""
    if effort:
        store.set_note(EXPLAINED, effort.model_dump())
    results, regression = sealed(followed.results, store), followed.regression
    store.save_in_folder()
    write_results(results, out)
    if regression and (regression.cases or (out / REGRESSION_FILE).exists()):
        save(out / REGRESSION_FILE, regression.model_dump_json(indent=1).encode())
    return results


def _open_audited(
    spec: Spec, scheduler: str | None, meter: Meter
) -> AbstractContextManager[Connection]:
    if scheduler is None:
        return open_metered(spec, meter)
    from screenaudit.audit.cluster.remote import open_remote

    return open_remote(scheduler, spec, meter)


def _caller(plan: Plan, connection: Connection, store: Store, tracker: "Tracker") -> Caller:
    if is_round(plan.spec):  # Nothing can be asked, let alone repeated.
        exchange_round(plan.jobs[0], plan.spec.screener, store)
        return Caller(AUDITED, plan.spec.screener, connection, store, on_answers=tracker.answered)
    tracker.start(plan.jobs[0].name)
    return WatchedCaller(
        plan, connection, store, on_answers=tracker.answered, on_readings=tracker.read
    )


def _of_audited(results: Results) -> list[Measure]:
    return [measure for measure in results.measures if measure.subject == AUDITED]


def _make_folder(out: Path) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{out} cannot be used for {OUT}: {error.strerror}.") from None


class Tracker:
    def __init__(self, report: Callable[[Progress], None]) -> None:
        self._report = report
        self._job, self._answered, self._before, self._expected = "", 0, 0, 0
        self._readings: tuple[str, ...] = ()

    def read(self, readings: Sequence[str]) -> None:
        self._readings = tuple(readings)

    def start(self, job: str) -> None:
        self._job, self._before = job, self._answered

    def restart(self, what: str, calls: int) -> None:
        if what != self._job:
            self.start(what)
        self.expect(calls)

    def expect(self, calls_left: int) -> None:
        self._expected = self._answered + calls_left
        self.answered(self._answered)

    def answered(self, count: int) -> None:
        self._answered = count
        self.tell(self._job, count - self._before, self._expected - self._before)

    def tell(self, job: str, done: int, expected: int) -> None:
        self._report(Progress(job=job, done=done, expected=expected, readings=self._readings))
