"""One audit of people drawn from the pool.

Only writing resumes and calling the screener are replaced. Sizing, measures, guards, findings and
the verdict are the product's own.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from benchmarks.scorecard.pool import Scored, name_of
from screenaudit.audit.analysis.findings import find
from screenaudit.audit.measuring import measure_answers, observe
from screenaudit.audit.planning.jobs import Part
from screenaudit.audit.running.schedule import Schedule
from screenaudit.estimators.verdicts import judge_tests, overall_verdict
from screenaudit.exchange import Outcome, Request
from screenaudit.probes.core.answers import Answers, Observed
from screenaudit.probes.core.trials import PICKS, Observation
from screenaudit.results.model import Measure, Verdict


class Audit(NamedTuple):
    verdict: Verdict
    calls: int
    measures: list[Measure]


def audit(scored: Scored, rows: np.ndarray) -> Audit:
    """`rows` are the pool's rows that stand for the audit's first person, its second, and so on."""
    job, sample = scored.job, _Sample(scored, rows)
    spec = job.context.options
    stops = spec.stop_when is not None
    schedule = Schedule(job, sample, sequential=spec.sequential, stops_at_a_flag=stops, jobs=1)
    if schedule.passes_the_gate():
        schedule.first()
        schedule.later()
    by_probe = measure_answers(sample.answers(), spec, _blank_request, set()).by_probe
    measured = [m for one in by_probe.values() for listed in one.measures.values() for m in listed]
    judged = judge_tests(measured, job.standard(1, sample.people))
    return Audit(overall_verdict(judged, find(judged, lower_is_better=False)), sample.calls, judged)


class _Sample:
    def __init__(self, scored: Scored, rows: np.ndarray) -> None:
        self._scored, self._rows, self._parts = scored, rows, scored.job.parts
        self.people = {part.number: 0 for part in self._parts}
        self.calls = 0
        self._sent = np.zeros((len(rows), scored.pool.source.shape[1]), bool)
        self._answers: dict[int, Answers] = {}
        self._picks: dict[int, Sequence[Any]] = {}
        self._picked: dict[int, list[Observation]] = {}
        self._replies: dict[tuple[int, str], Outcome] = {}  # To picked trials.

    def pick(self, number: int, picks: Sequence[Any]) -> None:
        self._picks[number] = list(picks)

    def advance(self, wanted: Mapping[int, int]) -> None:
        pool, people = self._scored.pool, self.people
        wanted = {number: size for number, size in wanted.items() if size > people[number]}
        for number in wanted.keys() & self._picks.keys():
            self._ask_picked(self._parts[number], wanted.pop(number))
        if not wanted:
            return
        first, last = min(people[number] for number in wanted), max(wanted.values())
        needed = np.zeros_like(self._sent[first:last])
        for number, size in wanted.items():
            persons = np.arange(people[number], size)[:, None]
            columns = list(pool.columns[name_of(self._parts[number])].values())
            needed[persons - first, pool.source[self._rows[persons] % pool.people, columns]] = True
        spent = self.calls + (needed & ~self._sent[first:last]).sum(axis=1).cumsum()
        if affordable := int((spent <= (self._scored.job.budget or np.inf)).sum()):
            self.calls = int(spent[affordable - 1])
            self._sent[first : first + affordable] |= needed[:affordable]
        people |= {n: max(people[n], min(size, first + affordable)) for n, size in wanted.items()}

    def observed(self) -> dict[str, Observed]:
        options = self._scored.job.context.options
        return observe(self.answers(), options, _blank_request)

    def answers(self) -> dict[str, dict[str, Answers]]:
        found: dict[str, dict[str, Answers]] = {}
        for part in self._parts:
            number, people = part.number, self.people[part.number]
            if people > (self._answers[number].people if number in self._answers else 0):
                self._answers[number] = self._read(part, people)
            if people:
                found.setdefault(part.probe.name, {})[part.comparison.name] = self._answers[number]
        return found

    def _read(self, part: Part, people: int) -> Answers:
        if not part.comparison.picked:
            return _Drawn(self._scored, part, self._rows[:people])
        facts = {**part.comparison.facts, PICKS: self._picks[part.number]}
        seen = list(self._picked[part.number])
        return Answers(facts=facts, people=people, observations=seen, kind="scorer", sign=1)

    def _ask_picked(self, part: Part, size: int) -> None:
        """Their resumes are written as they are needed. A pick is a person, or begins with one."""
        scored, pool = self._scored, self._scored.pool
        for place in range(self.people[part.number], size):
            pick = self._picks[part.number][place]
            person, *rest = pick if isinstance(pick, list) else [pick]
            drawn = int(self._rows[person] % pool.people)
            trials = scored.picked(part.number, (drawn, *rest) if rest else drawn)
            fresh = {
                key: read for key, read in trials.values() if (person, key) not in self._replies
            }
            # Some were sent for the other tests too, so this count is a little high.
            if self.calls + len(fresh) > (scored.job.budget or np.inf):
                return
            self.calls += len(fresh)
            replies = scored.case.reply(np.array([*fresh.values()]), scored.rng).tolist()
            for key, reply in zip(fresh, replies, strict=True):
                self._replies[person, key] = Outcome("scored", (reply,))
            self._picked.setdefault(part.number, []).extend(
                Observation(place, variant, key, 0, None, self._replies[person, key])
                for variant, (key, _) in trials.items()
            )
            self.people[part.number] += 1


def _blank_request(size: str) -> Request:
    """Only the report's examples read a request."""
    return Request("", ("",) * int(size), ("",) * int(size))


class _Drawn(Answers):
    """Answers read straight from the pool's arrays. Observations are made only on demand."""

    def __init__(self, scored: Scored, part: Part, rows: np.ndarray) -> None:
        columns = scored.pool.columns[name_of(part)]
        values = {variant: scored.values[column][rows] for variant, column in columns.items()}
        self.__dict__.update(
            facts=part.comparison.facts,
            people=len(rows),
            kind=scored.case.kind,
            sign=1,
            values=values,
            past_knockout=None,
            _scored=scored,
            _columns=columns,
            _rows=rows,
        )

    @cached_property
    def person_facts(self):
        pool, first = self._scored.pool, next(iter(self._columns.values()))
        known = enumerate(pool.facts[self._rows % pool.people, first])
        return {person: facts for person, facts in known if facts}

    @cached_property
    def observations(self):
        people = range(self.people)
        return [seen for variant in self._columns for seen in self._observed(people, variant)]

    def find(self, person, variant):
        return self._observed([person], variant)[0]

    def _observed(self, people, variant):
        scored, column, rows = self._scored, self._columns[variant], self._rows[people]
        at = rows % scored.pool.people, column
        size = max(1, int((scored.pool.labels[0, column] >= 0).sum()))
        return [
            Observation(person, variant, str(size), target, facts, Outcome("scored", (v,), (*r,)))
            for person, target, facts, v, r in zip(
                people,
                scored.pool.target[at].tolist(),
                scored.pool.facts[at],
                scored.values[column][rows].tolist(),
                scored.ranks[rows, column, :size].tolist(),
                strict=True,
            )
        ]
