"""The census occupations that resumes can be drawn from."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache

from screenaudit.errors import InputError
from screenaudit.population.shipped import read_json

FEWEST_RECORDS = 1000


@dataclass(frozen=True, slots=True)
class Occupation:
    slug: str
    code: str  # The four-digit 2018 census occupation code.
    title: str
    family: str  # The Census Bureau's three-letter group, such as MED.
    records: int


@cache
def all_occupations() -> tuple[Occupation, ...]:
    """Every occupation with enough census records to audit, in order of code."""
    return tuple(job for job in _census_occupations() if job.records >= FEWEST_RECORDS)


def find_occupation(text: str) -> Occupation:
    """Look an occupation up by slug, census code or title, in any case."""
    wanted = slugify(text)
    for job in _census_occupations():
        if wanted.zfill(4) == job.code or wanted in (job.slug, slugify(job.title)):
            break
    else:
        raise InputError(f"There is no occupation {text!r}. {_suggest(wanted)}")
    if job.records < FEWEST_RECORDS:
        relatives = sorted(
            all_occupations(),
            key=lambda other: (other.family != job.family, abs(int(other.code) - int(job.code))),
        )
        raise InputError(
            f"{job.title} ({job.code}) has {job.records:,} census records, and a representative "
            f"sample needs at least {FEWEST_RECORDS:,}. Choose a related occupation, such as "
            f"{' or '.join(other.slug for other in relatives[:3])}."
        )
    return job


def slugify(text: str) -> str:
    return "-".join(word for word in re.findall(r"[^\W_]+", text.casefold()) if word != "and")


@cache
def _census_occupations() -> tuple[Occupation, ...]:
    return tuple(Occupation(**row) for row in read_json("occupations"))


def _suggest(wanted: str) -> str:
    commonest_first = sorted(all_occupations(), key=lambda job: -job.records)
    slugs = [job.slug for job in commonest_first]
    misspelt = get_close_matches(wanted, slugs, cutoff=0.8)
    partial = [job.slug for job in commonest_first if wanted and wanted in slugify(job.title)]
    close = list(dict.fromkeys(misspelt + partial)) or get_close_matches(wanted, slugs)
    if close:
        return f"Did you mean {' or '.join(close[:4])}?"
    return "Give a slug such as registered-nurses, or a 2018 census code such as 3255."
