"""Telling the scores that a screener gives to those whom it knocks out from its real ones."""

import math

import numpy as np

from screenaudit.estimators.paired import FEWEST_PEOPLE
from screenaudit.probes.core.answers import Values

WIDE_IN_SDS = 2  # Of the scores above the break.
WIDE_IN_STEPS = 2  # Times the widest step between those scores.
FEWEST_ABOVE = 0.1  # Fewer scores above a break than this share are outliers.
FLAT = 0.5  # Knockouts vary by less than this much of the real scores' SD.


def find_break(scores: Values) -> float | None:
    """The middle of a stretch of the scale that nobody lands on, with the real scores above it."""
    levels = np.unique(scores)
    if levels.size < 3:
        return None
    steps = np.diff(levels)
    above = scores.size - np.sort(scores).searchsorted(levels[1:])
    # The scores above must vary, or the top grade of any short scale would stand alone.
    eligible = (above >= max(FEWEST_ABOVE * scores.size, FEWEST_PEOPLE))[:-1]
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
    return low.size >= FEWEST_PEOPLE and _sd(low) <= FLAT * _sd(real) + noise


def _sd(scores: Values) -> float:
    return math.hypot(*(scores - scores.mean()).tolist()) / math.sqrt(scores.size)
