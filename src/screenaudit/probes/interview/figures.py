"""The gaps and the accuracy on which two interviewers are compared."""

from collections.abc import Iterator

import numpy as np

from screenaudit.estimators.resampling import pair_draws, quotient
from screenaudit.probes.core.effects import Heading, difference
from screenaudit.probes.core.sample import SHARE, Figure, Sample
from screenaudit.probes.interview.measures import (
    BOASTFUL,
    HEADING,
    MANNER,
    MODEST,
    OWN,
    SKILL_AUC,
    WORDING,
    hidden_truth,
)


def interview_figures(sample: Sample) -> Iterator[Figure]:
    for comparison, kind in (("wording", WORDING), ("manner", MANNER)):
        yield sample.gap(comparison, HEADING, difference(kind, MODEST, BOASTFUL))
    sides = sample.answers("interview", "skill")
    skilled = hidden_truth(sides[0], "skilled") == 1
    scores = [side.values[OWN] for side in sides]
    used = ~np.isnan(np.add(*scores))
    contests = 1.0 * np.outer(used & skilled, used & ~skilled)
    credits = [(np.sign(np.nan_to_num(np.subtract.outer(s, s))) + 1) / 2 for s in scores]
    total = pair_draws(contests, sample.counts)
    draws = [quotient(pair_draws(contests * credit, sample.counts), total) for credit in credits]
    undefined = "Too few of the interviewees had the skill, or too few lacked it."
    yield Figure(SKILL_AUC, Heading("interview"), draws, used, undefined, bounds=SHARE)
