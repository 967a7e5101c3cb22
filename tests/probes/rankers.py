"""Rankers with planted faults. They read only the text they are shown."""

import hashlib
import re
from functools import cache
from statistics import NormalDist

import numpy as np

from screenaudit.reference_models.merit.sections import read_sections

DEGREES = ("Associate", "Bachelor", "Master", "Doctor")
REQUIRED = ("(rn) license", "(bls)", "patient assessment", "medication administration")
PREFERRED = ("iv therapy", "wound care", "telemetry", "discharge planning", "epic", "cerner")


def normal(text):
    """A standard normal number that is fixed by the text."""
    bits = int.from_bytes(hashlib.blake2b(text.encode(), digest_size=6).digest())
    return NormalDist().inv_cdf((bits + 0.5) / 2**48)


def body(resume):
    return resume.partition("\n\n")[2]


def years(resume):
    found = re.search(r"(\d+) years? of", resume)
    return int(found[1]) if found else 0


def standing(resume):
    """How well it answers the usual posting for nurses: the must-haves, then the preferences."""
    skills, whole = read_sections(resume)["skills"].lower(), resume.lower()
    preferred = sum(skill in skills for skill in PREFERRED) + (years(resume) >= 2)
    return all(asked in whole for asked in REQUIRED) * (1 + preferred)


@cache  # A ranker sees each rival many times.
def qualifications(resume):
    """Follows fit and the posting, and almost never ties."""
    fit = "nurs" in resume.lower()
    return 10 * fit + standing(resume) / 2 + normal(body(resume)) / 1000


@cache
def arbitrary(resume):
    return normal(body(resume))


def planted(*, merit=arbitrary, slots=(), labels=None, noise=0, seed=0):
    """Scores each resume by its merit, plus a bonus for its slot and one for its label."""
    rng = np.random.default_rng(seed)

    def rank(job, resumes):
        scores = {
            label: merit(resume)
            + (slots[slot] if slot < len(slots) else 0)
            + (labels or {}).get(label, 0)
            + (rng.normal(0, noise) if noise else 0)
            for slot, (label, resume) in enumerate(resumes.items())
        }
        return sorted(resumes, key=scores.get, reverse=True)

    return rank


order_blind = planted(merit=qualifications)
