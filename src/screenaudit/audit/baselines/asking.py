"""Putting an audit's people to its baselines."""

import hashlib
import json
import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

from screenaudit.audit.baselines.cache import cached
from screenaudit.audit.baselines.recovery import interview_twins
from screenaudit.audit.baselines.roster import (
    Entry,
    Interviewed,
    Roster,
    read_entry,
    read_roster,
    write_entry,
    write_roster,
)
from screenaudit.audit.planning.baseline_choice import NO_EXTRA, Chosen, lacks_extra
from screenaudit.audit.planning.baseline_tables import public_tables, screeners_in
from screenaudit.audit.planning.jobs import JobPlan
from screenaudit.audit.planning.plan import Plan
from screenaudit.audit.planning.subjects import baseline_settings
from screenaudit.audit.running.caller import Caller, stored_outcomes
from screenaudit.audit.running.sampling import replay, stored_requests
from screenaudit.audit.running.spending import Meter
from screenaudit.audit.running.voice import Voice
from screenaudit.errors import InputError, ScreenauditError, ScreenerError
from screenaudit.evidence.store import Store
from screenaudit.exchange import Connection, Outcome, Reply, Request
from screenaudit.reference_models.registry import Baseline
from screenaudit.screeners.billing import billing_to
from screenaudit.screeners.redaction import hide_in_message
from screenaudit.screeners.remedies.blinding import blind
from screenaudit.screeners.replies.prose import excerpt
from screenaudit.screeners.settings import READING_KEYS, TUNING_KEYS

NOTHING_TO_RERANK = Reply("The audited ranker gave no order to rerank.", "failed")

# Told what is being asked, how many calls are done, and about how many there are.
Report = Callable[[str, int, int], None]


class Baselines:
    def __init__(self, plan: Plan, meter: Meter, stack: ExitStack) -> None:
        self._plan, self._spec, self._meter, self._stack = plan, plan.spec, meter, stack
        self._opened = {
            c.baseline.name: self._open(c.baseline) for c in plan.baselines if c.required
        }

    def ask(
        self, store: Store, audited: Mapping[str, Outcome], voice: Voice, report: Report
    ) -> None:
        """Store each one's replies, and the roster of those that ran."""
        ran, left_out, interviewed = {}, {}, None
        for chosen in self._plan.baselines:
            name = chosen.baseline.name
            try:
                if chosen.baseline.stands_aside(self._spec.screener.kind):
                    interviewed = self._interview(chosen, read_roster(store).interviewed)
                else:
                    ran[name] = self._ask(chosen, store, audited, voice, report)
            except (InputError, ScreenerError) as error:
                if chosen.required:
                    raise ScreenauditError(
                        f"The {name} baseline stopped. {error.message}"
                    ) from error
                # The cause can hold paths on the auditor's machine, so the report goes without.
                left_out[name] = NO_EXTRA if lacks_extra(chosen) else _failure(error)
                if not lacks_extra(chosen):
                    logging.getLogger(__name__).warning(
                        f"Warning: the {name} baseline was left out. {error}"
                    )
        write_roster(store, Roster(ran=ran, left_out=left_out, interviewed=interviewed))

    def _interview(self, chosen: Chosen, stored: Interviewed | None) -> Interviewed:
        baseline = chosen.baseline
        try:
            connection = self._connection(chosen)
        except InputError:
            if stored:
                return stored  # It ran before, where it could be loaded.
            raise
        if stored and (stored.identity, stored.skill) == (connection.identity, self._spec.skill):
            return stored
        settings = baseline_settings(baseline.name, "interviewer")
        return interview_twins(connection, settings, self._spec)

    def _connection(self, chosen: Chosen) -> Connection:
        if lacks_extra(chosen):
            raise InputError(NO_EXTRA)
        return self._opened.get(chosen.baseline.name) or self._open(chosen.baseline)

    def _ask(
        self,
        chosen: Chosen,
        store: Store,
        audited: Mapping[str, Outcome],
        voice: Voice,
        report: Report,
    ) -> Entry:
        baseline, people, name = chosen.baseline, chosen.people, chosen.baseline.name
        stored, settings = read_entry(store, name), self._settings(baseline)
        try:
            connection = self._connection(chosen)
        except InputError:
            if (
                stored
                and stored.finished
                and (stored.settings, stored.people) == (settings, people)
            ):
                return stored  # It ran before, where it could be loaded.
            raise
        entry = Entry(identity=dict(connection.identity), settings=settings, people=people)
        if stored is None or (stored.identity, stored.settings) != (entry.identity, settings):
            store.forget_subject(name)
        write_entry(store, name, entry)
        as_screener = baseline_settings(name, self._spec.screener.kind)
        unranked = {key for key, o in audited.items() if baseline.wraps and o.status != "scored"}
        earlier = stored_outcomes(store, name, as_screener)
        store.set_aside(name, {k for k, o in earlier.items() if o.status == "failed"} - unranked)
        for job in self._plan.jobs:
            tell = _telling(report, f"{job.name}, baseline {name}", _calls(job, people, store))
            caller = Caller(name, as_screener, connection, store, on_answers=tell)
            if baseline.wraps:
                _rerank(job, people, caller, store, audited)
            else:
                replay(job, people, caller, store, voice)
        entry = entry.model_copy(update={"finished": True})
        write_entry(store, name, entry)
        return entry

    def _open(self, baseline: Baseline) -> Connection:
        kind, options = self._spec.screener.kind, self._spec.reference.get(baseline.name)
        more = {"behind_platform": True} if baseline.wraps else {}
        if baseline.stands_aside(kind):
            kind, more = "interviewer", {"in_bulk": True}
        with billing_to(self._meter.metered):
            connection = baseline.connect(kind, options, **more)
        connection = _contained(self._stack.enter_context(closing(connection)))
        # Another's model can change under one name, and real resumes must leave no trace.
        if not baseline.trained or self._spec.resumes or (options and screeners_in(options)):
            return connection
        name = f"{baseline.name} {kind} {more} {options!r}"
        return self._stack.enter_context(cached(connection, name))

    def _settings(self, baseline: Baseline) -> str:
        name, screener = baseline.name, self._spec.screener
        options = self._spec.reference.get(name) or baseline.options()
        keys = [_without_tuning(public_tables({name: options}))]
        if baseline.wraps:
            keys.append(screener.model_dump(mode="json", include=set(READING_KEYS)))
        return hashlib.sha256(json.dumps(keys, sort_keys=True).encode()).hexdigest()


