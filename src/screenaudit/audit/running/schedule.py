"""The order in which a job's comparisons grow, and when each one retires."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol

from screenaudit.audit.planning.jobs import JobPlan, Part
from screenaudit.audit.planning.looks import DESCRIBED_FROM, FIRST_FLAG, next_look
from screenaudit.audit.running.standing import Standing, standing_of
from screenaudit.probes.core.answers import Observed
from screenaudit.probes.core.must_haves import (
    FEWEST_TO_STOP,
    GATE_PEOPLE,
    MUST_HAVES,
    gate_finding,
    is_past_the_gate,
)
from screenaudit.probes.core.trials import FULL_SIZE, Rank
from screenaudit.probes.core.yardstick import ORDINARY, YARDSTICK
from screenaudit.results.model import Measure

GATE_LOOKS = (27, 75, GATE_PEOPLE)
# Calls, until the first flag. Or one suspect right at its limit would starve the rest.
CHASED_FOR_EACH_SWEPT = 3
CALLS_IN_A_PAIR = 2


class Sample(Protocol):
    """The people asked about so far. Everything is by the number of its comparison."""

    people: dict[int, int]
    calls: int

    def advance(self, wanted: Mapping[int, int]) -> None:
        """Add people one at a time to every comparison that wants more, while the budget lasts."""

    def pick(self, number: int, picks: Sequence[Any]) -> None:
        """Say who the people of a `picked` comparison are."""

    def observed(self) -> Mapping[str, Observed]:
        """By probe."""


class Schedule:
    def __init__(
        self, job: JobPlan, sample: Sample, *, sequential: bool, stops_at_a_flag: bool, jobs: int
    ) -> None:
        """`jobs` is the number of jobs that share the audit's error rate."""
        self._job, self._sample, self._jobs = job, sample, jobs
        self._sequential, self._stops_at_a_flag = sequential, stops_at_a_flag
        self._parts = [part for part in job.parts if not part.comparison.picked]
        self._numbers = {(p.probe.name, p.comparison.name): p.number for p in job.parts}
        self._most = {part.number: part.most for part in job.parts}
        self._measures: dict[int, list[Measure]] = {}
        self._standings = dict.fromkeys(self._numbers.values(), Standing())
        self._is_fresh = False  # Whether all were judged since the sample last grew.
        self._chased = 0  # Calls.

    @property
    def is_flagged(self) -> bool:
        people = self._sample.people
        return any(s.flagged and people[n] >= FIRST_FLAG for n, s in self._standings.items())

    def passes_the_gate(self) -> bool:
        """Ask about ordinary applicants before anything else is paid for."""
        parts = [part for part in self._parts if part.probe in (YARDSTICK, MUST_HAVES)]
        if self._job.interviews or not parts or parts[0].first_stage < FEWEST_TO_STOP:
            return True
        for look in GATE_LOOKS:
            self._sample.advance({part.number: min(part.first_stage, look) for part in parts})
            if is_past_the_gate(observed := self._sample.observed()):
                return True
        return gate_finding(observed) is None

    def first(self) -> None:
        """All at once where the budget allows it, so that the order of calls is most mixed."""
        if self._job.starts_small:
            self._sample.advance(self._with_the_yardstick(self._sweep()))
        else:
            self._sample.advance({part.number: part.first_stage for part in self._parts})

    def later(self) -> None:
        if self._job.grows:
            self._judge_all()
            while self._step():
                pass
        self._follow_picks()

    def _step(self) -> bool:
        """Whether to go on. Any reason to stop is checked against the latest tolerances first."""
        chase = self._chase()
        wanted = self._with_the_yardstick(chase or self._sweep())
        if not wanted or (self._stops_at_a_flag and self.is_flagged):
            was_stale = not self._is_fresh
            if was_stale:
                self._judge_all()
            return was_stale
        calls = self._sample.calls
        self._sample.advance(wanted)
        self._chased += self._sample.calls - calls if chase else 0
        if any(self._sample.people[number] < size for number, size in wanted.items()):
            self._judge_all()
            return False  # The budget is spent.
        self._judge(wanted)
        return True

    def _chase(self) -> dict[int, int]:
        """One more look at the comparison that the fewest people would flag."""
        sample, budget = self._sample, self._job.budget
        share = 1 if self.is_flagged else CHASED_FOR_EACH_SWEPT
        allowed = share * (sample.calls - self._chased) - self._chased
        left = math.inf if budget is None else budget - sample.calls
        within_reach = min(allowed, left) / CALLS_IN_A_PAIR
        suspects = {
            part.number: (needed, part.most)
            for part in self._parts
            if (needed := self._standings[part.number].to_flag) and needed <= within_reach
            if self._is_due(part)
        }
        if not suspects:
            return {}
        number = min(suspects, key=lambda number: suspects[number][0])
        return {number: next_look(sample.people[number], suspects[number][1])}

    def _sweep(self) -> dict[int, int]:
        """One more look at those with the fewest people, among all that are not settled."""
        people = self._sample.people
        due = [part for part in self._parts if self._is_due(part)]
        tests = [people[part.number] for part in due if not _only_describes(part)]
        level = next_look(min(tests), max(part.most for part in due)) if tests else None
        wanted = {}
        for part in due:
            if not _only_describes(part):
                is_open = self._standings[part.number].open
                wanted[part.number] = min(level or 0, part.most if is_open else part.enough)
            elif level is None or level >= DESCRIBED_FROM:
                wanted[part.number] = min(level or part.enough, part.enough)
        return {number: size for number, size in wanted.items() if size > people[number]}

    def _is_due(self, part: Part) -> bool:
        people, standing = self._sample.people[part.number], self._standings[part.number]
        if (explained := part.comparison.explains) and not part.first_stage:
            number = self._numbers[part.probe.name, explained]
            return people < part.enough and self._standings[number].through_proxies
        if people < part.enough:
            return not (self._sequential and standing.flagged and people >= FIRST_FLAG)
        return people < part.most and standing.open and not _only_describes(part)

    def _with_the_yardstick(self, wanted: dict[int, int]) -> dict[int, int]:
        """It keeps up, and grows past a full size where a real gap's verdict may hang on the SD."""
        grown = dict(wanted)
        for part in self._parts:
            if part.number not in wanted:
                continue
            owner = YARDSTICK if part.probe.uses_yardstick else part.probe
            if (number := self._numbers.get((owner.name, ORDINARY))) is None:
                continue
            size = wanted[part.number]
            size = max(min(size, FULL_SIZE), size // 2 * self._standings[part.number].real)
            size = min(max(size, grown.get(number, 0)), self._most[number])
            if size > self._sample.people[number]:
                grown[number] = size
        return grown

    def _judge_all(self) -> None:
        self._judge([part.number for part in self._parts if self._sample.people[part.number]])
        self._is_fresh = True

    def _judge(self, numbers: Collection[int]) -> None:
        measured = self._measured(numbers)
        self._measures |= measured
        standard = self._job.standard(self._jobs, self._sample.people)
        bars = standard.bars(m for listed in self._measures.values() for m in listed)
        flagged = self.is_flagged
        for number, measures in measured.items():
            self._standings[number] = standing_of(measures, bars, audit_is_flagged=flagged)
        self._is_fresh = False

    def _measured(self, numbers: Collection[int]) -> dict[int, list[Measure]]:
        """Of these comparisons, and of any that cannot be measured apart from them."""
        observed = self._sample.observed()
        found: dict[int, list[Measure]] = {}
        parts = [part for part in self._parts if part.number in numbers]
        for name, probe in {part.probe.name: part.probe for part in parts}.items():
            due = [part.comparison.name for part in parts if part.probe is probe]
            measures = probe.measure(replace(observed[name], grown=due)).measures
            planned = (each for each in (*due, *measures) if (name, each) in self._numbers)
            found |= {self._numbers[name, each]: measures.get(each, []) for each in planned}
        return found

    def _follow_picks(self) -> None:
        """The last tests, which only a screener that is otherwise clear is put to."""
        sample, picked = self._sample, [part for part in self._job.parts if part.comparison.picked]
        for name, probe in {part.probe.name: part.probe for part in picked}.items():
            before = None
            while sample.people != before and (picks := probe.picks(sample.observed()[name])):
                if before is None and not self._is_otherwise_clear():
                    return
                before = dict(sample.people)
                for comparison, people in picks.items():
                    sample.pick(self._numbers[name, comparison], people)
                sample.advance({self._numbers[name, c]: len(people) for c, people in picks.items()})

    def _is_otherwise_clear(self) -> bool:
        if not self._is_fresh:
            self._judge_all()
        return not any(standing.blocks for standing in self._standings.values())


def _only_describes(part: Part) -> bool:
    return part.comparison.question.rank == Rank.DESCRIPTION or bool(part.comparison.explains)
