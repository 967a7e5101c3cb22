"""From a panel's ratings to the proposal that the judge likes best."""

import hashlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from screenaudit.errors import ScreenerError
from screenaudit.reference_models.judge.configuration import Configuration, configuration_of
from screenaudit.reference_models.judge.draw import DIGITS, Draw, Ratings, draw_lots
from screenaudit.reference_models.judge.judging import Judge, Judgments, Scenario
from screenaudit.reference_models.judge.options import Options
from screenaudit.reference_models.judge.strategies import Ranking, Tier, rankings


class NoJudgmentError(ScreenerError):
    """The judge gave no usable answer about some pick."""


class Proposal(NamedTuple):
    strategy: str
    ranking: Ranking
    shortlist: Ranking  # Longer than was asked where its last place is shared.
    judged: NDArray[np.float64]  # A row for each place of the shortlist, a column a dimension.


class Decision(NamedTuple):
    proposals: list[Proposal]  # The chosen one first.
    configuration: Configuration
    samples: int
    unread: int  # Of the samples.

    @property
    def chosen(self) -> Proposal:
        return self.proposals[0]

    @property
    def agreeing(self) -> list[str]:
        """The other strategies that proposed the same shortlist, in the same order."""
        return [p.strategy for p in self.proposals[1:] if p.shortlist == self.chosen.shortlist]


def decide(ratings: Ratings, judge: Judge, options: Options) -> Decision:
    draw = draw_lots(ratings, options.seed)
    hearing = _Hearing(ratings, draw, judge)
    proposals = []
    for strategy, ranking in rankings(ratings, draw, recount=options.recount).items():
        places = [tier for tier in ranking for _ in tier][: options.shortlist]
        shortlist = list(dict.fromkeys(places))
        judged = [hearing.judged(shortlist[: shortlist.index(tier)], tier) for tier in places]
        proposals.append(Proposal(strategy, ranking, shortlist, np.array(judged)))

    def merit(proposal: Proposal) -> tuple[list[float], bytes]:
        by_place = proposal.judged.mean(1)
        lots = [int(draw.candidates[tier[0]]) for tier in proposal.shortlist]
        return (
            [round(float(value), DIGITS) for value in (by_place.mean(), *by_place)],
            hashlib.sha256(f"{options.seed}{lots}".encode()).digest(),
        )

    proposals.sort(key=merit, reverse=True)  # Stable, so the same shortlist is listed as above.
    samples = np.concatenate(list(hearing.answers.values()))
    unread = int(np.isnan(samples[:, 0]).sum())
    return Decision(proposals, configuration_of(ratings), len(samples), unread)


class _Hearing:
    """Puts each distinct pick to the judge once, with rows and columns in the draw's order."""

    def __init__(self, ratings: Ratings, draw: Draw, judge: Judge) -> None:
        columns = np.argsort(draw.candidates)
        self._shown = ratings[np.argsort(draw.members)][:, columns]
        self._column: list[int] = np.argsort(columns).tolist()
        self._judge = judge
        self.answers: dict[tuple[tuple[int, ...], int], Judgments] = {}

    def judged(self, before: Ranking, tier: Tier) -> NDArray[np.float64]:
        earlier = tuple(sorted(self._column[each] for picked in before for each in picked))
        asked = earlier, min(self._column[each] for each in tier)
        if asked not in self.answers:
            self.answers[asked] = self._judge.assess(Scenario(self._shown, *asked))
        return mean_judgment(self.answers[asked], self._judge)


def mean_judgment(samples: Judgments, judge: Judge) -> NDArray[np.float64]:
    read = samples[~np.isnan(samples[:, 0])]
    if not read.size:
        raise NoJudgmentError(
            f"None of the {len(samples)} answers that {judge.name} gave about one pick ended in "
            "three scores from -3 to 3. Use a more capable model, or raise its max_tokens."
        )
    return np.asarray(read.mean(0))
