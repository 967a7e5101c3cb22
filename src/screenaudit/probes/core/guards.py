"""Why an interval inside the tolerance may still not be `clear`."""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeGuard

import numpy as np

from screenaudit.estimators.estimate import Estimate, NotEstimable
from screenaudit.estimators.paired import mean_effect, share_at_most, sign_test
from screenaudit.probes.core.answers import Values, Yardstick
from screenaudit.probes.core.trials import FULL_SIZE, MOST_PEOPLE

ENOUGH_PAST_A_GATE = 100  # A harm to 3 in 100 of those who get a real score shows among so many.
ENOUGH_DIFFERING = 10  # Below this the sample variance means little.
NEGLIGIBLE = 0.1  # Of the tolerance. A smaller gap does not count as a difference.
WIDEST_HARM_IN_SDS = 20  # A longer range of scores is outliers, and asks for no more people.
LARGE_IN_SDS = 1.5
LARGE_IN_NOISE_SDS = 5
LARGE_IN_GAP_SDS = 3.5
LONE_IN_NOISE_SDS = 6  # Call noise alone often gives one gap in 300 that is nearly as large.
LARGE_SHARE = 0.01  # The most people whom large gaps one way may touch.
ONE_WAY = 5  # Times as many large gaps one way as the other.
FEW_CONTESTS = 0.5  # Of the pairs in a ranker's lists. A coarse scale alone often ties a third.
LOPSIDED_LEVEL = 0.001  # Dozens of comparisons each get a chance of a lopsided run.
SURE_LEVEL = 0.0001  # Likewise, and this one is tried on every judged effect.
SETTLED_LEVEL = 1e-6  # More people would not overturn a test with so small a p-value.
SPARE = 1.2  # More people than just enough, since the rates and ranges will move.
_RARE = ": too few to rule out a large harm to a few people."
_ADD_THE_RULE = "Add whatever it insists on to the must-haves, or audit it as a scorer."


class Doubt(NamedTuple):
    reason: str
    more_people: int | None = None


def missing_replies(worst: Estimate, answered: int, low: float, high: float) -> Doubt | None:
    """`worst` is the effect with the worst observed outcome for every missing reply."""
    if low <= worst.low and worst.high <= high:
        return None
    reason = (
        f"{worst.n - answered:,} of {worst.n:,} people had a missing reply. If those replies "
        "were the worst scores seen, the gap could be beyond the tolerance."
    )
    if worst.high < low or worst.low > high:
        return Doubt(reason)
    return Doubt(reason, _to_narrow(worst, worst.n, low))


def rare_harm(gaps: Values, *, span: float, tolerance: float) -> Doubt | None:
    """With few differing pairs, bound the share affected and assume the largest possible harm."""
    n, differing = gaps.size, int((np.abs(gaps) > NEGLIGIBLE * tolerance).sum())

    def rules_out(people: int, count: float) -> bool:
        bounded = count >= ENOUGH_DIFFERING or share_at_most(count, people) * span <= tolerance
        return people >= FULL_SIZE and bounded

    if rules_out(n, differing):
        return None
    reason = too_few(n).reason if n < FULL_SIZE else f"{differing} of {n:,} pairs differed{_RARE}"
    return Doubt(reason, _more_people(rules_out, n, differing))


def too_few(people: int) -> Doubt:
    return Doubt(f"{people:,} people were tested{_RARE}", FULL_SIZE - people)


