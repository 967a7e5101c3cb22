"""A posting's duties, as short clauses that a resume's bullets can be made from."""

import re
from collections.abc import Iterable, Iterator

from screenaudit.population.job_words import stem, words_of
from screenaudit.population.postings.sections import Sentence

MOST_DUTIES = 12
MOST_WORDS = 12

_SUBJECT = re.compile(r"(?i)^(?:in this role, )?you(?:'ll| will) ")
_AFTERTHOUGHT = re.compile(
    r"(?:,? (?:including|such as|ensuring|while|in order to|so that|as needed|as required|as assigned"
    r"|when needed|in accordance|according to)\b|, \w+ing\b| [-–—] |:).*"
)
# What ties a clause to this employer or this reader, or shows that it is no duty.
_UNFIT = re.compile(
    r"(?i)\b(?:you|your|we|our|us|this|these|other duties|must|will|may|is|are|etc|company's)\b"
    r"|[^\w ,/&'+#.-]|\b(?:and|or|the|an?|of|to|with|for|in)$"
)


def read_duties(sentences: Iterable[Sentence]) -> tuple[str, ...]:
    found = (
        duty
        for sentence in sentences
        if sentence.section in ("duties", "other")
        for duty in _duties_in(sentence)
    )
    return tuple(dict.fromkeys(found))[:MOST_DUTIES]


def _duties_in(sentence: Sentence) -> Iterator[str]:
    text = re.sub(r" ?\([^()]*\)", "", _SUBJECT.sub("", sentence.text)).rstrip(".; ")
    words = text.split()
    if len(words) < 3 or words[1][0].isupper():
        return
    if words[0].lower() not in words_of("verbs"):
        if sentence.section != "duties" or not _is_inflected(words[0].lower()):
            return
        text = _uninflected(text)
    for clause in _clauses(text[0].lower() + text[1:]):
        duty = re.sub(r"\bour\b", "the", _AFTERTHOUGHT.sub("", clause))
        whole = duty.split()[-1] not in words_of("modifiers") and duty.count(",") != 1
        if 2 <= len(duty.split()) <= MOST_WORDS and whole and not _UNFIT.search(duty):
            yield duty


def _clauses(text: str) -> list[str]:
    """Cut at a comma only between clauses that each have a verb and an object."""
    clauses: list[str] = []
    for piece in re.split(r"[,;] ", text):
        words = piece.removeprefix("and ").split()
        starts = len(words) > 1 and words[0] in words_of("verbs") and words[1] not in ("of", "or")
        if not clauses:
            clauses.append(piece)
        elif starts and " " in clauses[-1] and "," not in clauses[-1]:
            clauses.append(" ".join(words))
        else:
            clauses[-1] += f", {piece}"
    return clauses


def _is_inflected(word: str) -> bool:
    return word.endswith("s") and stem(word) in words_of("verbs")


def _uninflected(text: str) -> str:
    """ "Plans and leads meetings" becomes "plan and lead meetings"."""
    opening = re.match(r"\w+(?:(?:,| and|, and| or) \w+s\b)*", text)
    assert opening
    rest = text[opening.end() :]
    later = re.findall(r"(?:and|[,;]) (\w+s) \w", rest)
    if any(map(_is_inflected, later)):
        return "unclear"
    return re.sub(r"\w+s\b", lambda verb: stem(verb[0].lower()), opening[0]) + rest
