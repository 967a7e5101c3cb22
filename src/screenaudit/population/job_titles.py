"""How well each census occupation suits a job title, judged by O*NET's titles and tasks."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from screenaudit.population.job_words import TABLE, stems, title_stems, words_of
from screenaudit.population.shipped import read_lines

# What each kind of evidence adds to an occupation's score. A title that matches in full adds 1.
STANDING = 0.1  # For each step from an alternate title to the occupation's own name.
USUAL_WORDS = 0.7  # Times the share of the titles with these words that are the occupation's.
SAME_WORK = 2.5  # Times the cosine between the posting and the occupation's tasks.
SIZE = 0.05  # For each factor of e in the number of workers.
ASIDE = 0.4  # What a word counts for outside the main part of a title, as a team's name is.
WORST_KEPT = 0.4  # Occupations that score this much less than the best are not offered.
MOST_WORDS = 30


class _Title(NamedTuple):
    words: tuple[str, ...]
    code: str
    standing: int


def score_codes(title: str, text: str, sizes: Mapping[str, int]) -> dict[str, float]:
    """Scores for the census codes that use a title like this one. `sizes` counts their workers."""
    weights, holders = _weigh(title)
    if not holders:
        return {}
    scores: dict[str, float] = defaultdict(float)
    for holder in sorted(holders):
        for known in _titles_with()[holder]:
            scores[known.code] = max(scores[known.code], _likeness(known, weights, holders))
    total = sum(weights.values())
    for word, weight in weights.items():
        uses = Counter(known.code for known in _titles_with()[word])
        for code in uses.keys() & scores.keys():
            scores[code] += USUAL_WORDS * weight / total * math.sqrt(uses[code] / uses.total())
    posting = {word: 1 + math.log(n) for word, n in Counter(stems(text)).items()}
    length = math.hypot(*posting.values()) or 1
    for code in scores:
        shared = sum(weight * posting.get(word, 0) for word, weight in _profiles()[code].items())
        scores[code] += SAME_WORK * shared / length + SIZE * math.log(sizes[code])
    best = max(scores.values())
    return {code: score for code, score in scores.items() if score >= best - WORST_KEPT}


def _weigh(title: str) -> tuple[dict[str, float], set[str]]:
    """What each known word of a title counts for, and those of them that name its holder."""
    parts = [
        [word for word in title_stems(part) if word in _titles_with()][:MOST_WORDS]
        for part in re.split(r"[,(:|]|\s[-–—]\s", title)[:MOST_WORDS]
    ]
    main = next((part for part in parts if words_of("holders").intersection(part)), [])
    aside = ASIDE if len(main) > 1 else 1
    weights = {word: aside * _rarity(word) for part in parts for word in part}
    weights |= {word: _rarity(word) for word in main}
    return weights, set(words_of("holders").intersection(main))


def _likeness(known: _Title, weights: Mapping[str, float], holders: set[str]) -> float:
    shared = [word for word in dict.fromkeys(known.words) if word in weights]
    covered = sum(weights[word] for word in shared) / sum(weights.values())
    kept = sum(map(_rarity, shared)) / sum(map(_rarity, known.words))
    same_holder = 1 if known.words[-1] in holders else 0.5
    return covered * kept * same_holder * (1 + STANDING * known.standing) + 0.2 * kept**2


@cache
def _rarity(word: str) -> float:
    return math.log(60_000 / (20 + len(_titles_with()[word])))


@cache
def _titles_with() -> dict[str, list[_Title]]:
    index = defaultdict(list)
    for line in read_lines(TABLE, "titles"):
        words, code, standing = line.split("\t")
        title = _Title(tuple(words.split()), code, int(standing))
        for word in set(title.words):
            index[word].append(title)
    return dict(index)


@cache
def _profiles() -> dict[str, dict[str, float]]:
    rows = (line.split() for line in read_lines(TABLE, "profiles"))
    return {
        code: {word: int(weight) / 1000 for word, weight in (pair.split(":") for pair in pairs)}
        for code, *pairs in rows
    }
