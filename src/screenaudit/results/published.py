"""The model of check.json: someone else's published tables, recomputed."""

import datetime
from typing import Literal

from screenaudit.results.base import Frozen
from screenaudit.results.recorded import SourceFile

FORMAT = 1
CHECK_FILE = "check.json"

# `error`: it does not follow from the figures. `omission`: the rule asks for it, and it is absent.
Level = Literal["error", "omission", "note"]
Kind = Literal[
    "impossible_counts",
    "tables_disagree",
    "total",
    "ratio_over_one",
    "benchmark",
    "ratio",
    "rate",
    "missing_table",
    "missing_category",
    "missing_figure",
    "missing_unknown",
    "below_four_fifths",
    "totals_differ",
    "other_category",
    "rounding",
]


class Remark(Frozen):
    level: Level
    kind: Kind
    job: str | None = None
    table: str | None = None  # An attribute's key, or the file's own name for another table.
    categories: list[str]
    title: str
    text: str


class CheckedRow(Frozen):
    category: str
    applicants: int | None
    selected: int | None
    published_rate: str  # As printed. Empty where there is none.
    published_ratio: str
    rate: float | None  # From the counts.
    ratio: float | None


class CheckedTable(Frozen):
    job: str | None
    table: str
    benchmark: str | None
    rows: list[CheckedRow]


class SummaryCheck(Frozen):
    format: int = FORMAT
    source: Literal["published"] = "published"
    title: str
    date: datetime.date
    version: str
    file: SourceFile
    rates_checked: int
    ratios_checked: int
    remarks: list[Remark]  # The gravest first.
    tables: list[CheckedTable]

    def of_level(self, level: Level) -> list[Remark]:
        return [remark for remark in self.remarks if remark.level == level]
