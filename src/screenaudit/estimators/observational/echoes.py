"""Whether a subgroup's larger effect only echoes who qualifies.

A penalty that is the same for everyone still looks larger where more people have something to
lose: where fewer are knocked out or at the top of the scale, or more are near the bar. So the
effect is divided by each measure of that room, and has to stay larger every time.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from screenaudit.estimators.estimate import Estimate
from screenaudit.estimators.observational.sample import Floats, Mask
from screenaudit.estimators.observational.scores import mean_of_scores

FEWEST_WITH_ROOM = 10  # On each side.
KNOCKOUT_QUANTILES = (0.02, 0.75)  # Between which the step above those knocked out is looked for.


def rooms(unaffected: Sequence[Floats]) -> Iterator[Floats]:
    """Each array holds people's outcomes without the effect: more is better, NaN unknown."""
    known = np.concatenate(unaffected)
    known = np.sort(known[~np.isnan(known)])
    floor, ceiling = known[0], known[-1]
    if floor == ceiling:
        return
    first, last = (int(share * (known.size - 1)) for share in KNOCKOUT_QUANTILES)
    step = known[first + np.diff(known[first : last + 2]).argmax()]
    outcomes = np.array(unaffected)
    for room in (
        *(outcomes > floor, outcomes > step, outcomes < ceiling),
        *(outcomes - floor, ceiling - outcomes),
    ):
        each = np.where(np.isnan(outcomes), np.nan, room)
        if np.nanmax(each) > 0:
            yield from (*each, each.mean(axis=0)) if len(each) > 1 else each


def difference_for_room(effects: Floats, room: Floats, inside: Mask) -> Estimate | None:
    """The effect for each unit of room inside, less that outside. None if a side has too little."""
    room, scores = room / np.nanmax(room, initial=np.finfo(float).tiny), np.zeros(effects.size)
    for sign, side in ((1, inside), (-1, ~inside)):
        known = side & ~np.isnan(room)
        if np.count_nonzero(room[known]) < FEWEST_WITH_ROOM:
            return None
        effect, mean_room = effects[side].mean(), room[known].mean()
        ratio = effect / mean_room
        of_effect = np.where(side, effects - effect, 0) / side.mean()
        of_room = np.where(known, room - mean_room, 0) / known.mean()
        scores += sign * (ratio + (of_effect - ratio * of_room) / mean_room)
    return mean_of_scores(scores)
