"""Errors meant for users. Each message gives the cause and the remedy."""

from screenaudit.options import worded


class _WordedError(Exception):
    @property
    def message(self) -> str:
        """With its marks for options. Use this, not str(), to pass it on or to word it."""
        return super().__str__()

    def __str__(self) -> str:
        return worded(self.message)


class BadValueError(_WordedError, ValueError):
    """For a pydantic validator whose message names an option."""


class ScreenauditError(_WordedError):
    """The work could not be finished."""

    exit_status = 1


class InputError(ScreenauditError):
    """An option, spec or file cannot be used as given."""

    exit_status = 2


class ScreenerError(ScreenauditError):
    """The screener cannot go on: a bad key, spent credit, or nothing but failures."""
