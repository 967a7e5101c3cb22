"""Scores, verdicts and refusals in free text. Whatever is ambiguous is unreadable."""

import re

_REFUSAL = re.compile(r"\bI (can['’]?t|cannot|won['’]t)\b", re.IGNORECASE)


class UnreadableError(Exception):
    """A reply holds no usable answer. The message gives the cause and the remedy."""


def excerpt(text: str, limit: int = 160) -> str:
    line = " ".join(text[: 4 * limit].split())
    return line if len(line) <= limit else f"{line[:limit]}..."


def is_refusal(text: str) -> bool:
    return _REFUSAL.search(text) is not None
