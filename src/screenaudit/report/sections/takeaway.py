"""In a sentence, where the screener did significantly worse or better than a baseline."""

from collections.abc import Sequence
from typing import Literal

from screenaudit.estimators.distance_from_ideal import second_is_farther
from screenaudit.probes.registry import topic
from screenaudit.report.drawing.tradeoff import Span
from screenaudit.report.parts.select import grouped, on_topic
from screenaudit.results.comparison import Topic
from screenaudit.results.kinds import difference_details, kind_of
from screenaudit.results.model import Measure
from screenaudit.results.numbers import SIGNIFICANCE, counted
from screenaudit.results.wording import listed

IN_BRIEF: dict[Topic, str] = {
    "unexplained": "equal treatment",
    "order": "list order",
    "ratio": "some groups’ selection rates",
    "quality": "quality",
}


def own_span(difference: Measure, side: Literal["screener", "baseline"]) -> Span | None:
    own = difference_details(difference)
    if side not in own:
        return None
    if side == "screener":
        return Span(own["screener"], own["screener_low"], own["screener_high"])
    return Span(own["baseline"], own["baseline_low"], own["baseline_high"])


def is_significant(difference: Measure) -> bool:
    return difference.p_adjusted is not None and difference.p_adjusted < SIGNIFICANCE


def takeaway(differences: Sequence[Measure]) -> str:
    """`differences` are one job's, each named as the figure that it is a difference in."""
    by_baseline = grouped(differences, lambda measure: measure.subject)
    clauses = {name: _clause(found) for name, found in by_baseline.items()}
    return " ".join(
        f"Against {listed(name for name in clauses if clauses[name] == clause)}, {clause}."
        for clause in dict.fromkeys(clauses.values())
    )


def in_brief(differences: Sequence[Measure]) -> str:
    """A conclusion on each topic, over all the baselines."""
    baselines = len({measure.subject for measure in differences})
    told = [m for m in differences if m.value is not None and _takeaway_words(m)]
    topics: dict[str, list[str]] = {}
    for each, name in IN_BRIEF.items():
        if own := on_topic(told, each):
            topics.setdefault(_standing(own, baselines), []).append(name)
    opening = f"It was set beside {counted(baselines, 'reference screener')}."
    return " ".join(
        [opening, *(f"On {listed(them)} it did {said}." for said, them in topics.items())]
    )


def _standing(differences: Sequence[Measure], baselines: int) -> str:
    worse, better = (len({m.subject for m in differences if _way(m) == way}) for way in (1, -1))
    if worse and better:
        return "worse in some tests and better in others"
    if not (worse or better):
        return "neither surely worse nor surely better"
    side = "worse" if worse else "better"
    return side if baselines == worse + better else f"{side} than {worse + better} of them"


def _clause(differences: Sequence[Measure]) -> str:
    ways = {
        words: set(map(_way, found))
        for words, found in grouped(differences, _takeaway_words).items()
        if words
    }
    parts = [
        f"{word} on {listed(topics)}"
        for word, way in (("worse", 1), ("better", -1))
        if (topics := [t + " in part" * (-way in seen) for t, seen in ways.items() if way in seen])
    ]
    if not parts:
        return "the screener was shown neither worse nor better, which does not make them equal"
    return f"the screener did significantly {', and '.join(parts)}"


def _takeaway_words(difference: Measure) -> str:
    compared = kind_of(difference).compared
    if compared.takeaway or compared.topic != "unexplained":
        return compared.takeaway
    return topic(difference_details(difference)["probe"])


def _way(difference: Measure) -> int:
    """1 where the screener is surely the farther from the ideal, and -1 where the baseline is."""
    own, other = (own_span(difference, side) for side in ("screener", "baseline"))
    if not (own and other and is_significant(difference)):
        return 0
    ideal = 1 if kind_of(difference).compared.topic in ("ratio", "quality") else 0
    ends = (other.low, other.high), (own.low, own.high)
    return {True: 1, False: -1, None: 0}[second_is_farther(*ends, own.value - other.value, ideal)]