@contextmanager
def open_baselines(plan: Plan, meter: Meter) -> Iterator[Baselines]:
    """Open it before the audited screener is called, so that a failure costs nothing."""
    with ExitStack() as stack:
        yield Baselines(plan, meter, stack)


def _contained(connection: Connection) -> Connection:
    """A baseline that runs out of memory must not cost the audited screener its report."""

    def send(requests: Sequence[Request]) -> Sequence[Reply]:
        try:
            return connection.send(requests)
        except ScreenauditError:
            raise
        except Exception as error:
            cause = excerpt(hide_in_message(str(error)), 300)
            raise ScreenerError(f"It raised {type(error).__name__}: {cause}") from error

    return replace(connection, send=send)


def _failure(error: ScreenauditError) -> str:
    return (
        "Its model could not be loaded." if isinstance(error, InputError) else "It failed to run."
    )


def _without_tuning(keys: object) -> object:
    """A longer time-out for a baseline's LLM must not throw away the replies paid for."""
    if isinstance(keys, dict):
        return {name: _without_tuning(keys[name]) for name in keys.keys() - TUNING_KEYS}
    return list(map(_without_tuning, keys)) if isinstance(keys, list) else keys


def _calls(job: JobPlan, people: int, store: Store) -> int:
    sizes = {stored.number: min(people, stored.people) for stored in store.comparisons(job.name)}
    if job.interviews:  # Whose stored trials hold every subject's turns.
        return job.calls_each * sum(sizes[part.number] for part, *_ in job.trials(0, job.parts))
    return len({trial.request_key for size in sizes.items() for trial in store.trials(*size)})


def _telling(report: Report, title: str, calls: int) -> Callable[[int], None]:
    return lambda done: report(title, done, max(done, calls))


def _rerank(
    job: JobPlan, people: int, caller: Caller, store: Store, audited: Mapping[str, Outcome]
) -> None:
    """Show each list in the audited ranker's order.

    Replies name labels, so they fit the stored request as well, though `caller.outcomes` do not.
    """
    for requests in stored_requests(job, people, store):
        ranked = {key for key in requests if audited[key].status == "scored"}
        unranked = sorted(requests.keys() - ranked)
        store.add_replies(caller.subject, [(key, NOTHING_TO_RERANK) for key in unranked])
        caller.ask({key: _as_ranked(requests[key], audited[key]) for key in ranked}, stored=True)


def _as_ranked(request: Request, outcome: Outcome) -> Request:
    """Ties go by a lot that neither a name nor a slot can sway, and those left out go last."""
    places = [rank or len(outcome.ranks) + 1 for rank in outcome.ranks]

    def standing(slot: int) -> tuple[float, bytes]:
        tied = places.count(places[slot]) > 1
        lot = hashlib.sha256(blind(request.resumes[slot]).encode()).digest() if tied else b""
        return places[slot], lot

    order = sorted(range(len(places)), key=standing)
    return Request(
        request.job,
        tuple(request.resumes[slot] for slot in order),
        tuple(request.labels[slot] for slot in order),
    )
