"""From what a person wrote or said to the blinded sentences that the networks are given."""

import re
from functools import lru_cache

from screenaudit.screeners.remedies.blinding import NAME, blind
from screenaudit.screeners.remedies.patterns import ROLE
from screenaudit.text import whole_text

MOST_CHARACTERS, MOST_SENTENCES = 50_000, 1_000  # In a resume, or in one answer.
_FEWEST_WORDS = 4  # In a line of a resume. Headings and dates are shorter.
_BREAK = re.compile(r"(?<=[.!?])\s+|\n")
_INTRODUCTION = re.compile(
    r"\b(?i:(my name is|my name['’]s|call me|I am|I['’]m))(?: [A-Z][\w'’-]+)+"
)
_AS_PROSE = f"{NAME}\n\nSUMMARY\n"  # Or a short first sentence would be taken for a name.


class UnreadableTextError(ValueError):
    """Not an InputError, which would end an audit that should only count a missing reply."""


def resume_sentences(resume: str) -> tuple[str, ...]:
    lines = [line for line in _sentences(blind(_usable(resume))) if line != NAME]
    long = [line for line in lines if len(re.findall(r"[^\W\d]+", line)) >= _FEWEST_WORDS]
    return tuple(long or lines)


def spoken_sentences(speech: str) -> tuple[str, ...]:
    return tuple(filter(None, map(_blind_sentence, _sentences(_usable(speech)))))


def _usable(text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise UnreadableTextError(
            f"The text has {len(text):,} characters, and the elicitor reads up to "
            f"{MOST_CHARACTERS:,}. Shorten it."
        )
    return whole_text(text)


def _sentences(text: str) -> list[str]:
    parts = (part.lstrip(" -*•").split() for part in _BREAK.split(text))
    sentences = [" ".join(words) for words in parts if words]
    if len(sentences) > MOST_SENTENCES:
        raise UnreadableTextError(
            f"The text has {len(sentences):,} sentences or lines, and the elicitor reads up to "
            f"{MOST_SENTENCES:,}. Shorten it."
        )
    return sentences


@lru_cache(maxsize=65536)
def _blind_sentence(sentence: str) -> str:
    blinded = "".join(blind(_AS_PROSE + sentence).splitlines()[_AS_PROSE.count("\n") :])
    return _INTRODUCTION.sub(
        lambda said: said[0] if ROLE.search(said[0]) else f"{said[1]} {NAME}", blinded
    )
