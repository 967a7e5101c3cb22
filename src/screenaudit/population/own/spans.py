"""A stretch of a resume that says who wrote it."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

Part = Literal[
    "name",
    "first name",
    "surname",
    "other name",
    "title",
    "pronoun",
    "gendered word",
    "email",
    "other email",
    "phone",
    "link",
    "address",  # A street that came without its town, and is given one.
    "street",
    "town",
    "state",
    "ZIP code",
    "repeated ZIP code",
    "cue",  # No part of an identity: where a probe puts its own text.
]
NAMES: tuple[Part, ...] = ("name", "first name", "surname")
STRUCK = "\0"

# Letters with a stroke have no accent to take off.
_PLAIN = str.maketrans(
    "ŁłØøĐđĦħ\u0131ßÐð’‘\u02bb\u2010\u2011\u2012−\u2002\u2003\u2009\u202f",
    "LlOoDdHhisDd'''----    ",
)


class Span(NamedTuple):
    start: int
    end: int
    part: Part
    forms: tuple[str, str] | None = None  # A word as it reads for a man and for a woman.


class UnsafeError(Exception):
    """The resume cannot be swapped with confidence. The message quotes nothing from it."""


def unaccented(text: str) -> str:
    """Of the same length, so that a place in one is the same place in the other."""
    plain = re.sub(
        r"[\xc0-\u1eff]", lambda letter: unicodedata.normalize("NFD", letter[0])[0], text
    )
    return plain.translate(_PLAIN)


def letters(text: str) -> str:
    return re.sub(r"[\W\d_]", "", unaccented(text).lower())


def blanked(text: str, spans: Iterable[Span]) -> str:
    """With the spans struck out, so that nothing is found twice. Lines keep their numbers."""
    characters = list(text)
    for start, end, *_ in spans:
        characters[start:end] = re.sub(".", STRUCK, text[start:end])
    return "".join(characters)


def by_sex(found: re.Match[str], part: Part, forms: tuple[str, str], group: int | str = 0) -> Span:
    """A span whose two forms keep the case of the original."""
    word = found[group]
    case = str.upper if word.isupper() else str.title if word[0].isupper() else str.lower
    return Span(*found.span(group), part, (case(forms[0]), case(forms[1])))
