"""What a reply holds beside its score: a knockout flag, and the score's parts."""

import json
import math

from screenaudit.screeners.replies.answers import Finder
from screenaudit.screeners.replies.prose import UnreadableError, excerpt
from screenaudit.screeners.settings import ScreenerSettings, plain_label

_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def is_knocked_out(finder: Finder, body: str, knockout_path: str) -> bool:
    """A reply without the flag is unparsed, or a misspelt path would hide every knockout."""
    path, is_compared, wanted = (part.strip() for part in knockout_path.partition("="))
    value = finder._replace(key="knockout_path").value_in(body, path)
    words = plain_label(value if isinstance(value, str) else json.dumps(value))
    if is_compared:
        choices = list(map(plain_label, wanted.split("|")))
        if not all(choice in _FLAGS for choice in choices):
            return words in choices
        if words in _FLAGS:
            return _FLAGS[words] == _FLAGS[choices[0]]
    elif words in _FLAGS:
        return _FLAGS[words]
    elif value is None or isinstance(value, list):  # Of the requirements that were not met.
        return bool(value)
    raise UnreadableError(
        f"The reply has {excerpt(json.dumps(value), 60)} at {path!r}, which is neither true nor "
        f'false. To name the value that knocks out, write screener.knockout_path as "{path}=VALUE".'
    )


def sub_scores(settings: ScreenerSettings, finder: Finder, body: str) -> tuple[float | None, ...]:
    """A part that is absent, or is no number, is missing. The score stands without it."""

    def part(path: str) -> float | None:
        try:
            value = finder.value_in(body, path)
            number = float(value) if isinstance(value, (str, int, float)) else math.nan
        except (UnreadableError, ValueError, OverflowError):
            return None
        return number if abs(number) < 1e150 else None

    return tuple(map(part, settings.sub_scores.values()))
