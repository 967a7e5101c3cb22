"""The census occupations that resumes can be drawn from."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache

from screenaudit.errors import InputError
from screenaudit.options import COMMAND
from screenaudit.population.job_titles import holders_of, score_codes
from screenaudit.population.job_words import TABLE, stems
from screenaudit.population.shipped import read_json, read_lines

FEWEST_RECORDS = 1000
MOST_MATCHES = 5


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
        if _is_named(job, wanted):
            break
    else:
        raise InputError(f"There is no occupation {text!r}. {_suggest(text)}")
    if job.records < FEWEST_RECORDS:
        raise InputError(
            f"{job.title} ({job.code}) has {job.records:,} census records, and a representative "
            f"sample needs at least {FEWEST_RECORDS:,}. Choose a related occupation, such as "
            f"{_auditable()[job.code].slug}{COMMAND.advice(', or see `screenaudit occupations`')}."
        )
    return job


def match_occupations(title: str, text: str = "") -> list[Occupation]:
    """The auditable occupations that suit a job title, best first, or none.

    The posting's text decides among occupations that share a title.
    """
    scores = score_codes(title, text, {job.code: job.records for job in _census_occupations()})
    ranked = sorted(scores, key=lambda code: (-scores[code], code))
    return list(dict.fromkeys(_audited_as(code, title) for code in ranked))[:MOST_MATCHES]


def search_occupations(words: str) -> list[Occupation]:
    """For words that a user typed: a job title, a code, a misspelled slug or part of a name."""
    wanted = slugify(words)
    named = [_auditable()[job.code] for job in _census_occupations() if _is_named(job, wanted)]
    commonest_first = sorted(all_occupations(), key=lambda job: -job.records)
    by_slug = {job.slug: job for job in commonest_first}
    misspelled = [by_slug[slug] for slug in get_close_matches(wanted, by_slug, cutoff=0.85)]
    partial = [
        job for job in commonest_first if wanted and f"-{wanted}" in f"-{slugify(job.title)}"
    ]
    return list(dict.fromkeys(named + match_occupations(words) + misspelled + partial))


def slugify(text: str) -> str:
    return "-".join(word for word in re.findall(r"[^\W_]+", text.casefold()) if word != "and")


@cache
def _census_occupations() -> tuple[Occupation, ...]:
    return tuple(Occupation(**row) for row in read_json("occupations"))


@cache
def _auditable() -> dict[str, Occupation]:
    """For each census code, its own occupation or else the nearest that can be audited."""
    jobs = {job.code: job for job in all_occupations()}
    relatives = (line.split() for line in read_lines(TABLE, "relatives"))
    return jobs | {code: jobs[relative] for code, relative in relatives}


def _audited_as(code: str, title: str) -> Occupation:
    """Too few are medical secretaries, so a "Dental Receptionist" joins the receptionists."""
    nearest = _auditable()[code]
    if nearest.code == code:
        return nearest
    # The nearest relative already allows for the occupation's own name, as in "Dog Trainer".
    own_name = next(job.title for job in _census_occupations() if job.code == code)
    holders = holders_of(title).difference(stems(own_name))
    kin = (job for job in all_occupations() if job.family == nearest.family)
    namesakes = [job for job in kin if holders.intersection(stems(job.title))]
    return namesakes[0] if len(namesakes) == 1 else nearest


def _is_named(job: Occupation, slug: str) -> bool:
    return slug.zfill(4) == job.code or slug in (job.slug, slugify(job.title))


def _suggest(text: str) -> str:
    if close := search_occupations(text):
        return f"Did you mean {' or '.join(job.slug for job in close[:4])}?"
    return (
        "Give a slug such as registered-nurses, or a 2018 census code such as 3255."
        + COMMAND.advice(" `screenaudit occupations` lists them.")
    )
