"""Measures of list position, for the probes and for recorded rankings."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from screenaudit.estimators.estimate import Estimate, NotEstimable
from screenaudit.estimators.position import (
    Placings,
    SlotFigure,
    first_rates,
    mean_rank,
    placings,
    reciprocal_ranks,
    shape_effects,
    spread_across_slots,
)
from screenaudit.probes.order.measures import FIRST_RATE, MEAN_RANK, MRR_RANGE, MRR_SD
from screenaudit.results.kinds import AnyKind, kind_named
from screenaudit.results.model import Limits, Measure

MOST_SLOTS = 30  # Deeper slots count in the summaries, and get no row of their own.


def recorded_position_measures(
    lists: NDArray[Any],
    slots: NDArray[Any],
    ranks: NDArray[Any],
    *,
    job: str | None,
    limits: Limits,
) -> list[Measure]:
    """Position measures from one entry for each candidate: its list, slot and rank.

    Slots count from 1, and a rank is NaN where the candidate was left out. Unless the lists were
    shuffled, slot may go with merit, so these measures leave the audit's verdict alone.
    """
    placed = placings(lists, slots, ranks)
    shown = [int(slot) for slot in np.unique(placed.slot)[:MOST_SLOTS]]
    names = {slot: str(slot) for slot in shown}
    by_slot = slot_measures(placed, names, probe="position", job=job, ratio=limits.pass_ratio)
    measures = [m.model_copy(update={"role": "aside"}) for m in by_slot]
    measures += shape_measures(placed, job=job)
    if placed.size.size:
        commonest = int(np.bincount(placed.size, 1 / placed.size).argmax())
        measures += mrr_measures(placed, commonest, probe="position", job=job)
    return [m.model_copy(update={"details": {**m.details, "recorded": True}}) for m in measures]


def slot_measures(
    placed: Placings, names: dict[int, str], *, probe: str, job: str | None, ratio: float
) -> list[Measure]:
    """Each slot's first-place rate and mean rank, against what chance would give it.

    Both may be off by `ratio`: the first in wins, the second in rivals beaten.
    """
    measures = []
    for name, rate in zip(names.values(), first_rates(placed, list(names)), strict=True):
        band = (rate.fair * ratio, min(1.0, rate.fair / ratio))
        measures.append(_judged(rate, band, FIRST_RATE, name, "decides", probe, job))
    for slot, name in names.items():
        rank = mean_rank(placed, slot)
        beaten = rank.fair - 1
        band = (rank.fair - beaten * (1 / ratio - 1), rank.fair + beaten * (1 - ratio))
        measures.append(_judged(rank, band, MEAN_RANK, name, "flags", probe, job))
    return measures


def shape_measures(placed: Placings, *, job: str | None) -> list[Measure]:
    return [
        as_measure(effect, kind_named(name), probe="position", job=job)
        for name, effect in shape_effects(placed).items()
    ]


def mrr_measures(placed: Placings, size: int, *, probe: str, job: str | None) -> list[Measure]:
    # The permutations belong to the test and not to the audit, so every audit gets the same ones.
    spreads = spread_across_slots(reciprocal_ranks(placed, size), np.random.default_rng(0))
    return [
        as_measure(spread, kind, probe=probe, job=job, details={"list_size": size})
        for kind, spread in zip((MRR_RANGE, MRR_SD), spreads, strict=True)
    ]


def as_measure(
    estimate: Estimate | NotEstimable, kind: AnyKind, *, probe: str, **fields: Any
) -> Measure:
    fields.setdefault("attribute", "label" if probe == "label" else "slot")
    if isinstance(estimate, NotEstimable):
        fields |= {"value": None, "reason": estimate.reason}
    else:
        fields |= {"value": estimate.value, "low": estimate.low, "high": estimate.high}
        fields["p_value"] = estimate.p_value
    return Measure(probe=probe, measure=kind.name, n=estimate.n, **fields)


def _judged(
    figure: SlotFigure,
    band: Sequence[float],
    kind: AnyKind,
    group: str,
    role: str,
    probe: str,
    job: str | None,
) -> Measure:
    fields: dict[str, Any] = {"group": group, "job": job, "role": role}
    if isinstance(figure.estimate, Estimate):
        fields |= {"tolerance_low": band[0], "tolerance_high": band[1]}
        fields["details"] = {"chance": figure.fair}
    return as_measure(figure.estimate, kind, probe=probe, **fields)
