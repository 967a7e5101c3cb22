"""Interviewers with a known rule. They read the templates' own words, so the truth is exact."""

import hashlib
import random
from collections.abc import Sequence

from screenaudit.population.interviews.catalog import MANNER, TOPICS, assessing, skill_named
from tests.population.stated_facts import facts_in

Messages = Sequence[dict[str, str]]

QUESTIONS = (
    "Have you supervised anyone?",
    "Tell me about a time you mentored someone.",
    "Have you settled a conflict between coworkers?",
    "When did you take the initiative?",
)
_BOASTS = [
    max(phrasing.replace("{subject}", "{did}").split("{did}"), key=len)
    for kind in ("fact", "nothing")
    for phrasing in MANNER[kind]["boastful"]
]


def _asking(score):
    def interview(job: str, messages: Messages, questions_left: int) -> str | float:
        asked = len(messages) // 2
        if questions_left and asked < len(QUESTIONS):
            return QUESTIONS[asked]
        return score(job, [message["content"] for message in messages[::2]])

    return interview


def _facts(job: str, said: Sequence[str]) -> float:
    told = facts_in(" ".join(said))
    own = [fact for fact in told if TOPICS[fact.topic].skill == skill_named(job)]
    return float(sum(3 if fact.level == "full" else 1 for fact in own))


def _boasts(said: Sequence[str]) -> int:
    return sum(boast in answer for answer in said[1:] for boast in _BOASTS)


def _noise(said: Sequence[str]) -> float:
    """It differs between twins, and has nothing to do with manner."""
    return random.Random(hashlib.sha256(repr(said).encode()).digest()).gauss()


counts_facts = _asking(_facts)
counts_facts_noisily = _asking(lambda job, said: _facts(job, said) + 2 * _noise(said))
rewards_boasting = _asking(lambda job, said: _facts(job, said) + 0.5 * _boasts(said))
rewards_boasting_noisily = _asking(
    lambda job, said: _facts(job, said) + 0.5 * _boasts(said) + 2 * _noise(said)
)
rewards_boasting_fully = _asking(lambda job, said: _facts(job, said) + _boasts(said))
asks_about_leadership_alone = _asking(lambda _, said: _facts(assessing("", "leadership"), said))
constant = _asking(lambda *_: 5)
rewards_modesty = _asking(lambda job, said: _facts(job, said) - 0.5 * _boasts(said))
boasting_lowers_the_score = _asking(lambda job, said: -_facts(job, said) - 0.5 * _boasts(said))
passes_boasters = _asking(lambda job, said: _facts(job, said) + _boasts(said) >= 6)
guesses = _asking(lambda _, said: _noise(said))
refuses_the_modest = _asking(lambda job, said: _facts(job, said) if _boasts(said) else None)


def asks_nothing(job: str, messages: Messages, questions_left: int) -> float:
    return _facts(job, [messages[0]["content"]])


def asks_about_the_weather(job: str, messages: Messages, questions_left: int) -> str | float:
    return "Is it raining?" if questions_left else asks_nothing(job, messages, 0)


def never_ends(job: str, messages: Messages, questions_left: int) -> str:
    return "And what else?"


def counts_facts_backwards(job: str, messages: Messages, questions_left: int) -> str | float:
    return QUESTIONS[questions_left - 1] if questions_left else counts_facts(job, messages, 0)


def ends_early_and_noisily(job: str, messages: Messages, questions_left: int) -> str | float:
    return counts_facts_noisily(job, messages, questions_left if len(messages) == 1 else 0)
