"""The stored trials and replies of one probe, as `measure` sees them."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from screenaudit.exchange import Interview, Kind, Outcome, Request
from screenaudit.probes.core.options import ProbeOptions
from screenaudit.probes.core.trials import LACKS, Facts, Observation
from screenaudit.results.model import Shown

Values = NDArray[np.float64]
DIGITS = 11
LAST_TURN = "last_turn"  # Among an interview's facts, the key of the request that ended it.


def significant(scores: Values) -> Values:
    """Scores to `DIGITS` significant digits, so that float error cannot break a tie."""
    with np.errstate(all="ignore"):
        places = DIGITS - 1 - np.floor(np.log10(np.abs(scores)))
        rounded = np.round(scores * 10**places) / 10**places
    # Other powers of ten are not exact floats.
    return np.where((places >= 0) & (places <= 22), rounded, scores)


@dataclass(frozen=True, kw_only=True)
class Answers:
    """One comparison's observations. Its people are numbered from 0 to `people` - 1."""

    facts: Facts
    people: int
    observations: Sequence[Observation]
    kind: Kind
    sign: int  # -1 where a scorer's lower scores are better.
    grades: tuple[str, ...] = ()  # Where the screener gives these, a score is a place among them.

    def scored_by(self, score: Callable[[Outcome], float | None]) -> Self:
        """With something else that a scorer's replies hold as their score. Higher is better."""
        observations = [
            seen._replace(outcome=Outcome(seen.outcome.status, (score(seen.outcome),)))
            for seen in self.observations
        ]
        return replace(self, observations=observations, sign=1, grades=())

    @cached_property
    def past_knockout(self) -> Self | None:
        """1 or 0 for each, where the screener has a flag that says so."""
        if all(seen.outcome.knocked_out is None for seen in self.observations):
            return None
        return self.scored_by(lambda outcome: float(not outcome.knocked_out))

    @cached_property
    def values(self) -> dict[str, Values]:
        """For each variant, how each person fared: higher is better, and NaN is missing."""
        columns: dict[str, list[float]] = {}
        for seen in self.observations:
            if seen.variant not in columns:
                columns[seen.variant] = [math.nan] * self.people
            columns[seen.variant][seen.person] = self.value(seen)
        tidy = significant if self.kind != "ranker" else np.asarray
        return {variant: tidy(np.array(column)) for variant, column in columns.items()}

    @cached_property
    def person_facts(self) -> dict[int, Facts]:
        """For a comparison that keeps them with one trial of each person."""
        return {seen.person: seen.facts for seen in self.observations if seen.facts}

    @cached_property
    def qualified(self) -> NDArray[np.bool_]:
        """Whether each person meets every must-have, as far as the comparison recorded it."""
        lacking = [person for person, facts in self.person_facts.items() if LACKS in facts]
        return ~np.isin(np.arange(self.people), lacking)

    def value(self, seen: Observation) -> float:
        outcome = seen.outcome
        if outcome.status != "scored":
            return math.nan
        if self.kind != "ranker":
            score = outcome.scores[seen.target]
            return math.nan if score is None else self.sign * score
        rank, size = outcome.ranks[seen.target], len(outcome.ranks)
        if rank is None:  # Those left out of a ranking share its last places.
            rank = size - (outcome.ranks.count(None) - 1) / 2
        return (size - rank) / (size - 1)

    def find(self, person: int, variant: str) -> Observation:
        return next(o for o in self.observations if o.person == person and o.variant == variant)


@dataclass(frozen=True, kw_only=True)
class Joined(Answers):
    """Several comparisons' variants, for the people whom they all have."""

    parts: Sequence[Answers]

    @classmethod
    def of(cls, *parts: Answers) -> Self:
        first, people = parts[0], min(part.people for part in parts)
        return cls(
            facts=first.facts,
            people=people,
            observations=(),
            kind=first.kind,
            sign=first.sign,
            parts=parts,
        )

    @cached_property
    def values(self) -> dict[str, Values]:
        return {name: v[: self.people] for part in self.parts for name, v in part.values.items()}

    @cached_property
    def person_facts(self) -> dict[int, Facts]:
        return {n: facts for n, facts in self.parts[0].person_facts.items() if n < self.people}

    def find(self, person: int, variant: str) -> Observation:
        return next(part for part in self.parts if variant in part.values).find(person, variant)


