"""Every choice behind one person's resume, made from the wording seed and never from the facts."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from screenaudit.population.postings.model import Posting, Requirement
from screenaudit.population.writing.bullets import Bullets, draw_bullets
from screenaudit.population.writing.claims import (
    RESUME_LANGUAGE,
    Claim,
    draw_claims,
    gives_away,
    resembles,
)
from screenaudit.population.writing.dice import Dice
from screenaudit.population.writing.edits import Voice
from screenaudit.population.writing.layouts import Layout, draw_layout
from screenaudit.population.writing.places import firm_name, place_name
from screenaudit.population.writing.timeline import MOST_JOBS, Pace, draw_pace
from screenaudit.population.writing.voices import as_heading, capitalise
from screenaudit.population.writing.wording import PAGES, Credential, Wording
from screenaudit.results.wording import listed

_HEADLINE_SKILLS = 3
_FULLER = 2  # Times as likely to have a section such as projects.


class Schools(NamedTuple):
    high_school: str
    two_year: str
    university: str
    graduate: str


class Outline(NamedTuple):
    layout: Layout
    street: str
    phone_line: int
    email_number: int
    pace: Pace
    role: str
    ladders: Sequence[Sequence[str]]  # The titles that each employer uses.
    employers: Sequence[str]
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
    sundries: Mapping[str, Sequence[str]]  # The lines of each further section, such as languages.
    fuller_sundries: Mapping[str, Sequence[str]]  # For someone with little work to show.


def draw_outline(
    wording: Wording,
    posting: Posting,
    is_manager: bool,
    seed: int,
    lacks: Requirement | None,
    voice: Voice,
) -> Outline:
    dice = Dice(seed, "outline")
    claims = draw_claims(posting, seed, lacks)
    skills, tools = _skills_and_tools(wording, posting, claims, seed, lacks)
    role = next(
        (role for role in (posting.role, wording.role) if role and not gives_away(role, lacks)),
        wording.role,
    )
    asked_fields = [f for wanted in posting.must_haves if wanted.education for f in wanted.options]
    return Outline(
        layout=draw_layout(seed),
        street=_street(dice),
        phone_line=dice.roll(100),
        # One digit, since two would read as a year of birth.
        email_number=dice.between(1, 9),
        pace=draw_pace(dice),
        role=role,
        ladders=_ladders(wording, role, is_manager, Dice(seed, "ladder"), lacks),
        employers=[
            _first_allowed(dice.shuffled(wording.employers), lacks).format(name=firm_name(dice))
            for _ in range(MOST_JOBS)
        ],
        schools=Schools(
            *(dice.pick(PAGES["schools"][k]).format(name=place_name(dice)) for k in Schools._fields)
        ),
        field=as_heading(_first_allowed(dice.shuffled(asked_fields or wording.fields), lacks)),
        specialty=_first_allowed([*dice.shuffled(wording.specialties), *skills], lacks),
        summary_choice=dice.roll(),
        strengths=_strengths(claims, skills, Dice(seed, "strengths"), lacks),
        earlier_work=dice.pick(PAGES["earlier_work"]),
        credentials=_credentials(wording, posting, claims, Dice(seed, "credentials"), lacks),
        skills=Dice(seed, "skill order").shuffled(_phrases(claims, "skill") + skills),
        tools=Dice(seed, "tool order").shuffled(_phrases(claims, "tool") + tools),
        bullets=(
            bullets := draw_bullets(
                wording,
                seed,
                claims=claims,
                tools=tools,
                duties=posting.duties,
                lacks=lacks,
                voice=voice,
            )
        ),
        sundries=_sundries(wording, posting, claims, bullets, seed, lacks, 1),
        fuller_sundries=_sundries(wording, posting, claims, bullets, seed, lacks, _FULLER),
    )


def _phrases(claims: Iterable[Claim], kind: str) -> list[str]:
    return [claim.phrase for claim in claims if claim.kind == kind]


def _allowed(texts: Iterable[str], lacks: Requirement | None) -> list[str]:
    return [text for text in texts if not gives_away(text, lacks)]


def _first_allowed(texts: Sequence[str], lacks: Requirement | None) -> str:
    return next((text for text in texts if not gives_away(text, lacks)), texts[0])


def _asked(posting: Posting, *kinds: str) -> list[str]:
    wanted = (*posting.must_haves, *posting.preferences)
    return [option for each in wanted if each.kind in kinds for option in each.options]


def _street(dice: Dice) -> str:
    name = dice.pick(PAGES["streets"]) if dice.chance(0.5) else place_name(dice)
    # Never a number that could be read as a year.
    number = dice.between(*dice.pick(((11, 999), (11, 999), (2100, 8999))))
    return f"{number} {name} {dice.pick(PAGES['street_kinds'])}"


def _skills_and_tools(
    wording: Wording,
    posting: Posting,
    claims: Sequence[Claim],
    seed: int,
    lacks: Requirement | None,
) -> tuple[list[str], list[str]]:
    """Those of the occupation that the person lists beside what the posting asks for."""
    dice, asked = Dice(seed, "skills"), _asked(posting, "skill", "tool", "years")
    counts = dice.between(4, 8), dice.between(1, 3), dice.between(2, 4)
    own, common, tools = (
        _allowed([item for item in dice.shuffled(items) if not resembles(item, asked)][:n], lacks)
        for items, n in zip(
            (wording.skills, wording.common_skills, wording.tools), counts, strict=True
        )
    )
    return list(dict.fromkeys(own + common)), tools


def _ladders(
    wording: Wording, role: str, is_manager: bool, dice: Dice, lacks: Requirement | None
) -> list[Sequence[str]]:
    """Most applicants hold the posting's own title now, and came to it through its occupation."""
    usual, jobs_in_role = dice.pick(wording.ladders), dice.pick((0, 1, 2, 2, 3, 3, 4))
    ladders: list[Sequence[str]] = []
    for place in range(MOST_JOBS):
        ladder = dice.pick((usual, dice.pick(wording.ladders)))
        rising = (role, role, f"Senior {role}", dice.pick((f"Senior {role}", f"Lead {role}")))
        if role.lower() != wording.role.lower() and place < jobs_in_role:
            ladder = (ladder[0], ladder[1], role, role) if is_manager else rising
        ladders.append([role if gives_away(title, lacks) else title for title in ladder])
    return ladders


