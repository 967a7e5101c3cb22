"""The part of results.json that describes a file of recorded decisions.

Measures of probe `impact`. `job` is None for all rows pooled, else the job's name.

| measure | one for each | value |
|---|---|---|
| `rate` | cutoff, job, attribute, group | `selected / n`, with Wilson's interval |
| `ratio` | the same | the rate over that of `reference`, the top group |
| `median_rate`, `median_ratio` | attribute, group; pooled | the same above the median, when |
| | | the user's cutoffs have taken `rate` and `ratio` |
| `stage_rate`, `stage_ratio` | step of a funnel, attribute, group; pooled | the same for a step |
| `curve_ratio` | cutoff on a grid, attribute (not `sex_race`), group; pooled | for a chart only |
| `pair_ratio` | group whose gap is surer against another group than against the top one | |
| | | the rate over that of `reference` |
| `adjusted_ratio` | cutoff, attribute, group; with jobs | Mantel-Haenszel ratio within jobs |
| `representation` | group given a population share | share of those selected over that share |

The main tables are the `rate` and `ratio` measures with `details["main"]` true: the first
cutoff, or the only outcome. `cutoff` is None unless the outcome is a score. Pooled tables list
every category of their attribute, an empty one with `n` 0, no value and a `reason`; a job's tables
list only the categories that it has. `Non-binary` follows the sexes where anyone is, with
`details["statutory"]` false. The top group's own ratio is 1, with no interval and no verdict.
A ratio without a value (excluded, empty, nobody selected) has a `reason`.

`details` of every rate and ratio in a table:
    main, statutory, excluded (under 2% and left out), share (of the table's known people);
    stage and from_stage (names), and step (from 1), in a funnel.
`details` of a ratio against another group; one that does not apply is None:
    below_four_fifths   in exact arithmetic; also present, and false, for the top group
    reference_selected, reference_n
    z                   pooled two-proportion z; for rankings, with the list as the unit
    fisher_p            two-sided, unadjusted; None for rankings
    small_sample        under 30 people in either group, or an expected cell under 5
    flip_flop           below four-fifths, but moving one selection would put the group ahead
    shortfall           selections short of the two groups' pooled rate
    unknown_low, unknown_high   how far the people of unknown category could move the ratio
                                against the same reference; it stops at 1, as the top group
    pooling, within_jobs    where the mix of jobs distorts a pooled ratio: how, and the ratio within
                        jobs. The pooled ratio then has a `reason` and no verdict
    within_lists, within_lists_z    for rankings, the ratio among rivals in the same list
    doubt               the kind of `reason` that keeps the ratio from being clear: "undecided",
                        "everybody", "small_top", "excluded" or "lists"
`p_value` and `high` allow for the reference having been picked from the data.

`details` of `adjusted_ratio`: main, jobs, pooled_ratio, odds_ratio, odds_low, odds_high,
    mantel_haenszel and mantel_haenszel_p (with continuity correction), breslow_day,
    breslow_day_df, breslow_day_p, breslow_day_reliable, and pooling: "creates", "widens",
    "reverses", "hides" or None, for what pooling the jobs does to the gap. A funnel's steps have
    theirs too. `reference` is the group against which a gap is surest, or else the one that does
    best within jobs, or else the top one.
`details` of `representation` (`selected` of the `n` selected people are in the group):
    population_share, expected, sd, z, lower_tail.

Where slots were read there are also the measures of probe `position`, and with a causal split
those of probe `paths`.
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

    label: str  # Such as "Analysed" or "Decision pending".
    rows: int
    people: (
        int  # Differs from `rows` where they are counts, and is 0 for rows that are not applicants.
    )


class TableCount(Frozen):
    """Who is in one attribute's pooled table. The three counts add up to the people analysed."""

    attribute: str
    known: int
    unknown: int
    non_binary: int = 0  # In the attribute's `beside` category, or in that of a part.


class LabelMapping(Frozen):
    """How one spelling in the file was read."""

    field: str  # One of `groups.questions()`, or a field of the outcome, such as `selected`.
    label: str  # Empty for a blank cell.
    meaning: str
    rows: int
    by_user: bool = False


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


class Statements(Frozen):
    """What 6 RCNY 5-303 asks for and only the user can say. None is "not stated"."""

    employer: str | None = None
    tool: str | None = None
    data_source: str | None = None
    distribution_date: datetime.date | None = None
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
    accounting: list[RowLine]  # "Analysed" comes first.
    columns: dict[str, str]  # From a field, such as `sex`, to the header that supplied it.
    labels: list[LabelMapping]
    tables: list[TableCount]  # One for each attribute audited, in the order to print them.

    outcome: Literal["selected", "score", "rank"]
    rate_name: Literal["Selection rate", "Scoring rate"]  # Of the main tables.
    rule: str  # A sentence on who counts as selected in the main tables, ties included.
    cutoffs: list[float] = Field(default_factory=list)  # The user's, or else the median alone.
    median: float | None = None
    lower_is_better: bool = False
    stages: list[str] = Field(default_factory=list)  # A funnel's, in order.
    lists: int | None = None  # How many rankings.
    jobs: list[str] = Field(default_factory=list)  # In order.

    exclusions: list[Exclusion] = Field(default_factory=list)
    public: PublicTables | None = None  # None where the summary withholds nothing.
    statements: Statements = Statements()
    self_assessment: bool = True
