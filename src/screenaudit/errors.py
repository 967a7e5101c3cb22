"""Errors meant for users. Each message gives the cause and the remedy."""

from collections.abc import Mapping
from typing import Any

from screenaudit.options import RESUME, worded


class ScreenauditError(Exception):
    """The work could not be finished."""

    exit_status = 1

    @property
    def message(self) -> str:
        """With its marks for options. Use this, not str(), to pass it on or to word it."""
        return super().__str__()

    def __str__(self) -> str:
        return worded(self.message)


class InputError(ScreenauditError):
    """An option, spec or file cannot be used as given."""

    exit_status = 2


class BadValueError(InputError, ValueError):
    """For a pydantic validator whose message names an option."""


class ScreenerError(ScreenauditError):
    """The screener cannot go on: a bad key, spent credit, or nothing but failures."""

    def cause(self, stopped: str = "") -> str:
        """Without advice on resuming, for other work than an audit. `stopped` names that work."""
        return str(self)


class StoppedError(ScreenerError):
    """The screener's replies stopped an audit, which can be resumed."""

    def __init__(self, what: str, detail: str, saved: str = "The replies are saved.") -> None:
        super().__init__(what, detail)
        self.saved = saved

    @property
    def message(self) -> str:
        return f"{self.cause('the audit')}\nPut that right and {RESUME}. {self.saved}"

    def cause(self, stopped: str = "") -> str:
        what, detail = self.args
        return f"{what}, so {stopped} stopped. {detail}" if stopped else f"{what}. {detail}"


def refuse_newer_format(what: object, stated: int, newest: int) -> None:
    if stated > newest:
        raise InputError(
            f"{what} has format {stated}, and this screenaudit reads up to format {newest}. "
            "Upgrade screenaudit to open it."
        )


def message_of(problem: Mapping[str, Any]) -> str:
    """One of a ValidationError's `errors()`. A validator's own words keep their marks."""
    if problem["type"] != "value_error":
        return str(problem["msg"])
    error = problem["ctx"]["error"]
    return error.message if isinstance(error, ScreenauditError) else str(error)
