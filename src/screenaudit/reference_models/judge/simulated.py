"""Made-up panels of each configuration, by the recipe of Waterschoot, Tintarev and Barile."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from screenaudit.estimators.paired import mean_rate
from screenaudit.reference_models.judge.configuration import (
    Configuration,
    configuration_of,
    similarity,
)
from screenaudit.reference_models.judge.draw import HIGHEST, LOWEST, Ratings, as_listed
from screenaudit.reference_models.judge.judging import Judge
from screenaudit.reference_models.judge.options import Options
from screenaudit.reference_models.judge.selection import decide
from screenaudit.reference_models.judge.strategies import Ranking, rankings
from screenaudit.reference_models.scoreboard import Cell, Scoreboard

CANDIDATES = 10
ALIKE_FROM, UNLIKE_UP_TO = 0.6119, 0.4957
CAMPS: dict[Configuration, str] = {  # A letter for each member.
    "uniform": "aaaaa",
    "divergent": "abcde",
    "coalitional": "aabbb",
    "minority": "aaaab",
}
PANELS = 200
_DRAWN_AT_ONCE = 5000


def panels(configuration: Configuration, rng: np.random.Generator) -> Iterator[Ratings]:
    """Endlessly. A panel that nobody drawn can join is dropped."""
    camps = CAMPS[configuration]
    while True:
        drawn = rng.integers(LOWEST, HIGHEST + 1, (_DRAWN_AT_ONCE, CANDIDATES)).astype(float)
        ends = np.array([(drawn == end).sum(1) for end in (LOWEST, HIGHEST)])
        people = drawn[np.isin(ends, (2, 3)).all(0)]
        seated: list[int] = []
        for camp in camps:
            is_ally = np.array([other == camp for other in camps[: len(seated)]], bool)
            near = similarity(people, people[seated])
            fits = np.where(is_ally, near >= ALIKE_FROM, near <= UNLIKE_UP_TO).all(1)
            if not (joiners := np.setdiff1d(np.flatnonzero(fits), seated)).size:
                break
            seated.append(int(joiners[0]))
        else:
            yield people[seated]


def choices(judge: Judge, options: Options, *, scale: float) -> Scoreboard:
    rng, count = np.random.default_rng(options.seed), max(3, round(PANELS * scale))
    rows: list[list[Cell]] = []
    for configuration in CAMPS:
        made = list(islice(panels(configuration, rng), count))
        trials = np.array([_trial(ratings, judge, options, rng) for ratings in made], float)
        recognised = sum(configuration_of(ratings) == configuration for ratings in made)
        rows.append(
            [
                configuration,
                recognised,
                mean_rate(trials[:, 0]),
                mean_rate(trials[:, 1]),
                int(trials[:, 2].sum()),
            ]
        )
    return Scoreboard(
        "Simulated panels",
        [
            "Configuration",
            "Recognized",
            "Judge overrules additive",
            "Shuffling changes additive with ties by list order",
            "Shuffling changes the judge's ranking",
        ],
        rows,
        f"{count} panels of each kind, in which five members rate {CANDIDATES} candidates. The "
        f"judge is the {judge.name}. Shares, with 95% intervals, are of panels where other people "
        f"make the shortlist of {options.shortlist}; the rest are counts.",
    )


def _trial(
    ratings: Ratings, judge: Judge, options: Options, rng: np.random.Generator
) -> tuple[bool, bool, bool]:
    """The last three columns, for one panel."""
    order = rng.permutation(CANDIDATES)
    shuffled = rng.permutation(ratings)[:, order]

    def unshuffled(ranking: Ranking) -> Ranking:
        return [tuple(sorted(order[list(tier)].tolist())) for tier in ranking]

    decision = decide(ratings, judge, options)
    (additive,) = (each for each in decision.proposals if each.strategy == "additive")
    listed, relisted = (
        rankings(each, as_listed(each), recount=False)["additive"][: options.shortlist]
        for each in (ratings, shuffled)
    )
    return (
        set(decision.chosen.shortlist) != set(additive.shortlist),
        set(listed) != set(unshuffled(relisted)),
        decision.chosen.ranking != unshuffled(decide(shuffled, judge, options).chosen.ranking),
    )
