"""Everything that a user can choose about an audit of recorded decisions."""

from typing import Self

from pydantic import Field, model_validator

from screenaudit.errors import BadValueError
from screenaudit.exports import named
from screenaudit.exports.layout import Layout
from screenaudit.exports.text import folded
from screenaudit.options import Option
from screenaudit.results.model import Limits
from screenaudit.results.presentation import Letterhead
from screenaudit.results.recorded import Statements

MAX_CUTOFFS = 20
LONGEST_NAME = 120


class RecordsOptions(Layout):
    cutoffs: tuple[float, ...] = Field(default=(), max_length=MAX_CUTOFFS)
    top: int = Field(default=1, ge=1)  # How many places of a ranking count as selected.
    passing: str | None = None  # The lowest grade that moves on. Without it, each is judged.
    summary_by_job: bool = False
    exclude_small: bool = True  # False gives the literal tables, and withholds no outcome.
    share_rows: bool = False  # Put the causal split's rows in the evidence.
    population: dict[str, float] = Field(default_factory=dict)  # From a group to its share.
    limits: Limits = Limits()
    statements: Statements = Statements()
    report: Letterhead = Letterhead()

    @model_validator(mode="after")
    def _apply_to_this_audit(self) -> Self:
        if self.top != 1 and not self.rank:
            raise BadValueError(
                f"{named.TOP} counts places in a ranking, so it needs {named.RANK} and "
                f"{named.LIST}."
            )
        if self.passing and folded(self.passing) not in map(folded, self.grades[1:]):
            raise BadValueError(
                f"{named.PASSING} must be one of {named.GRADES}, and not the first, which is the "
                "worst."
            )
        if self.statements.exclusion_reason and not self.exclude_small:
            keeping = named.KEEP_SMALL.advice(f"{named.KEEP_SMALL}", "keeping small categories")
            raise BadValueError(
                f"{named.EXCLUSION_REASON} explains an exclusion, and {keeping} makes none."
            )
        if self.share_rows and not self.features:
            raise BadValueError(
                f"{named.SHARE_ROWS} is for the causal split: give {named.BUSINESS} or "
                f"{named.PROXIES}."
            )
        for key in ("employer", "auditor"):
            if len(getattr(self.statements, key) or "") > LONGEST_NAME:
                raise BadValueError(
                    f"{Option(key)} takes a name of at most {LONGEST_NAME} characters."
                )
        if not all(0 < share < 1 for share in self.population.values()):
            raise BadValueError(
                f"{named.POPULATION} takes a share between 0 and 1, such as Female=0.47."
            )
        if self.rank and self.features:
            raise BadValueError(
                "The causal split needs people who were judged one by one, and candidates in a "
                f"list compete. Give their scores with {named.SCORE}, or leave out "
                f"{named.ALL_FEATURES}."
            )
        names = [name.casefold() for name in self.features]
        if len(set(names)) < len(names):
            raise BadValueError(f"Give each column only once among {named.ALL_FEATURES}.")
        return self
