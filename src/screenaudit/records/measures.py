"""The measures of recorded decisions, all filed under the probe `impact`.

`job` is None for all rows pooled. The main tables are the rates and ratios whose details say
`main`: those of the first cutoff, or of the only outcome. Pooled tables list every category, an
empty one with a `reason`; a job's tables list only those that it has. The top group's own ratio is
1, with no interval and no verdict. A ratio's `p_value` and `high` allow for its reference having
been picked from the data.
"""

from typing import Literal, TypedDict

from screenaudit.probes.impact.measures import IMPACT_RATIO, RATE, declare_ratio
from screenaudit.results.kinds import MeasureKind, declare
from screenaudit.results.model import Measure
from screenaudit.results.numbers import PERCENT, plain

Pooling = Literal["creates", "widens", "reverses", "hides"]  # What pooling the jobs does to a gap.


class TableDetails(TypedDict, total=False):
    """Of every rate and ratio in a table."""

    main: bool
    statutory: bool  # False for a group that is shown beside the table.
    excluded: bool  # Under 2%, and left out.
    share: float | None  # Of the table's known people.
    # In a funnel.
    stage: str
    from_stage: str
    step: int  # From 1.
    grade: str  # The class that is counted, or the lowest that is. `cutoff` is its place, from 0.


class RecordedRatioDetails(TableDetails, total=False):
    below_four_fifths: bool  # In exact arithmetic.
    interval_below_four_fifths: bool  # All of it. A flag does not wait for this.
    reference_selected: int
    reference_n: int
    z: float | None  # Pooled two-proportion z. For rankings, with the list as the unit.
    fisher_p: float | None  # Two-sided and unadjusted. None for rankings.
    small_sample: bool | None  # Under 30 people in either group, or an expected cell under 5.
    flip_flop: bool | None  # Below four-fifths, but moving one selection would put it ahead.
    shortfall: float | None  # Selections short of the two groups' pooled rate.
    # How far the people of unknown category could move the ratio.
    unknown_low: float | None
    unknown_high: float | None
    # The tipping point, as `tipping.py` defines it. The odds are None where there is none.
    tipping_odds: float | None
    unknown_selected: int
    unknown_rejected: int
    # The group's share of those selected and of the rest: among the known, and at that point.
    known_selected_share: float | None
    known_rejected_share: float | None
    tipping_selected_share: float
    tipping_rejected_share: float
    pooling: Pooling | None
    within_jobs: float | None  # Where the mix of jobs distorts the pooled ratio.
    # For rankings, among rivals in the same list.
    within_lists: float | None
    within_lists_z: float | None
    doubt: str  # The kind of `reason` that keeps the ratio from being clear.


class WithinJobsDetails(TableDetails, total=False):
    interval_below_four_fifths: bool
    jobs: int
    pooled_ratio: float | None
    odds_ratio: float | None
    odds_low: float | None
    odds_high: float | None
    mantel_haenszel: float | None  # With continuity correction.
    mantel_haenszel_p: float | None
    breslow_day: float | None
    breslow_day_df: int | None
    breslow_day_p: float | None
    breslow_day_reliable: bool | None
    pooling: Pooling | None
    doubt: str


class QuarterDetails(TypedDict, total=False):
    quarter: str  # Such as "2025 Q3".
    reference_selected: int
    reference_n: int
    change_p: float | None  # Breslow-Day, across all the group's quarters.


class RepresentationDetails(TypedDict, total=False):
    population_share: float
    expected: float
    sd: float
    z: float | None
    lower_tail: float


RECORDED_RATE = RATE.with_details(TableDetails)
RECORDED_RATIO = IMPACT_RATIO.with_details(RecordedRatioDetails)  # Over the top group's rate.

# Above the median, where the user's cutoffs have taken the plain rate and ratio.
MEDIAN_RATE = declare(
    MeasureKind("median_rate", "Median rate", TableDetails, unit=PERCENT, source=RATE)
)
MEDIAN_RATIO = declare_ratio("median_ratio", "Median ratio", RecordedRatioDetails)
# One step of a funnel.
STAGE_RATE = declare(
    MeasureKind("stage_rate", "Stage rate", TableDetails, unit=PERCENT, source=RATE)
)
STAGE_RATIO = declare_ratio("stage_ratio", "Stage ratio", RecordedRatioDetails)
# The share of a category that is put in one class, as 6 RCNY 5-301(b)(4) asks.
CLASS_RATE = declare(
    MeasureKind("class_rate", "Class rate", TableDetails, unit=PERCENT, source=RATE)
)
CLASS_RATIO = declare_ratio("class_ratio", "Class ratio", RecordedRatioDetails)
# Of one quarter's applicants, against the benchmark of the whole period, and so it can exceed 1.
QUARTER_RATIO = declare_ratio("quarter_ratio", "Ratio in a quarter", QuarterDetails)
# At each cutoff on a grid, for a chart only.
CURVE_RATIO = declare_ratio("curve_ratio", "Curve ratio", RecordedRatioDetails)
# Against a group that is not the top one, where that gap is surer.
PAIR_RATIO = declare_ratio("pair_ratio", "Ratio against another group", RecordedRatioDetails)
# Mantel and Haenszel's. Its reference is the group against which a gap is surest, or else the one
# that does best within jobs, or else the top one.
ADJUSTED_RATIO = declare_ratio("adjusted_ratio", "Ratio within jobs", WithinJobsDetails)
# The group's share of those selected, over its share of a population.
REPRESENTATION = declare_ratio("representation", "Representation", RepresentationDetails)


def hurdle(measure: Measure) -> str:
    """What a measure with a cutoff counts people at, to follow "at"."""
    if (grade := RECORDED_RATE.details_of(measure).get("grade")) is None:
        return f"a cutoff of {plain(measure.cutoff or 0)}"
    alone = measure.measure in (CLASS_RATE.name, CLASS_RATIO.name)
    return f"grade “{grade}”{'' if alone else ' or better'}"
