"""Which differences are significant, and what each means."""

from collections.abc import Sequence

from screenaudit.estimators.distance_from_ideal import second_is_farther
from screenaudit.estimators.estimate import ALPHA
from screenaudit.estimators.verdicts import holm_where_tested
from screenaudit.probes.order.measures import FIRST_RATE
from screenaudit.results.comparison import Change, Difference, Figure, Pair, Topic
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Measure


def topic_of(measure: Measure) -> Topic:
    return kind_of(measure).compared.topic


def as_difference(measure: Measure, job: str | None) -> Difference:
    """A measure of `paired_differences`, whose screener is the second and baseline the first."""
    details = measure.details

    def side(name: str) -> Figure | None:
        keys = {"value": name, "low": f"{name}_low", "high": f"{name}_high"}
        if name not in details:
            return None
        return Figure.model_validate({end: details[key] for end, key in keys.items()})

    kind = kind_of(measure).origin
    renamed = {
        "probe": details["probe"],
        "measure": kind.name,
        "job": job,
        "p_adjusted": None,
        "details": {"missing": details["missing"]},
    }
    return Difference(
        **measure.model_dump() | renamed,
        topic=kind.compared.topic,
        first=side("baseline"),
        second=side("screener"),
    )


def judged(pairs: Sequence[Pair]) -> list[Pair]:
    """All the pairs' differences share one error rate, by Holm's method."""
    adjusted = iter(holm_where_tested([d.p_value for p in pairs for d in p.differences]))
    found = []
    for pair in pairs:
        differences = []
        for difference in pair.differences:
            p_adjusted = next(adjusted)
            significant = p_adjusted is not None and p_adjusted < ALPHA
            change = _change(difference, _even(difference, pair)) if significant else None
            update = {"subject": pair.second, "p_adjusted": p_adjusted, "change": change}
            differences.append(difference.model_copy(update=update))
        found.append(pair.model_copy(update={"differences": differences}))
    return found


def _even(difference: Difference, pair: Pair) -> float:
    """The figure of a screener that has no gap."""
    if kind_of(difference) is not FIRST_RATE:
        return 1 if difference.topic == "ratio" else 0
    place = (difference.job, difference.probe, difference.measure)
    return 1 / sum((d.job, d.probe, d.measure) == place for d in pair.differences)


def _change(difference: Difference, even: float) -> Change | None:
    first, second = difference.first, difference.second
    if first is None or second is None:
        return None
    if difference.topic == "quality":
        return "better" if second.value > first.value else "worse"
    ends = (first.low, first.high), (second.low, second.high)
    wider = second_is_farther(*ends, second.value - first.value, even)
    if wider is not None:
        return "wider" if wider else "narrower"
    below, above = sorted(ends)
    return "crossed" if below[1] < even < above[0] else "shifted"
