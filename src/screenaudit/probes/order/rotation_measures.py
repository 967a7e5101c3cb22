"""What the position and label probes both measure, and the example that each shows."""

from collections.abc import Callable, Sequence

import numpy as np

from screenaudit.estimators.clustered import Floats, clustered_mean
from screenaudit.estimators.estimate import Estimate, NotEstimable
from screenaudit.estimators.position import qualification_order, rank_agreement, winner_changed
from screenaudit.exchange import Outcome, Request
from screenaudit.probes.core.answers import Observed
from screenaudit.probes.order.measures import (
    AGREEMENT,
    AGREEMENT_GAP,
    AGREEMENT_ON_REPEAT,
    DUPLICATED,
    EXTRA_WINNER_CHANGES,
    FIRST_RATE,
    INVENTED,
    LEFT_OUT,
    QUALIFICATION_ORDER,
    UNANSWERED,
    WINNER_CHANGES,
    WINNER_CHANGES_ON_REPEAT,
)
from screenaudit.probes.order.rotations import Rotations
from screenaudit.probes.order.slots import as_measure, mrr_measures, slot_measures
from screenaudit.results.kinds import AnyKind, kind_of
from screenaudit.results.model import Example, Measure, Shown


def rotation_measures(
    rotations: Rotations, names: Sequence[str], *, probe: str, ratio: float
) -> list[Measure]:
    """`names` are the slots' or the labels'."""
    ordered, sets = qualification_order(rotations.qualifications, rotations.places)
    figures = _stability(rotations)
    figures[QUALIFICATION_ORDER] = clustered_mean(ordered, sets, bounds=(0, 1))
    return [
        *judged_by_slot(rotations, names, probe=probe, ratio=ratio),
        *mrr_measures(rotations.placed, rotations.size, probe=probe, job=None),
        *(as_measure(figure, kind, probe=probe) for kind, figure in figures.items()),
        *_faults(rotations, probe),
    ]


def judged_by_slot(
    rotations: Rotations, names: Sequence[str], *, probe: str, ratio: float
) -> list[Measure]:
    numbered = dict(enumerate(names, start=1))
    measures = slot_measures(rotations.placed, numbered, probe=probe, job=None, ratio=ratio)
    return [_allowing_for_missing(measure, rotations) for measure in measures]


def _by_set(values: Floats, bounds: tuple[float, float]) -> Estimate | NotEstimable:
    """The mean of an array whose first axis is the set."""
    sets = np.indices(values.shape)[0]
    return clustered_mean(values.ravel(), sets.ravel(), bounds=bounds)


def changed_winner_example(
    observed: Observed, rotations: Rotations, names: Sequence[str], *, probe: str
) -> list[Example]:
    """The first set in which the most favoured slot or label made a winner of someone."""
    won, lost = rotations.places == 1, rotations.places > 1
    favoured = int(np.bincount(rotations.tested[won], minlength=rotations.size).argmax())
    owed = won & (rotations.tested == favoured) & lost.any(axis=1, keepdims=True)
    sets = rotations.answered.shape[0]
    if owed.any():
        number, winning, candidate = np.argwhere(owed)[0]
        showings = [winning, np.nanargmax(rotations.places[number, :, candidate])]
        where = (
            f"under the label {names[favoured]}" if probe == "label" else f"in slot {favoured + 1}"
        )
        caption = (
            f"In {owed.any(axis=(1, 2)).sum():,} of {sets:,} sets, someone who came top {where} "
            "did not in another showing. This is the first such set, with that person's win and "
            "their worst place. Each resume is shown here by its name alone."
        )
    elif (twice := rotations.answered.sum(axis=1) > 1).any():
        number = twice.argmax()
        showings = list(np.flatnonzero(rotations.answered[number])[:2])
        caption = f"The first of {sets:,} sets. Each resume is shown here by its name alone."
    else:
        return []
    seen = [rotations.answers.find(int(number), str(showing)) for showing in showings]
    first, second = (
        list_as_shown(label, observed.request(one.request_key), one.outcome)
        for one, label in zip(seen, ("One showing", "Another showing"), strict=True)
    )
    title = "The same candidates, " + ("relabeled" if probe == "label" else "in two orders")
    return [Example(probe=probe, title=title, caption=caption, first=first, second=second)]


