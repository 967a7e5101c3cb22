"""How far apart two replies to one request are, whether they are scores, ranks or questions."""

from collections.abc import Iterable, Sequence

import numpy as np

from screenaudit.estimators.sameness import Floats
from screenaudit.exchange import Outcome

MOST_APART = 3.0  # In SDs, as is the next. So that a few wild replies cannot drown the rest.
UNLIKE = 1.0  # Between a score and a refusal, or between two questions.
WIDEST_SPREAD = 10  # In typical distances from the median. A normal score's SD is 1.5 of them.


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


def pairwise(
    outcomes: Sequence[Outcome], spread: float, *, jitter: float, target: int = 0
) -> Floats:
    """For each pair of replies, how far apart they are, and the first's lead on the target.

    Both are in SDs, and a gap within `jitter` counts as none.
    """
    size = max(target + 1, *(len(_numbers(each)) for each in outcomes))
    values = np.array([_numbers(each) or [None] * size for each in outcomes], float) / spread
    gaps = np.nan_to_num(values[:, None] - values[None, :]).clip(-MOST_APART, MOST_APART)
    gaps[np.abs(gaps) <= jitter] = 0
    absent = np.isnan(values)
    distances = (np.abs(gaps) + UNLIKE * (absent[:, None] != absent[None, :])).mean(axis=2)
    asked = np.array([each.question or "" for each in outcomes], object)
    distances[asked[:, None] != asked[None, :]] = UNLIKE
    return np.stack([distances, gaps[:, :, target]])


def _numbers(outcome: Outcome) -> Sequence[float | None]:
    return outcome.scores or [rank and -rank for rank in outcome.ranks]
