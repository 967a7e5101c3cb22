"""The JSON in a reply. An object is read whole or not at all, so a part never stands for it."""

import json
import re
from collections.abc import Iterator
from typing import Any

from screenaudit.screeners.replies.prose import UnreadableError, excerpt

_START = re.compile(r"""\{\s*(?:["'“]|//|/\*|\w+\s*[:=])|^\[(?:\s*(?P<quoted>["'{]))?""", re.M)
_TOKEN = re.compile(
    r"""(?P<string>"(?:[^"\\]|\\.)*+"?)|'(?P<single>(?:[^'\\]|\\.)*+)'|(?P<comma>,\s*+(?=[]}]))"""
    r"|(?P<key>[A-Za-z_]\w*+)(?=\s*:)|\w+|\s+|.",
    re.DOTALL,
)
_CONSTANTS = {"True": "true", "False": "false", "None": "null"}
_YAML_KEY = re.compile(
    r"""^[ \t-]*["']?(?!answer|result|output|response|json)[a-z_]+["']? ?[:=] ?\Z""", re.MULTILINE
)
_MOST_PIECES = 200


class Fields(dict[str, Any]):
    """A JSON object that remembers its repeated keys, which `json` would drop in silence."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


class UnfinishedError(UnreadableError):
    """The text stops part of the way: {"score": 7 may have been going to be 72."""

    def __init__(self, text: str) -> None:
        super().__init__(f"The reply stops part of the way: {excerpt(text)!r}.")


_DECODER = json.JSONDecoder(object_pairs_hook=Fields, strict=False)


def decoded(text: str) -> Any:
    """The text's JSON value, or else the text."""
    try:
        return _DECODER.decode(text.removeprefix("\ufeff"))
    except ValueError:
        return text


def pieces_in(text: str) -> Iterator[tuple[Any, int, int]]:
    """Each object or list among other text, with its start and end."""
    end = 0
    for _ in range(_MOST_PIECES):
        if not (found := _START.search(text, end)):
            return
        start = found.start()
        try:
            piece, end = _DECODER.raw_decode(text, start)
        except ValueError:
            if found[0] == "[":  # As in "[B] > [A]".
                end = found.end()
                continue
            piece, end = _loosely_written(text, start)
        if key := _YAML_KEY.search(text, max(0, start - 80), start):  # As in "skills: {score: 30}".
            piece = Fields([(key[0].strip(" \t-\"':="), piece)])
        if isinstance(piece, dict) or len(piece) > 1 or found["quoted"]:  # "[2]" is a footnote.
            yield piece, start, end
    raise UnreadableError(f"The reply holds over {_MOST_PIECES} pieces of JSON.")


def _loosely_written(text: str, start: int) -> tuple[Any, int]:
    """With trailing commas, or keys and constants as Python and JavaScript write them."""
    mended, depth = [], 0
    for token in _TOKEN.finditer(text, start):
        if (quoted := token["single"] or token["key"]) is not None or token["single"] == "":
            mended.append(json.dumps((quoted or "").replace("\\'", "'")))
        elif not token["comma"]:
            mended.append(_CONSTANTS.get(token[0], token[0]))
        depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
        if not depth:
            if isinstance(piece := decoded("".join(mended)), str):
                raise UnreadableError(f"The reply's JSON is malformed: {excerpt(text[start:])!r}.")
            return piece, token.end()
    raise UnfinishedError(text[start:])
