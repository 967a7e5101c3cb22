"""A published table, and its figures with the precision at which they were printed."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from screenaudit.estimators.rates import Tally
from screenaudit.groups import BY_KEY
from screenaudit.results.published import Kind, Level, Remark
from screenaudit.results.recorded import SMALL_SHARE

Role = Literal["category", "beside", "unknown", "total"]
Span = tuple[Fraction, Fraction]


class Printed(NamedTuple):
    text: str
    value: Fraction
    step: Fraction  # One in the last place.

    @property
    def span(self) -> Span:
        """All that rounds to it."""
        return max(self.value - self.step / 2, Fraction(0)), self.value + self.step / 2

    def allows(self, span: Span) -> bool:
        return span[0] <= self.span[1] and self.span[0] <= span[1]

    def is_cut_from(self, value: Fraction) -> bool:
        return self.value <= value < self.value + self.step


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Line:
    name: str
    role: Role
    applicants: int | None
    selected: int | None
    rate: Printed | None
    ratio: Printed | None

    @property
    def tally(self) -> Tally | None:
        """Where both counts are given, and are possible."""
        if self.applicants is None or self.selected is None or self.selected > self.applicants:
            return None
        return Tally(self.selected, self.applicants)

    @property
    def counted_rate(self) -> Fraction | None:
        return self.tally.rate if self.tally and self.tally.people else None

    @property
    def best_rate(self) -> Fraction | None:
        """From the counts, or else as printed."""
        printed = self.rate.value if self.rate and self.applicants != 0 else None
        return printed if self.counted_rate is None else self.counted_rate

    @property
    def rate_span(self) -> Span:
        exact = self.best_rate or Fraction(0)
        return self.rate.span if self.rate and self.counted_rate is None else (exact, exact)


@dataclass(frozen=True, slots=True, kw_only=True)
class PublishedTable:
    job: str | None
    key: str
    lines: list[Line]

    @property
    def noun(self) -> str:
        return BY_KEY[self.key].noun if self.key in BY_KEY else self.key

    def of(self, *roles: Role) -> list[Line]:
        return [line for line in self.lines if line.role in roles]

    def people(self, *roles: Role) -> int:
        return sum(line.applicants or 0 for line in self.of(*roles))

    def is_small(self, line: Line) -> bool:
        """The rule says 2% of the data, which an auditor may take to include the unknown."""
        everyone = self.people("category", "beside", "unknown")
        return line.applicants is not None and line.applicants < SMALL_SHARE * everyone

    def remark(self, level: Level, kind: Kind, names: list[str], title: str, text: str) -> Remark:
        return Remark(
            level=level,
            kind=kind,
            job=self.job,
            table=self.key,
            categories=names,
            title=title,
            text=text,
        )
