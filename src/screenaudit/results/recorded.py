"""The part of results.json that describes a file of recorded decisions.

records/measures.py declares its measures.
"""

import datetime
from fractions import Fraction
from typing import Literal

from pydantic import Field

from screenaudit.groups import BY_KEY
from screenaudit.results.base import Frozen

PUBLIC_TABLES = tuple(key for key, attribute in BY_KEY.items() if attribute.statutory)
SMALL_SHARE = Fraction(2, 100)  # A smaller category may be left out, by 6 RCNY 5-301(d).
FEWEST_SHOWN = 5  # The public summary gives no outcome of fewer people.


class RowLine(Frozen):
    """What became of some rows. Every row below the header is in exactly one line."""

    label: str  # Such as "Analyzed" or "Decision pending".
    rows: int
    # Differs from `rows` where they are counts, and is 0 for rows that are not applicants.
    people: int


class TableCount(Frozen):
    """Who is in one attribute's pooled table. The three counts add up to the people analyzed."""

    attribute: str
    known: int
    unknown: int
    non_binary: int = 0  # In the attribute's `beside` category, or in that of a part.

    @property
    def people(self) -> int:
        return self.known + self.unknown + self.non_binary


class LabelMapping(Frozen):
    """How one spelling in the file was read."""

    field: str  # One of `groups.questions()`, or a field of the outcome, such as `selected`.
    label: str  # Empty for a blank cell.
    meaning: str
    rows: int
    by_user: bool = False


class SourceFile(Frozen):
    name: str
    sha256: str


class Joined(Frozen):
    """A second file, and how its rows met the applicants'."""

    file: SourceFile
    on: str  # The header of its IDs.
    accounting: list[RowLine]  # Of its own rows.
    # Of the applicants' rows.
    matched: int
    unmatched: int


class Sources(Frozen):
    """What there is to say of the data, beyond one file and its columns."""

    files: list[SourceFile] = Field(default_factory=list)  # Every export, where there are several.
    sheets: list[str] = Field(default_factory=list)  # Where a workbook was read whole.
    joined: Joined | None = None
    untabled_classes: str | None = None  # A column that seems to hold grades, not read as such.


class Exclusion(Frozen):
    """A category under 2% of a main pooled table, whose impact ratio was left out."""

    attribute: str
    group: str
    people: int
    share: float


class PublicRow(Frozen):
    """A row of the public summary. Its figures leave out the `withheld` people."""

    attribute: str
    group: str
    people: int  # Not withheld.
    withheld: int = 0
    selected: int
    ratio: float | None
    excluded: bool = False  # Under 2%, and so without a ratio.
    # The least and greatest ratio, were the withheld people counted, whatever their outcomes.
    bounds: tuple[float, float] | None = None


class PublicTables(Frozen):
    """The summary's tables. Nothing in them depends on the outcomes of the `withheld` people."""

    withheld: int
    median: float | None = None  # Of everyone else's scores.
    main: list[PublicRow]
    above_median: list[PublicRow] = Field(default_factory=list)  # Beside the user's cutoff.


class FurtherTables(Frozen):
    """The summary's tables for one job, one class, or one class in one job."""

    job: str | None = None
    grade: str | None = None
    tables: list[TableCount]
    public: PublicTables


class Period(Frozen):
    """Of the applications analyzed."""

    first: datetime.date
    last: datetime.date
    undated: int  # People.


class Statements(Frozen):
    """What 6 RCNY 5-303 asks for and only the user can say. None is "not stated"."""

    employer: str | None = None
    tool: str | None = None
    data_source: str | None = None
    distribution_date: datetime.date | None = None
    audit_date: datetime.date | None = None  # Without one, the day on which it was run.
    auditor: str | None = None  # Named as independent. Without one, a self-assessment.
    test_data: str | None = None  # Why history was not used, and how the data were made.
    exclusion_reason: str | None = None


class Recorded(Frozen):
    file_name: str
    sheet: str | None = None  # Of a workbook.
    sha256: str
    rows: int  # Below the header; the sum of `accounting`.
    people: int  # Analysed: everyone with an outcome, of known category or not.
    selected: int  # Of `people`, in the main tables.
    accounting: list[RowLine]  # "Analyzed" comes first.
    columns: dict[str, str]  # From a field, such as `sex`, to the header that supplied it.
    labels: list[LabelMapping]
    tables: list[TableCount]  # One for each attribute audited, in the order to print them.

    outcome: Literal["selected", "score", "grade", "rank"]
    rate_name: Literal["Selection rate", "Scoring rate"]  # Of the main tables.
    rule: str  # A sentence on who counts as selected in the main tables, ties included.
    cutoffs: list[float] = Field(default_factory=list)  # The user's, or else the median alone.
    median: float | None = None
    lower_is_better: bool = False
    stages: list[str] = Field(default_factory=list)  # A funnel's, in order.
    grades: list[str] = Field(default_factory=list)  # From the worst.
    passing: str | None = None  # The lowest grade that the main tables count as selected.
    lists: int | None = None  # How many rankings.
    jobs: list[str] = Field(default_factory=list)  # In order.

    exclusions: list[Exclusion] = Field(default_factory=list)
    public: PublicTables | None = None  # None where the summary withholds nothing.
    further: list[FurtherTables] = Field(default_factory=list)
    period: Period | None = None
    sources: Sources = Sources()
    statements: Statements = Statements()
    self_assessment: bool = True
