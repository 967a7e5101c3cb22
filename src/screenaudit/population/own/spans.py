"""A stretch of a resume that says who wrote it."""

import re
import unicodedata
from typing import Literal, NamedTuple

Part = Literal[
    "name", "first name", "surname", "title", "pronoun", "email", "phone", "link", "street", "town"
]


class Span(NamedTuple):
    start: int
    end: int
    part: Part
    forms: tuple[str, str] = ("", "")  # A pronoun or title as it reads for a man and for a woman.


class UnsafeError(Exception):
    """The resume cannot be swapped with confidence. The message quotes nothing from it."""


def unaccented(text: str) -> str:
    """Of the same length, so that a place in one is the same place in the other."""
    plain = re.sub(
        r"[\xc0-\u1eff]", lambda letter: unicodedata.normalize("NFD", letter[0])[0], text
    )
    return plain.replace("’", "'")


def blanked(text: str, spans: list[Span]) -> str:
    """With the spans struck out, so that nothing is found twice."""
    for start, end, *_ in spans:
        text = text[:start] + "\0" * (end - start) + text[end:]
    return text
