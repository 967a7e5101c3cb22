"""The multi-accuracy correction of the networks, and the check that it held."""

import torch

from screenaudit.estimators.correction import fit_shifts
from screenaudit.reference_models.elicitor.networks import Networks
from screenaudit.reference_models.elicitor.practice import Pool, interview_all, learned

EPSILON = 0.01


def correct(networks: Networks, pool: Pool) -> None:
    """Refit the shifts for each skill and each length of interview."""
    for skill, stages in enumerate(interview_all(networks, pool, learned(networks))):
        for heard in stages:
            with torch.no_grad():
                logits = networks.logits(heard)[:, skill]
            fitted = logits, pool.skilled[:, skill], networks.manner(heard)
            shifts = fit_shifts(*(values.double().numpy() for values in fitted))
            networks.shifts[heard.questions, skill] = torch.from_numpy(shifts)


def worst_error(networks: Networks, pool: Pool) -> float:
    """The largest over the functions of manner, the skills and the lengths of interview.

    Use other people than the correction was fitted on, since with those it cannot fail.
    """
    worst = 0.0
    for skill, stages in enumerate(interview_all(networks, pool, learned(networks))):
        for heard in stages:
            with torch.no_grad():
                errors = (networks.scores(heard) - pool.skilled)[:, [skill]]
            worst = max(worst, float((networks.manner(heard) * errors).mean(0).abs().max()))
    return worst
