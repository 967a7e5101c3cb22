"""One audit of people drawn from the pool.

Only writing resumes and calling the screener are replaced. Sizing, measures, guards, findings and
the verdict are the product's own.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from benchmarks.scorecard.pool import Scored
from screenaudit.audit.analysis.findings import find
from screenaudit.audit.measuring import measure_answers
from screenaudit.audit.planning.jobs import Part
from screenaudit.audit.planning.sizing import FINAL_SHARE
from screenaudit.audit.running.schedule import Schedule
from screenaudit.estimators.verdicts import judge, overall_verdict
from screenaudit.exchange import Outcome, Request
from screenaudit.probes.core.answers import Answers
from screenaudit.probes.core.trials import Observation
from screenaudit.results.model import Measure, Verdict

PEOPLE_A_STEP = 1_000


class Audit(NamedTuple):
    verdict: Verdict
    calls: int
    measures: list[Measure]


def audit(scored: Scored, rows: np.ndarray) -> Audit:
    """`rows` are the pool's rows that stand for the audit's first person, its second, and so on."""
    sample, sequential = _Sample(scored, rows), scored.case.sequential
    schedule = Schedule(scored.job, sample, sequential=sequential, jobs=1)
    # No planted screener shuts the resumes out, and the check changes no later step.
    schedule.first()
    schedule.later()
    measured = [measure for listed in sample.measures().values() for measure in listed]
    judged = judge(measured, alpha_share=FINAL_SHARE if sequential else 1)
    return Audit(overall_verdict(judged, find(judged, lower_is_better=False)), sample.calls, judged)


class _Sample:
    def __init__(self, scored: Scored, rows: np.ndarray) -> None:
        self._scored, self._rows = scored, rows
        self.people = {part.number: 0 for part in scored.job.parts}
        self.calls = 0
        self._seen, self._measures = dict(self.people), {number: [] for number in self.people}

    def advance(self, wanted: Mapping[int, int]) -> None:
        scored, people = self._scored, self.people
        wanted = {number: size for number, size in wanted.items() if size > people[number]}
        reached = min((people[number] for number in wanted), default=0)
        while reached < max(wanted.values(), default=0):
            step = np.arange(reached, min(reached + PEOPLE_A_STEP, len(self._rows)))
            users = scored.users[self._rows[step] % scored.pool.people]
            had = _comparisons_with(step, people)
            fresh = (users & had == 0) & (users & _comparisons_with(step, wanted) != 0)
            spent = self.calls + fresh.sum(axis=1).cumsum()
            affordable = int((spent <= scored.job.budget).sum())
            self.calls = int(spent[affordable - 1]) if affordable else self.calls
            reached += affordable
            if affordable < PEOPLE_A_STEP:
                break
        people |= {n: max(people[n], min(size, reached)) for n, size in wanted.items()}

    def measures(self) -> dict[int, list[Measure]]:
        job = self._scored.job
        # The slow probes of list order stand alone, so they are measured again only on growing.
        grown = {p.probe.name for p in job.parts if self.people[p.number] > self._seen[p.number]}
        parts = [p for p in job.parts if p.probe.uses_yardstick or p.probe.name in grown]
        answers: dict[str, dict[str, Answers]] = {}
        for part in parts:
            drawn = _Drawn(self._scored, part, self._rows[: self.people[part.number]])
            answers.setdefault(part.probe.name, {})[part.comparison.name] = drawn
        measured = measure_answers(answers, job.context.options, _blank_request, set()).by_probe
        self._seen = dict(self.people)
        self._measures = self._measures | {
            number: measured[probe.name].measures.get(comparison.name, [])
            for number, probe, comparison, _ in parts
        }
        return self._measures


def _comparisons_with(persons: np.ndarray, sizes: Mapping[int, int]) -> np.ndarray:
    return sum((persons < size) << number for number, size in sizes.items())[:, None]


def _blank_request(size: str) -> Request:
    """Only the report's examples read a request."""
    return Request("", ("",) * int(size), ("",) * int(size))


class _Drawn(Answers):
    """Answers read straight from the pool's arrays. Observations are made only on demand."""

    def __init__(self, scored: Scored, part: Part, rows: np.ndarray) -> None:
        columns = scored.columns[part.number]
        values = {variant: scored.values[column][rows] for variant, column in columns.items()}
        self.__dict__.update(
            facts=part.comparison.facts,
            people=len(rows),
            kind=scored.case.kind,
            sign=1,
            values=values,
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
