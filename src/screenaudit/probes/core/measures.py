"""The measures of ordinary resumes, and those that more than one family of probes takes."""

from typing import TypedDict

from screenaudit.results.kinds import Compared, GapDetails, MeasureKind, NoDetails, declare, only
from screenaudit.results.numbers import PERCENT, Unit


class SpreadDetails(TypedDict, total=False):
    noise_sd: float | None
    mean: float
    lowest: float
    highest: float


class ErrorDetails(TypedDict, total=False):
    worst: str  # The trait that the errors line up with most, if there are any.


QUALITY = Compared("quality", takeaway="quality")

SCORE_SD = declare(MeasureKind("score_sd", "Spread of scores (SD)", SpreadDetails))
PASS_RATE = declare(MeasureKind("pass_rate", "Pass rate", NoDetails, unit=PERCENT))
QUALIFIED_SHARE = declare(
    MeasureKind("qualified_share", "Applicants who met every must-have", NoDetails, unit=PERCENT)
)
KNOCKOUT_SHARE = declare(
    MeasureKind("knockout_share", "Applicants given a rock-bottom score", NoDetails, unit=PERCENT)
)
MUST_HAVE = declare(
    MeasureKind(
        "must_have",
        "Change from lacking a must-have",
        GapDetails,
        cause=only("must-have"),
        who="applicants without “{group}”",
    )
)
MULTI_ACCURACY = declare(
    MeasureKind(
        "multi_accuracy", "Multi-accuracy error", ErrorDetails, unit=Unit(3), worse="higher"
    )
)
