"""Writing, storing and sending one job's trials.

Each step follows from the seed and the stored replies, so a resumed audit retraces an unbroken one.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any, NamedTuple

from screenaudit.audit.measuring import observe, read_answers
from screenaudit.audit.planning.jobs import JobPlan, Part
from screenaudit.audit.planning.plan import Plan
from screenaudit.audit.running.ahead import Ahead
from screenaudit.audit.running.caller import Caller
from screenaudit.audit.running.grade_order import check_order, check_order_first
from screenaudit.audit.running.interviews import Seat, conduct
from screenaudit.audit.running.schedule import Schedule
from screenaudit.audit.running.voice import Voice
from screenaudit.evidence.store import Store, StoredComparison, StoredTrial
from screenaudit.exchange import Request
from screenaudit.probes.core.answers import Answers, Observed
from screenaudit.probes.core.trials import PICKS

CALLS_A_ROUND = 8_000  # Shuffled together, and held in memory together.
# Each round is written while the one before is sent, so only the first keeps the screener waiting.
FIRST_ROUND, GROWTH = 400, 2


class _Round(NamedTuple):
    seats: list[Seat]
    requests: dict[str, Request]
    calls_after: int  # About how many this stage has left.


def sample_jobs(
    plan: Plan,
    caller: Caller,
    store: Store,
    *,
    on_job: Callable[[str], None] = lambda _: None,
    on_round: Callable[[int], None] = lambda _: None,
    voice: Voice | None = None,
) -> None:
    """`on_round` is told about how many calls are left in this stage, before each round.

    Without a `voice`, an LLM that speaks for interviewees gives only its stored replies.
    """
    spec, grades, has_stopped = plan.spec, plan.spec.screener.grades, False
    for job in plan.jobs:
        on_job(job.name)
        sampler = Sampler(job, caller, store, on_round, voice or Voice(spec.voice, None, store))
        schedule = Schedule(
            job,
            sampler,
            sequential=spec.sequential,
            stops_at_a_flag=spec.stop_when is not None,
            jobs=len(plan.jobs),
        )
        if has_stopped:
            sampler.advance({})  # So that the store says that it was never begun.
            continue
        check_order_first(job, sampler, grades)
        if schedule.passes_the_gate():
            schedule.first()
            caller.require_usable_replies()
            check_order(sampler, grades)
            schedule.later()
            check_order(sampler, grades)
            has_stopped = spec.stop_when is not None and schedule.is_flagged


class Sampler:
    def __init__(
        self,
        job: JobPlan,
        caller: Caller,
        store: Store,
        on_round: Callable[[int], None],
        voice: Voice,
    ) -> None:
        self._job, self._caller, self._store = job, caller, store
        self._on_round, self._voice = on_round, voice
        self._parts = {part.number: part for part in job.parts}
        self.people = dict.fromkeys(self._parts, 0)
        self.calls = 0  # An interview not yet held counts as the longest that it could be.
        self._keys: set[str] = set()
        self._turns: set[str] = set()  # The requests of the interviews held so far.
        self._answers: dict[int, Answers] = {}

    def pick(self, number: int, picks: Sequence[Any]) -> None:
        comparison = self._parts[number].comparison
        picked = comparison._replace(facts={**comparison.facts, PICKS: list(picks)})
        self._parts[number] = self._parts[number]._replace(comparison=picked)

    def advance(self, wanted: Mapping[int, int]) -> None:
        with closing(self._rounds(wanted)) as rounds:
            if self._job.interviews:
                for each in rounds:
                    self._interview(each)
            else:
                self._caller.ask_in_rounds(map(self._stored, rounds))

    def _rounds(self, wanted: Mapping[int, int]) -> Generator[_Round, None, None]:
        job, people = self._job, self.people
        due: defaultdict[int, list[Part]] = defaultdict(list)  # By person.
        for number, part in self._parts.items():
            for person in range(people[number], wanted.get(number, 0)):
                due[person].append(part)
        persons = sorted(due)
        written = Ahead(
            list(job.trials(person, [part])) for person in persons for part in due[person]
        )
        sets, sets_left, size = 0, sum(map(len, due.values())), FIRST_ROUND
        seats: list[Seat] = []
        requests: dict[str, Request] = {}
        for person in persons:
            made = [trial for _ in due[person] for trial in next(written)]
            fresh = {key: trial.request for _, trial, key in made if key not in self._keys}
            if job.interviews and seats and not self._can_pay_for(fresh):
                yield self._round(seats, requests, 0)  # Short interviews leave room for more.
                sets, seats, requests = 0, [], {}
            if not self._can_pay_for(fresh):
                break
            self._keys.update(fresh)
            self.calls += len(fresh) * job.calls_each
            requests |= fresh
            seats += [Seat(part.number, person, trial, key) for part, trial, key in made]
            for part in due[person]:
                people[part.number] += 1
            sets, sets_left = sets + len(due[person]), sets_left - len(due[person])
            if (calls := len(requests) * job.calls_each) >= size:
                size = min(GROWTH * size, CALLS_A_ROUND)
                with written.making(sets * size // calls):
                    yield self._round(seats, requests, round(sets_left * calls / sets))
                sets, seats, requests = 0, [], {}
        yield self._round(seats, requests, 0)

    def _can_pay_for(self, requests: Collection[str]) -> bool:
        job = self._job
        return job.budget is None or self.calls + len(requests) * job.calls_each <= job.budget

    def _round(self, seats: list[Seat], requests: dict[str, Request], calls_after: int) -> _Round:
        if (budget := self._job.budget) is not None:
            calls_after = min(calls_after, budget - self.calls)
        return _Round(seats, requests, calls_after)

    def _stored(self, due: _Round) -> dict[str, Request]:
        caller = self._caller
        self._store.add_trials(
            StoredTrial(number, person, trial.variant, key, trial.target, trial.facts)
            for number, person, trial, key in due.seats
        )
        self._store_sizes()
        fresh = sum(key not in caller.outcomes for key in due.requests)
        self._on_round(caller.calls_under_way + fresh + due.calls_after)
        return due.requests

    def _interview(self, due: _Round) -> None:
        """Its trials are stored turn by turn."""
        self._store_sizes()
        self._turns |= conduct(
            due.seats,
            self._caller,
            self._store,
            self._voice,
            on_turn=lambda calls: self._on_round(calls + due.calls_after),
        )
        self.calls = len(self._turns)

    def _store_sizes(self) -> None:
        job = self._job.name
        self._store.set_comparisons(
            StoredComparison(job, probe.name, c.name, number, self.people[number], c.facts)
            for number, probe, c, *_ in self._parts.values()
        )

    def observed(self) -> dict[str, Observed]:
        """Only the comparisons that have grown are read again."""
        store, caller = self._store, self._caller
        answers: dict[str, dict[str, Answers]] = {}
        for stored in store.comparisons(self._job.name):
            known = self._answers.get(stored.number)
            if stored.people > (known.people if known else 0):
                known, _ = read_answers(store, stored, caller.settings, caller.outcomes)
                self._answers[stored.number] = known
            if known:
                answers.setdefault(stored.probe, {})[stored.name] = known
        options = self._job.context.options
        return observe(answers, options, lambda key: store.requests([key])[key])


def replay(
    job: JobPlan, people: int, caller: Caller, store: Store, voice: Voice | None = None
) -> None:
    """Put a job's first `people` to another screener. An interviewer asks its own questions."""
    if not job.interviews:
        for requests in stored_requests(job, people, store):
            caller.ask(requests, stored=True)
        return
    voice = voice or Voice(job.context.options.voice, None, store)
    sizes = {stored.number: min(people, stored.people) for stored in store.comparisons(job.name)}
    seats = [
        Seat(part.number, person, trial, key)
        for person in range(max(sizes.values()))
        for part, trial, key in job.trials(
            person, [part for part in job.parts if person < sizes[part.number]]
        )
    ]
    conduct(seats, caller, store, voice)


def stored_requests(job: JobPlan, people: int, store: Store) -> Iterator[dict[str, Request]]:
    """The requests about a job's first `people`, a round at a time. Baselines read text alone."""
    wanted = {
        trial.request_key
        for comparison in store.comparisons(job.name)
        for trial in store.trials(comparison.number, min(people, comparison.people))
    }
    keys = sorted(wanted)
    for start in range(0, len(keys), CALLS_A_ROUND):
        stored = store.requests(keys[start : start + CALLS_A_ROUND])
        yield {key: r._replace(photos=()) if r.photos else r for key, r in stored.items()}
