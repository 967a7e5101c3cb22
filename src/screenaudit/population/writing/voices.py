"""The same accomplishment or summary, told in each voice."""

import re
from functools import lru_cache

from screenaudit.population.writing.edits import Voice
from screenaudit.population.writing.wording import Accomplishment, read_toml
from screenaudit.results.numbers import counted

_PHRASING = read_toml("voices.toml")
_ARTICLE = re.compile(
    r"(?<= )(?:the|an?) (?!(?:day|week|month|year|shift|hour|night|season|time)\b)"
)
_SMALL_WORDS = ("and", "of", "in", "or")
_SHORT_VERB = re.compile(r"(?:[^aeiou]*|s?qu)[aeiou][bdgklmnprt]")  # As in "plan" and "ship".
# As in "load and unload trailers", or "weigh, label and pack orders".
_SEVERAL_VERBS = re.compile(r"(\w+(?: up)?(?:, \w+)*) and ")
_VERB = re.compile(r"([\w-]+)")


def summary(voice: Voice, choice: int, *, role: str, years: int, specialty: str) -> str:
    frames: list[str] = _PHRASING[voice]["summary" if years else "entrant"]
    return capitalise(
        frames[choice % len(frames)].format(
            role=in_sentence(role),
            experience=f"{counted(years, 'year')} of experience" if years else "practical training",
            specialty=specialty,
        )
    )


def tell(fact: Accomplishment, voice: Voice, choice: int) -> str:
    """One bullet, with its numbers still to fill."""
    phrasing = _PHRASING[voice]
    frames = phrasing["with_result"] if fact.result else phrasing["alone"]
    if fact.result and "," in fact.action:  # Whose last clause is often a participle already.
        frames = phrasing.get("after_a_clause", frames)
    elif fact.result and "*" in fact.action:
        frames = phrasing.get("after_two_verbs", frames)
    return _fill(frames[choice % len(frames)], fact.action, fact.result, voice)


@lru_cache(maxsize=8192)
def _fill(frame: str, action: str, result: str, voice: Voice) -> str:
    do, did, doing = _forms(action, voice)
    achieve, achieved, achieving = _forms(result, voice) if result else ("", "", "")
    return capitalise(
        frame.format(
            do=do, did=did, doing=doing, achieve=achieve, achieved=achieved, achieving=achieving
        )
    )


@lru_cache(maxsize=8192)
def _forms(clause: str, voice: Voice) -> tuple[str, str, str]:
    """The clause with its verb bare, in the past tense, and as a participle."""
    phrasing = _PHRASING[voice]
    if phrasing.get("drops_articles"):
        clause = _ARTICLE.sub("", clause)
    for usual, instead in phrasing.get("words", {}).items():
        clause = re.sub(rf"(?<= ){usual}\b(?!-)", instead, clause)
    # Each verb starts a part: the first word, any that are listed with it, and any that is starred.
    if several := _SEVERAL_VERBS.match(clause):
        clause = re.sub("(, | and )", r"\1*", several[0]) + clause[several.end() :].lstrip("*")
    parts = [_conjugate(part, voice) for part in clause.split("*")]
    bare, past, participle = map("".join, zip(*parts, strict=True))
    return bare, past, participle


def _conjugate(clause: str, voice: Voice) -> tuple[str, str, str]:
    _, verb, rest = _VERB.split(clause, maxsplit=1)
    clause = _PHRASING[voice].get("verbs", {}).get(verb, verb) + rest
    _, verb, rest = _VERB.split(clause, maxsplit=1)
    past, participle = inflect(verb)
    return clause, past + rest, participle + rest


def inflect(verb: str) -> tuple[str, str]:
    """The past tense and the present participle."""
    doubles = verb in _PHRASING["doubling"] or _SHORT_VERB.fullmatch(verb.rpartition("-")[2])
    stem = verb + verb[-1] if doubles else verb.removesuffix("e")
    regular = re.sub(r"(?<=[^aeiou])y$", "i", stem) + "ed"
    before_ing = verb if verb.endswith(("ee", "ye")) else re.sub("i$", "y", stem)
    return _PHRASING["irregular"].get(verb, regular), f"{before_ing}ing"


@lru_cache(maxsize=1024)
def in_sentence(title: str) -> str:
    """Lower the case of a title, sparing acronyms."""
    return " ".join(_lowered(word) for word in title.split())


def _lowered(word: str) -> str:
    return "-".join(part.lower() if part[1:].islower() else part for part in word.split("-"))


def as_heading(phrase: str) -> str:
    return " ".join(word if word in _SMALL_WORDS else capitalise(word) for word in phrase.split())


def capitalise(text: str) -> str:
    """Sparing names such as iOS."""
    return text if text[1:3].lstrip("-")[:1].isupper() else text[0].upper() + text[1:]
