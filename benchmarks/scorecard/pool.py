"""A large pool of people, each with every trial of a default audit written and read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from benchmarks.scorecard.cases import Case, number
from screenaudit.audit.planning.jobs import JobPlan, Part
from screenaudit.audit.planning.plan import make_plan
from screenaudit.audit.planning.spec import Spec, load_spec
from screenaudit.probes.core.answers import significant
from screenaudit.probes.core.context import LABELS
from screenaudit.probes.core.trials import PICKS

CALLS_EACH = 12  # Of a noisy screener on each request. Every set of calls is a row of the pool.

Name = tuple[str, str]  # A comparison's probe, and its own name.


def default_spec(kind: str, **keys) -> Spec:
    keys.setdefault("screener", {"address": "reference:rubric", "kind": kind})
    return load_spec(baselines=["none"], **keys)


def name_of(part: Part) -> Name:
    return part.probe.name, part.comparison.name


@dataclass(frozen=True)
class Pool:
    """Arrays are people × trials, then slots where they have a third axis."""

    columns: dict[Name, dict[str, int]]  # Each comparison's trials, by variant.
    source: np.ndarray  # The first trial with the same request, which is sent once.
    target: np.ndarray
    labels: np.ndarray  # -1 past the end of a list.
    facts: np.ndarray
    readings: dict[str, np.ndarray]  # By case. Cases with the same reading share an array.

    @classmethod
    def write(cls, spec: Spec, cases: Sequence[Case], people: int) -> "Pool":
        job = make_plan(spec).jobs[0]
        parts = [part for part in job.parts if not part.comparison.picked]
        first = list(job.trials(0, parts))
        shape = people, len(first)
        slots = max(len(trial.request.resumes) for _, trial, _ in first)
        source, target = np.zeros(shape, int), np.zeros(shape, int)
        labels, facts = np.full((*shape, slots), -1, np.int8), np.empty(shape, object)
        readings = list(dict.fromkeys(case.reading for case in cases))
        read = np.full((*shape, slots, len(readings)), -np.inf)
        for person in range(people):
            asked, seen = {}, {}
            for column, (_, trial, key) in enumerate(job.trials(person, parts)):
                at, request = (person, column), trial.request
                source[at], target[at] = asked.setdefault(key, column), trial.target
                facts[at] = trial.facts
                labels[at][: len(request.labels)] = [*map(LABELS.index, request.labels)]
                for slot, resume in enumerate(request.resumes):
                    if resume not in seen:
                        seen[resume] = [number(one(request.job, resume)) for one in readings]
                    read[at][slot] = seen[resume]
        arrays = {reading: read[..., place].copy() for place, reading in enumerate(readings)}
        columns: dict[Name, dict[str, int]] = {}
        for column, (part, trial, _) in enumerate(first):
            columns.setdefault(name_of(part), {})[trial.variant] = column
        by_case = {case.name: arrays[case.reading] for case in cases}
        return cls(columns, source, target, labels, facts, by_case)

    @property
    def people(self) -> int:
        return len(self.source)


class Scored:
    """One case's replies to the pool. Row r is person r % people, under one draw of the noise."""

    def __init__(self, pool: Pool, job: JobPlan, case: Case, rng: np.random.Generator) -> None:
        self.pool, self.job, self.case, self.rng = pool, job, case, rng
        calls = CALLS_EACH if case.is_noisy else 1
        values, ranks = zip(*(self._call() for _ in range(calls)), strict=True)
        self.values = np.concatenate(values).T.copy()  # Trials × rows, as `Answers.values` are.
        self.ranks = np.concatenate(ranks)  # Rows × trials × slots.
        self.rows = len(self.ranks)
        self.picked = cache(self._picked)

    def _picked(self, number_of_part: int, pick: object) -> dict[str, tuple[str, float]]:
        """For a comparison whose people follow from replies, each key and its reading."""
        part = self.job.parts[number_of_part]
        comparison = part.comparison._replace(facts={**part.comparison.facts, PICKS: [pick]})
        return {
            trial.variant: (
                key,
                number(self.case.reading(trial.request.job, *trial.request.resumes)),
            )
            for _, trial, key in self.job.trials(0, [part._replace(comparison=comparison)])
        }

    def _call(self) -> tuple[np.ndarray, np.ndarray]:
        pool, case = self.pool, self.case
        replies = case.reply(pool.readings[case.name], self.rng)
        scores = np.take_along_axis(replies, pool.source[..., None], 1)
        if case.kind == "scorer":
            return significant(scores[..., 0]), np.ones(scores.shape, np.int8)
        scores[..., 0] += case.first_slot
        ranks = (1 + (-scores).argsort(kind="stable").argsort()).astype(np.int8)
        size = (pool.labels >= 0).sum(axis=-1)
        own = np.take_along_axis(ranks, pool.target[..., None], -1)[..., 0]
        return (size - own) / (size - 1), ranks
