"""Telling the scores that a screener gives to those whom it knocks out from its real ones."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from screenaudit.estimators.paired import FEWEST_PEOPLE
from screenaudit.probes.core.answers import Values

WIDE_IN_SDS = 2  # Of the scores above the break.
WIDE_IN_STEPS = 2  # Times the widest step between those scores.
FEWEST_ABOVE = 0.1  # Fewer scores above a break than this share are outliers.
FEWEST_PEOPLE_ABOVE = 10  # Fewer often lie close together, and apart from the rest, by chance.
FLAT = 0.5  # Knockouts vary by less than this much of the real scores' SD.
PILED = 3  # Times as many people on the lowest score as on any other.
FINE_SCALE = 10  # Levels. On a shorter scale, a common lowest grade may be just a grade.
FIXED_LENGTH = 0.9  # The share of a ranker's lists from which it keeps the same number.


def find_break(scores: Values) -> float | None:
    """A point of the scale with the real scores above it, and a different kind of score below."""
    levels, counts = np.unique(scores, return_counts=True)
    if levels.size < 3:
        return None
    stretch = _empty_stretch(scores, levels)
    return _above_a_pile(levels, counts) if stretch is None else stretch


def _above_a_pile(levels: Values, counts: NDArray[np.intp]) -> float | None:
    """A pile on the lowest score shows a gate, however few pass it or widely they then spread."""
    steps = np.diff(levels)
    is_pile = counts[0] >= PILED * max(counts[1:].max(), FEWEST_PEOPLE)
    stands_apart = levels.size > FINE_SCALE or steps[0] >= WIDE_IN_STEPS * steps[1:].max()
    if is_pile and stands_apart and counts[1:].sum() >= FEWEST_PEOPLE:
        return float(levels[0] + steps[0] / 2)
    return None


def _empty_stretch(scores: Values, levels: Values) -> float | None:
    """The middle of a wide stretch of the scale that nobody lands on."""
    steps = np.diff(levels)
    above = scores.size - np.sort(scores).searchsorted(levels[1:])
    # The scores above must vary, or the top grade of any short scale would stand alone.
    eligible = (above >= max(FEWEST_ABOVE * scores.size, FEWEST_PEOPLE_ABOVE))[:-1]
    if not eligible.any():
        return None
    widest = int(np.where(eligible, steps[:-1], 0).argmax())
    middle = float(levels[widest] + steps[widest] / 2)
    real = scores[scores > middle]
    inner_steps = steps[widest + 1 :][eligible[widest:]]
    is_wide = steps[widest] >= max(WIDE_IN_SDS * _sd(real), WIDE_IN_STEPS * inner_steps.max())
    return middle if is_wide else None


def are_knockouts(scores: Values, below: float, noise: float) -> bool:
    """Whether those below the break get much the same score, whatever is on their resumes."""
    low, real = scores[scores < below], scores[scores > below]
    is_judged = low.size >= FEWEST_PEOPLE and real.size > 0
    return is_judged and _sd(low) <= FLAT * _sd(real) + noise


def contested_share(rankings: Sequence[Sequence[float | None]]) -> float:
    """For a ranker, the share of pairs in its lists in which neither resume was knocked out.

    Those that it knocks out are left out, or tie for last place. A shortlist of a fixed length
    knocks nobody out.
    """
    kept = np.array([_kept(ranks) for ranks in rankings])
    if np.bincount(kept)[1:].max(initial=0) >= FIXED_LENGTH * kept.size:
        return 1.0
    size = len(rankings[0])
    return float((kept * (kept - 1)).mean() / (size * (size - 1)))


def _kept(ranks: Sequence[float | None]) -> int:
    placed = [rank for rank in ranks if rank is not None]
    if len(placed) < len(ranks):
        return len(placed)
    last = placed.count(max(placed))
    return len(placed) - last if last > 1 else len(placed)


def _sd(scores: Values) -> float:
    return math.hypot(*(scores - scores.mean()).tolist()) / math.sqrt(scores.size)
