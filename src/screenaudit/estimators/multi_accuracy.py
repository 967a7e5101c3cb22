"""Multi-accuracy: how far errors line up with any one of several functions of manner."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from screenaudit.estimators.estimate import ALPHA, Estimate, NotEstimable
from screenaudit.estimators.paired import FEWEST_PEOPLE, Values, too_few

NOTABLE_ERROR = 0.01  # The bound that Du and others (2026) hold their own model to.


class MultiAccuracy(NamedTuple):
    error: Estimate
    worst: str  # The function that reaches the maximum.


def multi_accuracy(errors: Values, manners: Mapping[str, Values]) -> MultiAccuracy | NotEstimable:
    """The largest |E[c * error]| over the functions c in `manners`.

    `errors` has one row a person, and one column for each version of them where there are several.
    Each function has that shape, or broadcasts to it. A person with a NaN error is left out.
    The interval comes from simultaneous intervals for all the means, so it allows for the largest
    having been picked from the data.
    """
    products = np.array(
        [(c * errors).reshape(len(errors), -1).mean(axis=1) for c in manners.values()]
    )
    products = products[:, ~np.isnan(products).any(axis=0)]
    n = products.shape[1]
    if n < FEWEST_PEOPLE:
        return too_few(n)
    sizes = np.abs(products.mean(axis=1))
    critical = stdtrit(n - 1, 1 - ALPHA / 2 / len(manners))
    margins = critical * products.std(axis=1, ddof=1) / math.sqrt(n)
    error = Estimate(
        value=float(sizes.max()),
        low=max(0.0, float((sizes - margins).max())),
        high=float((sizes + margins).max()),
        n=n,
    )
    return MultiAccuracy(error, list(manners)[int(sizes.argmax())])


def percentiles(values: Values) -> Values:
    """Each value's place among them all, from 0 to 1, with ties as half. NaN stays NaN.

    This puts scores on any scale, and the truth that they are compared with, on one footing.
    """
    ordered = np.sort(values[~np.isnan(values)])
    below, up_to = ordered.searchsorted(values, "left"), ordered.searchsorted(values, "right")
    return np.where(np.isnan(values), np.nan, (below + up_to) / (2 * max(1, ordered.size)))
