"""What a user can say about how their file is laid out."""

from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field, create_model, model_validator

from screenaudit.errors import BadValueError
from screenaudit.exports import named
from screenaudit.groups import questions
from screenaudit.options import OUT, Option
from screenaudit.results.base import Frozen

LABELED = (*questions(), "selected", "reached", "reason", "score")

if TYPE_CHECKING:
    LabelField = str

    class _Demographics(Frozen): ...
else:
    LabelField = Literal[LABELED]
    _Demographics = create_model(
        "Demographics", __base__=Frozen, **dict.fromkeys(questions(), (str | None, None))
    )


class Layout(_Demographics):
    """Which header holds what. A field left out is guessed, and `none` turns the guess off."""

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

    def said(self, field: str) -> str | None:
        """The header that the user gave for a field."""
        header: str | None = getattr(self, field)
        return header

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        outcomes = (self.selected or self.stages, self.selected_count, self.score, self.rank)
        if sum(map(bool, outcomes)) > 1:
            again = OUT.advice("run the command once", "submit an audit")
            raise BadValueError(
                f"Give one outcome: {named.SELECTED} (with any {named.STAGES}), "
                f"{named.SELECTED_COUNT}, {named.SCORE} or {named.RANK}. To audit several, {again} "
                "for each."
            )
        if bool(self.rank) != bool(self.list):
            raise BadValueError(
                f"{named.RANK} and {named.LIST} go together: a rank only counts within its list."
            )
        if self.position and not self.rank:
            raise BadValueError(
                f"{named.POSITION} is the slot in a list, so it needs {named.RANK} and "
                f"{named.LIST}."
            )
        if self.selected and len(self.stages) == 1:
            raise BadValueError(
                f"A funnel needs {named.STAGES} at least twice, from first stage to last."
            )
        for key in ("tool_stage", "reached", "reason"):
            if (self.said(key) or named.OFF).casefold() != named.OFF and (self.score or self.rank):
                raise BadValueError(
                    f"{Option(key)} applies to decisions, not to {named.SCORE} or {named.RANK}."
                )
        return self
