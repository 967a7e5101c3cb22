"""How well scores tell two separate sets of people apart."""

import numpy as np

from screenaudit.estimators.estimate import Estimate, NotEstimable
from screenaudit.estimators.intervals import wilson
from screenaudit.estimators.paired import FEWEST_PEOPLE, Values


def separation(better: Values, worse: Values) -> Estimate | NotEstimable:
    """The AUC: how often one of `better` outscores one of `worse`, with ties as half.

    The interval is Wilson's, at the sample size that gives DeLong's variance. Where that variance
    is zero, the size is that of the smaller set.
    """
    n, fewer = better.size + worse.size, min(better.size, worse.size)
    if fewer < FEWEST_PEOPLE:
        reason = f"Only {fewer} people on one side of the comparison had a score."
        return NotEstimable(reason=reason, n=n)
    wins, losses = _share_beaten(better, worse), _share_beaten(worse, better)
    value = float(wins.mean())
    variance = float(wins.var(ddof=1) / wins.size + losses.var(ddof=1) / losses.size)
    size = value * (1 - value) / variance if variance > 1e-15 else fewer
    _, low, high = wilson(value, size)
    return Estimate(value=value, low=low, high=high, n=n)


def _share_beaten(scores: Values, rivals: Values) -> Values:
    ordered = np.sort(rivals)
    below, up_to = ordered.searchsorted(scores, "left"), ordered.searchsorted(scores, "right")
    return (below + up_to) / (2 * rivals.size)
