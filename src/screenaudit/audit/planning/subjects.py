"""The screeners in an audit: the audited one, and baselines that go through the same interface."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from screenaudit.errors import InputError
from screenaudit.exchange import Connection, Kind
from screenaudit.reference_models.registry import find_baseline
from screenaudit.screeners.connect import check_address, check_keys, connect
from screenaudit.screeners.settings import BASELINE_SCHEME, ScreenerSettings


def baseline_settings(name: str, kind: Kind) -> ScreenerSettings:
    return ScreenerSettings(address=f"{BASELINE_SCHEME}:{name}", kind=kind)


def check_screener(settings: ScreenerSettings) -> None:
    if settings.scheme != BASELINE_SCHEME:
        check_address(settings)
        return
    find_baseline(settings.target).check(settings.kind)
    check_keys(settings)
    if settings.document != "text":
        raise InputError("A baseline reads plain text. Remove screener.document.")


def describe_screener(settings: ScreenerSettings) -> dict[str, Any]:
    """The fields of a Subject that only a shipped baseline has."""
    if settings.scheme != BASELINE_SCHEME:
        return {}
    baseline = find_baseline(settings.target)
    advantage = baseline.advantage.get(settings.kind, "")
    return {"description": baseline.description, "advantage": advantage}


def open_screener(settings: ScreenerSettings, tables: Mapping[str, BaseModel]) -> Connection:
    """`tables` are the spec's `[reference.NAME]`."""
    if settings.scheme != BASELINE_SCHEME:
        return connect(settings)
    return find_baseline(settings.target).connect(settings.kind, tables.get(settings.target))
