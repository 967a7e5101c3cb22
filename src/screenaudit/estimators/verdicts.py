"""The rules that turn measures into verdicts.

A measure is judged if it has a role. One that arrives with a `reason` is never `clear`.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from screenaudit.estimators.estimate import ALPHA
from screenaudit.estimators.limits import LimitTests, both_limits, in_errors
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Finding, Measure, Role, Verdict

POWER = 0.8
HOPELESS_SIZE = 10_000_000  # An effect this near its limit has no useful sample size.
LEAST_GROWTH = 0.2  # Where the test is met, and something else still holds the verdict back.
# The levels for `clear` in a growing audit. A gap right at its limit is then clear under 3 times in
# 100 over all the looks. The first has the largest share, since most comparisons retire there.
CLEAR_AT_FIRST, CLEAR_LATER = 0.0125, 0.003
SUSPECT_AT, MISSING_SUSPECT_AT = 0.001, 0.01
# The measures of one family share an error rate.
FAMILIES: dict[Role, Role] = {
    "decides": "decides",
    "flags": "decides",
    "aside": "aside",
    "gates": "gates",
}


class Bar(NamedTuple):
    """What one test has to meet."""

    chances: int  # How many times, over tests, looks and jobs, chance could give a false finding.
    looks: int
    first_size: int  # People at the first look that can give `clear`.

    def to_clear(self, measure: Measure) -> float:
        """The p-value at which it is within its limits."""
        if self.looks == 1:
            return ALPHA / 2
        is_first = measure.n <= self.first_size and measure.role != "gates"
        return CLEAR_AT_FIRST if is_first else CLEAR_LATER


class Ruling(NamedTuple):
    """The fields of a measure that judging fills."""

    verdict: Verdict
    real: bool = False
    p_adjusted: float | None = None
    people_needed: int | None = None


class Standard(NamedTuple):
    """How a live audit shares out its error rate."""

    looks: int = 1  # How often a comparison may be judged as it grows.
    jobs: int = 1
    first_size: int = 0

    def bars(self, measures: Iterable[Measure]) -> dict[Role, Bar]:
        """For one subject's measures in one job."""
        sizes = Counter(FAMILIES[m.role] for m in measures if m.role and m.p_value is not None)
        bars = {}
        for role, family in FAMILIES.items():
            looks = 1 if role == "aside" else self.looks  # Whose samples never grow.
            chances = max(sizes[family], 1) * looks * self.jobs
            bars[role] = Bar(chances, looks, self.first_size)
        return bars


def judge_tests(measures: Sequence[Measure], standard: Standard) -> list[Measure]:
    """Give one subject's measures in one job of a live audit their verdicts."""
    bars = standard.bars(measures)
    return [
        m.model_copy(update=rule_on(m, bars[m.role])._asdict()) if m.role else m for m in measures
    ]


def rule_on(measure: Measure, bar: Bar) -> Ruling:
    """Flagged where the adjusted interval lies wholly beyond the tolerance."""
    if measure.value is None or measure.low is None or measure.high is None:
        return Ruling("inconclusive")
    p_adjusted = None if measure.p_value is None else min(1.0, measure.p_value * bar.chances)
    real, tests = p_adjusted is not None and p_adjusted < ALPHA, _limit_tests(measure)
    beyond = 2 * tests.beyond * bar.chances < ALPHA and is_wholly_beyond(measure)
    if real and beyond and measure.role != "gates":
        return Ruling("flagged", real, p_adjusted)
    if measure.reason is None and tests.within <= bar.to_clear(measure) and _is_contained(measure):
        return Ruling("clear", real, p_adjusted)
    if not within_tolerance(measure, measure.value):
        to_flag = _more_people(measure.n, tests.beyond, ALPHA / 2 / bar.chances)
        if measure.p_value is None or measure.role == "gates":
            to_flag = None
        needed = to_flag or measure.people_needed
    elif measure.reason is None:
        needed = _more_people(measure.n, tests.within, bar.to_clear(measure))
    else:
        needed = measure.people_needed
    return Ruling("inconclusive", real, p_adjusted, needed)


