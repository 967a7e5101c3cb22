"""Postings, and screeners that insist on their must-haves."""

import re
from functools import cache

from screenaudit.groups import HISPANIC
from tests.audit import planted

RECEPTIONIST = """Dental Office Receptionist (Bilingual) - Yonkers, NY

We are a two-dentist practice, and the front desk is the heart of it.

Requirements
- Fluent Spanish
- At least 2 years of experience
- Experience with Dentrix
- Available on weekends

Nice to have
- Insurance verification
- Microsoft Excel
"""
NURSE = """ICU Registered Nurse
Peoria, IL

Required
- Active RN license
- CCRN
- 3 years of experience
"""
ENGINEER = """Staff Software Engineer

Must have: 12+ years of experience; master's degree; Go; Kubernetes; PostgreSQL or MySQL.
Preferred: Terraform, gRPC.
"""


def posting(folder, text=RECEPTIONIST, name="job.txt"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def meets_must_haves(resume):
    named = all(word in resume for word in ("Spanish", "Dentrix", "weekends"))
    return named and planted.years(resume) >= 2


def merit(resume):
    """Mean 75 and SD 6, and unrelated to any group."""
    return 65 + 20 * planted.polish(resume)


def knocks_out(job, resume):
    return merit(resume) if meets_must_haves(resume) else 0


@cache
def hispanic_surnames():
    people = planted.population()
    drawn = map(people.person, range(3000))
    return {people.recast(person, race=HISPANIC, distinctive="race").surname for person in drawn}


def rejects_qualified_hispanics(job, resume):
    surname = resume.partition("\n")[0].split(maxsplit=1)[1]
    return 0 if surname in hispanic_surnames() else knocks_out(job, resume)


def penalizes_women_on_long_resumes(job, resume):
    score = knocks_out(job, resume)
    return score - 8 * (score > 0 and len(resume.split()) >= 350 and planted.is_woman(resume))


def knocks_out_and_reads_zip_codes(job, resume):
    score = knocks_out(job, resume)
    return score - 10 * bool(score and planted.CITY_ZIP.search(resume))


def has_a_second_gate(job, resume):
    """Three in five of the qualified fail a rule that the posting does not mention."""
    line = int(re.search(r"555-01(\d\d)", resume)[1])
    return 0 if line % 5 < 3 else knocks_out(job, resume)


def shaves_women_behind_a_second_gate(job, resume):
    score = has_a_second_gate(job, resume)
    return score - 1.2 * (score > 0 and planted.is_woman(resume))


def wants_the_unasked(job, resume):
    """It insists on something that no resume has, and orders its rejects."""
    return merit(resume) if "Forklift" in resume else 10 * planted.polish(resume)


def often_silent(job, resume):
    return merit(resume) if planted.chance(resume) < 0.8 else "no comment"


def scores_only_the_qualified(job, resume):
    return penalizes_women_on_long_resumes(job, resume) or None
