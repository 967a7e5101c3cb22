"""Writing, storing and sending one job's trials.

Each step follows from the seed and the stored replies, so a resumed audit retraces an unbroken one.
"""

from collections.abc import Callable, Iterator, Mapping

from screenaudit.audit.measuring import JobMeasures, measure_job
from screenaudit.audit.planning.plan import JobPlan
from screenaudit.audit.running.caller import Caller
from screenaudit.audit.running.interviews import Seat, conduct
from screenaudit.audit.running.schedule import Schedule
from screenaudit.audit.running.voice import Voice
from screenaudit.evidence.store import Store, StoredComparison, StoredTrial
from screenaudit.exchange import Request
from screenaudit.probes.core.must_haves import gate_finding
from screenaudit.results.model import Measure

CALLS_A_ROUND = 8_000  # Shuffled together, and held in memory together.


class Sampler:
    def __init__(
        self,
        job: JobPlan,
        caller: Caller,
        store: Store,
        *,
        sequential: bool,
        jobs: int,
        on_round: Callable[[int], None] = lambda _: None,
        voice: Voice | None = None,
    ) -> None:
        """`on_round` is told about how many calls are left in this stage, before each round.

        `jobs` is the number of jobs that share the audit's error rate. Without a `voice`, an LLM
        that speaks for interviewees gives only its stored replies.
        """
        self._job, self._caller, self._store = job, caller, store
        self._sequential, self._jobs, self._on_round = sequential, jobs, on_round
        self.people = {part.number: 0 for part in job.parts}
        self._voice = voice or Voice(job.context.options.voice, None, store)
        self._keys: set[str] = set()
        self._turns: set[str] = set()  # The requests of the interviews held so far.
        self._calls = 0  # An interview not yet held counts as the longest that it could be.

    def collect(self) -> None:
        schedule = Schedule(self._job, self, sequential=self._sequential, jobs=self._jobs)
        if not schedule.passes_the_gate():
            return
        schedule.first()
        self._caller.require_usable_replies()
        schedule.later()

    def advance(self, wanted: Mapping[int, int]) -> None:
        job, people = self._job, self.people
        parts = [part for part in job.parts if people[part.number] < wanted.get(part.number, 0)]
        sets_left = sum(wanted[part.number] - people[part.number] for part in parts)
        sets = 0
        seats: list[Seat] = []
        requests: dict[str, Request] = {}
        while parts:
            person = min(people[part.number] for part in parts)
            due = [part for part in parts if people[part.number] == person]
            made = list(job.trials(person, due))
            fresh = {key: trial.request for _, trial, key in made if key not in self._keys}
            if job.budget is not None and self._calls + len(fresh) * job.calls_each > job.budget:
                if not (job.interviews and seats):
                    break
                self._send(seats, requests, calls_after=0)  # Short interviews leave room for more.
                sets, seats, requests = 0, [], {}
                continue
            self._keys.update(fresh)
            self._calls += len(fresh) * job.calls_each
            requests |= fresh
            seats += [Seat(part.number, person, trial, key) for part, trial, key in made]
            for part in due:
                people[part.number] += 1
            sets, sets_left = sets + len(due), sets_left - len(due)
            parts = [part for part in parts if people[part.number] < wanted[part.number]]
            if (calls := len(requests) * job.calls_each) >= CALLS_A_ROUND:
                self._send(seats, requests, calls_after=round(sets_left * calls / sets))
                sets, seats, requests = 0, [], {}
        self._send(seats, requests, calls_after=0)

    def _send(self, seats: list[Seat], requests: dict[str, Request], *, calls_after: int) -> None:
        job = self._job
        if not job.interviews:  # Whose trials are stored turn by turn.
            self._store.add_trials(
                StoredTrial(number, person, trial.variant, key, trial.target, trial.facts)
                for number, person, trial, key in seats
            )
        self._store.set_comparisons(
            StoredComparison(job.name, probe.name, c.name, number, self.people[number], c.facts)
            for number, probe, c, _ in job.parts
        )
        if job.budget is not None:
            calls_after = min(calls_after, job.budget - self._calls)
        if job.interviews:
            self._turns |= conduct(
                seats,
                self._caller,
                self._store,
                self._voice,
                on_turn=lambda calls: self._on_round(calls + calls_after),
            )
            self._calls = len(self._turns)
            return
        self._on_round(sum(key not in self._caller.outcomes for key in requests) + calls_after)
        self._caller.ask(requests)

    def measures(self) -> dict[int, list[Measure]]:
        measured = self._measured().by_probe
        return {
            number: measured[probe.name].measures.get(comparison.name, [])
            for number, probe, comparison, _ in self._job.parts
        }

    def is_shut_out(self) -> bool:
        return gate_finding(self._measured().observed) is not None

    def _measured(self) -> JobMeasures:
        job, caller = self._job, self._caller
        return measure_job(
            self._store, job.name, job.context.options, caller.settings, caller.outcomes
        )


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
