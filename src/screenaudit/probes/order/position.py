"""The `position` probe: does a candidate's slot in the list change their rank?"""

from collections.abc import Iterator

import numpy as np

from screenaudit.estimators.clustered import Floats, clustered_difference, clustered_mean
from screenaudit.groups import BY_KEY, RACE, SEX, AttributeKey
from screenaudit.probes.core.answers import Observed
from screenaudit.probes.core.context import LABELS, Context
from screenaudit.probes.core.options import ProbeOptions
from screenaudit.probes.core.probe import Measured, Probe
from screenaudit.probes.core.trials import ProbeComparison, Question, Rank, Trial
from screenaudit.probes.order.figures import order_effects
from screenaudit.probes.order.findings import position_findings
from screenaudit.probes.order.measures import (
    FIRST_RATE,
    FIRST_SLOT_EDGE,
    GROWTH,
    LONG_LIST_EDGE,
    LONG_LIST_FIRST_RATE,
    SLOT_PENALTY_GAP,
)
from screenaudit.probes.order.rotation_measures import (
    changed_winner_example,
    judged_by_slot,
    rotation_measures,
)
from screenaudit.probes.order.rotations import SHOWINGS, Rotations, rotation_trials
from screenaudit.probes.order.slots import as_measure, shape_measures
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Measure

ORDERS = "orders"
LONG_LISTS = "long lists"
LONG_SETS = 80
GROUP_COLUMNS: dict[AttributeKey, int] = {SEX.key: 0, RACE.key: 1}  # Of `Rotations.people`.


def _comparisons(context: Context) -> list[ProbeComparison]:
    size = context.options.list_size
    long = {"size": min(2 * size, len(LABELS))}
    return [
        ProbeComparison(ORDERS, {"size": size}),
        ProbeComparison(
            LONG_LISTS, long, Question(Rank.FINER_GROUPS, "long lists"), people=LONG_SETS
        ),
    ]


def _collect(context: Context, comparison: ProbeComparison, number: int) -> Iterator[Trial]:
    trials = rotation_trials(context, number, comparison.facts["size"], move_labels=False)
    return (trial for trial in trials if comparison.name == ORDERS or not trial.repeat)


def _measure(observed: Observed) -> Measured:
    rotations = Rotations.read(observed.answers[ORDERS])
    names, ratio = _slot_names(rotations), observed.options.limits.pass_ratio
    measures = {
        ORDERS: [
            *rotation_measures(rotations, names, probe="position", ratio=ratio),
            *shape_measures(rotations.placed, job=None),
            *_penalty_gaps(rotations, observed.options),
        ]
    }
    longest = rotations.size
    if LONG_LISTS in observed.answers:
        long = Rotations.read(observed.answers[LONG_LISTS])
        measures[LONG_LISTS] = [*_long_list_rates(long, ratio), *_growth(rotations, long)]
        longest = long.size if long.answered.any() else longest
    return Measured(
        measures=measures,
        examples=changed_winner_example(observed, rotations, names, probe="position"),
        not_tested=[f"The effect of order in lists of more than {longest} resumes."],
    )


def _slot_names(rotations: Rotations) -> list[str]:
    return [str(slot + 1) for slot in range(rotations.size)]


def _long_list_rates(long: Rotations, ratio: float) -> list[Measure]:
    """These can flag. Having few sets behind them, they do not hold up `clear`."""
    return [
        m.model_copy(
            update={
                "measure": LONG_LIST_FIRST_RATE.name,
                "role": "flags",
                "details": {**m.details, "list_size": long.size},
            }
        )
        for m in judged_by_slot(long, _slot_names(long), probe="position", ratio=ratio)
        if kind_of(m) is FIRST_RATE
    ]


def _growth(short: Rotations, long: Rotations) -> list[Measure]:
    """The first slot's edge, in the share of rivals beaten beyond a half, at both lengths."""
    tops = [lists.placed.where(lists.placed.slot == 1) for lists in (short, long)]
    measures = [
        as_measure(
            clustered_mean(top.standing - 0.5, top.unit, bounds=(-0.5, 0.5)),
            kind,
            probe="position",
            details={"list_size": lists.size},
        )
        for kind, top, lists in zip(
            (FIRST_SLOT_EDGE, LONG_LIST_EDGE), tops, (short, long), strict=True
        )
    ]
    is_long = np.repeat([False, True], [top.unit.size for top in tops])
    growth = clustered_difference(
        np.concatenate([top.standing for top in tops]),
        2 * np.concatenate([top.unit for top in tops]) + is_long,
        first=is_long,
        second=~is_long,
        span=1,
    )
    return [*measures, as_measure(growth, GROWTH, probe="position")]


def _penalty_gaps(rotations: Rotations, options: ProbeOptions) -> Iterator[Measure]:
    """How many more places a poor slot costs each group than it costs the reference group."""
    penalties = _slot_penalties(rotations)
    sets = np.indices(penalties.shape)[0].ravel()
    # As for a slot's mean rank: this share of the rivals that a middling candidate beats.
    tolerance = (1 - options.limits.pass_ratio) * (rotations.size - 1) / 2
    for attribute, column in GROUP_COLUMNS.items():
        groups, reference = (
            rotations.people[..., column].ravel(),
            options.reference_group(attribute),
        )
        for group in BY_KEY[attribute].groups if attribute in options.attributes else ():
            if group != reference and (groups == group).any():
                gap = clustered_difference(
                    penalties.ravel(),
                    sets,
                    first=groups == group,
                    second=groups == reference,
                    span=rotations.size - 1,
                )
                yield as_measure(
                    gap,
                    SLOT_PENALTY_GAP,
                    probe="position",
                    attribute=attribute,
                    group=group,
                    reference=reference,
                    role="flags",
                    tolerance_low=-tolerance,
                    tolerance_high=tolerance,
                )


def _slot_penalties(rotations: Rotations) -> Floats:
    """Sets × candidates: each one's mean place in the worse slots, less that in the better ones."""
    by_slot = np.take_along_axis(rotations.places, rotations.tested.argsort(axis=1), axis=1)
    complete = by_slot[rotations.answered.all(axis=1)]
    totals = complete.sum(axis=(0, 2))
    better = totals < (totals.min() + totals.max()) / 2
    if not better.any():
        better = np.arange(rotations.size) == 0
    return np.asarray(by_slot[:, ~better].mean(axis=1) - by_slot[:, better].mean(axis=1))


POSITION = Probe(
    name="position",
    topic="list order",
    comparisons=_comparisons,
    collect=_collect,
    measure=_measure,
    matched=SHOWINGS,
    findings=lambda judged: position_findings(judged.own),
    figures=lambda sample: order_effects(sample, "position", ORDERS),
    remedies=("shuffle-borda", "shuffle-kemeny", "prior-division", "pre-ranker"),
    kinds=("ranker",),
    default_for=("ranker",),
    uses_yardstick=False,
)
