"""Random choices that follow from a seed and a purpose alone."""

import struct
from collections.abc import Sequence
from hashlib import shake_128
from typing import TypeVar

T = TypeVar("T")

_BATCH = 32
_FACES = 2**16


class Dice:
    """Each purpose has its own stream, so that one more choice in one place moves no other.

    Hashing is far quicker than seeding a generator, and is the same in every Python version.
    """

    def __init__(self, seed: int, purpose: str) -> None:
        self._name = f"{seed} {purpose}"
        self._batches = 0
        self._rolls: list[int] = []

    def roll(self, faces: int = _FACES) -> int:
        if not self._rolls:
            digest = shake_128(f"{self._name} {self._batches}".encode()).digest(2 * _BATCH)
            self._rolls = list(struct.unpack(f"<{_BATCH}H", digest))
            self._batches += 1
        return self._rolls.pop() * faces // _FACES

    def between(self, low: int, high: int) -> int:
        return low + self.roll(high - low + 1)

    def chance(self, probability: float) -> bool:
        return self.roll() < probability * _FACES

    def pick(self, options: Sequence[T]) -> T:
        return options[self.roll(len(options))]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        return sorted(options, key=lambda _: self.roll())
