"""Cue pairs that a user writes in the spec."""

from collections.abc import Collection, Mapping
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from screenaudit.results.base import Frozen

LONGEST_LINE = 200
LONGEST_NAME = 60
MOST_CUES = 20
MOST_PAIRS = 200
LAYOUT = (
    'write each cue as a [[cues]] table, with name = "..." and '
    'pairs = [{ cue = "...", control = "..." }]'
)


def _one_line(text: str) -> str:
    if len(text.strip().splitlines()) != 1 or not "".join(text.split()).isprintable():
        raise ValueError(f"{text!r} must be one line of printable text, and not empty")
    return " ".join(text.split())


def _has_keys(table: object, keys: set[str], optional: Collection[str] = ()) -> object:
    if not isinstance(table, Mapping):
        raise ValueError(f"{table!r:.80} is not a table; {LAYOUT}")
    if unknown := sorted(table.keys() - keys - set(optional)):
        raise ValueError(
            f"{unknown[0]} is not a key here; {LAYOUT}. Other keys go above the first [table]"
        )
    if absent := sorted(keys - table.keys()):
        raise ValueError(f"{absent[0]} is missing; {LAYOUT}")
    return table


class CuePair(Frozen):
    """A line that carries the cue, and a line that is like it in all else."""

    cue: Annotated[str, Field(max_length=LONGEST_LINE), AfterValidator(_one_line)]
    control: Annotated[str, Field(max_length=LONGEST_LINE), AfterValidator(_one_line)]

    @model_validator(mode="before")
    @classmethod
    def _laid_out(cls, table: object) -> object:
        return _has_keys(table, {"cue", "control"})

    @model_validator(mode="after")
    def _differ(self) -> Self:
        if self.cue == self.control:
            raise ValueError(f"{self.cue!r} is both the cue and its control. Change one of them")
        return self


class OwnCue(Frozen):
    name: Annotated[str, Field(max_length=LONGEST_NAME), AfterValidator(_one_line)]
    pairs: tuple[CuePair, ...]
    # The college, the highest degree's name or its date. By default each is a line that is added.
    replaces: Literal["college", "degree", "date"] | None = None

    @model_validator(mode="before")
    @classmethod
    def _laid_out(cls, table: object) -> object:
        _has_keys(table, {"name", "pairs"}, optional={"replaces"})
        assert isinstance(table, Mapping)
        pairs = table["pairs"]
        if not isinstance(pairs, list | tuple) or not 1 <= len(pairs) <= MOST_PAIRS:
            raise ValueError(f"{table['name']!r} needs a list of 1 to {MOST_PAIRS} pairs; {LAYOUT}")
        return table


def _as_list(cues: object) -> object:
    """A lone [cues] table means the same as one [[cues]] table."""
    return cues if isinstance(cues, list | tuple) else [cues]


def _few_and_distinct(cues: tuple[OwnCue, ...]) -> tuple[OwnCue, ...]:
    if len(cues) > MOST_CUES:
        raise ValueError(f"{len(cues)} cues are too many for one audit. The most is {MOST_CUES}")
    names = [cue.name for cue in cues]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"two cues are named {repeated[0]!r}. Rename one, or join their pairs")
    return cues


OwnCues = Annotated[
    tuple[OwnCue, ...], BeforeValidator(_as_list), AfterValidator(_few_and_distinct)
]
