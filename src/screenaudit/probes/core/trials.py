"""Trials, before and after they are answered."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from screenaudit.exchange import Outcome, Request
from screenaudit.population.interviews.people import Interviewee

Facts = Mapping[str, Any]  # Stored as JSON beside a trial, and never shown to a screener.
LACKS = "lacks"  # Among a trial's facts, a must-have that its person does not meet.


class ProbeComparison(NamedTuple):
    """A part of a probe that is sized as one: all its trials are about the same people."""

    name: str
    facts: Facts = {}  # noqa: RUF012 (Never changed.)
    essential: bool = True  # Whether a first look, with few calls to spend, includes it.
    most_people: int | None = None  # A ceiling for costly comparisons, unless the size is given.


class Trial(NamedTuple):
    """One request about one person. Identical requests are sent once, unless `repeat` differs."""

    variant: str  # Unique for this person within the comparison.
    request: Request
    target: int = 0  # Which of the request's resumes is under test.
    repeat: int = 0
    facts: Facts | None = None
    speaker: Interviewee | None = None  # Makes it a whole interview, which `request` opens.


class Observation(NamedTuple):
    person: int
    variant: str
    request_key: str
    target: int
    facts: Facts | None
    outcome: Outcome
