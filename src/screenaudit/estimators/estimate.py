"""What an estimator returns."""

from dataclasses import dataclass

ALPHA = 0.05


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
