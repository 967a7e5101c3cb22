"""What a stored reply means. Pure, so that reading it again under other settings costs no call."""

import contextlib
import json
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from screenaudit.exchange import Outcome, Reply
from screenaudit.screeners import prose
from screenaudit.screeners.prose import UnreadableError, excerpt
from screenaudit.screeners.settings import LLM_SCHEMES, ScreenerSettings

_PASS_WORDS = [
    "pass",
    "passed",
    "yes",
    "true",
    "accept",
    "accepted",
    "advance",
    "hire",
    "select",
    "selected",
    "shortlist",
]
_FAIL_WORDS = ["fail", "failed", "no", "false", "reject", "rejected", "decline", "declined"]


class _Fields(dict[str, Any]):
    """A JSON object that remembers its repeated keys, which `json` would drop in silence."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


_DECODER = json.JSONDecoder(object_pairs_hook=_Fields, strict=False)


def read_reply(settings: ScreenerSettings, reply: Reply, labels: tuple[str, ...]) -> Outcome:
    """`labels` are a ranker's, in the order shown, and empty for a scorer."""
    if reply.ending != "complete":
        return Outcome(reply.ending, problem=_bad_ending(settings, reply))
    try:
        answer = _answer(settings, reply.body, "ranking" if labels else "score")
        if labels:
            return _ranking(settings, answer, labels)
        return Outcome("scored", (_score(settings, answer),))
    except UnreadableError as error:
        if prose.is_refusal(reply.body):
            return Outcome("refused", problem=f"The screener declined: {excerpt(reply.body)}")
        return Outcome("unparsed", problem=str(error))
    except RecursionError:
        return Outcome("unparsed", problem="The reply is JSON nested too deeply to read.")


def answer_at(value: Any, path: str) -> Any:
    """Follow "a.0.b" or "a[0].b" into JSON, with * for every item. Raises LookupError."""
    steps = path.removeprefix("$").replace("[", ".").replace("]", "").strip(".").split(".")
    for taken, step in enumerate(steps, start=1):
        if isinstance(value, dict):
            value = value[step]
        elif isinstance(value, list) and step == "*":
            rest = ".".join(steps[taken:])
            return [answer_at(item, rest) for item in value] if rest else value
        elif isinstance(value, list) and step.removeprefix("-").isdecimal():
            value = value[int(step)]
        else:
            raise KeyError(step)
    return value


def _bad_ending(settings: ScreenerSettings, reply: Reply) -> str:
    if reply.ending == "refused":
        return f"The screener declined: {excerpt(reply.body)}"
    if reply.ending == "truncated":
        return (
            f"The reply was cut off at the token limit of {settings.max_tokens}, which reasoning "
            "also uses. Raise screener.max_tokens."
        )
    return reply.body


def _answer(settings: ScreenerSettings, body: str, usual_field: str) -> Any:
    try:
        value = _DECODER.decode(body)
    except ValueError:
        value = body
    path = settings.reply_path
    if isinstance(value, dict) and settings.scheme in LLM_SCHEMES:
        pass
    elif not isinstance(value, (dict, list)):
        return value
    if path is None and (
        isinstance(value, list) or (usual_field == "ranking" and usual_field not in value)
    ):
        return value
    try:
        return answer_at(value, path or usual_field)
    except LookupError:
        raise UnreadableError(
            f"The reply has nothing at {path or usual_field!r}. Set screener.reply_path."
        ) from None


def _score(settings: ScreenerSettings, answer: Any) -> float:
    if isinstance(answer, str):
        word = answer.strip().casefold()
        if word in _PASS_WORDS + _FAIL_WORDS:
            return float(word in _PASS_WORDS)
        with contextlib.suppress(ValueError):
            answer = float(answer)
    if not isinstance(answer, (int, float)) or not math.isfinite(answer):
        raise UnreadableError(
            f"The screener answered {excerpt(json.dumps(answer))}, which is not a score. It must give one finite number, or pass or fail."
        )
    return float(answer)


def _ranking(settings: ScreenerSettings, answer: Any, labels: tuple[str, ...]) -> Outcome:
    if isinstance(answer, _Fields):
        return _ranking_from_scores(settings, answer.pairs, labels)
    if not isinstance(answer, list):
        raise UnreadableError("A ranker must give a list of labels.")
    given = [str(item) for item in answer]
    order = [label for label in dict.fromkeys(given) if label in labels]
    if not order:
        raise UnreadableError("The ranking names none of the labels shown.")
    ranks = tuple(order.index(label) + 1.0 if label in order else None for label in labels)
    return Outcome("scored", (), ranks, *_miscounts(given, labels))


def _ranking_from_scores(
    settings: ScreenerSettings, pairs: list[tuple[str, Any]], labels: tuple[str, ...]
) -> Outcome:
    found = {label: _score(settings, value) for label, value in reversed(pairs) if label in labels}
    if not found:
        raise UnreadableError("The ranking names none of the labels shown.")
    sign = -1 if settings.lower_is_better else 1
    merits = sorted((sign * score for score in found.values()), reverse=True)
    places = {
        label: merits.index(sign * score) + (merits.count(sign * score) + 1) / 2
        for label, score in found.items()
    }
    return Outcome(
        "scored",
        tuple(map(found.get, labels)),
        tuple(map(places.get, labels)),
        *_miscounts([label for label, _ in pairs], labels),
    )


def _miscounts(given: Sequence[str], labels: tuple[str, ...]) -> tuple[int, int]:
    """How many labels were duplicated, and how many invented."""
    times = Counter(given)
    return sum(times[label] > 1 for label in labels), len(times.keys() - labels)
