"""Writing a resume once in a bundle, however many of a ranker's lists show it.

A zip file's compression looks back 32 kB, which is less than one list. So in a list, the number n
stands for the nth last text that a list gave in full. A request with one resume is always in full.
"""

from collections import deque
from collections.abc import Sequence

REMEMBERED = 4_000  # Texts.
LONGEST_RECALLED = 2**15  # Characters, as is the next.
MOST_RECALLED = 2**19  # In one list, so that a short line cannot stand for a vast one.


class Recall:
    """For writing or reading one file, from its first line on."""

    def __init__(self) -> None:
        self._texts: deque[str | None] = deque(maxlen=REMEMBERED)
        self._places: dict[str, int] = {}
        self._count = 0

    def shortened(self, resumes: Sequence[str]) -> Sequence[str | int]:
        if len(resumes) == 1:
            return resumes
        written: list[str | int] = []
        room = MOST_RECALLED
        for text in resumes:
            if text in self._places and len(text) <= room:
                written.append(self._count - self._places[text])
                room -= len(text)
            else:
                written.append(text)
                self._remember(text)
        return written

    def in_full(self, written: Sequence[str | int]) -> list[str]:
        """Raises ValueError where a number stands for nothing."""
        resumes, room = [], MOST_RECALLED
        for item in written:
            if isinstance(item, str):
                resumes.append(item)
                if len(written) > 1:
                    self._remember(item)
                continue
            text = self._texts[-item] if 0 < item <= len(self._texts) else None
            if text is None or (room := room - len(text)) < 0:
                raise ValueError(item)
            resumes.append(text)
        return resumes

    def _remember(self, text: str) -> None:
        if len(self._texts) == REMEMBERED:
            self._places.pop(self._texts[0] or "", None)
        is_kept = 0 < len(text) <= LONGEST_RECALLED
        self._texts.append(text if is_kept else None)
        if is_kept:
            self._places[text] = self._count
        self._count += 1
