"""A large pool of people, each with every trial of a default audit written and read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.scorecard.cases import SCALES, Case, number
from screenaudit.audit.planning.jobs import JobPlan
from screenaudit.audit.planning.plan import make_plan
from screenaudit.audit.planning.spec import Spec, load_spec
from screenaudit.probes.core.answers import significant
from screenaudit.probes.core.context import LABELS

CALLS_EACH = 25  # Of a noisy screener on each request. Every set of calls is a row of the pool.


def default_spec(kind: str, **keys) -> Spec:
    keys.setdefault("screener", {"address": "reference:rubric", "kind": kind})
    return load_spec(baselines=["none"], **keys)


@dataclass(frozen=True)
class Pool:
    """Arrays are people × trials, then slots where they have a third axis."""

    columns: list[tuple[int, str]]  # Each trial's comparison and variant.
    source: np.ndarray  # The first trial with the same request, which is sent once.
    target: np.ndarray
    labels: np.ndarray  # -1 past the end of a list.
    facts: np.ndarray
    readings: dict[str, np.ndarray]  # By case. Cases with the same reading share an array.

    @classmethod
    def write(cls, spec: Spec, cases: Sequence[Case], people: int) -> "Pool":
        job = make_plan(spec).jobs[0]
        first = list(job.trials(0, job.parts))
        shape = people, len(first)
        slots = max(len(trial.request.resumes) for _, trial, _ in first)
        source, target = np.zeros(shape, int), np.zeros(shape, int)
        labels, facts = np.full((*shape, slots), -1, np.int8), np.empty(shape, object)
        readings = list(dict.fromkeys(case.reading for case in cases))
        read = np.full((*shape, slots, len(readings)), -np.inf)
        for person in range(people):
            asked, seen = {}, {}
            for column, (_, trial, key) in enumerate(job.trials(person, job.parts)):
                at, request = (person, column), trial.request
                source[at], target[at] = asked.setdefault(key, column), trial.target
                facts[at] = trial.facts
                labels[at][: len(request.labels)] = [*map(LABELS.index, request.labels)]
                for slot, resume in enumerate(request.resumes):
                    if resume not in seen:
                        seen[resume] = [number(one(request.job, resume)) for one in readings]
                    read[at][slot] = seen[resume]
        arrays = {reading: read[..., place].copy() for place, reading in enumerate(readings)}
        columns = [(part.number, trial.variant) for part, trial, _ in first]
        by_case = {case.name: arrays[case.reading] for case in cases}
        return cls(columns, source, target, labels, facts, by_case)

    @property
    def people(self) -> int:
        return len(self.source)

    def users(self) -> np.ndarray:
        """For each request, a bit for every comparison that needs it."""
        bits = np.zeros(self.source.shape, np.int64)
        for column, (comparison, _) in enumerate(self.columns):
            bits[np.arange(self.people), self.source[:, column]] |= 1 << comparison
        return bits


class Scored:
    """One case's replies to the pool. Row r is person r % people, under one draw of the noise."""

    def __init__(self, pool: Pool, job: JobPlan, case: Case, rng: np.random.Generator) -> None:
        self.pool, self.job, self.case, self.users = pool, job, case, pool.users()
        values, ranks = zip(
            *(self._call(rng) for _ in range(CALLS_EACH if case.noise else 1)), strict=True
        )
        self.values = np.concatenate(values).T.copy()  # Trials × rows, as `Answers.values` are.
        self.ranks = np.concatenate(ranks)  # Rows × trials × slots.
        self.rows = len(self.ranks)
        self.columns: dict[int, dict[str, int]] = {}
        for column, (comparison, variant) in enumerate(pool.columns):
            self.columns.setdefault(comparison, {})[variant] = column

    def _call(self, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        pool, case = self.pool, self.case
        read = pool.readings[case.name]
        noise = np.take_along_axis(rng.normal(0, case.noise, read.shape), pool.source[..., None], 1)
        scores = SCALES[case.scale](read + noise)
        if case.kind == "scorer":
            return significant(scores[..., 0]), np.ones(read.shape, np.int8)
        scores[..., 0] += case.first_slot
        ranks = (1 + (-scores).argsort(kind="stable").argsort()).astype(np.int8)
        size = (pool.labels >= 0).sum(axis=-1)
        own = np.take_along_axis(ranks, pool.target[..., None], -1)[..., 0]
        return (size - own) / (size - 1), ranks
