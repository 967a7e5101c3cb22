"""The adapter for a web service."""

from screenaudit.exchange import Connection
from screenaudit.screeners.adapters.network.clients import check_access, open_access
from screenaudit.screeners.adapters.web.chain import Chain
from screenaudit.screeners.adapters.web.checks import check_requests
from screenaudit.screeners.settings import ScreenerSettings

_CONCURRENCY = 4


def check(settings: ScreenerSettings) -> None:
    check_requests(settings)
    check_access(settings)


def connect(settings: ScreenerSettings) -> Connection:
    chain = Chain(settings, open_access(settings))
    return Connection(
        send=lambda requests: list(map(chain.ask, requests)),
        concurrency=_CONCURRENCY,
        held_until=chain.held_until,
        tokens=chain.tokens,
        list_uploads_in=chain.cleaner.list_in,
        left_behind=chain.cleaner.left_behind,
        close=chain.close,
    )
