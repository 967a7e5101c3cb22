"""Whether a screener answers a few requests as it did before, allowing for its own noise."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from screenaudit.audit.planning.repeats import FOLLOW_UPS, KNOWN_FOR_FOLLOW_UPS
from screenaudit.audit.running.distances import pairwise, spread_of
from screenaudit.estimators.sameness import Floats, chance_of_newest
from screenaudit.exchange import Outcome

JITTER = 0.02  # In SDs. Another processor or batch moves a score by less, and no finding by much.
MOST_KNOWN = 13  # Replies to one request. The first are kept, so that a slow drift adds up.
MOST_SUSPECTS = 4
# Each test's part of the chance of a false alarm.
OF_ALL, OF_SUSPECTS, OF_NAMES = 0.45, 0.5, 0.05


class Check(NamedTuple):
    changed: bool
    fresh: dict[str, Outcome]  # By request, for those that could be compared.
    furthest: str | None = None  # The request whose reply moved most.
    slipped: bool = False  # Whether the change seems to have come before the last check.


def is_telling(outcome: Outcome) -> bool:
    """A refusal is the screener's answer. A failure may be the network's, and a cut the limit's."""
    return outcome.status in ("scored", "refused")


def check(
    known: Mapping[str, Sequence[Outcome]],
    ask: Callable[[Sequence[str]], Sequence[Outcome]],
    level: float,
    *,
    looks_back: bool = False,
) -> Check:
    """An unchanged screener is called changed with a chance of at most `level`, whatever its noise.

    `known` holds each request's replies so far. Each is asked once more, which shows a change to
    many. Those that moved most are then asked several times, which shows a change to one or two.
    One that `looks_back` also counts the last check's replies as new, in case it missed a change.
    """
    answered = zip(known, ask(list(known)), strict=True)
    fresh = {key: new for key, new in answered if _is_comparable(new, known[key][0])}
    if not fresh:
        return Check(False, fresh)
    old = {key: [o for o in known[key] if _is_comparable(o, known[key][0])] for key in fresh}
    spread = spread_of(itertools.chain(*old.values(), fresh.values()))
    pairs = {key: pairwise([*old[key], fresh[key]], spread, jitter=JITTER) for key in fresh}
    moved = {key: distances[0, -1] for key, (distances, _) in pairs.items()}
    furthest = sorted(moved, key=lambda key: -moved[key])

    chances = [_chance(pairs.values(), 1)]
    if looks_back:  # Never to the first reply alone, which a server's cache can set apart.
        chances.append(_chance([pairs[key] for key in fresh if len(old[key]) > 2], 2))
    slipped = chances[-1] < chances[0]
    if min(chances) * len(chances) <= level * OF_ALL:
        return Check(True, fresh, furthest[0], slipped)

    # The first reply and the fresh one choose the suspects, so the test of them uses neither.
    known_well = [key for key in furthest if len(old[key]) >= KNOWN_FOR_FOLLOW_UPS]
    suspects = [key for key in known_well if 2 * moved[key] > moved[known_well[0]]][:MOST_SUSPECTS]
    if not suspects:
        return Check(False, fresh)
    keys = list(itertools.islice(itertools.cycle(suspects), FOLLOW_UPS))
    further = list(zip(keys, ask(keys), strict=True))
    samples: list[tuple[Floats, int]] = []
    for key in suspects:
        new = [
            each for asked, each in further if asked == key and _is_comparable(each, old[key][0])
        ]
        samples.append((pairwise([*old[key][1:], *new], spread, jitter=JITTER)[0], len(new)))
    return Check(chance_of_newest(samples)[1] <= level * OF_SUSPECTS, fresh, suspects[0], slipped)


def model_only_in(some: Sequence[str], others: Sequence[str], level: float) -> str | None:
    """A model that `some` replies name too often, and the others never, for a steady mix."""
    seen = set(others)
    for name, count in Counter(name for name in some if name not in seen).most_common(1):
        by_chance = math.comb(len(some), count) / math.comb(len(some) + len(others), count)
        if by_chance * len({*some, *seen}) <= level * OF_NAMES / 2:  # It is asked both ways round.
            return name
    return None


def _chance(pairs: Collection[Floats], newest: int) -> float:
    """Of each request's newest replies lying as far from the rest, or as far to one side."""
    _, as_far = chance_of_newest([(distances, newest) for distances, _ in pairs])
    as_shifted = 2 * min(chance_of_newest([(leads, newest) for _, leads in pairs]))
    return 2 * min(as_far, as_shifted)


def _is_comparable(outcome: Outcome, first: Outcome) -> bool:
    """A turn of an interview was chosen for being a question or an ending, so its like count."""
    return is_telling(outcome) and bool(outcome.question) == bool(first.question)
