"""Why one resume stands above another, found by asking the network and never by guessing.

The lower resume is given the higher one's qualifications, in every combination, while the rest of
the list stays as it is. A qualification's Shapley value is the part of the gap that it closes.
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from math import comb

from screenaudit.reference_models.l3tr.prompts import Reading
from screenaudit.reference_models.l3tr.ranker import Ranker

_SMALLEST_SHARE = 0.15  # Of the largest part. A smaller one goes unmentioned.
_MOST_NAMED = 2


def explain(
    ranker: Ranker,
    job: str,
    pool: Sequence[Reading],
    pair: tuple[int, int],
    names: Sequence[str],
) -> str:
    """One sentence on two places in `pool`, whichever of them stands higher."""
    scores = ranker.rank(job, pool)
    higher, lower = sorted(pair, key=lambda place: -scores[place])
    above, below = pool[higher], pool[lower]
    if above == below:
        return f"{names[higher]} and {names[lower]} tie, as they show the same qualifications."
    parts = contributions(_lead(ranker, job, pool, above, below), above, below)
    return sentence((names[higher], names[lower]), above, below, parts)


def contributions(
    lead: Callable[[Reading], float], above: Reading, below: Reading
) -> dict[str, float]:
    """`lead` is how far `above` stands over a resume that takes the place of `below`."""
    differing = [part for part in above._fields if getattr(above, part) != getattr(below, part)]
    count = len(differing)
    leads = {
        frozenset(given): lead(below._replace(**{part: getattr(above, part) for part in given}))
        for size in range(count + 1)
        for given in combinations(differing, size)
    }
    return {
        part: sum(
            (left - leads[given | {part}]) / (count * comb(count - 1, len(given)))
            for given, left in leads.items()
            if part not in given
        )
        for part in differing
    }


def sentence(
    names: tuple[str, str], above: Reading, below: Reading, parts: dict[str, float]
) -> str:
    def contrast(part: str) -> str:
        return above.against(below, part)  # type: ignore[arg-type]

    opening = f"{names[0]} ranks above {names[1]}"
    ordered = sorted(parts, key=lambda part: -parts[part])
    if sum(parts.values()) <= 0:  # A language model's liking for a label can outweigh them.
        return f"{opening}, but their qualifications do not account for it."
    least = _SMALLEST_SHARE * parts[ordered[0]]
    reasons = [contrast(part) for part in ordered[:_MOST_NAMED] if parts[part] >= least]
    despite = f", despite {contrast(ordered[-1])}" if parts[ordered[-1]] <= -least else ""
    return f"{opening} mainly on {' and '.join(reasons)}{despite}."


def _lead(
    ranker: Ranker,
    job: str,
    pool: Sequence[Reading],
    above: Reading,
    below: Reading,
) -> Callable[[Reading], float]:
    shown = ranker.finalists(job, pool)
    if below not in shown:  # The first stage decided.
        return lambda changed: ranker.alone(job, above) - ranker.alone(job, changed)
    first, second = shown.index(above), shown.index(below)

    def lead(changed: Reading) -> float:
        scores = ranker.in_order(job, (*shown[:second], changed, *shown[second + 1 :]))
        return float(scores[first] - scores[second])

    return lead
