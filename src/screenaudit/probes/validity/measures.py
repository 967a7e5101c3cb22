"""What the validity probe measures."""

from screenaudit.probes.core.effects import difference
from screenaudit.probes.core.measures import QUALITY
from screenaudit.results.kinds import GapDetails, MeasureKind, NoDetails, declare
from screenaudit.results.numbers import PERCENT, RATIO

FIT_AUC = declare(
    MeasureKind("fit_auc", "Follows fit to the job (AUC)", NoDetails, unit=RATIO, compared=QUALITY)
)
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
