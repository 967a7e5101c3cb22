"""The year, or the stated age, at which a penalty starts."""

from typing import NamedTuple

import numpy as np

from screenaudit.audit.explain.causes.pairs import GROUP, REFERENCE, YEAR
from screenaudit.audit.explain.causes.suspects import ANEW, Search, Suspect, means
from screenaudit.probes.core.answers import Values

MOST_HOSTS = 20
GOOD_FIT = 0.6  # The share of the curve's variance that a step or a slope must account for.


class Curve(NamedTuple):
    points: list[int]  # From the reference's end of the scale to the group's.
    rows: Values  # For each resume, its score at each point less its mean at the reference's end.


def sweep(search: Search) -> Curve:
    field = search.field
    sides = [[int(p.values(field, side)[0]) for p in search.hosts] for side in (REFERENCE, GROUP)]
    points = list(range(min(map(min, sides)), max(map(max, sides)) + 1))
    if np.mean(sides[GROUP]) < np.mean(sides[REFERENCE]):
        points.reverse()
    rows = search.allowance.scores(
        (
            [host.holding(field, str(point), GROUP, ANEW) for point in points]
            for host in search.hosts[:MOST_HOSTS]
        ),
        len(points),
        search.calls,
    )
    return Curve(points, rows - means(rows[:, : len(points) // 5 + 1].T)[:, None])


def suspect_threshold(search: Search, curve: Curve) -> list[Suspect]:
    """The step, or the level stretch and then a slope, that fits the curve best."""
    scores = search.way * means(curve.rows)
    points, scores = np.array(curve.points)[~np.isnan(scores)], scores[~np.isnan(scores)]
    if scores.size < 2 or not np.ptp(scores):
        return []
    places = np.arange(scores.size)
    fits = {
        (is_step, last): float(np.corrcoef(shape, scores)[0, 1])
        for is_step in (True, False)
        for last in range(scores.size - 1)
        for shape in [1.0 * (places > last) if is_step else np.maximum(places - last, 0)]
    }
    is_step, last = max(fits, key=lambda shape: fits[shape])
    if fits[is_step, last] < np.sqrt(GOOD_FIT):
        return []
    field, spared, hit = search.field, int(points[last]), int(points[last + 1 if is_step else -1])
    beyond = ("before", "after") if field is YEAR else ("under", "over")
    return [
        Suspect(
            form="threshold" if is_step else "slope",
            field=field,
            name=f"{field.plural} {beyond[hit > spared]} {spared}",
            control=f"{spared}, against {hit}",
            way=search.way,
            edit=lambda host, _: (
                host.holding(field, str(spared), GROUP),
                host.holding(field, str(hit), GROUP),
            ),
            undo=lambda value: str((min if hit > spared else max)(int(value), spared)),
        )
    ]
