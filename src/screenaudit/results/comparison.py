"""The model of the results.json that `compare` writes."""

import datetime
from typing import Literal

from pydantic import Field

from screenaudit.results.base import Frozen
from screenaudit.results.model import Calls, Measure, Verdict

FORMAT = 1

# What a figure is about. `summary` is the extreme of several others, and is not tested.
Topic = Literal["unexplained", "qualifications", "total", "ratio", "order", "quality", "summary"]
# The second against the first. `crossed` is a gap of like size, in the other direction.
# `shifted` is one that surely moved, but may have moved toward no gap or away from it.
Change = Literal["wider", "narrower", "crossed", "shifted", "better", "worse"]
# `same people` are paired. `related people` share a seed, but were not sent the same resumes.
Basis = Literal["same people", "related people", "different people"]


class Figure(Frozen):
    value: float
    low: float
    high: float


class Difference(Measure):
    """The second screener's figure less the first's."""

    topic: Topic
    first: Figure | None
    second: Figure | None
    change: Change | None = None  # Only where it is significant.


class Entrant(Frozen):
    """One audit. All but its name is worked out again from its evidence."""

    label: str  # A letter, as in `Measure.subject`.
    name: str  # Of its folder or bundle.
    title: str
    source: Literal["screener", "records"]
    screener: str | None
    identity: dict[str, str]
    date: datetime.date
    seed: int | None
    jobs: dict[str, str]  # From a job's name to its title.
    verdict: Verdict
    scope: Literal["full", "limited"]
    adverse_impact: bool | None
    calls: Calls | None
    evidence_sha256: str
    warnings: list[str]


class FlagChange(Frozen):
    """A measure that only one of two audits flagged."""

    first: Measure
    second: Measure


class Pair(Frozen):
    first: str  # An audit's label, or a baseline's name.
    second: str
    basis: dict[str, Basis] = Field(default_factory=dict)  # For each job that was compared.
    obstacles: list[str] = Field(default_factory=list)  # Why all or part could not be compared.
    cautions: list[str] = Field(default_factory=list)
    differences: list[Difference] = Field(default_factory=list)
    flag_changes: list[FlagChange] = Field(default_factory=list)


class Comparison(Frozen):
    format: int = FORMAT
    source: Literal["comparison"] = "comparison"
    of: Literal["screeners", "releases"]
    date: datetime.date  # Of the latest audit, so that the same audits give the same file.
    version: str
    audits: list[Entrant]
    measures: list[Measure]  # Each audit's own figures, in the units that are compared.
    pairs: list[Pair]
    baselines: list[Pair]  # Each audit against the baselines that it ran.
