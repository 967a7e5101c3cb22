"""The measures that only crossed resumes give. The paths themselves are in causal/kinds.py."""

from screenaudit.causal.kinds import BUSINESS, UNEXPLAINED
from screenaudit.results.kinds import Cause, GapDetails, MeasureKind, declare, declare_missing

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