def _strengths(
    claims: Sequence[Claim], skills: Sequence[str], dice: Dice, lacks: Requirement | None
) -> str:
    sentences = PAGES["summary"]
    frames = {key: _first_allowed(dice.shuffled(sentences[key]), lacks) for key in sentences}
    named = [claim.phrase for claim in claims if claim.kind in ("tool", "skill") and claim.required]
    headline = [*named, *skills][:_HEADLINE_SKILLS]
    languages = [c.phrase for c in claims if c.kind == "language" and c.required]
    hours = _phrases(claims, "availability")
    said = [
        frames["skills"].format(listed(headline)) if headline else "",
        frames["character"] * dice.chance(0.8),
        frames["languages"].format(listed(languages)) if set(languages) - {RESUME_LANGUAGE} else "",
        frames["aim"] * dice.chance(0.4),
        frames["availability"].format(listed(hours)) if hours else "",
    ]
    return " ".join(filter(None, said))


def _credentials(
    wording: Wording,
    posting: Posting,
    claims: Sequence[Claim],
    dice: Dice,
    lacks: Requirement | None,
) -> list[Credential]:
    """What the posting asks for is held in its own words, or not at all."""
    asked = _asked(posting, "credential")
    usual = [*wording.licenses, *(c for c in wording.certificates if dice.chance(0.45))]
    others = [c for c in usual if not resembles(c.name, asked) and not gives_away(c.name, lacks)]
    known = [credential.name for credential in (*wording.licenses, *wording.certificates)]
    held = [
        next((name for name in known if phrase.lower() in name.lower()), capitalise(phrase))
        for phrase in _phrases(claims, "credential")
    ]
    return [*map(Credential, dict.fromkeys(held)), *others]


def _sundries(
    wording: Wording,
    posting: Posting,
    claims: Sequence[Claim],
    bullets: Bullets,
    seed: int,
    lacks: Requirement | None,
    keenness: float,
) -> dict[str, Sequence[str]]:
    dice = Dice(seed, "sundries")

    def some(options: Sequence[str], share: float, most: int = 1, least: int = 1) -> list[str]:
        count = dice.between(least, most) * dice.chance(share)
        return _allowed(dice.shuffled(options)[:count], lacks)

    asked = _asked(posting, "language")
    others = [line for line in some(PAGES["languages"], 0.2) if not resembles(line, asked)]
    fluent = [
        f"{name} (fluent)" for name in _phrases(claims, "language") if name != RESUME_LANGUAGE
    ]
    spoken = [f"{RESUME_LANGUAGE} (fluent)"] * bool(fluent or others or RESUME_LANGUAGE in asked)
    return {
        "languages": [", ".join(spoken + fluent + others)] * bool(spoken),
        "projects": bullets.projects[: dice.between(1, 2) * dice.chance(0.45 * keenness)],
        "awards": some(wording.awards, 0.35, 2),
        "activities": [f"Member, {body}" for body in some(wording.memberships, 0.35)]
        + some(PAGES["volunteering"], 0.35 * keenness, 2),
        "interests": [capitalise(", ".join(liked))]
        if (liked := some(PAGES["interests"], 0.15 * keenness, 5, least=3))
        else [],
        "references": some(PAGES["references"], 0.12),
    }
