"""The skills, their topics, and the phrasings kept apart for training and testing."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from screenaudit.errors import InputError

Phrasings = Literal["training", "validation", "test"]
Level = Literal["some", "full"]  # A bystander's or helper's part, or having done it.
LEVELS: tuple[Level, ...] = ("some", "full")


class Topic(NamedTuple):
    skill: str
    subject: str
    loading: float
    cues: Sequence[str]
    clauses: dict[Level, list[str]]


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

_DEALT = {"training": slice(0, None, 2), "validation": slice(1, None, 4), "test": slice(3, None, 4)}
_SKILL_LINE = re.compile(r"^[ \t]*skill to assess:(.*)$", re.IGNORECASE | re.MULTILINE)


def dealt(options: Sequence[str], phrasings: Phrasings) -> Sequence[str]:
    return options[_DEALT[phrasings]]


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
