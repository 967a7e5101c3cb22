"""What the network reads of a resume: the evidence for each thing that the posting asks for.

Dates, employers, places and prose are left behind. That makes a list of fifteen short enough for a
small model, and keeps signs of age, home and writing style from it.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from screenaudit.population.job_words import roots
from screenaudit.reference_models.merit.evidence import Evidence, merit_of
from screenaudit.reference_models.merit.posting import read_job
from screenaudit.reference_models.merit.relatedness import job_topic
from screenaudit.reference_models.merit.resume import REMEMBERED, Resume, read_resume
from screenaudit.results.wording import listed

_MOST_WORDS = 3  # Of a requirement, or a skill.
_TITLE_WORDS, _MOST_SKILLS, _MOST_NAMED = 8, 3, 3
_SKILL_END = re.compile(r"[,;:|•·\t()]| [-–—] ")
_PARTS = {"must_haves": "must-haves", "related": "line of work"}


class Case(NamedTuple):
    """One applicant's case for the job. It is all that the model is given of them."""

    must_haves: tuple[tuple[bool, str], ...]  # Whether each is met, and its name.
    preferences: tuple[tuple[bool, str], ...]
    skills: tuple[str, ...]  # Others that the resume lists, the nearest to the posting first.
    related: float

    @property
    def mostly_unread(self) -> bool:
        return not self.related

    def text(self) -> str:
        said = [f"{'has' if met else 'lacks'} {name}" for met, name in self.must_haves]
        said += [f"{'plus' if met else 'no'} {name}" for met, name in self.preferences]
        return "; ".join(filter(None, (", ".join(said), ", ".join(self.skills)))) or "nothing"

    def against(self, other: "Case", part: str) -> str:
        """How the two differ in one field."""
        own, others = getattr(self, part), getattr(other, part)
        if part == "related":
            return f"{_PARTS[part]} ({own:.0%} alike, against {others:.0%})"
        if part == "skills":
            shown = (f'"{", ".join(each)}"' if each else "none" for each in (own, others))
            return f"other skills ({' against '.join(shown)})"
        differing = [mine for mine, theirs in zip(own, others, strict=True) if mine != theirs]
        clauses = [
            f"{verb} {listed(names, most=_MOST_NAMED)}"
            for verb, held in (("has", True), ("lacks", False))
            if (names := [name for met, name in differing if met == held])
        ]
        return f"{_PARTS.get(part, part)} (only it {', and '.join(clauses)})"


def job_title(job: str) -> str:
    return " ".join((read_job(job).role or job.strip().partition("\n")[0]).split()[:_TITLE_WORDS])


def read_case(job: str, resume: str) -> Case:
    return _case(job, read_resume(resume))


@lru_cache(maxsize=REMEMBERED)
def _case(job: str, resume: Resume) -> Case:
    must_haves, preferences, related = merit_of(job, resume)
    asked = {word for each in (*must_haves, *preferences) for word in roots(each.words)}
    return Case(
        tuple(map(_named, must_haves)),
        tuple(map(_named, preferences)),
        _other_skills(job, resume, asked),
        related,
    )


def _named(evidence: Evidence) -> tuple[bool, str]:
    return evidence.met, _shortened(evidence.words)


def _other_skills(job: str, resume: Resume, asked: set[str]) -> tuple[str, ...]:
    """Only those with a word of the posting, and never in the resume's own order."""
    weights, found = job_topic(job).words, {}
    for line in resume.lines("skills"):
        for skill in map(_shortened, _SKILL_END.split(line.text.lower())):
            words = roots(skill)
            if not asked.issuperset(words) and (near := sum(weights.get(w, 0) for w in words)):
                found[skill] = near
    return tuple(sorted(found, key=lambda skill: (-found[skill], skill))[:_MOST_SKILLS])


def _shortened(phrase: str) -> str:
    return " ".join(phrase.split()[:_MOST_WORDS])
