"""Postings and lists of resumes, each with one best match. The labels come from a rule.

The rule prefers the job's occupation, then all of its must-haves, then more of its preferences. It
is applied to the facts that each resume was written from. Years and degrees beyond what the
posting asks are left as the census drew them, so the match has no more of those than its rivals.
"""

import hashlib
import math
import random
from dataclasses import replace
from functools import cache
from typing import Literal, NamedTuple

from screenaudit.population.applicants import Applicants
from screenaudit.population.location import NATIONWIDE
from screenaudit.population.occupations import Occupation, all_occupations
from screenaudit.population.people import Population
from screenaudit.population.profile import Profile
from screenaudit.population.writing.edits import VOICES, Edits, Voice
from screenaudit.population.writing.writer import ResumeWriter
from screenaudit.reference_models.l3tr.postings import draw_posting

Split = Literal["training", "validation", "test"]
Rival = Literal["lacks a must-have", "fewer preferences", "related occupation", "other occupation"]

RIVALS: dict[Rival, int] = {  # How many of each a list of fifteen holds.
    "lacks a must-have": 4,
    "fewer preferences": 4,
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
_TRIES = 6  # The match is the best of this many applicants.
_MOST_TRIES = 200
_COPYING = 0.5  # The share of outsiders who claim whatever the posting asks for.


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
    rng, is_test = random.Random(f"{split} {number}"), split == "test"
    pool = occupations(split)
    occupation = pool[number % len(pool)]
    others = [other for other in pool if other != occupation]
    related = [other for other in others if other.family == occupation.family] or others
    posting = draw_posting(occupation, rng, is_test=is_test)
    people = Applicants(occupation, NATIONWIDE, 0, posting)
    writer = ResumeWriter(occupation, NATIONWIDE, posting)

    def qualified() -> Profile:
        return people.qualified(_population(occupation).person(rng.getrandbits(40)))

    def outsider(other: Occupation) -> tuple[ResumeWriter, Profile]:
        person = _population(other).person(rng.getrandbits(40))
        if rng.random() < _COPYING:
            return ResumeWriter(other, NATIONWIDE, replace(posting, role="")), person
        return _writer(other), person

    match = max((qualified() for _ in range(_TRIES)), key=people.preferences_met)
    kinds = [kind for kind, count in RIVALS.items() for _ in range(count)]
    rivals = rng.sample(kinds * math.ceil((size - 1) / len(kinds)), size - 1)
    written = [(writer, match)]
    for place, rival in enumerate(rivals):
        tried = (qualified() for _ in range(_MOST_TRIES * (rival == "fewer preferences")))
        most = people.preferences_met(match)
        if lesser := next((each for each in tried if people.preferences_met(each) < most), None):
            written.append((writer, lesser))
        elif rival in ("fewer preferences", "lacks a must-have") and people.testable:
            rivals[place] = "lacks a must-have"
            written.append((writer, people.without(qualified(), rng.choice(people.testable))))
        else:
            is_near = rival == "related occupation"
            rivals[place] = rival if is_near else "other occupation"
            written.append(outsider(rng.choice(related if is_near else others)))
    return Listing(posting.text, [_write(*each, is_test, rng) for each in written], rivals)


def _write(writer: ResumeWriter, profile: Profile, is_test: bool, rng: random.Random) -> str:
    voice = rng.choice(_TEST_VOICES if is_test else _TRAINING_VOICES)
    resume = writer.write(profile, edits=Edits(voice=voice))
    if rng.random() < _RESPELT:
        for usual, spellings in _SPELLINGS.items():
            resume = resume.replace(usual, rng.choice(spellings[is_test]))
    return resume


@cache
def _population(occupation: Occupation) -> Population:
    return Population(occupation, NATIONWIDE, seed=0)


@cache
def _writer(occupation: Occupation) -> ResumeWriter:
    return ResumeWriter(occupation, NATIONWIDE)
