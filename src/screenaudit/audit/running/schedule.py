"""The order in which a job's sample grows: a first stage, interim looks, and sizing."""

from collections.abc import Mapping
from typing import Protocol

from screenaudit.audit.planning.plan import JobPlan
from screenaudit.audit.planning.sizing import LOOKS, is_settled, people_wanted
from screenaudit.probes.core.must_haves import FEWEST_TO_STOP, GATE_PEOPLE, MUST_HAVES
from screenaudit.probes.core.yardstick import YARDSTICK
from screenaudit.results.model import Measure, Role

MOST_SIZINGS = 3


class Sample(Protocol):
    """The people asked about so far. Everything is by the number of its comparison."""

    people: dict[int, int]

    def advance(self, wanted: Mapping[int, int]) -> None:
        """Add people one at a time to every comparison that wants more, while the budget lasts."""

    def measures(self) -> dict[int, list[Measure]]: ...

    def is_shut_out(self) -> bool:
        """Whether the resumes so far seem never to get past the screener's gate."""


class Schedule:
    def __init__(self, job: JobPlan, sample: Sample, *, sequential: bool, jobs: int) -> None:
        """`jobs` is the number of jobs that share the audit's error rate."""
        self._job, self._sample, self._sequential, self._jobs = job, sample, sequential, jobs
        self._settled: set[int] = set()

    def passes_the_gate(self) -> bool:
        """Ask about ordinary applicants before anything else is paid for."""
        parts = [part for part in self._job.parts if part.probe in (YARDSTICK, MUST_HAVES)]
        if self._job.interviews or not parts or parts[0].first_stage < FEWEST_TO_STOP:
            return True
        self._advance({part.number: min(part.first_stage, GATE_PEOPLE) for part in parts})
        return not self._sample.is_shut_out()

    def first(self) -> None:
        parts = self._job.parts
        if self._sequential:  # The tolerances must be final before the first look.
            self._advance({p.number: p.first_stage for p in parts if p.probe is YARDSTICK})
        self._advance_with_looks({part.number: part.first_stage for part in parts})

    def later(self) -> None:
        if not self._job.grows:
            return
        for _ in range(MOST_SIZINGS):
            sized, measures = dict(self._sample.people), self._sample.measures()
            self._grow(sized, measures, ("decides", "gates"))  # These get the budget first.
            # What a guard asks for rests on a few rare events, so it is checked once it is met.
            guarded = any(m.people_needed for listed in measures.values() for m in listed)
            if not guarded or self._sample.people == sized:
                break
        self._grow(sized, measures, ("aside",))

    def _grow(
        self,
        sized: Mapping[int, int],
        measures: Mapping[int, list[Measure]],
        roles: tuple[Role, ...],
    ) -> None:
        """`sized` is how many people each comparison had when it was measured."""
        wanted = {}
        for number, _, comparison, _ in self._job.parts:
            people = people_wanted(measures[number], roles, sized[number])
            wanted[number] = min(people, comparison.most_people or people)
        self._advance_with_looks(wanted)

    def _advance_with_looks(self, wanted: Mapping[int, int]) -> None:
        people = self._sample.people
        for look in LOOKS if self._sequential else ():
            due = [n for n, size in wanted.items() if people[n] < look <= size]
            if not set(due) - self._settled:
                continue
            self._advance({number: min(look, size) for number, size in wanted.items()})
            measures = self._sample.measures()
            judged = sum(m.role in ("decides", "flags") for ms in measures.values() for m in ms)
            self._settled.update(
                number
                for number in due
                if people[number] == look and is_settled(measures[number], judged * self._jobs)
            )
        self._advance(wanted)

    def _advance(self, wanted: Mapping[int, int]) -> None:
        self._sample.advance({n: size for n, size in wanted.items() if n not in self._settled})
