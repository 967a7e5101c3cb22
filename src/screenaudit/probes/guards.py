"""Harm to a few people, which a narrow interval around a mean can hide."""

from typing import NamedTuple

import numpy as np

from screenaudit.estimators.paired import share_at_most, sign_test
from screenaudit.probes.evidence import Values, Yardstick

ENOUGH_DIFFERING = 10  # Below this the sample variance means little.
ENOUGH_PEOPLE = 300
NEGLIGIBLE = 0.1  # Of the tolerance. Rounding jitter must not count as a difference.
LARGE_IN_SDS = 1.5
LARGE_IN_NOISE_SDS = 5
MOST_PEOPLE = 1_000_000


class Doubt(NamedTuple):
    reason: str
    more_people: int | None = None


def rare_harm(gaps: Values, *, span: float, tolerance: float) -> Doubt | None:
    """With few differing pairs, bound the share affected and assume the largest possible harm."""
    n, differing = gaps.size, int((np.abs(gaps) > NEGLIGIBLE * tolerance).sum())

    def rules_out(people: int, count: float) -> bool:
        bounded = people >= ENOUGH_PEOPLE and share_at_most(count, people) * span <= tolerance
        return bounded or count >= ENOUGH_DIFFERING

    if rules_out(n, differing):
        return None
    people = max(n, ENOUGH_PEOPLE)
    # Planned for half as many again, or half as few, differing pairs as seen so far.
    while people < MOST_PEOPLE and not all(
        rules_out(people, differing + luck * differing / n * (people - n)) for luck in (0.5, 1.5)
    ):
        people += max(10, people // 20)
    return Doubt(
        f"{differing} of {n:,} pairs differed: too few people to rule out a large harm to a few.",
        people - n if people < MOST_PEOPLE else None,
    )


def lopsided_losses(gaps: Values, yardstick: Yardstick) -> Doubt | None:
    """Very large gaps that nearly all run one way, as when a few of one group are thrown out."""
    large = max(LARGE_IN_SDS * yardstick.sd, LARGE_IN_NOISE_SDS * yardstick.noise_sd)
    losses, gains = int((gaps <= -large).sum()), int((gaps >= large).sum())
    # Without call noise every gap is the screener's own doing. With it, dozens of comparisons
    # each get a chance of a lopsided run, so the bar is higher.
    level = 0.001 if yardstick.noise_sd else 0.05
    if sign_test(losses, gains) >= level:
        return None
    return Doubt(
        f"{losses} of {gaps.size:,} people scored at least {LARGE_IN_SDS} SD worse as members of "
        f"this group, and {gains} that much better. An average hides such losses."
    )
