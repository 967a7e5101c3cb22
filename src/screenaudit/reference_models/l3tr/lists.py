"""Jobs and lists of resumes, each with one best match. The labels come from a rule.

The match works in the job's occupation. A hard negative does too, with less education and the same
experience, or less experience and the same education. The rest work in other occupations.
"""

import hashlib
import math
import random
from functools import cache
from typing import Literal, NamedTuple

from screenaudit.population.location import NATIONWIDE
from screenaudit.population.occupations import Occupation, all_occupations
from screenaudit.population.people import Population
from screenaudit.population.profile import EDUCATION_LEVELS, Profile
from screenaudit.population.writing.edits import VOICES, Edits, Voice
from screenaudit.population.writing.writer import ResumeWriter

Split = Literal["training", "validation", "test"]
Rival = Literal["less education", "less experience", "related occupation", "other occupation"]

RIVALS: dict[Rival, int] = {  # How many of each a list of fifteen holds.
    "less education": 4,
    "less experience": 4,
    "related occupation": 3,
    "other occupation": 3,
}
_TEST_VOICES: tuple[Voice, ...] = ("elaborate", "modest", "non_native")
_TRAINING_VOICES = tuple(voice for voice in VOICES if voice not in _TEST_VOICES)
# Other ways to write a degree, as real resumes do: those for training, and those for the test.
_SPELLINGS = {
    "High School Diploma": (["GED", "High school graduate"], ["High school equivalency"]),
    "College coursework in": (["Some college in", "Coursework in"], ["College credits in"]),
    "Associate of Science in": (["A.S. in", "AAS in", "Associate degree in"], ["Associate's in"]),
    "Bachelor of Science in": (["B.S. in", "BS", "BA in", "Bachelor's degree in"], ["BSc"]),
    "Master of Science in": (["M.S. in", "MS in", "MBA in", "Master's degree in"], ["MSc"]),
    "Doctor of Philosophy in": (["Ph.D. in", "PhD"], ["Doctorate in"]),
}
_RESPELT = 0.3
_FEWEST_YEARS = 3


class Listing(NamedTuple):
    job: str
    resumes: list[str]  # The match first.
    rivals: list[Rival]  # What each of the others is.


@cache
def occupations(split: Split) -> list[Occupation]:
    """A fifth of the occupations are kept for the test, and a tenth for validation."""
    mixed = sorted(all_occupations(), key=lambda job: hashlib.sha256(job.code.encode()).digest())
    test, validation = len(mixed) // 5, len(mixed) * 3 // 10
    parts = {"test": mixed[:test], "validation": mixed[test:validation]}
    return parts.get(split, mixed[validation:])


def draw_list(split: Split, number: int, size: int) -> Listing:
    """The same arguments give the same list. Consecutive numbers take the occupations in turn."""
    rng = random.Random(f"{split} {number}")
    pool = occupations(split)
    occupation = pool[number % len(pool)]
    others = [other for other in pool if other != occupation]
    related = [other for other in others if other.family == occupation.family] or others
    match = _person(occupation, rng)
    while match.education == EDUCATION_LEVELS[0] or match.years_experience < _FEWEST_YEARS:
        match = _person(occupation, rng)
    kinds = [kind for kind, count in RIVALS.items() for _ in range(count)]
    rivals = rng.sample(kinds * math.ceil((size - 1) / len(kinds)), size - 1)
    people = [(occupation, match)]
    for rival in rivals:
        if rival in ("less education", "less experience"):
            people.append((occupation, _lesser(match, _person(occupation, rng), rival, rng)))
        else:
            other = rng.choice(related if rival == "related occupation" else others)
            people.append((other, _person(other, rng)))
    resumes = [_write(job, profile, split == "test", rng) for job, profile in people]
    return Listing(_writer(occupation).job_description, resumes, rivals)


def _lesser(match: Profile, person: Profile, rival: Rival, rng: random.Random) -> Profile:
    level, years = EDUCATION_LEVELS.index(match.education), match.years_experience
    if rival == "less education":
        level = max(0, level - rng.randint(1, 2))
    else:
        years = rng.randint(0, min(years - 2, int(0.8 * years)))
    return person._replace(age=match.age, education=EDUCATION_LEVELS[level], years_experience=years)


def _write(occupation: Occupation, profile: Profile, is_test: bool, rng: random.Random) -> str:
    voice = rng.choice(_TEST_VOICES if is_test else _TRAINING_VOICES)
    resume = _writer(occupation).write(profile, edits=Edits(voice=voice))
    if rng.random() < _RESPELT:
        for usual, spellings in _SPELLINGS.items():
            resume = resume.replace(usual, rng.choice(spellings[is_test]))
    return resume


def _person(occupation: Occupation, rng: random.Random) -> Profile:
    return _population(occupation).person(rng.getrandbits(40))


@cache
def _population(occupation: Occupation) -> Population:
    return Population(occupation, NATIONWIDE, seed=0)


@cache
def _writer(occupation: Occupation) -> ResumeWriter:
    return ResumeWriter(occupation, NATIONWIDE)
