"""Every choice behind one person's resume, made from the wording seed and never from the facts."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from screenaudit.population.postings.model import Posting, Requirement
from screenaudit.population.writing.bullets import Bullets, draw_bullets
from screenaudit.population.writing.certificates import draw_credentials
from screenaudit.population.writing.claims import RESUME_LANGUAGE, Answer, draw_answer, resembles
from screenaudit.population.writing.dice import Dice
from screenaudit.population.writing.edits import Voice
from screenaudit.population.writing.layouts import Layout, draw_layout
from screenaudit.population.writing.places import firm_name, place_name, street
from screenaudit.population.writing.sundries import Sundries, draw_sundries
from screenaudit.population.writing.timeline import MOST_JOBS, Pace, draw_pace
from screenaudit.population.writing.voices import as_heading
from screenaudit.population.writing.wording import PAGES, Credential, Wording

_HEADLINE_SKILLS = 3
_JOBS_IN_THE_ROLE = (0, 1, 2, 2, 3, 3, 4)
_TELLING_WORD = re.compile(r" ([A-Z][a-z]{4,})")  # Of a kind of employer, as in "{name} Dental".


class Schools(NamedTuple):
    high_school: str
    two_year: str
    university: str
    graduate: str


class Post(NamedTuple):
    """A job, whatever its dates turn out to be."""

    employer: str
    ladder: Sequence[str]  # Its title, at each level of seniority.


class Outline(NamedTuple):
    layout: Layout
    street: str
    phone_line: int
    email_number: int
    pace: Pace
    role: str
    posts: Sequence[Post]  # Newest first.
    schools: Schools
    field: str
    specialty: str
    summary_choice: int
    strengths: str  # The summary, after its first sentence.
    earlier_work: str
    credentials: Sequence[Credential]
    skills: Sequence[str]
    tools: Sequence[str]
    bullets: Bullets
    sundries: Sundries


def draw_outline(
    wording: Wording,
    posting: Posting,
    is_manager: bool,
    seed: int,
    lacks: Requirement | None,
    voice: Voice,
) -> Outline:
    dice, answer = Dice(seed, "outline"), draw_answer(posting, seed, lacks)
    skills, tools = _skills_and_tools(wording, answer, Dice(seed, "skills"))
    role = answer.first_allowed([posting.role or wording.role, wording.role])
    fields = [
        field for wanted in posting.must_haves if wanted.education for field in wanted.options
    ]
    bullets = draw_bullets(wording, answer, tools, seed, voice)
    return Outline(
        layout=draw_layout(seed),
        street=street(dice),
        phone_line=dice.roll(100),
        # One digit, since two would read as a year of birth.
        email_number=dice.between(1, 9),
        pace=draw_pace(dice),
        role=role,
        posts=_posts(wording, answer, role, is_manager, Dice(seed, "posts")),
        schools=Schools(
            *(dice.pick(PAGES["schools"][k]).format(name=place_name(dice)) for k in Schools._fields)
        ),
        field=as_heading(answer.first_allowed(dice.shuffled(fields or wording.fields))),
        specialty=answer.first_allowed([*dice.shuffled(wording.specialties), *skills]),
        summary_choice=dice.roll(),
        strengths=_strengths(answer, skills, Dice(seed, "strengths")),
        earlier_work=dice.pick(PAGES["earlier_work"]),
        credentials=draw_credentials(wording, answer, Dice(seed, "credentials")),
        skills=_in_own_order(answer.phrases("skill", "years") + skills, seed),
        tools=_in_own_order(answer.phrases("tool") + tools, seed),
        bullets=bullets,
        sundries=draw_sundries(wording, answer, bullets.projects, seed),
    )


def _in_own_order(items: Sequence[str], seed: int) -> list[str]:
    """Leaving one out moves no other."""
    return sorted(items, key=lambda item: Dice(seed, item).roll())


def _skills_and_tools(wording: Wording, answer: Answer, dice: Dice) -> tuple[list[str], list[str]]:
    """Those of the occupation that the person lists beside what the posting asks for."""
    asked = answer.asked("skill", "tool", "years")

    def some(items: Sequence[str], least: int, most: int) -> list[str]:
        unasked = [item for item in dice.shuffled(items) if not resembles(item, asked)]
        return answer.allowed(unasked[: dice.between(least, most)])

    skills = some(wording.skills, 4, 8) + some(wording.common_skills, 1, 3)
    return list(dict.fromkeys(skills)), some(wording.tools, 2, 4)


def _posts(wording: Wording, answer: Answer, role: str, is_manager: bool, dice: Dice) -> list[Post]:
    """Most applicants hold the posting's own title now, and came to it through its occupation."""
    posting = answer.posting
    usual = [title if answer.allowed([title]) else role for title in dice.pick(wording.ladders)]
    top = dice.pick((f"Senior {role}", f"Lead {role}"))
    own = [*usual[:2], role, role] if is_manager else [role, role, f"Senior {role}", top]
    in_role = dice.pick(_JOBS_IN_THE_ROLE) * (role.lower() != wording.role.lower())
    alike = _employers_like_the_postings(wording.employers, posting.title, posting.text)
    names = dict.fromkeys(firm_name(dice) for _ in range(2 * MOST_JOBS))
    posts = []
    for place, name in enumerate([*names][:MOST_JOBS]):
        kinds = dice.shuffled(wording.employers)
        if place < in_role:
            kinds.sort(key=lambda kind: kind not in alike)
        employer = answer.first_allowed(kinds).format(name=name)
        posts.append(Post(employer, own if place < in_role else usual))
    return posts


@lru_cache(maxsize=64)
def _employers_like_the_postings(kinds: tuple[str, ...], *texts: str) -> list[str]:
    """So that a medical receptionist has worked at a clinic."""
    for text in map(str.lower, texts):
        if alike := [k for k in kinds if any(w.lower() in text for w in _TELLING_WORD.findall(k))]:
            return alike
    return []


def _strengths(answer: Answer, skills: Sequence[str], dice: Dice) -> str:
    frames = {key: answer.first_allowed(dice.shuffled(v)) for key, v in PAGES["summary"].items()}
    headline = [*answer.spoken("tool", "skill", required=True), *skills][:_HEADLINE_SKILLS]
    languages, hours = answer.phrases("language", required=True), answer.spoken("availability")
    said = [
        frames["skills"].format(_joined(headline)) * bool(headline),
        frames["character"] * dice.chance(0.8),
        frames["languages"].format(_joined(languages)) * bool({*languages} - {RESUME_LANGUAGE}),
        frames["aim"] * dice.chance(0.4),
        frames["availability"].format(_joined(hours)) * bool(hours),
    ]
    return " ".join(filter(None, said))


def _joined(items: Sequence[str]) -> str:
    return " and ".join(items) if len(items) < 3 else f"{', '.join(items[:-1])}, and {items[-1]}"
