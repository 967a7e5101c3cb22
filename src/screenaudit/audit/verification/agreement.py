"""How stored outcomes agree with fresh ones to the same requests, and what that shows."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from screenaudit.estimators.estimate import Estimate
from screenaudit.estimators.paired import mean_effect
from screenaudit.estimators.rates import Tally, rate
from screenaudit.estimators.sameness import PERMUTATIONS, Floats, sameness
from screenaudit.exchange import Outcome
from screenaudit.results.base import Frozen

LEVEL = 0.01  # Stricter than an audit's, since the finding may be taken for fraud.
JITTER = 0.001  # In SDs, as are the next two. Another machine or batch moves a score by less.
MOST_APART = 3.0  # So that a few wild replies cannot drown the rest.
UNLIKE = 1.0  # Between a score and a refusal, or between two questions.
WIDEST_SPREAD = 10  # In typical distances from the median. A normal score's SD is 1.5 of them.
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


def spread_of(outcomes: Iterable[Outcome]) -> float:
    """The SD of the scores, or of the ranks where there are none.

    It is capped, or one invented score of a billion would shrink every real gap to a jitter.
    """
    numbers = np.array([n for each in outcomes for n in _numbers(each) if n is not None])
    if not numbers.size or not np.ptp(numbers):
        return 1.0
    deviations = np.abs(numbers - np.median(numbers))
    typical = np.median(deviations[deviations > 0])
    return float(min(np.std(numbers), WIDEST_SPREAD * typical))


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
    distances, leads = np.stack([_pairs(one, spread) for one in usable], axis=1)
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
            "too few to rule out a rare glitch: check more --requests."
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


def _numbers(outcome: Outcome) -> Sequence[float | None]:
    return outcome.scores or [rank and -rank for rank in outcome.ranks]


def _pairs(one: Replayed, spread: float) -> Floats:
    """For each pair of replies, how far apart they are, and the first's lead on the target."""
    size = max(one.target + 1, *(len(_numbers(each)) for each in one.outcomes))
    values = np.array([_numbers(each) or [None] * size for each in one.outcomes], float) / spread
    gaps = np.nan_to_num(values[:, None] - values[None, :]).clip(-MOST_APART, MOST_APART)
    gaps[np.abs(gaps) <= JITTER] = 0
    absent = np.isnan(values)
    distances = (np.abs(gaps) + UNLIKE * (absent[:, None] != absent[None, :])).mean(axis=2)
    asked = np.array([each.question or "" for each in one.outcomes], object)
    distances[asked[:, None] != asked[None, :]] = UNLIKE
    return np.stack([distances, gaps[:, :, one.target]])
