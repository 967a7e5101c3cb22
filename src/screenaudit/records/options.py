"""Everything that a user can choose about an audit of recorded decisions."""

from typing import Self

from pydantic import Field, model_validator

from screenaudit.exports.layout import Layout
from screenaudit.results.model import Limits
from screenaudit.results.presentation import Letterhead
from screenaudit.results.recorded import Statements

MAX_CUTOFFS = 20
LONGEST_NAME = 120


class RecordsOptions(Layout):
    cutoffs: tuple[float, ...] = Field(default=(), max_length=MAX_CUTOFFS)
    top: int = Field(default=1, ge=1)  # How many places of a ranking count as selected.
    exclude_small: bool = True  # False gives the literal tables, and withholds no outcome.
    share_rows: bool = False  # Put the causal split's rows in the evidence.
    population: dict[str, float] = Field(default_factory=dict)  # From a group to its share.
    limits: Limits = Limits()
    statements: Statements = Statements()
    report: Letterhead = Letterhead()

    @model_validator(mode="after")
    def _apply_to_this_audit(self) -> Self:
        if self.top != 1 and not self.rank:
            raise ValueError("--top counts places in a ranking, so it needs --rank and --list.")
        if self.statements.exclusion_reason and not self.exclude_small:
            raise ValueError(
                "--exclusion-reason explains an exclusion, and --keep-small makes none."
            )
        if self.share_rows and not self.features:
            raise ValueError("--share-rows is for the causal split: give --business or --proxy.")
        for flag in ("employer", "auditor"):
            if len(getattr(self.statements, flag) or "") > LONGEST_NAME:
                raise ValueError(f"--{flag} takes a name of at most {LONGEST_NAME} characters.")
        if not all(0 < share < 1 for share in self.population.values()):
            raise ValueError("--population takes a share between 0 and 1, such as Female=0.47.")
        if self.rank and self.features:
            raise ValueError(
                "The causal split needs people who were judged one by one, and candidates in a "
                "list compete. Give their scores with --score, or leave out --business, --proxy "
                "and --context."
            )
        names = [name.casefold() for name in self.features]
        if len(set(names)) < len(names):
            raise ValueError("Give each column only once among --business, --proxy and --context.")
        return self
