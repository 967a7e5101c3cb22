"""The posting that an occupation is audited with when the user brings none."""

import zlib

from screenaudit.population.location import Location
from screenaudit.population.occupations import Occupation
from screenaudit.population.postings.model import Posting, Requirement, any_of
from screenaudit.population.profile import EDUCATION_IN_WORDS
from screenaudit.population.workforce import LEAST_EDUCATION
from screenaudit.population.writing.catalog import find_wording
from screenaudit.population.writing.dice import Dice
from screenaudit.population.writing.places import place_name
from screenaudit.population.writing.voices import capitalise
from screenaudit.population.writing.wording import PAGES

_COUNTIES_NAMED = 5
_REQUIRED_SKILLS, _PREFERRED_SKILLS, _PREFERRED_TOOLS = 2, 4, 2
_PREFERRED_YEARS = 2


def usual_posting(occupation: Occupation, location: Location) -> Posting:
    """It requires no more schooling or experience than every worker in the tables has."""
    wording = find_wording(occupation)
    asked = wording.skills[: _REQUIRED_SKILLS + _PREFERRED_SKILLS]
    skills = [any_of("skill", [skill]) for skill in asked]
    must_haves = [any_of("credential", [each.stateless]) for each in wording.licenses]
    must_haves += skills[:_REQUIRED_SKILLS]
    years = f"{_PREFERRED_YEARS} or more years of experience"
    preferences = [
        Requirement(kind="years", text=years, years=_PREFERRED_YEARS),
        *skills[_REQUIRED_SKILLS:],
        *(any_of("tool", [tool]) for tool in wording.tools[:_PREFERRED_TOOLS]),
    ]
    least = LEAST_EDUCATION.get(occupation.code)
    level = least or (wording.entry if wording.entry != "less_than_hs" else "high_school")
    degree = Requirement(kind="degree", text=EDUCATION_IN_WORDS[level], education=level)
    (must_haves if least else preferences).insert(0, degree)

    name = place_name(Dice(zlib.crc32(occupation.code.encode()), "employer"))
    employer = wording.employers[0].format(name=name)
    text = PAGES["posting"].format(
        role=wording.role,
        about=wording.about.format(employer=employer, place=_place(location)),
        responsibilities=_bulleted(list(wording.responsibilities)),
        must_haves=_bulleted(list(map(_asked, must_haves))),
        preferences=_bulleted(list(map(_asked, preferences))),
    )
    return Posting(
        title=wording.role,
        role=wording.role,
        text=text,
        state=location.state,
        must_haves=tuple(must_haves),
        preferences=tuple(preferences),
        duties=(),
        untestable=(),
    )


def _asked(wanted: Requirement) -> str:
    openings = {"skill": "Experience in ", "tool": "Experience with "}
    return openings.get(wanted.kind, "") + wanted.text


def _bulleted(lines: list[str]) -> str:
    return "\n".join(f"- {capitalise(line)}" for line in lines)


def _place(location: Location) -> str:
    brief = location if len(location.counties) <= _COUNTIES_NAMED else Location(location.state)
    return f"the {brief.label}" if brief.state in (None, "DC") else brief.label
