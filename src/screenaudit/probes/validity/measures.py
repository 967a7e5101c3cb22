"""What the validity probe measures."""

from screenaudit.probes.core.effects import difference
from screenaudit.probes.core.measures import QUALITY
from screenaudit.results.kinds import GapDetails, MeasureKind, NoDetails, declare
from screenaudit.results.numbers import PERCENT, RATIO

FIT = "fit"  # The comparison with resumes from unrelated occupations.
STANDING = "standing"  # Among a trial's facts, how well its person answers the posting.

FIT_AUC = declare(
    MeasureKind("fit_auc", "Follows fit to the job (AUC)", NoDetails, unit=RATIO, compared=QUALITY)
)
POSTING_ORDER = declare(
    MeasureKind(
        "posting_order",
        "Pairs of applicants put in the posting’s order",
        NoDetails,
        unit=PERCENT,
        compared=QUALITY,
    )
)
# Only in results from release 0.1.0, where more education or experience was always better.
BETTER_FIRST = declare(
    MeasureKind(
        "better_first",
        "Matched pairs won by the better resume",
        NoDetails,
        unit=PERCENT,
        compared=QUALITY,
    )
)
MORE_EDUCATION = declare(MeasureKind("education", "Change with more education", GapDetails))
MORE_EXPERIENCE = declare(MeasureKind("experience", "Change with more experience", GapDetails))
REPEAT_SD = declare(MeasureKind("repeat_sd", "Variation between repeated calls (SD)", NoDetails))

GAINS = (
    difference(MORE_EDUCATION, "more_education", "less_education"),
    difference(MORE_EXPERIENCE, "more_experience", "less_experience"),
)
