"""An answer as one of the screener's ordered labels."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from screenaudit.exchange import Outcome
from screenaudit.screeners.replies import prose
from screenaudit.screeners.replies.envelopes import NoAnswerError
from screenaudit.screeners.replies.prose import AmbiguousError, UnreadableError, excerpt
from screenaudit.screeners.replies.status_words import BROKEN, UNFINISHED
from screenaudit.screeners.settings import ScreenerSettings, plain_label

FIELDS = ("grade", "tier")  # Where a reply holds it, if no path is given and not in "score".
_STATED = re.compile(
    r"^(?:(?:final|overall) )?(?:grade|tier|score|rating|match|fit|verdict) ?[:=] ?(.+)$",
    re.IGNORECASE | re.MULTILINE,
)
_REMARK = re.compile(r" [-–—] |[.,;] | \(")
_LONGEST_LABEL, _MOST_WORDS = 40, 5
_MOST_SHOWN = 12


class UnknownGradeError(UnreadableError):
    def __init__(self, label: str) -> None:
        super().__init__(f"The screener answered {label!r}, which is not in screener.grades.")
        self.label = label


def tier_in(settings: ScreenerSettings, answer: Any) -> int:
    if isinstance(answer, (int, float)) and not isinstance(answer, bool):
        answer = f"{answer:g}"
    if not isinstance(answer, str):
        raise UnreadableError(
            f"The screener answered {excerpt(json.dumps(answer))}, which is not a grade. Set "
            "screener.reply_path to the field that holds it."
        )
    if tier := settings.tier_of(answer):
        return tier
    said = _labels_in(settings, prose.plain(answer))
    if len(set(map(plain_label, said))) > 1:
        raise AmbiguousError(f"The reply gives several grades: {excerpt(answer)!r}.")
    label = said[0] if said else ""
    if tier := settings.tier_of(label):
        return tier
    words = plain_label(label)
    if words in map(plain_label, settings.ungraded):
        raise UnreadableError(f"The screener answered {label!r}, which screener.ungraded lists.")
    if BROKEN.fullmatch(words) or UNFINISHED.fullmatch(words):
        raise NoAnswerError(f"The screener answered {label!r} in place of a grade.")
    if words and len(label) <= _LONGEST_LABEL and len(words.split()) <= _MOST_WORDS:
        raise UnknownGradeError(excerpt(label))
    raise UnreadableError(f"The reply gives no grade: {excerpt(answer)!r}.")


def _labels_in(settings: ScreenerSettings, text: str) -> list[str]:
    """Those that stand as the answer: "A nurse with ten years" is no A."""
    lines = text.splitlines()
    stated = [
        said if settings.tier_of(said) else _REMARK.split(said)[0] for said in _STATED.findall(text)
    ]
    alone = [line for line in lines[:1] + lines[-1:] if settings.tier_of(line)]
    return stated + alone or lines * (len(lines) == 1)


def unknown_grades(settings: ScreenerSettings, outcomes: Iterable[Outcome]) -> str | None:
    """The labels seen and the line to add, if the screener used any that the spec lacks."""
    seen: Counter[str] = Counter()
    unknown: dict[str, str] = {}
    for outcome in outcomes:
        if label := outcome.unknown_grade:
            seen[unknown.setdefault(plain_label(label), label)] += 1
        elif not outcome.knocked_out:
            seen.update(settings.grades[int(tier) - 1] for tier in outcome.scores if tier)
    if not unknown:
        return None
    new = sorted(unknown.values())[:_MOST_SHOWN]
    counts = ", ".join(f"{_toml(name)} ({n:,})" for name, n in seen.most_common(_MOST_SHOWN))
    return (
        f"The labels seen are {counts}. Under [screener], write this line with each label in its "
        f"place, worst first:\n  grades = {_toml([*new, *settings.grades])}\nOr, to count such "
        f"replies as missing:\n  ungraded = {_toml([*settings.ungraded, *new])}"
    )


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
