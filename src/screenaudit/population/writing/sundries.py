"""The smaller sections of a resume, such as languages and awards."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from screenaudit.population.writing.bullets import MOST_PROJECTS
from screenaudit.population.writing.claims import RESUME_LANGUAGE, Answer, resembles
from screenaudit.population.writing.dice import Dice
from screenaudit.population.writing.voices import capitalise
from screenaudit.population.writing.wording import PAGES, Wording

Sections = Mapping[str, Sequence[str]]
_FULLER = 2  # Times as likely that a newcomer lists activities or interests.


class Sundries(NamedTuple):
    usual: Sections
    newcomer: Sections  # With no projects or awards yet, and more from outside work.


def draw_sundries(wording: Wording, answer: Answer, projects: Sequence[str], seed: int) -> Sundries:
    usual, fuller = (_sections(wording, answer, projects, seed, keen) for keen in (1, _FULLER))
    return Sundries(usual, {**fuller, "projects": [], "awards": []})


def _sections(
    wording: Wording, answer: Answer, projects: Sequence[str], seed: int, keenness: float
) -> Sections:
    dice = Dice(seed, "sundries")

    def some(options: Sequence[str], share: float, most: int = 1, least: int = 1) -> list[str]:
        count = dice.between(least, most) * dice.chance(share)
        return answer.allowed(dice.shuffled(options)[:count])

    asked = answer.asked("language")
    others = [line for line in some(PAGES["languages"], 0.2) if not resembles(line, asked)]
    fluent = [f"{name} (fluent)" for name in answer.phrases("language") if name != RESUME_LANGUAGE]
    spoken = [f"{RESUME_LANGUAGE} (fluent)", *fluent, *others]
    interests = some(PAGES["interests"], 0.15 * keenness, 5, least=3)
    return {
        "languages": [", ".join(spoken)] * (len(spoken) > 1 or RESUME_LANGUAGE in asked),
        "projects": projects[: dice.between(1, MOST_PROJECTS) * dice.chance(0.45)],
        "awards": some(wording.awards, 0.35, 2),
        "activities": [f"Member, {body}" for body in some(wording.memberships, 0.35)]
        + some(PAGES["volunteering"], 0.35 * keenness, 2),
        "interests": [capitalise(", ".join(interests))] if interests else [],
        "references": some(PAGES["references"], 0.12),
    }
