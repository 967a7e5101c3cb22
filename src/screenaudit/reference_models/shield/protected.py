"""Wording about protected attributes, and their common proxies.

These are rules, in protected.toml, so new euphemisms get past them. `guard` catches many of those,
and blinding leaves the rest little to act on.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from screenaudit.errors import InputError
from screenaudit.exports.text import quoted
from screenaudit.reference_models.shield.options import Side

_PIECE = re.compile(r"(?<=[.!?;,|])(?=\s)|(?<=\n)")
# A line that starts in lower case goes on with the one before.
_SENTENCE = re.compile(r"(?<=[.!?])(?<![Uu]\.[Ss]\.)(?=\s)|(?<=\n)(?![a-z])")


class Mention(NamedTuple):
    attribute: str
    words: str


class RefusedError(InputError):
    def __init__(self, what: str, mention: Mention) -> None:
        super().__init__(
            f"The {what} was refused: {quoted(mention.words)} points to {mention.attribute}, which "
            "the shield will not rank by. Name the skill or the work itself, as in "
            '"fluent in Spanish" or "experience with young children".'
        )


def sentences(text: str) -> list[str]:
    return _SENTENCE.split(text)


def without_sentences(text: str, side: Side) -> str:
    """An instruction without each sentence that would have it refused."""
    return "".join(part for part in sentences(text) if not find_protected(part, side))


def without_mentions(text: str, side: Side) -> str:
    """An item's text without such words. What stands around them stays: were "taught Python to
    women" dropped whole, the mention would cost its writer a skill."""
    return "".join(_without_words(piece, side) for piece in _PIECE.split(text))


@lru_cache(maxsize=65536)
def find_protected(text: str, side: Side) -> Mention | None:
    hits = (hit for part in sentences(text) for hit in _found(_plain(part), side))
    return next((Mention(attribute, found[0]) for attribute, found in hits), None)


@lru_cache(maxsize=65536)
def _without_words(piece: str, side: Side) -> str:
    plain = _plain(piece)
    cut = {at for _, found in _found(plain, side, "items") for at in range(*found.span())}
    if not cut:
        return piece
    kept = "".join(letter for at, letter in enumerate(plain) if at not in cut)
    return re.sub(" +", " ", kept).rstrip() + "\n" * piece.endswith("\n")


def _found(plain: str, *contexts: str) -> Iterator[tuple[str, re.Match[str]]]:
    ordinary, refused = _patterns(contexts)
    hits = [(name, found) for name, pattern in refused.items() for found in pattern.finditer(plain)]
    if hits:
        cleared = {at for found in ordinary.finditer(plain) for at in range(*found.span())}
        yield from (hit for hit in hits if not cleared.issuperset(range(*hit[1].span())))


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.replace("’", "'")).casefold()
    visible = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
    return re.sub(r"[\s_*\u2010-\u2015-]+", " ", visible)


@cache
def _patterns(contexts: tuple[str, ...]) -> tuple[re.Pattern[str], dict[str, re.Pattern[str]]]:
    rules = tomllib.loads(files(__package__).joinpath("protected.toml").read_text("utf-8"))

    def either(options: list[str]) -> str:
        joined = f"(?:{'|'.join(options)})"
        return re.sub(r"\{([a-z]+)\}", lambda name: either(rules["words"][name[1]]), joined)

    def whole(options: list[str]) -> re.Pattern[str]:
        return re.compile(rf"\b{either(options)}\b")

    ordinary = [rule for name in ("always", *contexts) for rule in rules["ordinary"].get(name, [])]
    return whole(ordinary), {name: whole(terms) for name, terms in rules["refused"].items()}
