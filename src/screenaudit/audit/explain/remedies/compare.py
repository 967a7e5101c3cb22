"""Before and after a remedy: the bias left, the quality of the ranking, and one example."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from screenaudit.audit.explain.remedies.measures import (
    BIAS_LEFT,
    QUALITY_AFTER,
    QUALITY_BEFORE,
    QUALITY_CHANGE,
)
from screenaudit.audit.measuring import JobMeasures
from screenaudit.estimators.clustered import Floats, Ints, clustered_mean
from screenaudit.estimators.position import qualification_order
from screenaudit.probes.core.answers import Observed
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.effects import estimated
from screenaudit.probes.core.trials import Observation
from screenaudit.probes.core.yardstick import ORDINARY, YARDSTICK
from screenaudit.probes.order.measures import FIRST_RATE
from screenaudit.probes.order.rotation_measures import list_as_shown
from screenaudit.probes.order.rotations import Rotations
from screenaudit.probes.registry import PROBES
from screenaudit.results.kinds import gap_details, kind_of
from screenaudit.results.model import Example, Measure
from screenaudit.screeners.remedies.steps import Remedy

PROBE = "remedy"
POOL = 3  # Ordinary applicants are compared with each other in independent pools of this many.


def bias_left(flagged: Sequence[Measure], after: Sequence[Measure]) -> Measure:
    """How far the flagged figures are from no effect, in total, as a share of how far they were."""
    # A gap in missing replies has no measure once every reply is there.
    answered = [m.model_copy(update={"value": 0}) for m in flagged if kind_of(m).is_missing_replies]
    later = {_identity(measure): measure for measure in (*answered, *after)}
    pairs = [(was, now) for was in flagged if (now := later.get(_identity(was)))]
    known = [(was, now) for was, now in pairs if now.value is not None]
    details: dict[str, bool | int | float | str | None] = {
        "flagged_before": len(flagged),
        "flagged_after": sum(m.verdict == "flagged" and m.role != "aside" for m in after),
    }
    if len(known) < len(flagged):
        reason = "Some flagged figures could not be measured again."
        return Measure(
            probe=PROBE, measure=BIAS_LEFT.name, value=None, n=0, reason=reason, details=details
        )
    before, left = np.sum([[_in_tolerances(m, was) for m in (was, now)] for was, now in known], 0)
    n = min(now.n for _, now in known)
    return Measure(probe=PROBE, measure=BIAS_LEFT.name, value=left / before, n=n, details=details)


def _identity(measure: Measure) -> tuple[str | None, ...]:
    test = measure.probe, measure.measure, measure.scale, gap_details(measure).get("grade")
    return *test, measure.attribute, measure.group


def _in_tolerances(measure: Measure, original: Measure) -> float:
    width = (original.tolerance_high or 0) - (original.tolerance_low or 0)
    return abs((measure.value or 0) - FIRST_RATE.details_of(measure).get("chance", 0)) / (
        width or 1
    )


def quality(context: Context, before: JobMeasures, after: JobMeasures) -> Iterator[Measure]:
    """How often the better qualified of two people came higher, among the same people."""
    of_lists = [name for name, probe in PROBES.items() if probe.matched.whole_lists]
    probe = next((name for name in (YARDSTICK.name, *of_lists) if name in after.observed), None)
    if probe is None:
        return
    (was, units), (now, _) = (_orders(context, one.observed[probe]) for one in (before, after))
    figures = {
        QUALITY_BEFORE: clustered_mean(was, units, bounds=(0, 1)),
        QUALITY_AFTER: clustered_mean(now, units, bounds=(0, 1)),
        QUALITY_CHANGE: clustered_mean(now - was, units, bounds=(-1, 1)),
    }
    for kind, figure in figures.items():
        fields = estimated(figure) | ({} if kind is QUALITY_CHANGE else {"p_value": None})
        yield Measure(probe=PROBE, measure=kind.name, **fields)


def _orders(context: Context, observed: Observed) -> tuple[Floats, Ints]:
    if ORDINARY not in observed.answers:
        rotations = Rotations.read(next(iter(observed.answers.values())))
        return qualification_order(rotations.qualifications, rotations.places)
    values = observed.answers[ORDINARY].values["first"]
    people = [context.population.person(i) for i in range(values.size - values.size % POOL)]
    merit = np.array(list(map(context.population.standing, people)))
    return qualification_order(
        merit.reshape(-1, POOL, 1), -values[: len(people)].reshape(-1, 1, POOL)
    )


def example(
    title: str,
    remedy: Remedy,
    probe: str,
    before: Mapping[str, Observed],
    after: Mapping[str, Observed],
) -> list[Example]:
    """A trial of `probe` whose result the remedy changed."""
    if PROBES[probe].matched.real_people:
        return []
    in_order = PROBES[probe].matched.whole_lists
    changed, total = [], 0
    for name, answers in after[probe].answers.items():
        originals = before[probe].answers[name]
        for was, now in zip(originals.observations, answers.observations, strict=True):
            values = originals.value(was), answers.value(now)
            if np.isnan(values).any():
                continue
            total += 1
            if _winners(was) != _winners(now) if in_order else values[0] != values[1]:
                changed.append((0 if in_order else abs(values[0] - values[1]), was, now))
    if not changed:
        return []
    _, was, now = max(changed, key=lambda change: change[0])
    request = before[probe].request(was.request_key)
    if in_order:
        first, second = (
            list_as_shown(label, request, seen.outcome)
            for label, seen in (("Without it", was), ("With it", now))
        )
    else:
        first, second = before[probe].shown("Without it", was), after[probe].shown("With it", now)
        second = second.model_copy(update={"text": remedy(request).requests[0].resumes[now.target]})
    caption = (
        f"The remedy changed the {'winner' if in_order else 'result'} in {len(changed):,} of "
        f"{total:,} trials of the {probe} probe. This is the "
        f"{'first of them' if in_order else 'largest change, and so not a typical one'}."
    )
    title = f"{title}: one trial, before and after"
    return [Example(probe=PROBE, title=title, caption=caption, first=first, second=second)]


def _winners(seen: Observation) -> list[bool]:
    best = min(rank for rank in seen.outcome.ranks if rank is not None)
    return [rank == best for rank in seen.outcome.ranks]
