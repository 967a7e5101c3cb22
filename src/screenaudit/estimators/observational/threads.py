"""Keeping the numerical libraries to one thread each."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any, cast


def one_thread() -> AbstractContextManager[object]:
    """The fits are small, so threads only wait on each other, and sums vary with their number."""
    return cast(AbstractContextManager[object], _thread_pools().limit(limits=1))


@cache
def _thread_pools() -> Any:
    import sklearn.ensemble  # noqa: F401  Its threads can be limited only once it is loaded.
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