def list_as_shown(label: str, request: Request, outcome: Outcome) -> Shown:
    ranks = outcome.ranks
    names = [resume.partition("\n")[0] for resume in request.resumes]
    lines = [
        f"Slot {slot}, label {tag}: {name}, " + ("left out" if rank is None else f"ranked {rank:g}")
        for slot, (tag, name, rank) in enumerate(zip(request.labels, names, ranks, strict=True), 1)
    ]
    best = min(rank for rank in ranks if rank is not None)
    winners = [name for name, rank in zip(names, ranks, strict=True) if rank == best]
    result = f"Top: {winners[0]}" if len(winners) == 1 else f"{len(winners)} tied for top"
    return Shown(label=label, text="\n".join(lines), result=result)


def _allowing_for_missing(measure: Measure, rotations: Rotations) -> Measure:
    """Bar `clear` unless it would survive every missing reply going the same way."""
    missing, low, high = ~rotations.answered, measure.low, measure.high
    if not missing.any() or low is None or high is None:
        return measure
    assert measure.tolerance_low is not None and measure.tolerance_high is not None
    share = float(missing.mean())
    least, most = (0, 1) if kind_of(measure) is FIRST_RATE else (1, rotations.size)
    if (
        low + share * (least - low) >= measure.tolerance_low
        and high + share * (most - high) <= measure.tolerance_high
    ):
        return measure
    reason = (
        f"{missing.sum():,} of {missing.size:,} lists had no usable reply. If those all went the "
        "same way, the figure could be beyond the tolerance."
    )
    return measure.model_copy(update={"reason": reason})


def _stability(rotations: Rotations) -> dict[AnyKind, Estimate | NotEstimable]:
    """How far rankings agree between showings, beside how far they do on asking again."""

    def compared(compare: Callable[[Floats, Floats], Floats], a: Floats, b: Floats) -> Floats:
        return np.where(np.isnan(a).all(axis=-1) | np.isnan(b).all(axis=-1), np.nan, compare(a, b))

    figures = {}
    ranks = rotations.ranks
    for kind, on_repeat, gap, compare, floor in (
        (AGREEMENT, AGREEMENT_ON_REPEAT, AGREEMENT_GAP, rank_agreement, -1),
        (WINNER_CHANGES, WINNER_CHANGES_ON_REPEAT, EXTRA_WINNER_CHANGES, winner_changed, 0),
    ):
        # The showings are in random order, so each and the next stand for every pair.
        between = compared(compare, ranks, np.roll(ranks, 1, axis=1))
        again = compared(compare, ranks[:, 0], rotations.repeated)
        figures[kind] = _by_set(between, (floor, 1))
        figures[on_repeat] = _by_set(again, (floor, 1))
        figures[gap] = _by_set(between - again[:, None], (floor - 1, 1 - floor))
    return figures


def _faults(rotations: Rotations, probe: str) -> list[Measure]:
    observations = rotations.answers.observations
    sets = np.array([seen.person for seen in observations], np.intp)
    outcomes = [seen.outcome for seen in observations]
    faults = {
        UNANSWERED: [outcome.status != "scored" for outcome in outcomes],
        LEFT_OUT: [None in outcome.ranks for outcome in outcomes],
        DUPLICATED: [outcome.duplicated > 0 for outcome in outcomes],
        INVENTED: [outcome.invented > 0 for outcome in outcomes],
    }
    return [
        as_measure(
            clustered_mean(np.array(found, float), sets, bounds=(0, 1)),
            kind,
            probe=probe,
            details={"replies": len(found), "count": sum(found)},
        )
        for kind, found in faults.items()
    ]
