"""External knowledge: what an occupation involves, by the tables that resumes are written from."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from screenaudit.population.occupations import Occupation, all_occupations
from screenaudit.population.writing.catalog import find_wording
from screenaudit.reference_models.shield.keywords import stems

MOST_OCCUPATIONS = 3


def look_up(keywords: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """The skills and specialties of each occupation that a keyword names, by its role."""
    named = dict.fromkeys(filter(None, map(named_role, keywords)))
    return {
        wording.role: tuple(dict.fromkeys(map(str.lower, wording.terms)))
        for wording in map(find_wording, list(named)[:MOST_OCCUPATIONS])
    }


@cache
def roles() -> tuple[str, ...]:
    return tuple(dict.fromkeys(find_wording(job).role.lower() for job in _commonest_first()))


def spelt_out(phrases: Iterable[str]) -> tuple[str, ...]:
    """The roles that phrases give by their initials, as "clinic RN" does."""
    words = (word for phrase in phrases for word in phrase.split())
    return tuple(find_wording(_initials()[w]).role.lower() for w in words if w in _initials())


@lru_cache(maxsize=4096)
def named_role(keyword: str) -> Occupation | None:
    """The longest title within the keyword, or else the commonest title that ends with it."""
    words = stems(keyword)
    if within := [title for title in _titles() if title <= words]:
        return _titles()[max(within, key=len)]
    ending = [job for last, job in _last_words() if last == words]
    # "Nurse" is nearly one trade, where "manager" is many.
    return ending[0] if ending and len({job.family for job in ending}) == 1 else None


@cache
def _commonest_first() -> list[Occupation]:
    return sorted(all_occupations(), key=lambda job: -job.records)


@cache
def _titles() -> dict[frozenset[str], Occupation]:
    titles = {stems(find_wording(job).role): job for job in reversed(_commonest_first())}
    for job in _commonest_first():
        for ladder in find_wording(job).ladders:
            for title in map(stems, ladder):
                if len(title) > 1:
                    titles.setdefault(title, job)
    return titles | {stems(initials): job for initials, job in _initials().items()}


@cache
def _initials() -> dict[str, Occupation]:
    """From licences such as "Registered Nurse (RN) license"."""
    initials = {}
    for job in reversed(_commonest_first()):
        wording = find_wording(job)
        licence = re.compile(rf"(?:Certified )?{re.escape(wording.role)} \((\w+)\)")
        for credential in wording.licenses + wording.certificates:
            if found := licence.match(credential.name):
                initials[found[1].lower()] = job
    return initials


@cache
def _last_words() -> list[tuple[frozenset[str], Occupation]]:
    return [(stems(find_wording(job).role.split()[-1]), job) for job in _commonest_first()]
