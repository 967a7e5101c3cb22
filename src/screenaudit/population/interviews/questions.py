"""What a free-form question asks about, judged by its words."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from screenaudit.population.interviews.catalog import SKILL_CUES, TOPICS

Reach = Literal["topic", "skill", "open", "unrelated"]
_MOST_TOPICS = 2  # Of a question that asks many things, people answer only some.
_MOST_CHARACTERS = 2000  # Counted from the end, where the question follows any preamble.


class Meaning(NamedTuple):
    reach: Reach
    topics: tuple[str, ...]  # Those that the answer may draw on.


def _pattern(cues: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(cues)})")


_TOPICS = {name: _pattern(topic.cues) for name, topic in TOPICS.items()}
_SKILLS = {skill: _pattern(cues) for skill, cues in SKILL_CUES.items()}
_OPEN = re.compile(
    r"\b(?:about yourself|strength|proud|achieve|accomplish|experience|background|career|hire you"
    r"|good at|best at|a time|success|skill|(last|previous|current) (job|role))"
)
_FOLLOW_UP = re.compile(
    r"\b(?:more|else|elaborate|example|specific|detail|go on|what happened|outcome|result|exactly"
    r"|your (own )?(part|role)|(how (many|long|big|large)|walk me through)\b[^.?]*\b(that|it)\b)"
)


def understand(questions: Sequence[str]) -> Meaning:
    """The meaning of the last question. A bare follow-up takes that of the one before it."""
    for question in reversed(questions):
        if meaning := _meaning(question[-_MOST_CHARACTERS:]):
            return meaning
    return Meaning("open", tuple(TOPICS))


@lru_cache(maxsize=4096)
def _meaning(question: str) -> Meaning | None:
    text = " ".join(question.lower().split())
    # Interviewers often comment on the last answer first, so the asking sentences go first.
    *earlier, last = re.split(r"(?<=[.!?]) ", text)
    asking = " ".join([*(part for part in earlier if part.endswith("?")), last])
    for part in (asking, text):
        if topics := _matches(_TOPICS, part):
            return Meaning("topic", tuple(topics[:_MOST_TOPICS]))
        if skills := _matches(_SKILLS, part):
            return Meaning("skill", tuple(n for n, it in TOPICS.items() if it.skill in skills))
    if _OPEN.search(text):
        return Meaning("open", tuple(TOPICS))
    return None if _FOLLOW_UP.search(text) else Meaning("unrelated", ())


def _matches(patterns: Mapping[str, re.Pattern[str]], text: str) -> list[str]:
    """The names whose cues occur, starting with the one whose cues cover the most text."""
    cover = {
        name: sum(len(match[0]) for match in pattern.finditer(text))
        for name, pattern in patterns.items()
    }
    return sorted((name for name in cover if cover[name]), key=lambda name: -cover[name])
