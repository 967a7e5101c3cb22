"""Each remedy as pure steps: the calls that a request needs, and what their outcomes add up to.

An audit sends those calls through its runner, and the wrappers send them to a function.
"""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from screenaudit.exchange import Outcome, Request
from screenaudit.screeners.remedies.blinding import blind
from screenaudit.screeners.remedies.consensus import borda, kemeny

MOST_ROUNDS = 20

Method = Literal["borda", "kemeny"]


class Expansion(NamedTuple):
    requests: Sequence[Request]
    combine: Callable[[Sequence[Outcome]], Outcome]  # Takes one outcome for each request.


Remedy = Callable[[Request], Expansion]


def blinding(request: Request) -> Expansion:
    blinded = request._replace(resumes=tuple(map(blind, request.resumes)), photos=())
    return Expansion([blinded], lambda outcomes: outcomes[0])


def shuffling(
    request: Request, *, method: Method = "borda", rounds: int | None = None
) -> Expansion:
    """Rank the list several times, each candidate taking each slot and each label in turn.

    The orders come from the resumes' content, so neither the order given nor the labels matter.
    """
    size = len(request.resumes)
    rounds = rounds or min(size, MOST_ROUNDS)
    neutral = neutral_order(request)
    rng = np.random.default_rng(list(_digest(request.job, *sorted(request.resumes))))
    names = sorted(request.labels)
    orders, requests = [], []
    for _ in range(0, rounds, size):
        for order, labels in zip(latin_square(size, rng), latin_square(size, rng), strict=True):
            orders.append([neutral[candidate] for candidate in order])
            requests.append(rearranged(request, orders[-1], [names[labels[c]] for c in order]))

    def combine(outcomes: Sequence[Outcome]) -> Outcome:
        answered = [
            restored(outcome, order)
            for outcome, order in zip(outcomes, orders[:rounds], strict=True)
            if outcome.status == "scored"
        ]
        if 2 * len(answered) <= len(outcomes):
            return next(outcome for outcome in outcomes if outcome.status != "scored")
        return _aggregate(answered, neutral, kemeny if method == "kemeny" else borda)

    return Expansion(requests[:rounds], combine)


@lru_cache(maxsize=4096)  # A list's rivals come again with each version of a person.
def word_cosine(job: str, resume: str) -> float:
    """The cosine between the texts' words, with the resume blinded and repeats damped."""
    wanted, offered = _word_weights(job), _word_weights(blind(resume))
    shared = sum(weight * offered.get(word, 0.0) for word, weight in wanted.items())
    return shared and shared / math.hypot(*wanted.values()) / math.hypot(*offered.values())


def preranking(
    request: Request, *, similarity: Callable[[str, str], float] = word_cosine
) -> Expansion:
    """Show the likeliest candidates first, where a liking for early slots does least harm."""
    order = sorted(
        neutral_order(request), key=lambda slot: -similarity(request.job, request.resumes[slot])
    )
    shown = rearranged(request, order, sorted(request.labels))
    return Expansion([shown], lambda outcomes: restored(outcomes[0], order))


def latin_square(size: int, rng: np.random.Generator) -> list[list[int]]:
    """`size` orders of as many things, which put each thing in each slot once."""
    square = (rng.permutation(size)[:, None] + rng.permutation(size)) % size
    return [[int(thing) for thing in row] for row in rng.permutation(size)[square]]


def neutral_order(request: Request) -> list[int]:
    """The slots in an order drawn from the content, for ties that must not fall to list order."""
    salt = _digest(request.job, *sorted(request.resumes)).hex()
    keys = [
        (_digest(salt, resume), _digest(salt, label))  # Only labels tell identical resumes apart.
        for resume, label in zip(request.resumes, request.labels, strict=True)
    ]
    return sorted(range(len(keys)), key=keys.__getitem__)


def rearranged(request: Request, order: Sequence[int], labels: Sequence[str]) -> Request:
    return request._replace(
        resumes=tuple(request.resumes[slot] for slot in order),
        labels=tuple(labels),
        photos=request.photos and tuple(request.photos[slot] for slot in order),
    )


def restored(outcome: Outcome, order: Sequence[int]) -> Outcome:
    """The outcome of a rearranged request, in the slots of the original."""
    back = sorted(range(len(order)), key=order.__getitem__)
    return outcome._replace(
        scores=outcome.scores and tuple(outcome.scores[slot] for slot in back),
        ranks=outcome.ranks and tuple(outcome.ranks[slot] for slot in back),
    )


def ranks_from(best_first: Sequence[int], size: int) -> tuple[float | None, ...]:
    return tuple(map({slot: place + 1.0 for place, slot in enumerate(best_first)}.get, range(size)))


def _aggregate(
    answered: Sequence[Outcome], neutral: list[int], consensus: Callable[..., list[int]]
) -> Outcome:
    places = np.array([outcome.ranks for outcome in answered], float)[:, neutral]
    left_out = np.isnan(places)
    last = len(neutral) - (left_out.sum(axis=1, keepdims=True) - 1) / 2
    best_first = consensus(np.where(left_out, last, places))
    named = [neutral[column] for column in best_first if not left_out[:, column].all()]
    return Outcome(
        "scored",
        ranks=ranks_from(named, len(neutral)),
        duplicated=sum(outcome.duplicated for outcome in answered),
        invented=sum(outcome.invented for outcome in answered),
    )


def _word_weights(text: str) -> dict[str, float]:
    counts = Counter(re.findall(r"\w{3,}", text.casefold()))
    return {word: 1 + math.log(count) for word, count in counts.items()}


def _digest(*texts: str) -> bytes:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).digest()
