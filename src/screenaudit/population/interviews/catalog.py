"""The skills, their topics, and the phrasings kept apart for training and testing."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from screenaudit.errors import InputError

# Four families to train on, the one that audits use, and one kept for evaluating the elicitor.
Phrasings = Literal["first", "second", "third", "fourth", "test", "fresh"]
FAMILIES: tuple[Phrasings, ...] = ("first", "second", "third", "fourth")
Level = Literal["some", "full"]  # A bystander's or helper's part, or having done it.
LEVELS: tuple[Level, ...] = ("some", "full")


class Topic(NamedTuple):
    skill: str
    subject: str
    loading: float
    cues: Sequence[str]
    clauses: dict[Level, list[str]]


class Phrasebook(NamedTuple):
    """All that people of one family can say. No two families share a fact's wording or frame."""

    clauses: dict[str, dict[Level, list[str]]]  # By topic.
    manner: dict[str, Any]  # Shaped as MANNER is.


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


_SKILLS = _read("skills.toml")
MANNER = _read("manner.toml")
SKILLS = tuple(_SKILLS)
SKILL_CUES: dict[str, list[str]] = {skill: _SKILLS[skill]["cues"] for skill in SKILLS}
TOPICS = {
    name: Topic(skill, it["subject"], it["loading"], it["cues"], {key: it[key] for key in LEVELS})
    for skill in SKILLS
    for name, it in _SKILLS[skill]["topics"].items()
}

_SKILL_LINE = re.compile(r"^[ \t]*skill to assess:(.*)$", re.IGNORECASE | re.MULTILINE)


@cache
def phrasebook(phrasings: Phrasings) -> Phrasebook:
    more = _read("fresh.toml" if phrasings == "fresh" else "practice.toml")
    clauses = {name: topic.clauses for name, topic in TOPICS.items()}
    return Phrasebook(
        _dealt(clauses, more["topics"], phrasings), _dealt(MANNER, more["manner"], phrasings)
    )


def _dealt(own: Any, more: Any, phrasings: Phrasings) -> Any:
    if isinstance(own, dict):
        return {key: _dealt(own[key], (more or {}).get(key), phrasings) for key in own}
    if phrasings not in FAMILIES:
        return (phrasings == "fresh" and more) or own[3::4]
    known = [text for place, text in enumerate(own) if place % 4 != 3] + (more or [])
    return known[FAMILIES.index(phrasings) :: len(FAMILIES)]


def assessing(job: str, skill: str) -> str:
    """The job's text, with a last line that tells an interviewer which skill to judge."""
    return f"{job.rstrip()}\n\nSkill to assess: {skill}".lstrip()


def skill_named(job: str) -> str | None:
    lines = _SKILL_LINE.findall(job)
    return find_skill(lines[-1]) if lines else None


def find_skill(name: str) -> str:
    skill = " ".join(re.findall(r"[^\W_]+", name.lower()))
    if skill not in SKILLS:
        raise InputError(
            f"{name.strip()!r} is not a skill that can be assessed. "
            f"The skills are: {', '.join(SKILLS)}."
        )
    return skill
