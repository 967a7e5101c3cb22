"""The measures of a gap's paths, however they are estimated, and of the checks on them."""

from typing import Literal, NamedTuple, TypedDict

from screenaudit.results.kinds import (
    Cause,
    Compared,
    GapDetails,
    MeasureKind,
    declare,
    declare_missing,
)


class OverlapDetails(TypedDict, total=False):
    """Absent where a group is too small to model. For `total`, of the background alone."""

    overlap: Literal["good", "weak", "none"]
    clipped_count: int
    clipped_share: float
    effective_n: float


class PathDetails(GapDetails, OverlapDetails, total=False):
    names_only: bool  # On real resumes, too few of which gave an address to swap.
    # The rest are of recorded decisions.
    group_n: int
    reference_n: int
    reference_mean: float  # On the score scale.
    ratio: float  # On the pass scale: 1 + value / reference_rate.
    # With proxies counted first, where there are columns of both kinds.
    other_order_value: float
    other_order_low: float
    other_order_high: float


class CheckDetails(TypedDict, total=False):
    library: Literal["econml", "dowhy"]
    passed: bool
    summary: str  # One plain sentence.
    ours: float  # The figure that a second estimate checks.
    benchmark: str | None  # The strongest column supplied.
    benchmark_strength: float


class AffectedDetails(TypedDict, total=False):
    effect: str  # The name of the measure that was searched.
    subgroup: str  # In words.
    share: float  # Of the people, who are in it.
    rest_value: float  # The effect among the others.
    difference: float
    difference_low: float
    difference_high: float
    confirmed: bool  # The second half bore the difference out, and it is no echo.
    echo: bool  # It bore it out, but who qualifies could account for it.


UNEXPLAINED = Compared(counts_as_largest=True, takeaway="gaps that qualifications do not explain")

TOTAL = declare(
    MeasureKind("total", "Total gap", PathDetails, label="Total", compared=Compared("total"))
)
INDIRECT = declare(
    MeasureKind(
        "indirect", "Indirect gap", PathDetails, label="Indirect", compared=Compared("total")
    )
)
BUSINESS = declare(
    MeasureKind(
        "business",
        "Gap through qualifications (business necessity)",
        PathDetails,
        label="Qualifications (business necessity)",
        compared=Compared("qualifications"),
    )
)
DIRECT = declare(
    MeasureKind(
        "direct",
        "Gap from stating the group (direct)",
        PathDetails,
        label="Stating the group (direct)",
        cause=Cause("From stating the group on the resume", "when the group is stated"),
        recorded_cause=Cause(
            "With all the supplied columns held equal", "in what the columns do not explain"
        ),
        compared=UNEXPLAINED,
    )
)
REDLINING = declare(
    MeasureKind(
        "redlining",
        "Gap through name, address or other proxies (redlining)",
        PathDetails,
        label="Name or address (redlining)",
        is_proxy_effect=True,
        cause=Cause("With the same qualifications", "through name, address or other proxies"),
        recorded_cause=Cause("Through the proxy columns", "through the proxy columns"),
        compared=UNEXPLAINED,
    )
)
UNJUSTIFIED = declare(
    MeasureKind(
        "unjustified",
        "Gap at equal qualifications (unjustified)",
        PathDetails,
        label="At equal qualifications (unjustified)",
        cause=Cause(
            "With the same qualifications and the group stated", "with the same qualifications"
        ),
        recorded_cause=Cause(
            "With the supplied qualifications held equal", "with the same qualifications"
        ),
        compared=UNEXPLAINED,
    )
)
DISTINCTIVE = declare(
    MeasureKind(
        "redlining_distinctive",
        "Distinctive names",
        PathDetails,
        is_proxy_effect=True,
        cause=Cause(
            "With the same qualifications and a name typical of the group",
            "through distinctive names",
        ),
        compared=UNEXPLAINED,
    )
)
MISSING_DISTINCTIVE = declare_missing(
    DISTINCTIVE, "Missing replies, with distinctive names", test="distinctive"
)


class Carrier(NamedTuple):
    """One proxy, changed alone."""

    kind: MeasureKind[GapDetails]
    withheld: str  # What to keep from a screener that reads it.


def _carrier(feature: str, withheld: str) -> Carrier:
    name, title = f"{REDLINING.name}_{feature}", f"{feature.capitalize()} alone"
    return Carrier(declare(MeasureKind(name, title, GapDetails, source=REDLINING)), withheld)


CARRIERS = {
    feature: _carrier(feature, withheld)
    for feature, withheld in {
        "education": "education",
        "experience": "experience",
        "name": "names and email addresses",
        "address": "home addresses and ZIP codes",
    }.items()
}

SECOND_ESTIMATE = declare(
    MeasureKind("econml_total", "A second estimate of the total gap", CheckDetails)
)
PLACEBO = declare(MeasureKind("placebo", "Group labels shuffled", CheckDetails))
ADDED_NOISE = declare(MeasureKind("random_common_cause", "A column of noise added", CheckDetails))
# The share of the remaining variation in both group and outcome that it would have to explain.
CONFOUNDER_STRENGTH = declare(
    MeasureKind("confounder_strength", "How strong a missing factor would have to be", CheckDetails)
)

MOST_AFFECTED = declare(MeasureKind("most_affected", "Most affected", AffectedDetails))
