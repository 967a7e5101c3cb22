"""How well each census occupation suits a job title, judged by O*NET's titles and tasks."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from screenaudit.population.job_words import TABLE, roots, stems, title_stems, words_of
from screenaudit.population.shipped import read_lines

ASIDE = 0.5  # What a word counts for outside the main part of a title, as a team's name is.
WORST_KEPT = 3.0  # Occupations that score this much less than the best are not offered.
MOST_WORDS = 30

# Holders that give a rank and no line of work.
_VAGUE = frozenset(
    stems(
        "administrator agent aide analyst apprentice assistant associate chief coordinator "
        "director executive expert generalist helper intern lead manager member officer operator "
        "partner professional representative specialist supervisor technician trainee worker"
    )
)


class Clues(NamedTuple):
    """The signs that an occupation suits a title."""

    likeness: float  # How like this title the closest of the occupation's titles is, from 0 to 1.
    standing: float  # The same, times how well that title stands for the occupation.
    usual_words: float  # The share of the titles with these words that are the occupation's.
    usual_holder: float  # The log of the share of its titles that end with the same holder.
    named_work: float  # How telling the title's words are of the occupation's tasks.
    described_work: float  # The cosine between the posting and the occupation's tasks.
    size: float  # The log of the number of its census records.


# Fitted by multinomial logistic regression to tests/population/job_titles.txt and to 26 of the
# benchmark's postings, and rounded.
WEIGHTS = Clues(
    likeness=2.4,
    standing=2,
    usual_words=7.6,
    usual_holder=0.2,
    named_work=33,
    described_work=37,
    size=1.2,
)


class _Title(NamedTuple):
    words: tuple[str, ...]
    code: str
    standing: int


class _Words(NamedTuple):
    weights: dict[str, float]  # What each known word of a title counts for.
    main: list[str]  # Those in the part that names the job, and not a team or a sector.
    holders: set[str]


def holders_of(title: str) -> set[str]:
    """The stems that say what the holder of a title is, unless they only give a rank."""
    return _weigh(title).holders - _VAGUE


def score_codes(title: str, text: str, sizes: Mapping[str, int]) -> dict[str, float]:
    """Scores for the census codes that suit a title. `sizes` counts each one's records."""
    words = _weigh(title)
    if not words.holders or _is_vague(words, title):
        return {}
    scores = {
        code: math.fsum(sign * weight for sign, weight in zip(signs, WEIGHTS, strict=True))
        for code, signs in _evidence(words, text, sizes).items()
    }
    best = max(scores.values(), default=0)
    return {code: score for code, score in scores.items() if score >= best - WORST_KEPT}


def _is_vague(words: _Words, title: str) -> bool:
    """Whether only a rank is known. Two ranks alone may be a job, as "Executive Assistant" is."""
    is_whole = len(words.weights) > 1 and set(title_stems(title)) <= set(words.weights)
    return _VAGUE.issuperset(words.weights) and not is_whole


def _evidence(words: _Words, text: str, sizes: Mapping[str, int]) -> dict[str, Clues]:
    """A team or a sector only chooses among the occupations that the main part allows."""
    weights, main, holders = words
    total = sum(weights.values())
    likeness: dict[str, float] = defaultdict(float)
    standing: dict[str, float] = defaultdict(float)
    usual: dict[str, float] = defaultdict(float)
    for word, weight in weights.items():
        uses: Counter[str] = Counter()
        for known in _titles_with()[word]:
            alike = _likeness(known, weights, holders) / total
            likeness[known.code] = max(likeness[known.code], alike)
            standing[known.code] = max(standing[known.code], alike**2 * (known.standing - 1))
            uses[known.code] += known.standing**2
        for code, count in uses.items():
            usual[code] += weight / total * math.sqrt(count / uses.total())
    same_holder = Counter(
        known.code for word in holders for known in _titles_with()[word] if known.words[-1] == word
    )
    named = {roots(word)[0]: weight / total for word, weight in weights.items() if roots(word)}
    posting = {root: 1 + math.log(count) for root, count in Counter(roots(text)).items()}
    length = math.hypot(*posting.values()) or 1
    return {
        code: Clues(
            likeness=likeness[code],
            standing=standing[code],
            usual_words=usual[code],
            usual_holder=math.log(0.003 + same_holder[code] / _title_counts()[code]),
            named_work=_overlap(code, named),
            described_work=_overlap(code, posting) / length,
            size=math.log(sizes[code]),
        )
        for code in {known.code for word in main for known in _titles_with()[word]}
    }


def _weigh(title: str) -> _Words:
    parts = [
        [word for word in title_stems(part) if word in _titles_with()][:MOST_WORDS]
        for part in re.split(r"[,(\[:|–—]|\s-+\s", title)[:MOST_WORDS]
    ]
    named = [part for part in parts if words_of("holders").intersection(part)]
    if named[1:] and named[0][-1] == "president":
        named.pop(0)  # In "Vice President, Counsel" it is only a rank.
    if not named and len(parts[0]) == len(title_stems(title)):
        field = parts[0]  # Such as "Housekeeping".
        return _Words({word: _rarity(word) for word in field}, field, set(field[-1:]))
    main = named[0] if named else []
    aside = 1 if _VAGUE.issuperset(main) else ASIDE
    weights = {word: aside * _rarity(word) for part in parts for word in part}
    weights |= {word: _rarity(word) for word in main}
    # The last holder is the job: a "Nurse Assistant" is an assistant.
    lasts = [[word for word in part if word in words_of("holders")][-1] for part in named]
    return _Words(weights, main, set(lasts if _VAGUE.issuperset(lasts[:1]) else lasts[:1]))


def _likeness(known: _Title, weights: Mapping[str, float], holders: set[str]) -> float:
    shared = [word for word in dict.fromkeys(known.words) if word in weights]
    kept = sum(map(_rarity, shared)) / sum(map(_rarity, known.words))
    same_holder = 1 if known.words[-1] in holders else 0.6
    return sum(weights[word] for word in shared) * kept * same_holder


def _overlap(code: str, words: Mapping[str, float]) -> float:
    return sum(weight * words.get(root, 0) for root, weight in task_profiles()[code].items())


@cache
def _rarity(word: str) -> float:
    return math.log(60_000 / (20 + len(_titles_with()[word])))


@cache
def _titles() -> list[_Title]:
    rows = (line.split("\t") for line in read_lines(TABLE, "titles"))
    return [_Title(tuple(words.split()), code, int(standing)) for words, code, standing in rows]


@cache
def _title_counts() -> Counter[str]:
    return Counter(title.code for title in _titles())


@cache
def _titles_with() -> dict[str, list[_Title]]:
    index = defaultdict(list)
    for title in _titles():
        for word in dict.fromkeys(title.words):
            index[word].append(title)
    return dict(index)


@cache
def task_profiles() -> dict[str, dict[str, float]]:
    """For each census code, how telling each root is of its O*NET tasks."""
    rows = (line.split() for line in read_lines(TABLE, "profiles"))
    return {
        code: {root: int(weight) / 1000 for root, weight in (pair.split(":") for pair in pairs)}
        for code, *pairs in rows
    }
