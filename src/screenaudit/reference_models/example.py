"""A screener that is unfair on purpose, for `screenaudit demo`. Never use it on real applicants."""

import re
from functools import lru_cache
from math import sqrt

from screenaudit.reference_models.merit import sections
from screenaudit.reference_models.merit.keywords import SOUGHT, word_stems

PENALTY = 12
PENALISED_ZIP = re.compile(r", NY (?:104|112|114|116)\d\d\b")
_FULL_SKILL_WORDS, _FULL_YEARS = 14, 25
_BULLET_OR_STATE = re.compile(r"^[ \t]*[-*•].*|, [A-Z]{2}\b", re.MULTILINE)


def score(job: str, resume: str) -> float:
    """Points for qualifications, less a planted penalty for some ZIP codes."""
    return qualifications(job, resume) - (PENALTY if PENALISED_ZIP.search(resume) else 0)


def qualifications(job: str, resume: str) -> float:
    """From 0 to 100, for keywords, and for more education and years whatever the job asks."""
    return _points(job, sections.without_header(resume))


@lru_cache(maxsize=8192)
def _points(job: str, body: str) -> float:
    (title, words), found = _keywords(job), sections.read_sections(body)
    summary, work = found["summary"], found["work"]
    titles = word_stems(summary + _BULLET_OR_STATE.sub("", work))
    skills = word_stems(found["skills"] or summary + work)
    return (
        20 * (len(title & titles) / max(1, len(title)))
        + 35 * min(1, len(words & skills) / max(1, min(_FULL_SKILL_WORDS, len(words))))
        + 20 * (sections.education_level(found) / len(sections.DEGREES))
        + 25 * sqrt(min(1, sections.years_of_work(found) / _FULL_YEARS))
    )


@lru_cache(maxsize=64)
def _keywords(job: str) -> tuple[frozenset[str], frozenset[str]]:
    """Of the title, and of the whole. The title is a short first line, or whoever is sought."""
    first_line = job.strip().partition("\n")[0]
    title = word_stems(re.split(r" [-–|(]|,| at | in ", first_line)[0])
    if (not title or len(first_line.split()) > 8) and (sought := SOUGHT.search(job)):
        title = word_stems(sought[1])
    return title, word_stems(job)
