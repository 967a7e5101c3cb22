"""The extremes of a screener's figures, which sum it up beside another."""

from screenaudit.probes.impact.measures import declare_ratio
from screenaudit.results.kinds import Compared, MeasureKind, NoDetails, declare

LARGEST_GAP = declare(
    MeasureKind(
        "largest_gap",
        "Largest unexplained gap",
        NoDetails,
        worse="higher",
        compared=Compared("summary"),
    )
)
LOWEST_RATIO = declare_ratio("lowest_ratio", "Lowest impact ratio", NoDetails, "summary")
