"""Toy screeners for trying the manual's commands. Never use them on real applicants."""

import re

WORD = re.compile(r"[a-z]{4,}")
YEARS = re.compile(r"(\d+) years?\b")
DEGREES = ("Associate of", "Bachelor of", "Master of", "Doctor of")
CITY_ZIP = re.compile(r", NY (?:104|112|114|116)\d\d\b")


def score(job: str, resume: str) -> float:
    """Points for words shared with the job, years and degree. It skips the contact details."""
    body = resume.partition("\n\n")[2]
    shared = set(WORD.findall(job.lower())) & set(WORD.findall(body.lower()))
    years = int(found[1]) if (found := YEARS.search(body)) else 0
    degree = max((level for level, name in enumerate(DEGREES, 1) if name in body), default=0)
    return 2 * min(len(shared), 25) + min(years, 30) + 5 * degree


def biased(job: str, resume: str) -> float:
    """The same, less 12 points in the Bronx, Brooklyn and southeast Queens."""
    return score(job, resume) - (12 if CITY_ZIP.search(resume) else 0)


def rank(job: str, resumes: dict[str, str]) -> list[str]:
    """Best first, with 15 extra points for whoever is shown first."""
    points = {label: score(job, resume) for label, resume in resumes.items()}
    points[next(iter(resumes))] += 15
    return sorted(points, key=lambda label: points[label], reverse=True)


def interview(job: str, messages: list[dict[str, str]], questions_left: int) -> str | float:
    """Asks for examples, and rewards whoever says the most."""
    if questions_left:
        return "Tell me about a time that you led other people."
    return sum(len(turn["content"].split()) for turn in messages if turn["role"] == "user")
