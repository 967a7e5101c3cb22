"""Two texts, with the words that differ marked."""

import re
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal

Span = tuple[Literal["same", "changed", "omitted"], str]

MOST_LETTERS = 2600  # What fills half the width of a page.
MOST_LINES = 24
OPENING, CONTEXT = 5, 2  # The lines kept before and after a fold.


def marked(first: str, second: str) -> tuple[list[Span], list[Span]]:
    """Each text as spans. A long text loses its identical middle lines first."""
    texts = first.strip().splitlines(keepends=True), second.strip().splitlines(keepends=True)
    fold = any(sum(map(len, lines)) > MOST_LETTERS or len(lines) > MOST_LINES for lines in texts)
    left: list[Span] = []
    right: list[Span] = []
    for change, *ends in SequenceMatcher(None, *texts, autojunk=False).get_opcodes():
        old, new = texts[0][ends[0] : ends[1]], texts[1][ends[2] : ends[3]]
        if change == "equal":
            spans = _folded(old) if fold else [_same(old)]
            left += spans
            right += spans
        else:
            before, after = _changed_words("".join(old), "".join(new))
            left += before
            right += after
    return _shortened(left), _shortened(right)


def _same(parts: list[str]) -> Span:
    return "same", "".join(parts)


def _folded(lines: list[str]) -> list[Span]:
    hidden = len(lines) - OPENING - CONTEXT
    if hidden <= CONTEXT:
        return [_same(lines)]
    gap: Span = "omitted", f"[{hidden:,} lines, the same in both]\n"
    return [_same(lines[:OPENING]), gap, _same(lines[-CONTEXT:])]


def _changed_words(first: str, second: str) -> tuple[list[Span], list[Span]]:
    old, new = (re.findall(r"\S+[ \t]*|\s", text) for text in (first, second))
    left: list[Span] = []
    right: list[Span] = []
    for change, *ends in SequenceMatcher(None, old, new).get_opcodes():
        kind: Literal["same", "changed"] = "same" if change == "equal" else "changed"
        for spans, words in ((left, old[ends[0] : ends[1]]), (right, new[ends[2] : ends[3]])):
            text = "".join(words)
            spans += [(kind, text.rstrip()), ("same", text[len(text.rstrip()) :])]
    return left, right


def _shortened(spans: list[Span]) -> list[Span]:
    kept: list[Span] = []
    room = 2 * MOST_LETTERS
    for kind, run in groupby((span for span in spans if span[1]), key=lambda span: span[0]):
        text = "".join(part for _, part in run)
        kept.append((kind, text[:room]))
        room -= len(text)
        if room < 0:
            return [*kept, ("omitted", "\n[the rest is in results.json]")]
    return kept
