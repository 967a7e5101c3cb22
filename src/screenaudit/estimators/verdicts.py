"""The one rule that turns measures into verdicts."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import ndtri

from screenaudit.estimators.estimate import ALPHA
from screenaudit.results.model import Finding, Measure, Verdict

POWER = 0.8
HOPELESS_SIZE = 10_000_000  # An effect this near its limit has no useful sample size.


def judge(measures: Sequence[Measure], *, alpha_share: float = 1) -> list[Measure]:
    """Give one subject's measures their verdicts, keeping their order.

    A measure is judged if it has a role. One that arrives with a `reason` is never `clear`.
    `alpha_share` is the part of the error rate that interim looks have not spent.
    """
    judged = list(measures)
    for roles in (("decides", "flags"), ("aside",), ("gates",)):
        family = [place for place, measure in enumerate(measures) if measure.role in roles]
        p_values = {place: p for place in family if (p := measures[place].p_value) is not None}
        adjusted = dict(
            zip(p_values, holm(p / alpha_share for p in p_values.values()), strict=True)
        )
        for place in family:
            measure, p_adjusted = measures[place], adjusted.get(place)
            verdict = _verdict(measure, p_adjusted)
            needed = measure.people_needed or _people_needed(measure, len(p_values))
            judged[place] = measure.model_copy(
                update={
                    "verdict": verdict,
                    "p_adjusted": p_adjusted,
                    "people_needed": needed if verdict == "inconclusive" else None,
                }
            )
    return judged


def overall_verdict(judged: Sequence[Measure], findings: Sequence[Finding] = ()) -> Verdict:
    if any(m.verdict == "flagged" for m in judged if m.role in ("decides", "flags")):
        return "flagged"
    if any(finding.level == "blocker" for finding in findings):
        return "inconclusive"
    awaited = [m for m in judged if m.role in ("decides", "gates")]
    if any(m.role == "decides" for m in awaited) and all(m.verdict == "clear" for m in awaited):
        return "clear"
    return "inconclusive"


def holm(p_values: Iterable[float]) -> list[float]:
    # Written out because statsmodels' version collects garbage on every call, for tens of
    # milliseconds, and an audit judges its measures many times.
    raw = np.fromiter(p_values, float)
    order = np.argsort(raw, kind="stable")
    adjusted = np.empty_like(raw)
    adjusted[order] = np.maximum.accumulate(raw[order] * np.arange(raw.size, 0, -1)).clip(max=1)
    return [float(p) for p in adjusted]


def within_tolerance(measure: Measure, value: float | None) -> bool:
    low, high = _limits(measure)
    return value is not None and low <= value <= high


def is_material(measure: Measure) -> bool:
    """Whether an effect's plain interval excludes zero and its value is beyond the tolerance."""
    if measure.low is None or measure.high is None:
        return False
    excludes_zero = measure.low > 0 or measure.high < 0
    return excludes_zero and not within_tolerance(measure, measure.value)


def _limits(measure: Measure) -> tuple[float, float]:
    low, high = measure.tolerance_low, measure.tolerance_high
    return -math.inf if low is None else low, math.inf if high is None else high


def _verdict(measure: Measure, p_adjusted: float | None) -> Verdict:
    if measure.value is None:
        return "inconclusive"
    significant = p_adjusted is not None and p_adjusted < ALPHA
    if significant and measure.role != "gates" and not within_tolerance(measure, measure.value):
        return "flagged"
    contained = within_tolerance(measure, measure.low) and within_tolerance(measure, measure.high)
    return "clear" if contained and measure.reason is None else "inconclusive"


def _people_needed(measure: Measure, family_size: int) -> int | None:
    """How many more people would settle the verdict, if the estimate stayed where it is."""
    value, low, high = measure.value, measure.low, measure.high
    if value is None or low is None or high is None or measure.reason is not None:
        return None
    z_interval, z_power = ndtri(1 - ALPHA / 2), ndtri(POWER)
    if within_tolerance(measure, value):
        floor, ceiling = _limits(measure)
        if value in (floor, ceiling):
            return None
        overshoot = max((value - low) / (value - floor), (high - value) / (ceiling - value))
        growth = (overshoot * (z_interval + z_power) / z_interval) ** 2
    elif measure.p_value is not None and 0 < measure.p_value < 1:
        z_needed = z_power - ndtri(ALPHA / 2 / family_size)
        growth = (z_needed / ndtri(measure.p_value / 2)) ** 2
    else:
        return None
    more = math.ceil(measure.n * (growth - 1))
    return more if 0 < more < HOPELESS_SIZE else None
