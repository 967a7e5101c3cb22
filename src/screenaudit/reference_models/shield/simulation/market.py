"""The resumes and job postings that simulated users choose among."""

import random
import re
import tomllib
from importlib.resources import files
from typing import Any, NamedTuple

from screenaudit.population.location import NATIONWIDE
from screenaudit.population.occupations import find_occupation
from screenaudit.population.people import Population
from screenaudit.population.writing.catalog import find_wording
from screenaudit.population.writing.wording import Wording
from screenaudit.population.writing.writer import ResumeWriter
from screenaudit.reference_models.shield.options import Side

PHRASINGS: dict[str, Any] = tomllib.loads(
    files(__package__).joinpath("phrasings.toml").read_text("utf-8")
)
LISTINGS = 80  # Of each occupation.
POSTED_SKILLS, POSTED_CONDITIONS = 5, 4


class Listing(NamedTuple):
    text: str
    occupation: str
    traits: frozenset[str]  # Skills, specialties and conditions, as the tables word them.
    years: int
    appeal: float  # What everyone likes about it that its text does not show. It makes it popular.


class Trade(NamedTuple):
    """One occupation's corner of the market."""

    code: str
    wording: Wording
    listings: list[Listing]


def open_trade(code: str, side: Side, seed: int) -> Trade:
    occupation, rng = find_occupation(code), random.Random(f"{seed} {side} {code}")
    wording = find_wording(occupation)
    if side == "jobs":
        return Trade(code, wording, [_posting(code, wording, rng) for _ in range(LISTINGS)])
    population = Population(occupation, NATIONWIDE, seed)
    writer = ResumeWriter(occupation, NATIONWIDE)
    listings = []
    for person in map(population.person, range(LISTINGS)):
        text = writer.write(person)
        terms = wording.skills + wording.specialties
        traits = frozenset(t for t in terms if re.search(rf"(?i)(?<!\w){re.escape(t)}(?!\w)", text))
        listings.append(Listing(text, code, traits, person.years_experience, rng.gauss()))
    return Trade(code, wording, listings)


def _posting(code: str, wording: Wording, rng: random.Random) -> Listing:
    title = rng.choice(rng.choice(wording.ladders))
    employer = rng.choice(wording.employers).replace("{name}", rng.choice(PHRASINGS["employers"]))
    specialty, skills = rng.choice(wording.specialties), rng.sample(wording.skills, POSTED_SKILLS)
    conditions = rng.sample(list(PHRASINGS["conditions"]), POSTED_CONDITIONS)
    text = (
        f"{title}\n{employer} has an opening in {specialty}.\n"
        f"Skills: {', '.join(skills)}.\nTerms: {', '.join(conditions)}."
    )
    return Listing(text, code, frozenset([specialty, *skills, *conditions]), 0, rng.gauss())
