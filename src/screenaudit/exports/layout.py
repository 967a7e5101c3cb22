"""What a user can say about how their file is laid out."""

from typing import Literal, Self

from pydantic import Field, model_validator

from screenaudit.results.base import Frozen

LabelField = Literal["sex", "race", "hispanic", "age", "selected", "reached", "reason", "score"]


class Layout(Frozen):
    """Which header holds what. A field left out is guessed, and `none` turns the guess off."""

    sex: str | None = None
    race: str | None = None
    hispanic: str | None = None
    age: str | None = None

    selected: str | None = None
    selected_count: str | None = None
    score: str | None = None
    rank: str | None = None
    list: str | None = None
    position: str | None = None
    # In order: values of `selected`, or without it, one column for each stage.
    stages: tuple[str, ...] = ()
    reached: str | None = None  # The stage at which each application ended, beside its status.
    tool_stage: str | None = None  # Where the tool decides who moves on.
    reason: str | None = None  # Why it ended, which tells a withdrawal from a rejection.
    lower_is_better: bool = False

    by: str | None = None
    count: str | None = None
    id: str | None = None
    business: tuple[str, ...] = ()
    proxies: tuple[str, ...] = ()
    context: tuple[str, ...] = ()

    sheet: str | None = None
    # Totals are not checked; rows with a blank category are totals; no unlabelled row is one.
    totals: Literal["ignore", "blank", "none"] | None = None
    decimal_mark: Literal[".", ","] | None = None
    labels: dict[LabelField, dict[str, str]] = Field(default_factory=dict)  # Label to meaning.

    @property
    def features(self) -> tuple[str, ...]:
        return (*self.business, *self.proxies, *self.context)

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        outcomes = (self.selected or self.stages, self.selected_count, self.score, self.rank)
        if sum(map(bool, outcomes)) > 1:
            raise ValueError(
                "Give one outcome: --selected (with any --stage), --selected-count, --score "
                "or --rank. To audit several, run the command once for each."
            )
        if bool(self.rank) != bool(self.list):
            raise ValueError("--rank and --list go together: a rank only counts within its list.")
        if self.position and not self.rank:
            raise ValueError("--position is the slot in a list, so it needs --rank and --list.")
        if self.selected and len(self.stages) == 1:
            raise ValueError("A funnel needs --stage at least twice, from first stage to last.")
        of_decisions = {
            "tool-stage": self.tool_stage,
            "reached": self.reached,
            "reason": self.reason,
        }
        for flag, name in of_decisions.items():
            if name and name.casefold() != "none" and (self.score or self.rank):
                raise ValueError(f"--{flag} applies to decisions, not to --score or --rank.")
        return self