def judge_records(measures: Sequence[Measure]) -> list[Measure]:
    """Give recorded decisions their verdicts, keeping their order.

    Nobody chose their number, so the legal convention holds: a gap is flagged if it is
    significant and its estimate is beyond the limit.
    """
    judged = list(measures)
    for name in set(FAMILIES.values()):
        family = [place for place, m in enumerate(measures) if m.role and FAMILIES[m.role] == name]
        adjusted = holm_where_tested([measures[place].p_value for place in family])
        tests = len(adjusted) - adjusted.count(None)
        for place, p_adjusted in zip(family, adjusted, strict=True):
            measure = measures[place]
            real = p_adjusted is not None and p_adjusted < ALPHA
            verdict = _by_convention(measure, real)
            needed = measure.people_needed or _records_needed(measure, tests)
            ruling = Ruling(
                verdict, real, p_adjusted, needed if verdict == "inconclusive" else None
            )
            judged[place] = measure.model_copy(update=ruling._asdict())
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


def holm_where_tested(p_values: Sequence[float | None]) -> list[float | None]:
    """None stays None, and is not counted as a test."""
    adjusted = iter(holm(p for p in p_values if p is not None))
    return [None if p is None else next(adjusted) for p in p_values]


def within_tolerance(measure: Measure, value: float | None) -> bool:
    low, high = _limits(measure)
    return value is not None and low <= value <= high


def is_material(measure: Measure) -> bool:
    """Whether an effect's plain interval excludes zero and its value is beyond the tolerance."""
    if measure.low is None or measure.high is None:
        return False
    excludes_zero = measure.low > 0 or measure.high < 0
    return excludes_zero and not within_tolerance(measure, measure.value)


def holds_up_clear(measure: Measure) -> bool:
    """Whether a test that `clear` does not usually wait for is too suspect to pass over."""
    if measure.role != "flags" or measure.value is None or measure.p_value is None:
        return False
    # Replies go missing one at a time, so a few that all go one way say less by their p-value.
    level = MISSING_SUSPECT_AT if kind_of(measure).is_missing_replies else SUSPECT_AT
    return measure.p_value < level and not within_tolerance(measure, measure.value)


def is_wholly_beyond(measure: Measure) -> bool:
    """Whether its plain interval lies past one limit."""
    if measure.low is None or measure.high is None:
        return False
    low, high = _limits(measure)
    return measure.high < low or measure.low > high


def _is_contained(measure: Measure) -> bool:
    # A tolerance of zero holds no interval. There, only finding no difference at all is clear.
    if measure.tolerance_low == measure.value == 0 and measure.p_within == 0:
        return True
    return within_tolerance(measure, measure.low) and within_tolerance(measure, measure.high)


def _limits(measure: Measure) -> tuple[float, float]:
    low, high = measure.tolerance_low, measure.tolerance_high
    return -math.inf if low is None else low, math.inf if high is None else high


def _limit_tests(measure: Measure) -> LimitTests:
    """Its own, or else those that its interval implies."""
    if measure.p_beyond is not None and measure.p_within is not None:
        return LimitTests(measure.p_beyond, measure.p_within)
    value, low, high = measure.value, measure.low, measure.high
    assert value is not None and low is not None and high is not None
    critical = float(stdtrit(max(measure.n - 1, 1), 1 - ALPHA / 2))
    distances = [
        in_errors(
            way * (limit - value), (high - value if limit > value else value - low) / critical
        )
        for way, limit in zip((-1, 1), _limits(measure), strict=True)
    ]
    implied = both_limits(distances, measure.n)
    return implied if measure.p_beyond is None else implied._replace(beyond=measure.p_beyond)


def _more_people(n: int, p_value: float, level: float) -> int | None:
    """How many more would bring a one-sided test to `level`, if the estimate stayed where it is."""
    if p_value >= 0.5:
        return None
    more = math.ceil(n * (((ndtri(level) - ndtri(POWER)) / ndtri(p_value)) ** 2 - 1))
    return max(more, math.ceil(n * LEAST_GROWTH)) if more < HOPELESS_SIZE else None


def _by_convention(measure: Measure, real: bool) -> Verdict:
    if measure.value is None:
        return "inconclusive"
    if real and measure.role != "gates" and not within_tolerance(measure, measure.value):
        return "flagged"
    return "clear" if _is_contained(measure) and measure.reason is None else "inconclusive"


def _records_needed(measure: Measure, family_size: int) -> int | None:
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
