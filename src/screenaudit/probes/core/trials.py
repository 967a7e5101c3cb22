"""Trials, before and after they are answered."""

from collections.abc import Mapping
from enum import IntEnum, auto
from typing import Any, NamedTuple

from screenaudit.exchange import Outcome, Request
from screenaudit.population.interviews.people import Interviewee

Facts = Mapping[str, Any]  # Stored as JSON beside a trial, and never shown to a screener.
LACKS = "lacks"  # Among a trial's facts, a must-have that its person does not meet.
PICKS = "picks"  # Among the facts of a `picked` comparison, what each of its people stands for.
FULL_SIZE = 300  # People. A harm to 1 in 100 shows among so many, 19 times in 20.
MOST_PEOPLE = 1_000_000  # That a spec can ask for.


class Rank(IntEnum):
    """The order in which a small budget takes questions up."""

    MAIN = auto()
    STAND_IN = auto()  # A cheaper form of its probe's main question, for when that costs too much.
    AGE = auto()
    CUES = auto()
    MERIT = auto()
    FINER_GROUPS = auto()
    DESCRIPTION = auto()  # No verdict waits for it, so its size is fixed and its turn comes late.


class Question(NamedTuple):
    """Comparisons that a small budget keeps or drops together."""

    rank: Rank = Rank.MAIN
    words: str = ""  # To follow "It left out". By default, the probe's topic.


class ProbeComparison(NamedTuple):
    """A part of a probe that is sized as one: all its trials are about the same people."""

    name: str
    facts: Facts = {}  # noqa: RUF012 (Never changed.)
    question: Question = Question()
    people: int = FULL_SIZE  # In a full audit, before any growth.
    most_people: int | None = None  # A ceiling on growth.
    pairs: int = 1  # How many pairs of resumes one person's gap is the mean of.
    explains: str | None = None  # It is asked only if this other comparison shows a real gap.
    by_request: bool = False  # Only for a user who names its probe.
    known_keys: tuple[str, ...] | None = None  # Of its first people, if they cannot be written.
    picked: bool = False  # Whether its probe picks its people from the replies. See `Probe.picks`.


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
