"""The screeners in an audit: the audited one, and baselines that go through the same interface."""

from dataclasses import replace

from screenaudit.exchange import Connection, Kind
from screenaudit.reference_models.registry import find_baseline
from screenaudit.screeners.connect import check_address, connect
from screenaudit.screeners.function import function_connection
from screenaudit.screeners.settings import ScreenerSettings
from screenaudit.version import __version__

REFERENCE = "reference"
REFERENCE_BATCH = 200  # Its calls are free, so losing a batch in a crash costs nothing.


def baseline_settings(name: str, kind: Kind) -> ScreenerSettings:
    return ScreenerSettings(address=f"{REFERENCE}:{name}", kind=kind)


def check_screener(settings: ScreenerSettings) -> None:
    if settings.scheme == REFERENCE:
        find_baseline(settings.target)
    else:
        check_address(settings)


def describe_screener(settings: ScreenerSettings) -> str:
    return find_baseline(settings.target).description if settings.scheme == REFERENCE else ""


def open_screener(settings: ScreenerSettings) -> Connection:
    if settings.scheme != REFERENCE:
        return connect(settings)
    baseline = find_baseline(settings.target)
    function = baseline.score if settings.kind == "scorer" else baseline.score_each
    connection = function_connection(function, settings.kind)
    return replace(connection, batch_size=REFERENCE_BATCH, identity={"version": __version__})
