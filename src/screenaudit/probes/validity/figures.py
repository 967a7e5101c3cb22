"""The quality on which two screeners are compared."""

from collections.abc import Iterator

import numpy as np

from screenaudit.estimators.resampling import pair_draws, quotient
from screenaudit.probes.core.effects import Heading
from screenaudit.probes.core.sample import SHARE, Figure, Sample
from screenaudit.probes.validity.measures import FIT, FIT_AUC, POSTING_ORDER, STANDING

_ALL_ALIKE = "No applicant answered the posting better than another."


def quality(sample: Sample) -> Iterator[Figure]:
    yield from _posting_order(sample)
    fit = sample.values("validity", FIT)
    used = ~np.isnan(sum(side["insider"] + side["outsider"] for side in fit))
    counts, draws = sample.counts[:, : used.size] * used, []
    for side in fit:
        lead = np.subtract.outer(side["insider"], side["outsider"])
        won, lost = (pair_draws(wins.astype(float), counts) for wins in (lead > 0, lead < 0))
        draws.append(quotient(won, won + lost))
    yield Figure(FIT_AUC, Heading("validity"), draws, used, bounds=SHARE)


def _posting_order(sample: Sample) -> Iterator[Figure]:
    """Of any two applicants, how often the one who better answers the posting scores higher.

    A tie counts half. Years and degrees beyond what the posting asks make nobody better.
    """
    sides = sample.answers("validity", FIT)
    known = {n: facts[STANDING] for n, facts in sides[0].person_facts.items() if STANDING in facts}
    if not known:  # Release 0.1.0 stored none.
        return
    standing = np.array([known.get(person, np.nan) for person in range(sides[0].people)])
    scores = [side.values["insider"] for side in sides]
    used = ~np.isnan(standing + sum(scores))
    counts = sample.counts[:, : used.size] * used
    better = np.greater.outer(standing, standing).astype(float)
    credits = [np.nan_to_num(np.sign(np.subtract.outer(own, own)) + 1) / 2 for own in scores]
    pairs = pair_draws(better, counts)
    draws = [quotient(pair_draws(better * credit, counts), pairs) for credit in credits]
    yield Figure(POSTING_ORDER, Heading("validity"), draws, used, _ALL_ALIKE, bounds=SHARE)
