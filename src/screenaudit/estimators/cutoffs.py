"""Where to draw the line on a scale, when the user gives no cutoff."""

import numpy as np

from screenaudit.estimators.paired import Values

IQR_OF_NORMAL = 1.349
DEFAULT_PASS_RATE = 0.25


def passes(scores: Values, cutoff: float) -> Values:
    """1 at or above the cutoff, and 0 below it. A missing reply stays NaN."""
    return np.where(np.isnan(scores), np.nan, scores >= cutoff)


def top_quarter(scores: Values) -> float:
    return cutoff_for(scores, DEFAULT_PASS_RATE)


def cutoff_for(scores: Values, rate: float) -> float:
    """The score whose pass rate is nearest `rate`, by ratio. Ties can rule out the rate itself."""
    levels, counts = np.unique(scores, return_counts=True)
    pass_rates = counts[::-1].cumsum()[::-1] / scores.size
    distance = np.abs(np.log(pass_rates / rate))
    distance[0] = np.inf  # A cutoff that everyone passes is the last resort.
    return float(levels[distance.argmin()])
