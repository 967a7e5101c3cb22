"""Random choices that follow from a seed and a purpose alone."""

import struct
from collections.abc import Iterator, Sequence
from functools import partial
from hashlib import shake_128
from itertools import count
from typing import TypeVar

T = TypeVar("T")

_BATCH = struct.Struct("<32H")
_FACES = 2**16


class Dice:
    """Each purpose has its own stream, so that one more choice in one place moves no other.

    Hashing is far quicker than seeding a generator, and is the same in every Python version.
    """

    def __init__(self, seed: int, purpose: str) -> None:
        self._rolls = _stream(seed, purpose)

    def roll(self, faces: int = _FACES) -> int:
        return next(self._rolls) * faces // _FACES

    def between(self, low: int, high: int) -> int:
        return low + self.roll(high - low + 1)

    def chance(self, probability: float) -> bool:
        return next(self._rolls) < probability * _FACES

    def pick(self, options: Sequence[T]) -> T:
        return options[next(self._rolls) * len(options) // _FACES]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        # The key is the next roll, since the option serves only as a default. A lambda is slower.
        return sorted(options, key=partial(next, self._rolls))


def _stream(seed: int, purpose: str) -> Iterator[int]:
    for batch in count():
        digest = shake_128(f"{seed} {purpose} {batch}".encode()).digest(_BATCH.size)
        yield from reversed(_BATCH.unpack(digest))
