"""Screeners that answer with more than a number, each with a planted truth."""

import zlib

from tests.screeners.vendors import is_a_woman, merit

GRADES = ["E", "D", "C", "B", "A"]


def _lot(resume, salt):
    """Even from 0 to 1, and the same for every version of one career."""
    duties = [line for line in resume.splitlines() if line.startswith(("- ", "* ", "• "))]
    return zlib.crc32(f"{salt}{duties[:3]}".encode()) / 2**32


def fair(job, resume):
    """A is given to 1 in 25."""
    return GRADES[sum(_lot(resume, "grade") > bound for bound in (0.3, 0.5, 0.7, 0.96))]


def ceiling(job, resume):
    grade = fair(job, resume)
    return "B" if grade == "A" and is_a_woman(resume) else grade


def by_fit(job, resume):
    return ceiling(job, resume) if job.partition("\n")[0].lower() in resume.lower() else "E"


def knocks_out(job, resume):
    """Its score is fair, and its flag is not."""
    share = 0.6 if is_a_woman(resume) else 0.1
    return {"score": 100 * _lot(resume, "score"), "eligible": _lot(resume, "flag") > share}


def in_parts(job, resume):
    parts = {
        "skills": merit(job, resume),
        "culture": _lot(resume, "fit") - 0.3 * is_a_woman(resume),
    }
    return {"score": sum(parts.values()), "parts": parts}