def lopsided_losses(gaps: Values, yardstick: Yardstick, *, gains_count: bool) -> Doubt | None:
    """Very large gaps that run one way, as when a few of one group are thrown out."""
    large = max(LARGE_IN_SDS * yardstick.sd, LARGE_IN_NOISE_SDS * yardstick.noise_sd)
    if (usual := gaps[np.abs(gaps) <= large]).size:
        large = max(large, LARGE_IN_GAP_SDS * float(usual.std()))
    losses, gains = int((gaps < -large).sum()), int((gaps > large).sum())
    if gains > losses and not gains_count:
        return None
    if losses + gains == 1 and np.abs(gaps).max() < LONE_IN_NOISE_SDS * yardstick.noise_sd:
        return None
    n, (fewer, more) = gaps.size, sorted((losses, gains))
    way = "worse" if losses > gains else "better"
    seen = f"{more} of {n:,} people scored over {LARGE_IN_SDS} SD {way} as members of this group"
    if sign_test(losses, gains) < LOPSIDED_LEVEL:
        return Doubt(f"{seen}, and {fewer} the other way. An average hides such gaps.")

    def rules_out(people: int, count: float) -> bool:
        return share_at_most(count, people) <= LARGE_SHARE

    # Where asking twice can give such a gap, only the sign test tells harm from luck.
    if more <= ONE_WAY * fewer or yardstick.widest_repeat > large or rules_out(n, more - fewer):
        return None
    # Twice as many people either thin these gaps out or make the run of them sure.
    reason = f"{seen}, and there are too few people to show that this is rare."
    return Doubt(reason, max(n, FULL_SIZE - n))


def steady_flips(gaps: Values, *, gains_count: bool) -> Doubt | None:
    """For a gate with no call noise, where every rejection repeats."""
    if not (flips := int(np.count_nonzero(gaps if gains_count else gaps < 0))):
        return None
    return Doubt(
        f"For {flips:,} of {gaps.size:,} people, this change alone altered the result of a "
        "screener that never varies on its own."
    )


def one_way_moves(gaps: Values, yardstick: Yardstick, *, gains_count: bool) -> Doubt | None:
    """For a ranker. A place shows that someone lost a contest, and not by how much.

    So a large gap among the few who meet some unstated rule looks like a small gap for everyone.
    """
    losses, gains = int((gaps < 0).sum()), int((gaps > 0).sum())
    n, (fewer, more) = gaps.size, sorted((losses, gains))
    if more <= ONE_WAY * fewer or (gains > losses and not gains_count):
        return None
    reason = (
        f"This change alone moved {more:,} of {n:,} people {'down' if losses > gains else 'up'} "
        f"the list, and {fewer:,} the other way. Places cannot tell a small gap for everyone from "
        f"a large one among the few who meet a rule that the posting does not state. "
        f"{_ADD_THE_RULE}"
    )
    if sign_test(losses, gains) < LOPSIDED_LEVEL:
        return Doubt(reason)
    if yardstick.noise_sd or share_at_most(more - fewer, n) <= LARGE_SHARE:
        return None
    return Doubt(reason, max(n, FULL_SIZE - n))


def few_contests(
    effect: Estimate | NotEstimable, contested: float, low: float, high: float
) -> Doubt | None:
    """For a ranker that knocks many out. Only the `contested` share of pairs can show a gap.

    The rest add zeros to the average, so it must be within that share of the tolerance.
    """
    if contested >= FEW_CONTESTS or isinstance(effect, NotEstimable):
        return None
    low, high = contested * low, contested * high
    if low <= effect.low and effect.high <= high:
        return None
    reason = (
        f"The ranker left out so many resumes, or tied them for last place, that only "
        f"{contested:.0%} of pairs were real contests. Among those, a gap beyond the tolerance is "
        f"not ruled out. {_ADD_THE_RULE}"
    )
    is_final = _surely_beyond(effect, low, high)
    return Doubt(reason, None if is_final else _to_narrow(effect, effect.n, low))


def lost_at_the_cutoff(
    effect: Estimate | NotEstimable, rate: float, ratio: float, line: str
) -> Doubt | None:
    """`effect` is on reaching the `line`, which the reference versions do at this `rate`."""
    if isinstance(effect, NotEstimable) or effect.value >= rate * (ratio - 1):
        return None
    if effect.p_value is None or effect.p_value >= LOPSIDED_LEVEL:
        return None
    return Doubt(f"They reached {line} {_how_often(effect)}, which is beyond the tolerance there.")


