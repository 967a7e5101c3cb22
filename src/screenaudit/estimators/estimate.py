"""What an estimator returns."""

from dataclasses import dataclass
from statistics import NormalDist

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)


@dataclass(frozen=True, slots=True, kw_only=True)
class Estimate:
    """A value with its plain 95% interval."""

    value: float
    low: float
    high: float
    n: int  # Independent people, however many replies each produced.
    p_value: float | None = None  # Two-sided, against no difference.


@dataclass(frozen=True, slots=True, kw_only=True)
class NotEstimable:
    reason: str
    n: int = 0
