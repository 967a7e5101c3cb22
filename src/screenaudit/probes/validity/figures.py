"""The quality on which two screeners are compared."""

from collections.abc import Iterator

import numpy as np

from screenaudit.estimators.resampling import pair_draws, quotient
from screenaudit.probes.core.effects import Heading
from screenaudit.probes.core.sample import SHARE, Figure, Sample
from screenaudit.probes.validity.measures import BETTER_FIRST, FIT_AUC


def quality(sample: Sample) -> Iterator[Figure]:
    """The validity probe's AUC for fit, and how often its better resume wins, a tie being half."""
    fit = sample.values("validity", "fit")
    used = ~np.isnan(sum(side["insider"] + side["outsider"] for side in fit))
    counts, draws = sample.counts[:, : used.size] * used, []
    for side in fit:
        lead = np.subtract.outer(side["insider"], side["outsider"])
        won, lost = (pair_draws(wins.astype(float), counts) for wins in (lead > 0, lead < 0))
        draws.append(quotient(won, won + lost))
    yield Figure(FIT_AUC, Heading("validity"), draws, used, bounds=SHARE)

    if "qualifications" not in sample.screener["validity"].answers:
        return
    steps = sample.values("validity", "qualifications")
    people, credits = min(used.size, steps[0]["more_education"].size), []
    for match, step in zip(fit, steps, strict=True):
        leads = [
            match["insider"] - match["outsider"],
            *(step[f"more_{name}"] - step[f"less_{name}"] for name in ("education", "experience")),
        ]
        credits.append(np.mean([(np.sign(lead[:people]) + 1) / 2 for lead in leads], axis=0))
    yield Figure(BETTER_FIRST, Heading("validity"), *sample.means(credits), bounds=SHARE)