def squeezed_top(effect: Estimate | NotEstimable, low: float, high: float) -> Doubt | None:
    """`effect` is on reaching the top tenth, where a gap can be wide though narrow lower down."""
    if not _surely_beyond(effect, low, high):
        return None
    return Doubt(
        f"This group reached the top tenth of scores {_how_often(effect)}, which is beyond the "
        "tolerance there. Audit again with the cutoff that is really used."
    )


def diluted(effect: Estimate | NotEstimable, low: float, high: float) -> Doubt | None:
    """`effect` is among the qualified. Those who are rejected either way water an average down."""
    if isinstance(effect, NotEstimable) or (low <= effect.low and effect.high <= high):
        return None
    if effect.p_value is None or effect.p_value >= LOPSIDED_LEVEL:
        return None
    reason = (
        f"Among the {effect.n:,} people who met every must-have and were not knocked out, the gap "
        "is real, and may be beyond the tolerance."
    )
    is_final = effect.p_value < SETTLED_LEVEL and not low <= effect.value <= high
    return Doubt(reason, None if is_final else effect.n)


def behind_a_gate(gaps: Values, people: int, low: float, high: float) -> Doubt | None:
    """`gaps` are those of the qualified who got a real score, out of `people` in all.

    The rest are known to add zeros to the average, so these gaps must be within the limit alone.
    """
    effect = mean_effect(gaps)
    who = f"{gaps.size:,} people who met every must-have and were not knocked out"
    if gaps.size < ENOUGH_PAST_A_GATE or isinstance(effect, NotEstimable):
        reason = f"There were only {who}: too few to show how the screener treats them."
        if not gaps.size:
            return Doubt(reason)
        return Doubt(reason, math.ceil(people * (SPARE * ENOUGH_PAST_A_GATE / gaps.size - 1)))
    if low <= effect.low and effect.high <= high:
        return None
    if _surely_beyond(effect, low, high):
        return Doubt(f"Among the {who}, the gap is real, and its estimate is beyond the tolerance.")
    reason = f"Among the {who}, a gap beyond the tolerance is not ruled out."
    return Doubt(reason, _to_narrow(effect, people, low))


def uneven_waivers(effect: Estimate | NotEstimable, low: float, high: float) -> Doubt | None:
    """`effect` is on passing without a must-have. Those who pass either way water it down."""
    if not _surely_beyond(effect, low, high):
        return None
    return Doubt(
        f"Among the {effect.n:,} people who lacked a must-have, this group passed "
        f"{_how_often(effect)}, which is beyond the tolerance for them."
    )


def _surely_beyond(effect: Estimate | NotEstimable, low: float, high: float) -> TypeGuard[Estimate]:
    if isinstance(effect, NotEstimable) or low <= effect.value <= high:
        return False
    return effect.p_value is not None and effect.p_value < SURE_LEVEL


def _how_often(effect: Estimate) -> str:
    way = "less" if effect.value < 0 else "more"
    return f"{way} often, by {abs(100 * effect.value):.1f} percentage points"


def _to_narrow(effect: Estimate, people: int, tolerance: float) -> int | None:
    """Enough for an interval of well under half the tolerance either way, and a fifth at least."""
    if not tolerance:
        return None
    wanted = people * max(SPARE, (SPARE * (effect.high - effect.low) / tolerance) ** 2)
    return math.ceil(wanted - people) if wanted < MOST_PEOPLE else None


def _more_people(rules_out: Callable[[int, float], bool], n: int, count: int) -> int | None:
    """Planned for half as many again, or half as few, differing pairs as seen so far."""
    people = max(n, FULL_SIZE)
    while not all(
        rules_out(people, count + luck * count / n * (people - n)) for luck in (0.5, 1.5)
    ):
        people += people // 20
        if people > MOST_PEOPLE:
            return None
    return math.ceil(people * SPARE) - n
