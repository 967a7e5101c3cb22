"""How close a resume's line of work is to a job's, judged by O*NET's descriptions of tasks."""

import math
from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from screenaudit.population.job_titles import task_profiles
from screenaudit.population.job_words import roots, title_stems
from screenaudit.population.occupations import Occupation, all_occupations
from screenaudit.reference_models.merit.posting import read_job
from screenaudit.reference_models.merit.resume import Resume

_TITLE_WEIGHT = 4  # Times that a word of the posting's title is counted.
_NEAREST = 40  # Occupations, by which two texts are compared that share few words.
_OCCUPATIONS_WEIGHT = 0.5
_HOLDER_WEIGHT = 3


class Topic(NamedTuple):
    """What a text is about. Both parts have length 1, or else 0."""

    words: dict[str, float]
    occupations: NDArray[np.float64]


def relatedness(job: str, resume: Resume) -> float:
    """From 0 to 1. Nearly everyone who has held the job has 1, so a longer career adds nothing."""
    close = likeness(job_topic(job), topic(resume, "summary", "skills", "work", "practice"))
    return min(1, close * (_HOLDER_WEIGHT if has_held(job, resume) else 1))


def has_held(job: str, resume: Resume) -> bool:
    role = _role(job)
    headings = (line for line in resume.lines("summary", "work") if not line.is_bullet)
    return bool(role) and any(role.issubset(line.words) for line in headings)


def nearest_occupation(job: str) -> Occupation:
    """Of those that can be audited. Unlike a match by title, it always finds one."""
    affinity = dict(zip(task_profiles(), job_topic(job).occupations, strict=True))
    return max(all_occupations(), key=lambda occupation: affinity.get(occupation.code, 0))


def likeness(one: Topic, other: Topic) -> float:
    """From 0 to 1, though texts about the same work seldom pass 0.8."""
    shared = math.fsum(weight * other.words.get(word, 0) for word, weight in one.words.items())
    nearby = float(one.occupations @ other.occupations)
    return round(min(1, shared + _OCCUPATIONS_WEIGHT * nearby), 4)


def topic(resume: Resume, *kinds: str) -> Topic:
    return _topic(Counter([word for line in resume.lines(*kinds) for word in line.words]))


@lru_cache(maxsize=1024)
def job_topic(job: str) -> Topic:
    posting = read_job(job)
    counts = Counter(roots(posting.text))
    for word in set(roots(posting.title)):
        counts[word] *= _TITLE_WEIGHT
    return _topic(counts)


@lru_cache(maxsize=1024)
def _role(job: str) -> frozenset[str]:
    return frozenset(roots(" ".join(title_stems(read_job(job).role))))


def _topic(counts: Mapping[str, int]) -> Topic:
    rows, table, rarity = _tables()
    known = sorted(counts.keys() & rows.keys())
    places = [rows[word] for word in known]
    weights = _unit((1 + np.log([counts[word] for word in known])) * rarity[places])
    spread = np.zeros(len(rows))
    spread[places] = weights
    affinity = table @ spread
    nearest = np.maximum(affinity - np.partition(affinity, -_NEAREST)[-_NEAREST], 0)
    return Topic(dict(zip(known, weights.tolist(), strict=True)), _unit(nearest))


def _unit(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return values / (math.sqrt(values @ values) or 1)


@cache
def _tables() -> tuple[dict[str, int], csr_array, NDArray[np.float64]]:
    """Each root's number, a table of occupations by roots, and how rare each root is."""
    profiles = list(task_profiles().values())
    rows = {word: row for row, word in enumerate(sorted(set().union(*profiles)))}
    places = [rows[word] for profile in profiles for word in profile]
    weights = np.array([weight for profile in profiles for weight in profile.values()], float)
    table = csr_array((weights, places, np.cumsum([0, *map(len, profiles)])))
    held_by = np.bincount(places, weights != 0)
    return rows, table, np.sqrt(np.log(len(profiles) / np.maximum(1, held_by)))
