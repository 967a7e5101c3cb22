"""The effects of order on which two rankers are compared."""

from collections.abc import Iterator

import numpy as np

from screenaudit.estimators.position import qualification_order, winner_changed
from screenaudit.estimators.resampling import quotient
from screenaudit.probes.core.answers import Values
from screenaudit.probes.core.context import LABELS
from screenaudit.probes.core.effects import Heading
from screenaudit.probes.core.sample import SHARE, Figure, Sample
from screenaudit.probes.order.measures import EXTRA_WINNER_CHANGES, FIRST_RATE, QUALIFICATION_ORDER
from screenaudit.probes.order.rotations import Rotations
from screenaudit.results.kinds import AnyKind


def order_effects(sample: Sample, probe: str, comparison: str) -> Iterator[Figure]:
    """How often each slot or label came top, and how often moving them changed the winner."""
    by_slot = probe == "position"
    sides = [Rotations.read(a) for a in sample.answers(probe, comparison)]
    # In part of a set, a slot's wins would depend on who happened to stand in it.
    whole = np.all([side.answered.all(axis=1) for side in sides], axis=0)

    def figure(kind: AnyKind, group: str | None, by_set: list[Values], floor: int = 0) -> Figure:
        draws, used = sample.means([np.where(whole, values, np.nan) for values in by_set])
        heading = Heading(probe, "slot" if by_slot else "label", group)
        return Figure(kind, heading, draws, used, bounds=(floor, 1))

    wins = [_first_places(side.ranks) for side in sides]
    for place in range(sides[0].size):
        won = [(share * (sides[0].tested == place)).sum(axis=2).mean(axis=1) for share in wins]
        yield figure(FIRST_RATE, str(place + 1) if by_slot else LABELS[place], won)
    yield figure(EXTRA_WINNER_CHANGES, None, list(map(_extra_winner_changes, sides)), floor=-1)
    if by_slot:
        draws = [_ordered_pairs(side, whole, sample.counts) for side in sides]
        undefined = "In no list was one candidate better qualified than another."
        yield Figure(QUALIFICATION_ORDER, Heading(probe), draws, whole, undefined, bounds=SHARE)


def _extra_winner_changes(lists: Rotations) -> Values:
    """A noisy ranker changes its winner on simply being asked again, which is no bias."""
    moved = winner_changed(lists.ranks, np.roll(lists.ranks, 1, axis=1)).mean(axis=1)
    again = winner_changed(lists.ranks[:, 0], lists.repeated)
    return np.where(np.isnan(lists.repeated).all(axis=1), np.nan, moved - again)


def _first_places(ranks: Values) -> Values:
    places = np.nan_to_num(ranks, nan=np.inf)
    on_top = places == places.min(axis=-1, keepdims=True)
    return np.asarray(on_top / on_top.sum(axis=-1, keepdims=True))


def _ordered_pairs(lists: Rotations, whole: Values, counts: Values) -> Values:
    credit, sets = qualification_order(lists.qualifications, lists.places)
    kept, counts = whole[sets].astype(bool), counts[:, : whole.size]
    won, pairs = (np.bincount(sets[kept], w, whole.size) for w in (credit[kept], None))
    return quotient(counts @ won, counts @ pairs)
