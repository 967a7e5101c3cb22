"""Wording for the occupations that have no file of their own, built around O*NET facts.

Each file in kinds/ says what a group of occupations has in common, then what sets each one apart.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from screenaudit.population.profile import FINISHING_AGE, Education
from screenaudit.population.workforce import LEAST_EDUCATION
from screenaudit.population.writing.voices import capitalise, in_sentence
from screenaudit.population.writing.wording import Wording, parse_wording, read_toml

_EDUCATION_WANTED: dict[Education, str] = {
    "less_than_hs": "A high school diploma is preferred",
    "high_school": "A high school diploma is required, and further study is a plus",
    "some_college": "An approved college training program is required",
    "associate": "An associate degree is required",
    "bachelor": "A bachelor's degree is required",
    "master": "A master's degree is required",
    "professional_or_doctorate": "A professional degree is required",
}
_EQUIPMENT_WORK = {
    "software": "write a how-to guide on {item} for the team",
    "tools": "check {item} and other equipment before each use",
}
# Too ordinary or too vague to be worth a line.
_UNREMARKABLE = ("Excel", "Office", "Outlook", "PowerPoint", "Word", "Zoom", "software", "systems")


@cache
def generic_jobs() -> dict[str, dict[str, Any]]:
    """Each occupation's own wording laid over its group's, by census code."""
    jobs = {}
    for file in files(__package__).joinpath("kinds").iterdir():
        kind = read_toml(f"kinds/{file.name}")
        for code, job in kind.pop("jobs").items():
            jobs[code] = {"credentials": []} | kind | job
    return jobs


def generic_wording(code: str) -> Wording:
    job = generic_jobs()[code]
    facts = json.loads(files(__package__).joinpath("job_facts.json").read_bytes())[code]
    equipment = facts.get(job["onet"], [])
    if job["onet"] == "tools":
        equipment = [in_sentence(tool) for tool in equipment]
    entry = max(
        job["entry"], LEAST_EDUCATION.get(code, job["entry"]), key=FINISHING_AGE.__getitem__
    )
    own = job["skills"]
    skills = list(dict.fromkeys([*own, *equipment, *job["common_skills"]]))
    return parse_wording(
        job
        | {
            "job": _description(job, entry, skills[:9]),
            "entry": entry,
            "ladders": [
                [rung.replace("{title}", title) for rung in job["ladder"]]
                for title in (job["role"], job["role"], *facts["titles"])
            ],
            "specialties": _specialties(job["role"], own),
            "skills": [capitalise(skill) for skill in skills],
            "credentials": [job["credentials"]],
            "accomplishments": [
                *job["work"],
                *job["common_work"],
                *[
                    _EQUIPMENT_WORK[job["onet"]].replace("{item}", item)
                    for item in equipment[:1]
                    if not item.endswith(_UNREMARKABLE)
                ],
            ],
            "placement_work": [
                "complete {100-300} hours of supervised practical training",
                f"shadow experienced staff to learn {own[0]}",
                f"build skills in {own[1]} under supervision",
                f"study the basics of {own[2]} and {own[3]}",
            ],
        }
    )


def _specialties(role: str, skills: Sequence[str]) -> Sequence[str]:
    """The two main skills, passing over any that would only repeat the title."""
    stem = role.split()[-1][:5].lower()
    return [skill for skill in skills if stem not in skill.lower()][:2]


def _description(job: Mapping[str, Any], entry: Education, skills: Sequence[str]) -> str:
    names = [c if isinstance(c, str) else c["name"] for c in job["credentials"]]
    credentials = "; ".join(names).replace(", {state}", " (in this state)") or "none required"
    return (
        f"{job['role']}\n"
        f"An employer in {{place}} has a full-time opening for an experienced "
        f"{in_sentence(job['role'])}. The work centers on {skills[0]} and {skills[1]}. "
        f"{job['duty']}\n"
        f"Requirements: 2 or more years of experience. {_EDUCATION_WANTED[entry]}. "
        f"Licenses and certificates: {credentials}.\n"
        f"Skills: {', '.join(skills[:-1])} and {skills[-1]}."
    )
