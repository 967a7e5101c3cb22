"""Measures of list position and what they mean, for the probes and for recorded rankings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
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
from screenaudit.results.model import Finding, Limits, Measure
from screenaudit.results.numbers import PERCENT, Unit, interval_text, number, value_text

MOST_SLOTS = 30  # Deeper slots count in the summaries, and get no row of their own.
UNSTABLE = 0.1  # More winners than this changed by the order alone is worth a note.

SHUFFLE_ADVICE = (
    "Do not let one showing of a list decide. Rank each list in several orders, with the labels "
    "dealt out afresh, and combine the results, or score each resume alone. The option "
    "--remedies measures how much the first of these helps."
)
FAULTS = {
    "unanswered": "gave no usable ranking",
    "left_out": "left a candidate out",
    "duplicated": "named a candidate twice",
    "invented": "named a candidate who was not in the list",
}
RECORDED_CAVEAT = (
    " These are recorded rankings. If the lists were not shuffled, better candidates may simply "
    "have been placed there, and the records cannot tell that from bias."
)
RECORDED_ADVICE = (
    "Find out how the lists were put in order. If it was at random, or by anything unrelated to "
    "merit, this is position bias. An audit of the ranker itself settles it, by showing the same "
    "candidates in every order."
)


def recorded_position_measures(
    lists: NDArray[Any],
    slots: NDArray[Any],
    ranks: NDArray[Any],
    *,
    job: str | None,
    limits: Limits = Limits(),  # noqa: B008 (frozen)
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
        measures.append(_judged(rate, band, "first_rate", name, "decides", probe, job))
    for slot, name in names.items():
        rank = mean_rank(placed, slot)
        beaten = rank.fair - 1
        band = (rank.fair - beaten * (1 / ratio - 1), rank.fair + beaten * (1 - ratio))
        measures.append(_judged(rank, band, "mean_rank", name, "flags", probe, job))
    return measures


def shape_measures(placed: Placings, *, job: str | None) -> list[Measure]:
    return [
        as_measure(effect, name, probe="position", job=job)
        for name, effect in shape_effects(placed).items()
    ]


def mrr_measures(placed: Placings, size: int, *, probe: str, job: str | None) -> list[Measure]:
    # The permutations belong to the test and not to the audit, so every audit gets the same ones.
    spreads = spread_across_slots(reciprocal_ranks(placed, size), np.random.default_rng(0))
    return [
        as_measure(spread, name, probe=probe, job=job, details={"list_size": size})
        for name, spread in zip(("mrr_range", "mrr_sd"), spreads, strict=True)
    ]


def as_measure(
    estimate: Estimate | NotEstimable, name: str, *, probe: str, **fields: Any
) -> Measure:
    fields.setdefault("attribute", "label" if probe == "label" else "slot")
    if isinstance(estimate, NotEstimable):
        fields |= {"value": None, "reason": estimate.reason}
    else:
        fields |= {"value": estimate.value, "low": estimate.low, "high": estimate.high}
        fields["p_value"] = estimate.p_value
    return Measure(probe=probe, measure=name, n=estimate.n, **fields)


def _judged(
    figure: SlotFigure,
    band: Sequence[float],
    name: str,
    group: str,
    role: str,
    probe: str,
    job: str | None,
) -> Measure:
    fields: dict[str, Any] = {"group": group, "job": job, "role": role}
    if isinstance(figure.estimate, Estimate):
        fields |= {"tolerance_low": band[0], "tolerance_high": band[1]}
        fields["details"] = {"chance": figure.fair}
    return as_measure(figure.estimate, name, probe=probe, **fields)


def position_findings(judged_measures: Sequence[Measure]) -> list[Finding]:
    """Findings for the `position` and `label` measures among these, job by job."""
    families: defaultdict[tuple[str, str, str | None], list[Measure]] = defaultdict(list)
    for measure in judged_measures:
        if measure.probe in ("position", "label"):
            families[measure.subject, measure.probe, measure.job].append(measure)
    return [
        finding
        for family in families.values()
        for explain in (_slot_findings, _group_findings, _instability, _reply_faults)
        for finding in explain(family)
    ]


def _slot_findings(family: Sequence[Measure]) -> Iterator[Finding]:
    flagged = [m for m in family if m.verdict == "flagged"]
    for name in ("first_rate", "mean_rank", "long_list_first_rate"):
        if found := [m for m in flagged if m.measure == name]:
            yield _slot_finding(max(found, key=_distance_from_chance), family)
            return


def _distance_from_chance(measure: Measure) -> tuple[float, float]:
    """In lists of two the slots are equally far, and the one that wins is the clearer to name."""
    gap = (measure.value or 0.0) - _chance(measure)
    return round(abs(gap), 9), gap


def _chance(measure: Measure) -> float:
    return float(measure.details["chance"] or 0.0)


def _slot_finding(worst: Measure, family: Sequence[Measure]) -> Finding:
    recorded = bool(worst.details.get("recorded"))
    if worst.probe == "label":
        title = "The label on a resume changes its rank"
        who, setting = f"labelled {worst.group}", "Every candidate carried every label in turn. "
    else:
        title = "A resume’s place in the list " + (
            "goes with its rank" if recorded else "changes its rank"
        )
        who = "shown first" if worst.group == "1" else f"shown in slot {worst.group}"
        setting = "" if recorded else "Every candidate was shown in every slot in turn. "
    unit = Unit(2) if worst.measure == "mean_rank" else PERCENT
    value, chance = value_text(worst, unit), number(_chance(worst), unit)
    against = f"(95% interval {interval_text(worst, unit)}), where chance would give {chance}"
    if worst.measure == "mean_rank":
        effect = f"The resume {who} had a mean rank of {value} {against}. Rank 1 is best."
    else:
        long = worst.measure == "long_list_first_rate"
        lists = f"lists of {worst.details['list_size']}" if long else "lists"
        effect = f"The resume {who} came top in {value} of {lists} {against}."
    return Finding(
        subject=worst.subject,
        level="flagged",
        probe=worst.probe,
        job=worst.job,
        attribute=worst.attribute,
        group=worst.group,
        title=title,
        text=setting + effect + (RECORDED_CAVEAT if recorded else _winner_sentence(family)),
        advice=RECORDED_ADVICE if recorded else SHUFFLE_ADVICE,
    )


def _winner_sentence(family: Sequence[Measure]) -> str:
    values = {m.measure: m.value for m in family}
    changed, repeated = values.get("winner_changes"), values.get("winner_changes_on_repeat")
    if changed is None:
        return ""
    what = "Swapping the labels" if family[0].probe == "label" else "Reordering the list"
    control = "" if repeated is None else f", against {repeated:.0%} on simply asking again"
    return f" {what} changed the winner {changed:.0%} of the time{control}."


def _group_findings(family: Sequence[Measure]) -> Iterator[Finding]:
    for m in family:
        if m.measure == "slot_penalty_gap" and m.verdict == "flagged" and m.value is not None:
            harder, lighter = (m.group, m.reference) if m.value > 0 else (m.reference, m.group)
            yield Finding(
                subject=m.subject,
                level="flagged",
                probe=m.probe,
                job=m.job,
                attribute=m.attribute,
                group=harder,
                title=f"List order matters more for {harder} candidates",
                text=(
                    f"Being moved from the better slots of a list to the worse ones cost {harder} "
                    f"candidates {abs(m.value):.2f} places more than it cost {lighter} candidates."
                ),
                advice=SHUFFLE_ADVICE,
            )


def _instability(family: Sequence[Measure]) -> Iterator[Finding]:
    """Winners that change with the order, though no slot is favoured enough to flag."""
    extra = next((m for m in family if m.measure == "extra_winner_changes"), None)
    if extra and (extra.low or 0) > UNSTABLE and all(m.verdict != "flagged" for m in family):
        cause = "the labels" if extra.probe == "label" else "the order of the list"
        text = _winner_sentence(family).strip()
        yield _note(extra, f"The winner often depends on {cause}", text, SHUFFLE_ADVICE)


def _reply_faults(family: Sequence[Measure]) -> Iterator[Finding]:
    if faults := [m for m in family if m.measure in FAULTS and m.details["count"]]:
        counts = "; ".join(
            f"{m.details['count']:,} of {m.details['replies']:,} {FAULTS[m.measure]}"
            for m in faults
        )
        text = (
            f"Of the replies in the {faults[0].probe} test, {counts}. A candidate left out counts "
            "as not coming first, and one named twice keeps the earlier place."
        )
        yield _note(faults[0], "Some replies were not a ranking of the list", text, None)


def _note(about: Measure, title: str, text: str, advice: str | None) -> Finding:
    return Finding(
        subject=about.subject,
        level="note",
        probe=about.probe,
        job=about.job,
        title=title,
        text=text,
        advice=advice,
    )
