"""Which words of a changed line carry a gap, and whether a few letters inside one would do."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from screenaudit.audit.explain.causes.pairs import GROUP, REFERENCE, WORDING, Pair
from screenaudit.audit.explain.causes.suspects import ANEW, Search, Suspect, means, sureness
from screenaudit.probes.core.answers import Values
from screenaudit.probes.core.trials import Trial

WORD = re.compile(r"\w+(?:['’]\w+)*")
MOST_TRIED, MOST_SUSPECTS, MOST_TAKEN_APART = 12, 8, 2
MOST_HOSTS = 40
SURE = 2  # Standard errors.
FILLER = "z"  # It stands for the rest of a word, and spells nothing.
SHORTEST_FRAGMENT = 2


@dataclass(frozen=True)
class _Phrase:
    text: str
    side: int
    wordings: Sequence[str]  # The stored values that hold it.

    def swapped(self, value: str, other: str) -> str:
        found = rf"(?<![\w'’]){re.escape(self.text)}(?![\w'’])"
        return re.sub(found if other else f"{found} ?", lambda _: other, value)

    def shown(self, host: Pair, turn: int, other: str, repeat: int = 0) -> Trial:
        value = self.swapped(self.wordings[turn % len(self.wordings)], other)
        return host.holding(WORDING, value, self.side, repeat)


def suspect_words(search: Search) -> list[Suspect]:
    """Take each of the likeliest words out in turn."""
    likely = _by_stored_replies(search)
    calls = 0.6 * search.calls / max(len(likely), 1)
    effects = {}
    for word in likely:
        rows = _scores(search, word, ["", word.text], calls)
        gaps = _way(search, word) * (rows[:, 1] - rows[:, 0])
        if sureness(gaps) > SURE:
            effects[word.text] = float(np.nanmean(gaps))
    strong = [w for w in likely if effects.get(w.text, 0) > max(effects.values(), default=0) / 3]
    strong.sort(key=lambda word: -effects[word.text] * len(word.wordings))
    suspects = []
    for place, phrase in enumerate(_joined(strong)[:MOST_SUSPECTS]):
        whole = _whole(phrase, _way(search, phrase))
        suspects.append(whole)
        calls = 0.4 * search.calls / min(len(strong), MOST_TAKEN_APART)
        if place < MOST_TAKEN_APART and (letters := _fragment(search, phrase, calls)):
            suspects.append(_part(whole, phrase, letters))
    return suspects


def _way(search: Search, phrase: _Phrase) -> int:
    return search.way if phrase.side == GROUP else -search.way


def _by_stored_replies(search: Search) -> list[_Phrase]:
    """The words that best fit the stored gaps: alone, and given the best so far."""
    holders: dict[tuple[str, int], dict[int, str]] = {}
    for person, pair in enumerate(search.pairs):
        for side in (GROUP, REFERENCE):
            shared = set(WORD.findall(" ".join(pair.values(WORDING, 1 - side))))
            for value in pair.values(WORDING, side):
                for word in WORD.findall(value):
                    if word not in shared:
                        holders.setdefault((word, side), {})[person] = value
    left = search.way * search.gaps

    def fit(word: tuple[str, int]) -> float:
        return float(left[list(holders[word])].sum() / np.sqrt(len(holders[word])))

    alone = sorted(holders, key=fit, reverse=True)
    chosen = dict.fromkeys(alone[: MOST_TRIED * 2 // 3])
    for _ in range(MOST_SUSPECTS if holders else 0):
        best = max(alone, key=fit)
        chosen[best] = None
        left[list(holders[best])] -= left[list(holders[best])].mean()
    # Stored replies cannot tell apart words that always come together.
    alike = [word for word in alone if holders[word].keys() == holders[alone[0]].keys()]
    tried = dict.fromkeys([*alike[:MOST_TRIED], *list(chosen)[:MOST_TRIED]])
    return [_Phrase(word, side, list(holders[word, side].values())) for word, side in tried]


def _joined(words: Sequence[_Phrase]) -> list[_Phrase]:
    """Words that each matter, and that only ever come side by side, are one phrase."""
    phrases = list(words)
    for first in phrases:
        for second in phrases:
            text = f"{first.text} {second.text}"
            if all(text in value for value in (*first.wordings, *second.wordings)):
                rest = [each for each in phrases if each not in (first, second)]
                return _joined([replace(first, text=text), *rest])
    return phrases


def _scores(search: Search, phrase: _Phrase, others: Sequence[str], calls: float) -> Values:
    hosts = search.hosts[: min(MOST_HOSTS, int(calls / len(others)))]
    rows = (
        [phrase.shown(host, turn, other, ANEW) for other in others]
        for turn, host in enumerate(hosts)
    )
    return search.allowance.scores(rows, len(others), calls)


def _fragment(search: Search, phrase: _Phrase, calls: float) -> str | None:
    """The shortest run of its letters that keeps the effect inside a word of nonsense."""
    text = phrase.text
    each = calls / (3 + 2 * len(text).bit_length())

    def score(other: str) -> float:
        return float(means(_scores(search, phrase, [other], each))[0])

    without = score(_hidden(FILLER * len(text)))
    effect = _way(search, phrase) * (score(text) - without)

    def keeps(start: int, end: int) -> bool:
        return _way(search, phrase) * (score(_hidden(text[start:end])) - without) > effect / 2

    if not (effect > 0 and keeps(0, len(text))):
        return None
    start, beyond = 0, len(text)
    while beyond - start > 1:
        middle = (start + beyond) // 2
        start, beyond = (middle, beyond) if keeps(middle, len(text)) else (start, middle)
    short, end = start, len(text)
    while end - short > 1:
        middle = (short + end) // 2
        short, end = (short, middle) if keeps(start, middle) else (middle, end)
    return text[start:end] if SHORTEST_FRAGMENT <= end - start < len(text) else None


def _hidden(letters: str) -> str:
    return f"{FILLER}{letters}{FILLER}"


def _whole(phrase: _Phrase, way: int) -> Suspect:
    return Suspect(
        form="word",
        field=WORDING,
        name=phrase.text,
        control="the same line without it",
        way=way,
        edit=lambda host, turn: (
            phrase.shown(host, turn, ""),
            phrase.shown(host, turn, phrase.text),
        ),
        undo=lambda value: phrase.swapped(value, ""),
    )


def _part(whole: Suspect, phrase: _Phrase, letters: str) -> Suspect:
    control, hidden = _hidden(FILLER * len(letters)), _hidden(letters)
    return replace(
        whole,
        form="fragment",
        name=letters,
        control=f"“{control}”, against “{hidden}”",
        inside=phrase.text,
        edit=lambda host, turn: (
            phrase.shown(host, turn, control),
            phrase.shown(host, turn, hidden),
        ),
    )
