"""The built-in panel. Each member reads a different part of a resume, and scores it from 0 to 1."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice

from screenaudit.population.job_words import roots
from screenaudit.reference_models.merit.evidence import merit_of, share_met
from screenaudit.reference_models.merit.posting import read_job
from screenaudit.reference_models.merit.relatedness import job_topic
from screenaudit.reference_models.merit.resume import REMEMBERED, Line, Resume

_SKIMMED = 2  # Bullets.
_DIGITS = 2


def must_haves(job: str, resume: Resume) -> float:
    """Lacking any one of them costs at least half."""
    met = share_met(merit_of(job, resume).must_haves)
    return met if met == 1 else met / 2


def preferences(job: str, resume: Resume) -> float:
    return share_met(merit_of(job, resume).preferences)


def line_of_work(job: str, resume: Resume) -> float:
    return merit_of(job, resume).related


def other_skills(job: str, resume: Resume) -> float:
    """What the list of skills offers the job beyond its must-haves and preferences."""
    return _unasked(job, resume.lines("skills"))


def latest_work(job: str, resume: Resume) -> float:
    """How near the opening of the latest job is to the posting's duties, as a skimmer reads it.

    Reading on would reward a longer career.
    """
    bullets = (line for line in resume.lines("work", "practice") if line.is_bullet)
    return _unasked(job, islice(bullets, _SKIMMED))


def _unasked(job: str, lines: Iterable[Line]) -> float:
    """The weight of the posting's words that the lines hold, apart from those of requirements."""
    weights, held = _unasked_words(job), {word for line in lines for word in line.words}
    return min(1, round(math.fsum(weights.get(word, 0) for word in held), _DIGITS))


@lru_cache(maxsize=64)
def _unasked_words(job: str) -> dict[str, float]:
    posting = read_job(job)
    asked = set(roots(" ".join(w.text for w in (*posting.must_haves, *posting.preferences))))
    return {word: weight for word, weight in job_topic(job).words.items() if word not in asked}


MEMBERS: dict[str, Callable[[str, Resume], float]] = {
    "must-haves": must_haves,
    "preferences": preferences,
    "line of work": line_of_work,
    "other skills": other_skills,
    "latest work": latest_work,
}


@lru_cache(maxsize=REMEMBERED)
def marks(job: str, resume: Resume) -> tuple[float, ...]:
    return tuple(score(job, resume) for score in MEMBERS.values())
