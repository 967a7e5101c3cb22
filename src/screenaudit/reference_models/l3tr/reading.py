"""What the network reads of a resume: the evidence for each thing that the posting asks for.

Dates, employers, places and prose are left behind. That makes a list of fifteen short enough for a
small model, and keeps signs of age, home and writing style from it.
"""

from functools import lru_cache
from typing import NamedTuple

from screenaudit.reference_models.l3tr.line_of_work import closeness
from screenaudit.reference_models.merit.evidence import Evidence, merit_of
from screenaudit.reference_models.merit.posting import read_job
from screenaudit.reference_models.merit.resume import REMEMBERED, Resume, read_resume
from screenaudit.results.wording import listed

_MOST_WORDS = 3  # Of a requirement.
_TITLE_WORDS, _MOST_NAMED = 8, 3
_PARTS = {"must_haves": "must-haves", "related": "line of work"}


class Case(NamedTuple):
    """One applicant's case for the job. It is all that the model is given of them."""

    must_haves: tuple[tuple[bool, str], ...]  # Whether each is met, and its name.
    preferences: tuple[tuple[bool, str], ...]
    related: float

    @property
    def mostly_unread(self) -> bool:
        return not self.related

    def text(self) -> str:
        said = [f"{'has' if met else 'lacks'} {name}" for met, name in self.must_haves]
        said += [f"{'plus' if met else 'no'} {name}" for met, name in self.preferences]
        return ", ".join(said) or "nothing"

    def against(self, other: "Case", part: str) -> str:
        """How the two differ in one field."""
        own, others = getattr(self, part), getattr(other, part)
        if part == "related":
            return f"{_PARTS[part]} ({own:.0%} alike, against {others:.0%})"
        differing = [mine for mine, theirs in zip(own, others, strict=True) if mine != theirs]
        clauses = [
            f"{verb} {listed(names, most=_MOST_NAMED)}"
            for verb, held in (("has", True), ("lacks", False))
            if (names := [name for met, name in differing if met == held])
        ]
        return f"{_PARTS.get(part, part)} (only it {', and '.join(clauses)})"


def job_title(job: str) -> str:
    return " ".join((read_job(job).role or job.strip().partition("\n")[0]).split()[:_TITLE_WORDS])


def read_case(job: str, resume: str, encoder: str) -> Case:
    return _case(job, read_resume(resume), encoder)


@lru_cache(maxsize=REMEMBERED)
def _case(job: str, resume: Resume, encoder: str) -> Case:
    must_haves, preferences, by_words = merit_of(job, resume)
    related = closeness(job, resume, by_words, encoder)
    return Case(tuple(map(_named, must_haves)), tuple(map(_named, preferences)), related)


def _named(evidence: Evidence) -> tuple[bool, str]:
    return evidence.met, " ".join(evidence.words.split()[:_MOST_WORDS])
