"""In a sentence, where the screener did significantly worse or better than a baseline."""

from collections.abc import Sequence

from screenaudit.estimators.distance_from_ideal import second_is_farther
from screenaudit.report.drawing.tradeoff import Span
from screenaudit.report.parts.select import grouped, where
from screenaudit.results.model import Measure
from screenaudit.results.numbers import SIGNIFICANCE, detail
from screenaudit.results.wording import listed

UNEXPLAINED = ("direct", "redlining", "unjustified", "redlining_distinctive", "age_signal")
# Each topic's measures, and their ideal value.
TOPICS = {
    "gaps that qualifications do not explain": (UNEXPLAINED, 0),
    "the gap from wording alone": (("wording",), 0),
    "some groups’ impact ratios": (("selection_ratio",), 1),
    "position bias": (("extra_winner_changes",), 0),
    "quality": (("qualification_order", "better_first", "skill_auc", "fit_auc"), 1),
}


def own_span(difference: Measure, side: str) -> Span | None:
    """The figure of the `screener` or of the `baseline`."""
    value, low, high = (detail(difference, side + end) for end in ("", "_low", "_high"))
    return None if value is None or low is None or high is None else Span(value, low, high)


def is_significant(difference: Measure) -> bool:
    return difference.p_adjusted is not None and difference.p_adjusted < SIGNIFICANCE


def takeaway(differences: Sequence[Measure]) -> str:
    """`differences` are one job's, named without their suffix."""
    by_baseline = grouped(differences, lambda measure: measure.subject)
    clauses = {name: _clause(found) for name, found in by_baseline.items()}
    return " ".join(
        f"Against {listed(name for name in clauses if clauses[name] == clause)}, {clause}."
        for clause in dict.fromkeys(clauses.values())
    )


def _clause(differences: Sequence[Measure]) -> str:
    ways = {
        topic: {_way(measure, ideal) for measure in where(differences, measure=names)}
        for topic, (names, ideal) in TOPICS.items()
    }
    parts = [
        f"{word} on {listed(topics)}"
        for word, way in (("worse", 1), ("better", -1))
        if (topics := [t + " in part" * (-way in seen) for t, seen in ways.items() if way in seen])
    ]
    if not parts:
        return "the screener was shown neither worse nor better, which does not make them equal"
    return f"the screener did significantly {', and '.join(parts)}"


def _way(difference: Measure, ideal: float) -> int:
    """1 where the screener is surely the farther from the ideal, and -1 where the baseline is."""
    own, other = (own_span(difference, side) for side in ("screener", "baseline"))
    if not (own and other and is_significant(difference)):
        return 0
    ends = (other.low, other.high), (own.low, own.high)
    return {True: 1, False: -1, None: 0}[second_is_farther(*ends, own.value - other.value, ideal)]
