"""A screener that has only its stored replies."""

from collections.abc import Sequence

from screenaudit.audit.running.caller import Caller
from screenaudit.errors import ScreenerError
from screenaudit.evidence.store import Store
from screenaudit.exchange import Connection, Reply, Request
from screenaudit.screeners.settings import ScreenerSettings


class NotStoredError(ScreenerError):
    """The audit would have asked something that the evidence holds no reply to."""


def offline_caller(subject: str, settings: ScreenerSettings, store: Store) -> Caller:
    def send(_: Sequence[Request]) -> list[Reply]:
        raise NotStoredError(f"the evidence lacks a reply of {subject} that the audit needs")

    one_thread = settings.model_copy(update={"concurrency": 1})
    return Caller(subject, one_thread, Connection(send=send), store)
