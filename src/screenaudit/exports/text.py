"""Comparing what people type."""

import re
import unicodedata
from collections.abc import Iterable

SHOWN_CHARACTERS = 80


def key(text: str) -> str:
    """The form in which spellings that differ only in case, spacing or punctuation are equal."""
    text = re.sub(r"['’‘`\u02bc]", "", unicodedata.normalize("NFKC", text).casefold())
    if number := re.fullmatch(r"\s*(-?\d+)(?:[.,]0*)?\s*", text):
        return number[1]
    return " ".join(re.findall(r"[^\W_]+|[<>+≥≤\u2600-\u27bf\U0001f300-\U0001faff]=?", text))


def tidy(text: str) -> str:
    """Text fit to print: on one line, without control characters."""
    printable = (c if c.isprintable() else " " for c in unicodedata.normalize("NFC", text))
    return " ".join("".join(printable).split())


def folded(text: str) -> str:
    """As `key`, but with its punctuation, which tells C from C# and A from A-."""
    plain = unicodedata.normalize("NFKC", tidy(text)).casefold()
    return re.sub("[−–]", "-", plain).removesuffix(".0").rstrip(".")


def quoted(text: str) -> str:
    text = tidy(text)
    return f'"{text[:SHOWN_CHARACTERS]}{"..." if len(text) > SHOWN_CHARACTERS else ""}"'


def listed(items: Iterable[str], most: int = 20) -> str:
    items = list(items)
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def joined(items: Iterable[str], word: str) -> str:
    """Such as "sex, race or age"."""
    *others, last = items
    return f"{', '.join(others)} {word} {last}" if others else last


def literal(text: str) -> str:
    """A pattern that matches just this text. Arrow refuses some of `re.escape`'s escapes."""
    return re.sub(r"([!-/:-@\[-^`{-~])", r"\\\1", text)
