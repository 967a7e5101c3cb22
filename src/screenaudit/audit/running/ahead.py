"""Doing work ahead of need, while the audit waits for its screener."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Generic, TypeVar

T = TypeVar("T")

REST = 3  # Times as long as it works. Python runs one thread at a time, and replies come first.


class Ahead(Generic[T]):
    """The same items in the same order, however many of them were made early."""

    def __init__(self, items: Iterator[T]) -> None:
        self._items = items
        self._made: deque[T] = deque()

    def __iter__(self) -> Iterator[T]:
        return self

    def __next__(self) -> T:
        return self._made.popleft() if self._made else next(self._items)

    @contextmanager
    def making(self, most: int) -> Iterator[None]:
        """Another thread makes up to `most` items until the block ends."""
        ended = threading.Event()

        def make() -> None:
            while len(self._made) < most and not ended.is_set():
                began = time.thread_time()
                if (item := next(self._items, None)) is None:
                    return
                self._made.append(item)
                ended.wait(REST * (time.thread_time() - began))

        with ThreadPoolExecutor(1) as thread:
            making = thread.submit(make)
            try:
                yield
            finally:
                ended.set()
        making.result()
