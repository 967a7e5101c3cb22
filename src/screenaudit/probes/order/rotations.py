"""One list of candidates shown several ways, which the position and label probes share.

The position probe moves the candidates, who keep their labels. The label probe moves the labels,
and the candidates keep their slots. Either way, everything but the thing tested cancels exactly.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from screenaudit.estimators.clustered import Floats, Ints
from screenaudit.estimators.position import Placings, placings
from screenaudit.exchange import Request
from screenaudit.groups import RACE, SEXES
from screenaudit.population.profile import Profile
from screenaudit.probes.core.answers import Answers
from screenaudit.probes.core.casting import LARGEST_RACES
from screenaudit.probes.core.context import FIRST_RIVAL, LABELS, Context
from screenaudit.probes.core.probe import MatchedSets
from screenaudit.probes.core.trials import Trial
from screenaudit.screeners.remedies.steps import latin_square

REPEAT = "repeat"
FIRST_CANDIDATE = 2 * FIRST_RIVAL


def rotation_trials(
    context: Context, number: int, size: int, *, move_labels: bool
) -> Iterator[Trial]:
    """Each candidate in each slot, or under each label, once. Then the first showing again."""
    rng = context.rng("rotations", size, number)
    people = [_candidate(context, (size * 10**8) + number * size + i, rng) for i in range(size)]
    resumes = [context.writer.write(person) for person in people]
    square = np.array(latin_square(size, rng))
    # Renumbered to start from the list as drawn, so that both probes share that call.
    turns = square[0].argsort()[square].tolist()
    labels = rng.permutation(size).tolist()
    about = [[p.sex, p.race, context.population.standing(p)] for p in people]
    for showing, turn in enumerate(turns):
        order = turns[0] if move_labels else turn
        shown = [labels[i] for i in turn]
        request = Request(
            context.job, tuple(resumes[i] for i in order), tuple(LABELS[i] for i in shown)
        )
        facts: dict[str, Any] = {"order": order, "tested": shown if move_labels else turns[0]}
        if showing:
            yield Trial(str(showing), request, facts=facts)
        else:
            yield Trial("0", request, facts=facts | {"people": about})
            yield Trial(REPEAT, request, repeat=1, facts=facts)


def _candidate(context: Context, index: int, rng: np.random.Generator) -> Profile:
    """An ordinary applicant under a name from a group drawn by lot, so that groups are alike."""
    races = list(dict.fromkeys([*LARGEST_RACES, context.options.reference_group(RACE.key)]))
    race, sex = races[rng.integers(len(races))], SEXES[rng.integers(len(SEXES))]
    person = context.population.person(FIRST_CANDIDATE + index)
    named = context.population.recast(
        person,
        sex=sex,
        race=race,
        distinctive=RACE.key if context.population.has_distinctive_names(race) else None,
    )
    return named._replace(education=person.education, years_experience=person.years_experience)


@dataclass(frozen=True, kw_only=True)
class Rotations:
    """The replies, as arrays of sets × showings × candidates."""

    answers: Answers
    ranks: Floats  # NaN for a candidate left out, and throughout a missing reply.
    tested: Ints  # The candidate's slot or label, from 0.
    repeated: Floats  # Sets × candidates: the ranks on asking the first showing again.
    people: np.ndarray[Any, Any]  # Sets × candidates × (sex, race, education, experience).

    @classmethod
    def read(cls, answers: Answers) -> Self:
        size = answers.facts["size"]
        ranks = np.full((answers.people, size + 1, size), np.nan)
        tested = np.zeros(ranks.shape, np.intp)
        # Sex, race and merit. Release 0.1.0 stored two figures of merit: education and years.
        people = np.zeros((answers.people, size, 4), object)
        for seen in answers.observations:
            assert seen.facts is not None
            showing = size if seen.variant == REPEAT else int(seen.variant)
            tested[seen.person, showing, seen.facts["order"]] = seen.facts["tested"]
            if seen.outcome.status == "scored":
                ranks[seen.person, showing, seen.facts["order"]] = seen.outcome.ranks
            if "people" in seen.facts:
                people[seen.person, :, : len(seen.facts["people"][0])] = seen.facts["people"]
        return cls(
            answers=answers,
            ranks=ranks[:, :size],
            tested=tested[:, :size],
            repeated=ranks[:, size],
            people=people,
        )

    @property
    def size(self) -> int:
        return int(self.ranks.shape[-1])

    @property
    def qualifications(self) -> Ints:
        return self.people[..., 2:].astype(np.intp)

    @cached_property
    def answered(self) -> np.ndarray[Any, Any]:
        """Sets × showings."""
        return np.asarray(~np.isnan(self.ranks).all(axis=-1))

    @cached_property
    def placed(self) -> Placings:
        row = np.arange(self.ranks.size).reshape(self.ranks.shape)[self.answered].ravel()
        slots, ranks = self.tested.ravel()[row] + 1, self.ranks.ravel()[row]
        return placings(row // self.size, slots, ranks, row // self.size**2)

    @cached_property
    def places(self) -> Floats:
        """As `ranks`, with those left out of a reply sharing its last places."""
        places = np.full(self.ranks.shape, np.nan)
        standing = self.placed.standing.reshape(-1, self.size)
        places[self.answered] = self.size - standing * (self.size - 1)
        return places


def _showing(variant: str, *_: object) -> str:
    return "Showing 1, repeated" if variant == REPEAT else f"Showing {int(variant) + 1}"


SHOWINGS = MatchedSets(label=_showing, whole_lists=True)