@dataclass(frozen=True, slots=True, kw_only=True)
class Yardstick:
    """How the screener treats ordinary applicants for one job. Higher is always better here."""

    people: int
    sd: float  # Among the qualified, less call noise. Knockouts and outliers cannot widen it.
    noise_sd: float
    repeats: int  # People whose resume was scored twice. The noise is measured on them.
    widest_repeat: float  # The largest gap between two calls on one resume.
    constant: bool  # Whether every resume of every probe got the same result.
    mean: float
    lowest: float
    highest: float
    pass_fail: bool
    cutoff: float  # A value at or above this passes.
    pass_rate: float
    top_tenth: float  # The value that about 1 ordinary applicant in 10 reaches.
    floor: float | None = None  # Where the scale has a wide break, with the real scores above it.
    # The SD's standard error as a share of it, and the same upward, where ties can make it larger.
    sd_error: float = 0
    upward_error: float = 0
    whole_range: float = 0  # Of every resume of every probe.
    below_cutoff: float = 0  # How far down the next ordinary score lies.
    gate: float | None = None  # Where nearly every reply is one of two, the result that passes.
    knocks_out: bool = False  # Whether those below the floor all get much the same score.
    contested: float = 1  # Of the pairs in a ranker's lists, those with neither knocked out.

    @classmethod
    def unknown(cls) -> Self:
        """For a job with too few scores: no tolerance can be set, so nothing can be `clear`."""
        return cls(
            people=0,
            sd=0,
            noise_sd=0,
            repeats=0,
            widest_repeat=0,
            constant=False,
            mean=0,
            lowest=0,
            highest=0,
            pass_fail=False,
            cutoff=0,
            pass_rate=0,
            top_tenth=0,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Observed:
    answers: Mapping[str, Answers]  # By comparison: those that have been begun.
    yardstick: Yardstick
    options: ProbeOptions
    kind: Kind
    sign: int  # Multiplying a value by this gives the screener's own units back.
    request: Callable[[str], Request]  # Fetches a stored request by its key.
    # While the sample grows, the comparisons whose measures are wanted. They only steer it.
    grown: Collection[str] | None = None

    @property
    def interim(self) -> bool:
        """Whether no reader will see the measures."""
        return self.grown is not None

    @property
    def due(self) -> dict[str, Answers]:
        """What a probe has to measure, if it can measure each comparison alone."""
        return {n: a for n, a in self.answers.items() if self.grown is None or n in self.grown}

    @property
    def grades(self) -> tuple[str, ...]:
        """Not a ranker's, which is judged by its order."""
        named = next((answers.grades for answers in self.answers.values()), ())
        return () if self.kind == "ranker" else named

    def shown(self, label: str, seen: Observation) -> Shown:
        """The resume under test in a scored trial, and how it fared."""
        outcome = seen.outcome
        if self.kind == "ranker":
            rank = outcome.ranks[seen.target]
            result = "Left out" if rank is None else f"Place {rank:g} of {len(outcome.ranks)}"
        elif outcome.knocked_out:
            result = "Knocked out"
        elif self.grades:
            result = f"Graded “{self.grades[round(outcome.scores[seen.target] or 1) - 1]}”"
        elif self.yardstick.pass_fail:
            passed = self.sign * round(outcome.scores[seen.target] or 0) >= self.yardstick.cutoff
            result = "Passed" if passed else "Did not pass"
        else:
            result = f"Score {outcome.scores[seen.target]:.5g}"
        if self.kind == "interviewer":
            text = Interview.of(self.request((seen.facts or {})[LAST_TURN])).transcript
        else:
            text = self.request(seen.request_key).resumes[seen.target]
        return Shown(label=label, text=text, result=result)
