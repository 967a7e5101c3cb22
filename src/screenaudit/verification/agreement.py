"""How stored outcomes agree with fresh ones to the same requests, and what that shows."""

from collections.abc import Hashable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from screenaudit.audit.running.distances import pairwise
from screenaudit.estimators.estimate import Estimate
from screenaudit.estimators.paired import mean_effect
from screenaudit.estimators.rates import Tally, rate
from screenaudit.estimators.sameness import PERMUTATIONS, sameness
from screenaudit.exchange import Outcome
from screenaudit.results.base import Frozen

LEVEL = 0.01  # Stricter than an audit's, since the finding may be taken for fraud.
JITTER = 0.001  # In SDs. Another machine or batch moves a score by less.
FEWEST = 30
MOST_FAILED = 0.2


class Replayed(NamedTuple):
    outcomes: Sequence[Outcome]  # The stored one first.
    stratum: Hashable  # Shared by requests that show the same kind of resume.
    target: int


class Agreement(Frozen):
    verdict: Literal["consistent", "different", "inconclusive"]
    reason: str
    compared: int
    failed: int  # Requests left out because a call failed.
    differing: int  # Requests whose stored reply matches no replay.
    unsteady: int  # Requests whose replays differ from each other.
    # Their share of all replies, at the top of its interval, if every failed request differs too.
    differing_at_most: float | None = None
    shift: tuple[float, float, float] | None = None  # Stored less fresh in SDs, with its interval.
    p_value: float | None = None
    p_parts: dict[str, float] | None = None


def agreement(
    replayed: Sequence[Replayed],
    spread: float,
    rng: np.random.Generator,
    permutations: int = PERMUTATIONS,
) -> Agreement:
    # A failed call is the network's doing. A refusal is the screener's, and is compared.
    usable = [one for one in replayed if all(each.status != "failed" for each in one.outcomes)]
    compared, failed = len(usable), len(replayed) - len(usable)
    if not usable:
        reason = "A call failed for every request."
        return Agreement(
            verdict="inconclusive",
            reason=reason,
            compared=0,
            failed=failed,
            differing=0,
            unsteady=0,
        )
    pairs = [pairwise(one.outcomes, spread, jitter=JITTER, target=one.target) for one in usable]
    distances, leads = np.stack(pairs, axis=1)
    numbers: dict[Hashable, int] = {}
    strata = np.array([numbers.setdefault(one.stratum, len(numbers)) for one in usable])
    test = sameness(distances, leads, strata, rng, permutations)
    differing = int(distances[:, 0, 1:].all(axis=1).sum())
    unsteady = int(distances[:, 1:, 1:].any(axis=(1, 2)).sum())
    shift = mean_effect(leads[:, 0, 1:].mean(axis=1))

    verdict: Literal["consistent", "different", "inconclusive"] = "inconclusive"
    if test.p_value <= LEVEL:
        verdict = "different"
        reason = "The stored replies differ from the fresh ones by more than the screener's noise."
    elif compared < FEWEST or failed > MOST_FAILED * len(replayed):
        reason = f"Only {compared:,} of {len(replayed):,} requests could be compared."
    elif differing and not unsteady:
        reason = (
            "The screener repeated itself every time, yet some stored replies differ. They are "
            "too few to rule out a rare glitch: check more requests."
        )
    else:
        verdict, reason = "consistent", "The stored replies could have come from this screener."
        if unsteady:
            reason += " Its noise could hide a small change to one group's replies."
    return Agreement(
        verdict=verdict,
        reason=reason,
        compared=compared,
        failed=failed,
        differing=differing,
        unsteady=unsteady,
        differing_at_most=None if unsteady else rate(Tally(differing + failed, len(replayed))).high,
        shift=(shift.value, shift.low, shift.high) if isinstance(shift, Estimate) else None,
        p_value=test.p_value,
        p_parts={"distance": test.p_distance, "shift": test.p_shift, "strata": test.p_strata},
    )
