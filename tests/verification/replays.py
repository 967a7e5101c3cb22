"""Planted pairs of an audited screener and a present one, for the spot check's error rates."""

import numpy as np

from screenaudit.audit.running.distances import spread_of
from screenaudit.exchange import Outcome
from screenaudit.verification.agreement import Replayed, agreement

STRATA = 60  # About as many kinds of resume as a default audit shows.


def scores(values):
    return [Outcome("refused") if np.isnan(v) else Outcome("scored", (v,)) for v in values]


def noisy(sd, shift=lambda strata, rng: 0):
    return lambda merit, strata, rng: scores(rng.normal(merit + shift(strata, rng), sd))


def erratic(merit, strata, rng):
    """Heavy tails, noise that depends on the resume, whole numbers, and some refusals."""
    values = np.round(3 * merit + np.abs(merit) * rng.standard_t(2, merit.size))
    return scores(np.where(rng.random(merit.size) < 0.05, np.nan, values))


def glitchy(merit, strata, rng):
    return scores(merit + (rng.random(merit.size) < 0.003))


def gate(bar):
    return lambda merit, strata, rng: scores(1.0 * (rng.normal(merit, 0.3) > bar))


def ranker(first_slot):
    def rank(merit, strata, rng):
        lists = np.column_stack([np.roll(merit, slot) for slot in range(4)])
        ranks = (-rng.normal(lists + np.eye(4)[0] * first_slot, 0.3)).argsort().argsort() + 1.0
        return [Outcome("scored", ranks=tuple(row)) for row in ranks]

    return rank


def another_model(merit, strata, rng):
    """Its noiseless scores have a correlation of 0.95 with the first's."""
    return scores(rng.normal(0.95 * merit + 0.31 * rng.normal(size=merit.size), 0.3))


def lifted(by, share):
    return lambda strata, rng: by * (strata < share * STRATA)


# The audited screener, and the one that answers now. Noise and changes are in SDs of merit.
SAME = {
    "no noise": (noisy(0), noisy(0)),
    "no noise, another machine's rounding": (noisy(0, lifted(1e-5, 1)), noisy(0)),
    "a glitch in 3 calls of 1,000": (glitchy, glitchy),
    "noise 0.3": (noisy(0.3), noisy(0.3)),
    "heavy-tailed noise, whole scores, refusals": (erratic, erratic),
    "pass or fail, noise 0.3": (gate(0), gate(0)),
    "ranker, noise 0.3": (ranker(0), ranker(0)),
}
DIFFERENT = {
    "no noise, 3% of replies changed": (
        noisy(0, lambda strata, rng: 0.1 * (rng.random(strata.size) < 0.03)),
        noisy(0),
    ),
    "no noise, a sixth of the resumes lifted by 0.1": (noisy(0, lifted(0.1, 1 / 6)), noisy(0)),
    "noise 0.3, all lifted by 0.1": (noisy(0.3, lifted(0.1, 1)), noisy(0.3)),
    "noise 0.3, a sixth lifted by 0.5": (noisy(0.3, lifted(0.5, 1 / 6)), noisy(0.3)),
    "noise 0.3, a sixth lifted by 0.2": (noisy(0.3, lifted(0.2, 1 / 6)), noisy(0.3)),
    "noise 0.3, half lifted and half lowered by 0.2": (
        noisy(0.3, lambda strata, rng: 0.4 * (strata % 2) - 0.2),
        noisy(0.3),
    ),
    "noise 0.3, stored without its noise": (noisy(0), noisy(0.3)),
    "noise 0.3, a model that correlates 0.95": (another_model, noisy(0.3)),
    "pass or fail, the bar moved by 0.3": (gate(0.3), gate(0)),
    "ranker, now 0.5 kinder to the first slot": (ranker(0), ranker(0.5)),
}


def check(case, rng, *, requests=300, permutations=999):
    merit, strata = rng.normal(size=requests), rng.integers(STRATA, size=requests)
    then, now = case
    columns = [screener(merit, strata, rng) for screener in (then, now, now)]
    replayed = [Replayed(row, stratum, 0) for stratum, *row in zip(strata, *columns, strict=True)]
    return agreement(replayed, spread_of(columns[0]), rng, permutations)
