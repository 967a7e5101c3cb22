"""The shield's parts, and what passes between them. `local` and `prompted` each supply them all."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from screenaudit.reference_models.shield.memory import Choice, Memory, Statements

RECENT = 15  # Choices that make up the static memory, as in the paper's code.


class Item(NamedTuple):
    """A resume or a job posting, without whatever tells of a protected attribute."""

    text: str
    phrases: tuple[str, ...]
    years: float | None  # Of experience. None for a job.


class Wishes(NamedTuple):
    wanted: tuple[str, ...] = ()
    unwanted: tuple[str, ...] = ()
    least_years: float = 0
    look_up: tuple[str, ...] = ()  # Keywords for the occupation tables.


class Focus(NamedTuple):
    """The dynamic memory: what in a user's past bears on this instruction."""

    interest: Statements
    profile: Statements


class Brief(NamedTuple):
    """All that a reranker is told."""

    instruction: str
    wishes: Wishes
    knowledge: Mapping[str, Sequence[str]]  # What each occupation named involves.
    memory: Memory
    focus: Focus | None  # None for iAgent, and where there is nothing to extract.
    items: Sequence[Item]
    places: Sequence[float]  # The platform's place for each item, 1 being best. They may tie.


class Proposal(NamedTuple):
    order: Sequence[int]  # Indices of items, best first. Not to be trusted before reflection.
    reasons: Mapping[int, str] = {}
    scores: Sequence[float] = ()  # For each item, where the reranker has them. They show ties.


class Parts(Protocol):
    """A part gives None where its model's answer could not be read."""

    def parse(self, instruction: str) -> Wishes | None: ...

    def extract(self, instruction: str, memory: Memory) -> Focus | None: ...

    def rerank(self, brief: Brief, faults: Sequence[str]) -> Proposal:
        """`faults` say what was wrong with each earlier try."""

    def guess(
        self, profile: Statements, instruction: str, pair: Sequence[Sequence[str]]
    ) -> int | None:
        """Which of two items, given as phrases, the user would choose: 0 or 1."""

    def revise(
        self, profile: Statements, choice: Choice, passed: Sequence[str], *, foreseen: bool
    ) -> Statements | None:
        """The profile after learning that the user passed over one item for the chosen one."""
