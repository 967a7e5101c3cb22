"""How nearly an item holds a phrase: the best cosine with any of the item's own phrases."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from screenaudit.reference_models.shield.keywords import stems

Floats = NDArray[np.float64]
Encode = Callable[[Sequence[str]], NDArray[np.float32]]

UNRELATED, SAME = 0.45, 0.9  # The cosines at which two phrases match not at all, and fully.


class Matcher:
    """One list's items. A phrase that several hold is compared once, so equal items tie exactly."""

    def __init__(self, encode: Encode, items: Sequence[Sequence[str]]) -> None:
        numbers: dict[str, int] = {}
        held = [[numbers.setdefault(p, len(numbers)) for p in item] for item in items]
        # Each item's phrases in turn, led by -1 for a cosine of zero, since an item may have none.
        self._held = np.array([number for own in held for number in (-1, *own)], np.intp)
        self._starts = np.flatnonzero(self._held < 0)
        self._encode, self._phrases = encode, list(numbers)
        self._vectors = encode(self._phrases)

    def phrases(self, sought: Sequence[str]) -> Floats:
        """From 0 to 1, with a row for each phrase sought and a column for each item."""
        return self._by_item(self._encode(sought) @ self._vectors.T)

    def keywords(self, sought: Sequence[str]) -> Floats:
        """A keyword also matches, in full, a longer phrase that holds all of its words."""
        cosines = self._encode(sought) @ self._vectors.T
        holders = {stem: set[int]() for keyword in sought for stem in stems(keyword)}
        asked = frozenset(holders)
        for number, phrase in enumerate(self._phrases if asked else ()):
            for stem in stems(phrase) & asked:
                holders[stem].add(number)
        for row, keyword in zip(cosines, sought, strict=True):
            if words := [holders[stem] for stem in stems(keyword)]:
                row[list(set.intersection(*words))] = 1
        return self._by_item(cosines)

    def coverage(self, sought: Sequence[str]) -> Floats:
        """Scaled by a root, so that a whole job description does not drown the other signals."""
        return np.asarray(self.keywords(sought).sum(0) / np.sqrt(max(1, len(sought))))

    def affinity(self, statements: Mapping[str, float]) -> Floats:
        weights = np.array(list(statements.values()), float)
        return np.asarray((weights[:, None] * self.phrases(list(statements))).sum(0))

    def _by_item(self, cosines: NDArray[np.float32]) -> Floats:
        padded = np.zeros((len(cosines), len(self._phrases) + 1), cosines.dtype)
        padded[:, :-1] = cosines
        best = np.maximum.reduceat(padded.take(self._held, 1), self._starts, 1)
        best = np.asfortranarray(best, float)  # The layout decides the last digits of a sum.
        return np.asarray(np.clip((best - UNRELATED) / (SAME - UNRELATED), 0, 1))
