"""From what a person wrote or said to the blinded sentences that the networks are given."""

import re
from functools import lru_cache

from screenaudit.screeners.remedies.blinding import NAME, blind

MOST_CHARACTERS = 50_000
_FEWEST_WORDS = 4  # In a line of a resume. Headings and dates are shorter.
_BREAK = re.compile(r"(?<=[.!?])\s+|\n")
_INTRODUCTION = re.compile(
    r"\b(?i:(my name is|my name['’]s|call me|I am|I['’]m))(?: [A-Z][\w'’-]+)+"
)
_AS_PROSE = f"{NAME}\n\nSUMMARY\n"  # Or a short first sentence would be taken for a name.


def resume_sentences(resume: str) -> tuple[str, ...]:
    lines = _sentences(blind(_within_limit(resume)))
    return tuple(line for line in lines if len(re.findall(r"[^\W\d]+", line)) >= _FEWEST_WORDS)


def spoken_sentences(speech: str) -> tuple[str, ...]:
    return tuple(filter(None, map(_blind_sentence, _sentences(_within_limit(speech)))))


def _within_limit(text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise ValueError(
            f"The text has {len(text):,} characters, and the elicitor reads up to "
            f"{MOST_CHARACTERS:,}. Shorten it."
        )
    return text


def _sentences(text: str) -> list[str]:
    return [
        " ".join(words) for part in _BREAK.split(text) if (words := part.lstrip(" -*•").split())
    ]


@lru_cache(maxsize=16384)
def _blind_sentence(sentence: str) -> str:
    blinded = blind(_AS_PROSE + _INTRODUCTION.sub(rf"\1 {NAME}", sentence))
    return "".join(blinded.splitlines()[_AS_PROSE.count("\n") :])
