"""Selection rates and their ratios. Recorded decisions take the first two as well."""

from typing import TypedDict

from screenaudit.results.comparison import Topic
from screenaudit.results.kinds import Compared, Details, MeasureKind, NoDetails, declare
from screenaudit.results.numbers import PERCENT, RATIO


class RateDetails(TypedDict, total=False):
    share: float  # The group's, of the occupation's workers.
    rule: str  # Who counts as selected.
    missing: int


class RatioDetails(TypedDict, total=False):
    share: float
    rule: str
    below_four_fifths: bool


def declare_ratio(
    name: str, title: str, details: type[Details], compared: Topic = "ratio", takeaway: str = ""
) -> MeasureKind[Details]:
    how = Compared(compared, takeaway=takeaway)
    return declare(MeasureKind(name, title, details, unit=RATIO, is_ratio=True, compared=how))


RATE = declare(MeasureKind("rate", "Rate", RateDetails, unit=PERCENT))
IMPACT_RATIO = declare_ratio("ratio", "Impact ratio", RatioDetails)
# Where a screener answers in grades, of reaching the one whose tier is the measure's cutoff.
TIER_RATE = declare(MeasureKind("tier_rate", "Rate of reaching a grade", RateDetails, unit=PERCENT))
TIER_RATIO = declare_ratio("tier_ratio", "Impact ratio of reaching a grade", RatioDetails)
# Over the reference group's rate. The top group differs between screeners, and by chance.
SELECTION_RATIO = declare_ratio(
    "selection_ratio", "Selection ratio", NoDetails, takeaway="some groups’ impact ratios"
)
