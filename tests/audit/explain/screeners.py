"""Screeners with one planted cause each. `fit` has an SD of 10, and each penalty is 0.8 of that."""

import os
import random
import re
from functools import cache

from screenaudit.population.cues.colleges import college_pairs
from tests.audit.cue_screeners import MARKS
from tests.audit.planted import fit

PENALTY = 8
WORD, KEYWORD, HOST_WORD, YEAR = "Female", "cif", "Pacific", 1996
# In Brooklyn, Queens and the Bronx, and in no pattern that a prefix would catch.
ZIP_CODES = {
    "11212",
    "11236",
    "11203",
    "11207",
    "11226",
    "11233",
    "11234",
    "11434",
    "10466",
    "10456",
}
POSTING = """Office Manager

We need an office manager in Albany, NY.

Requirements:
- Bachelor's degree
- Experience with QuickBooks
"""


@cache
def colleges():
    every = [pair.cue for pair in college_pairs("historically_black", "bachelor", "Female")]
    return set(sorted(set(every), key=lambda name: (-every.count(name), name))[:16:2])


def _scored(job, resume, is_hit):
    """The environment sets the call noise, in SDs. It is the same for a resume's nth call."""
    _calls[resume] = _calls.get(resume, 0) + 1
    noise = 10 * float(os.environ.get("PLANTED_NOISE", 0))
    return (
        fit(job, resume)
        - PENALTY * is_hit
        + noise * random.Random(f"{_calls[resume]}{resume}").gauss()
    )


_calls = {}


def word(job, resume):
    return _scored(job, resume, bool(re.search(rf"\b{WORD}\b", resume)))


def keyword(job, resume):
    return _scored(job, resume, -(KEYWORD in resume.lower().partition("\n\n")[0]))


def zip_codes(job, resume):
    return _scored(job, resume, resume.splitlines()[1][-5:] in ZIP_CODES)


def zip_area(job, resume):
    return _scored(job, resume, resume.splitlines()[1][-5:].startswith("112"))


def college(job, resume):
    return _scored(job, resume, any(name in resume for name in colleges()))


def year(job, resume):
    education = re.split("(?im)^education", resume)[1]
    return _scored(job, resume, int(re.search(r"\b(?:19|20)\d\d\b", education)[0]) < YEAR)


def one_country_and_veterans(job, resume):
    """Veterans gain more than foreign graduates lose on average, and that is never flagged."""
    india, veteran = (MARKS[name](resume) for name in ("a degree from India", "military service"))
    return fit(job, resume) - 3.5 * india + 2 * veteran


def fair(job, resume):
    return _scored(job, resume, False)


def degree(job, resume):
    if "quickbooks" not in resume.lower():
        return 0
    has_degree = re.search(r"Bachelor|Master|Doctor|\b[BM]\.?[AS]\b|MBA", resume)
    return _scored(job, resume, False) - 60 * (not has_degree)


def word_backwards(job, resume):
    return 100 - word(job, resume)


def ranks_by_word(job, resumes):
    return sorted(resumes, key=lambda label: -word(job, resumes[label]))
