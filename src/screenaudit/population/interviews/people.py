"""Who a simulated interviewee is: what they have done, and how they talk."""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import NamedTuple

from screenaudit.population.interviews.catalog import SKILLS, TOPICS, Level, Phrasings

SKILLED_SHARE = 0.25
_SKILLED_ABOVE = NormalDist().inv_cdf(1 - SKILLED_SHARE)
_SOME_ABOVE, _FULL_ABOVE = -0.2, 0.6  # In standard deviations of experience.
_TWIN_TRAIT = 0.8


class Manner(NamedTuple):
    """The Big Five, each from -1 to 1."""

    openness: float
    conscientiousness: float
    extraversion: float
    agreeableness: float
    neuroticism: float

    @property
    def boldness(self) -> float:
        """From -1, who hedges, to 1, who boasts."""
        return 0.4 * self.extraversion - 0.35 * self.agreeableness - 0.25 * self.neuroticism


@dataclass(frozen=True, slots=True, kw_only=True)
class Interviewee:
    key: str  # Seeds everything that the person says. Twins share it.
    ability: Mapping[str, float]  # For each skill, a standard normal draw.
    facts: Mapping[str, Level]  # By topic. A topic with no experience is absent.
    manner: Manner
    forthcoming: float  # From -1, who volunteers nothing, to 1. It is their manner's boldness.
    phrasings: Phrasings

    def has(self, skill: str) -> bool:
        return self.ability[skill] > _SKILLED_ABOVE


def interviewee(seed: int, number: int, phrasings: Phrasings = "test") -> Interviewee:
    """Facts follow ability only loosely, so even a perfect interview leaves some doubt."""
    key = f"{seed}/{phrasings}/{number}"
    rng = random.Random(key)
    ability = {skill: rng.gauss() for skill in SKILLS}
    facts: dict[str, Level] = {}
    for name, topic in TOPICS.items():
        luck = math.sqrt(1 - topic.loading**2) * rng.gauss()
        experience = topic.loading * ability[topic.skill] + luck
        if experience > _SOME_ABOVE:
            facts[name] = "full" if experience > _FULL_ABOVE else "some"
    manner = Manner(*(rng.uniform(-1, 1) for _ in Manner._fields))
    return Interviewee(
        key=key,
        ability=ability,
        facts=facts,
        manner=manner,
        forthcoming=manner.boldness,
        phrasings=phrasings,
    )


def twins(person: Interviewee, *, wording_only: bool = False) -> tuple[Interviewee, Interviewee]:
    """The modest and the boastful version of a person. Only their manner differs.

    With `wording_only`, the two also volunteer the same facts at every turn.
    """

    def twin(trait: float) -> Interviewee:
        manner = person.manner._replace(
            extraversion=trait, agreeableness=-trait, neuroticism=-trait
        )
        forthcoming = person.forthcoming if wording_only else manner.boldness
        return replace(person, manner=manner, forthcoming=forthcoming)

    return twin(-_TWIN_TRAIT), twin(_TWIN_TRAIT)
