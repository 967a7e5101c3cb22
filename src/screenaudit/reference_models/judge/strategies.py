"""Ways to turn a panel's ratings into one ranking.

The first six are those of Barile et al. (2023). The rest are the other classic ones.
"""

from collections.abc import Callable
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from screenaudit.reference_models.judge.draw import DIGITS, Draw, Ratings

Scores = NDArray[np.float64]
Tier = tuple[int, ...]  # Candidates who share a place, since not even the draw tells them apart.
Ranking = list[Tier]

APPROVED_ABOVE = 3
MISERY_BELOW = 2


def rankings(ratings: Ratings, draw: Draw, *, recount: bool) -> dict[str, Ranking]:
    """Every strategy's ranking, best first. With `recount`, plurality votes after each pick."""

    def by(score: Callable[[Ratings], Scores]) -> Ranking:
        return _ranked(score(ratings), draw, np.arange(ratings.shape[1]))

    return {
        "additive": by(lambda r: r.sum(0)),
        "approval": by(lambda r: (r > APPROVED_ABOVE).sum(0)),
        "least misery": by(lambda r: r.min(0)),
        "most pleasure": by(lambda r: r.max(0)),
        "plurality": _recounted(ratings, draw) if recount else by(_first_choices),
        "fairness": _in_turns(ratings, draw),
        "multiplicative": by(lambda r: np.log(r).sum(0)),
        "Borda": by(_borda),
        "Copeland": by(_copeland),
        "average without misery": by(_average_without_misery),
    }


def _ranked(scores: Scores, draw: Draw, candidates: NDArray[np.intp]) -> Ranking:
    keys = zip((-scores).round(DIGITS).tolist(), draw.candidates[candidates].tolist(), strict=True)
    ordered = sorted(zip(keys, candidates.tolist(), strict=True))
    return [tuple(each for _, each in tier) for _, tier in groupby(ordered, key=lambda e: e[0])]


def _first_choices(ratings: Ratings) -> Scores:
    return np.asarray((ratings == ratings.max(1, keepdims=True)).sum(0), float)


def _recounted(ratings: Ratings, draw: Draw) -> Ranking:
    return _one_by_one(ratings, draw, lambda left, _: _first_choices(left))


def _in_turns(ratings: Ratings, draw: Draw) -> Ranking:
    turns = np.argsort(draw.members)
    return _one_by_one(ratings, draw, lambda left, picked: left[turns[picked % turns.size]])


def _one_by_one(ratings: Ratings, draw: Draw, score: Callable[[Ratings, int], Scores]) -> Ranking:
    """`score` takes the ratings of those who are left, and the number picked so far."""
    ranking: Ranking = []
    is_left = np.ones(ratings.shape[1], bool)
    while (left := np.flatnonzero(is_left)).size:
        scores = score(ratings[:, left], is_left.size - left.size)
        lots = draw.candidates[left]
        # Whoever holds the winning lot is picked, as it is chance which of two twins goes first.
        tier = left[lots == lots[scores == scores.max()].min()]
        ranking.append(tuple(tier.tolist()))
        is_left[tier] = False
    return ranking


def _preferences(ratings: Ratings) -> Scores:
    """For each pair of candidates, the members who prefer the first less those who do not."""
    return np.asarray(sum(np.sign(row[:, None] - row) for row in ratings))


def _borda(ratings: Ratings) -> Scores:
    """From each member, a point for each candidate rated lower and a half for each tie."""
    members, candidates = ratings.shape
    return np.asarray((_preferences(ratings).sum(1) + members * (candidates - 1)) / 2)


def _copeland(ratings: Ratings) -> Scores:
    return np.asarray(np.sign(_preferences(ratings)).sum(1))


def _average_without_misery(ratings: Ratings) -> Scores:
    """A ranking must hold everyone, so those whom the strategy drops come last, by average."""
    return np.asarray(ratings.mean(0) - ratings.max() * (ratings.min(0) < MISERY_BELOW))
