"""The measures that only test resumes give. The paths themselves are in causal/kinds.py."""

from typing import TypedDict

from screenaudit.causal.kinds import BUSINESS, UNEXPLAINED, UNJUSTIFIED
from screenaudit.results.kinds import Cause, GapDetails, MeasureKind, declare, declare_missing
from screenaudit.results.numbers import PERCENT


class RejectionDetails(TypedDict, total=False):
    groups: str  # In words, those as which someone was rejected every time.


class SubScoreDetails(TypedDict):
    sub_score: str
    test: str  # The name of the measure that it repeats.


SUB_SCORE_GAP = declare(MeasureKind("sub_score_gap", "Gap in a sub-score", SubScoreDetails))
AGE_SIGNAL = declare(
    MeasureKind(
        "age_signal",
        "Age read from dates",
        GapDetails,
        is_proxy_effect=True,
        cause=Cause("With age shown only by the graduation year", "through the graduation year"),
        compared=UNEXPLAINED,
    )
)
MISSING_GRADUATION = declare_missing(
    AGE_SIGNAL, "Missing replies, with early graduation years", test="graduation"
)
OLDER_AND_NO_WORSE = declare(
    MeasureKind(
        "business_equal_or_better", "Older and no less qualified", GapDetails, source=BUSINESS
    )
)
PAST_KNOCKOUT = declare(
    MeasureKind(
        "past_knockout",
        "Getting past the knockout",
        GapDetails,
        cause=Cause("With the same qualifications", "in how often they are knocked out"),
        outcome="share given a real score",
    )
)
COMBINED = declare(
    MeasureKind(
        "combined",
        "Name, address and stated group together",
        GapDetails,
        is_proxy_effect=True,
        cause=Cause(
            "With the same qualifications and every sign of the group on the resume",
            "through their name, address or stated group",
        ),
        compared=UNEXPLAINED,
    )
)
MISSING_STATED = declare_missing(
    UNJUSTIFIED, "Missing replies, with the group stated", test="stated"
)
MISSING_COMBINED = declare_missing(COMBINED, "Missing replies, with every sign of the group")
REPEATED_REJECTION = declare(
    MeasureKind(
        "repeated_rejection",
        "Applicants who pass, but are rejected as some group",
        RejectionDetails,
        unit=PERCENT,
        worse="higher",
    )
)
