"""What a user can say about how their file is laid out."""

from typing import TYPE_CHECKING, ClassVar, Literal, Self

from pydantic import Field, create_model, model_validator

from screenaudit.errors import BadValueError
from screenaudit.exports import named
from screenaudit.exports.text import folded
from screenaudit.groups import questions
from screenaudit.options import OUT, Option
from screenaudit.results.base import Frozen

LABELED = (*questions(), "selected", "reached", "reason", "score", "grade", "group")
MOST_GROUPINGS, MOST_GRADES = 10, 15
GROUP_FIELDS = tuple(f"group_{number + 1}" for number in range(MOST_GROUPINGS))
DateOrder = Literal["mdy", "dmy", "ymd"]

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

    sheet_option: ClassVar[str] = "sheet"  # The key that a message about sheets names.

    born: str | None = None  # With `applied`, it gives the age.
    applied: str | None = None  # The date of the application.
    groups: tuple[str, ...] = Field(default=(), max_length=MOST_GROUPINGS)  # Further columns.

    selected: str | None = None
    selected_count: str | None = None
    score: str | None = None
    grade: str | None = None
    grades: tuple[str, ...] = Field(default=(), max_length=MOST_GRADES)  # The worst first.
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

    on: str | None = None  # The ID that a joined file shares, or "ours=theirs".
    join_sheet: str | None = None

    sheet: str | None = None  # Or "all".
    date_order: DateOrder | None = None
    # Totals are not checked; rows with a blank category are totals; no unlabelled row is one.
    totals: Literal["ignore", "blank", "none"] | None = None
    decimal_mark: Literal[".", ","] | None = None
    labels: dict[LabelField, dict[str, str]] = Field(default_factory=dict)  # Label to meaning.

    @property
    def features(self) -> tuple[str, ...]:
        return (*self.business, *self.proxies, *self.context)

    @property
    def sign(self) -> int:
        """Makes a higher score or rank the better one."""
        return -1 if self.lower_is_better or self.rank else 1

    @property
    def id_headers(self) -> tuple[str, ...]:
        """Every header that `on` could mean."""
        return (self.on, *self.on.split("=", 1)) if self.on else ()

    def said(self, field: str) -> str | None:
        """The header that the user gave for a field."""
        header: str | None = getattr(self, field)
        return header

    def names(self, field: str) -> bool:
        """Whether the user gave a column for a field, and did not turn it off."""
        return (self.said(field) or named.OFF).casefold() != named.OFF

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        outcomes = (self.selected or self.stages, self.selected_count, self.score, self.rank)
        if sum(map(bool, (*outcomes, self.grade))) > 1:
            again = OUT.advice("run the command once", "submit an audit")
            raise BadValueError(
                f"Give one outcome: {named.SELECTED} (with any {named.STAGES}), "
                f"{named.SELECTED_COUNT}, {named.SCORE}, {named.GRADE} or {named.RANK}. To audit "
                f"several, {again} for each."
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
            if self.names(key) and (self.score or self.rank or self.grade):
                raise BadValueError(
                    f"{Option(key)} applies to decisions, not to {named.SCORE}, {named.GRADE} or "
                    f"{named.RANK}."
                )
        if self.names("born") and self.names("age"):
            raise BadValueError(f"Give {Option('age')} or {named.BORN}: each gives the age.")
        return self

    @model_validator(mode="after")
    def _grades_are_listed(self) -> Self:
        distinct = set(map(folded, self.grades)) - {""}
        if self.grade and len(distinct) < max(len(self.grades), 2):
            raise BadValueError(
                f"{named.GRADE} needs its grades, each once and the worst first, as in "
                f"{named.GRADES.given('D,C,B,A')}."
            )
        if self.grades and not self.grade:
            raise BadValueError(f"{named.GRADES} needs {named.GRADE}, the column that holds them.")
        return self
