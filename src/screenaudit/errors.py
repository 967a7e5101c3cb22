"""Errors meant for users. Each message gives the cause and the remedy."""


class ScreenauditError(Exception):
    """The work could not be finished."""

    exit_status = 1


class InputError(ScreenauditError):
    """An option, spec or file cannot be used as given."""

    exit_status = 2


class ScreenerError(ScreenauditError):
    """The screener cannot go on: a bad key, spent credit, or nothing but failures."""
