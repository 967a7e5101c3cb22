"""Finding the part of a reply that holds the answer, in JSON or in the text around it."""

import json
import re
from collections.abc import Iterator
from typing import Any

from screenaudit.screeners import prose
from screenaudit.screeners.prose import UnreadableError, excerpt

_JSON_START = re.compile(r'\{\s*"|^\[', re.MULTILINE)
_NO_ERROR = ("none", "null", "false", "no", "0", "ok", "success")
_LONGEST_PROSE = 200_000
_MOST_JSON_PIECES = 200


class Fields(dict[str, Any]):
    """A JSON object that remembers its repeated keys, which `json` would drop in silence."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


class ReportedError(UnreadableError):
    """The reply says that the call failed, so a score beside that is only a default."""


_DECODER = json.JSONDecoder(object_pairs_hook=Fields, strict=False)


def answer_in(body: str, path: str | None, usual_field: str) -> Any:
    """A JSON value, or free text."""
    try:
        value = _DECODER.decode(body)
    except ValueError:
        return _answer_in_text(body, path, usual_field)
    if isinstance(value, (dict, list)):
        value = _field(value, path, usual_field)
    return _answer_in_text(value, None, usual_field) if isinstance(value, str) else value


def whole_reply(body: str, path: str | None) -> Any:
    """What lies at `path`, or all of the reply. Text gives way to the one object in it."""
    try:
        value = _DECODER.decode(body)
    except ValueError:
        value = body
    _raise_reported_error(value)
    if path and isinstance(value, (dict, list)):
        value, path = _field(value, path, path), None
    if not isinstance(value, str):
        return value
    text = _free_text(value)
    objects = [piece for piece, _ in _json_pieces(text) if isinstance(piece, dict)]
    if any(piece != objects[0] for piece in objects[1:]):
        raise UnreadableError(f"The reply gives several answers: {excerpt(text)!r}.")
    return whole_reply(json.dumps(objects[0]), path) if objects else _finished(text)


def value_at(value: Any, path: str) -> Any:
    """Follow "a.0.b" or "a[0].b" into JSON, with * for every item. Raises LookupError."""
    steps = path.removeprefix("$").replace("[", ".").replace("]", "").strip(".").split(".")
    for taken, step in enumerate(steps, start=1):
        if isinstance(value, dict):
            value = value[step]
        elif isinstance(value, list) and step == "*":
            rest = ".".join(steps[taken:])
            return [value_at(item, rest) for item in value] if rest else value
        elif isinstance(value, list) and step.removeprefix("-").isdecimal():
            value = value[int(step)]
        else:
            raise KeyError(step)
    return value


def is_error(field: Any) -> bool:
    """Whether a reply's "error" tells of a failure. A fraction there is a margin of error."""
    return bool(field) and type(field) is not float and str(field).lower() not in _NO_ERROR


def _field(value: Any, path: str | None, usual_field: str) -> Any:
    _raise_reported_error(value)
    if path is None and isinstance(value, Fields):
        named = [item for key, item in value.pairs if key.lower() == usual_field]
        if any(item != named[0] for item in named[1:]):
            raise UnreadableError(f"The reply gives {usual_field!r} twice, with different values.")
        if named:
            return named[0]
    if path is None and (usual_field == "ranking" or isinstance(value, list)):
        return value
    try:
        return value_at(value, path or usual_field)
    except LookupError:
        raise UnreadableError(
            f"The reply has nothing at {path or usual_field!r}: {excerpt(json.dumps(value))}. "
            "Set screener.reply_path to the field that holds the answer."
        ) from None


def _raise_reported_error(value: Any) -> None:
    if isinstance(value, dict) and (is_error(value.get("error")) or value.get("status") == "error"):
        raise ReportedError(f"The screener reported an error: {excerpt(json.dumps(value))}")


def _answer_in_text(text: str, path: str | None, usual_field: str) -> Any:
    """Language models wrap their JSON in code fences and remarks."""
    text = _free_text(text)
    answers, problem, remark = [], None, ""
    for piece, end in _json_pieces(text):
        remark = text[end:]
        try:
            answers.append(_field(piece, path, usual_field))
        except UnreadableError as error:
            problem = error
    # The JSON may only repeat the prompt's example, with the real score after it.
    is_number = answers and isinstance(answers[0], (int, float))
    if is_number and (later := prose.score_in(remark, None)) is not None:
        answers.append(later)
    if any(answer != answers[0] for answer in answers[1:]):
        raise UnreadableError(f"The reply gives several answers: {excerpt(text)!r}.")
    if answers:
        return answers[0]
    if problem:
        raise problem
    return _finished(text)


def _free_text(text: str) -> str:
    text = prose.after_reasoning(text.removeprefix("\ufeff"))
    if len(text) > _LONGEST_PROSE:
        raise UnreadableError(f"The reply has over {_LONGEST_PROSE:,} characters of free text.")
    return text


def _finished(text: str) -> str:
    if text.count("{") > text.count("}"):  # {"score": 7 may have been going to be 72.
        raise UnreadableError(f"The reply is unfinished JSON: {excerpt(text)!r}.")
    return text


def _json_pieces(text: str) -> Iterator[tuple[Any, int]]:
    """Each piece, and where it ends."""
    position = 0
    for _ in range(_MOST_JSON_PIECES):
        if not (start := _JSON_START.search(text, position)):
            return
        try:
            piece, position = _DECODER.raw_decode(text, start.start())
        except ValueError:
            if start[0] != "[":  # What lies inside a broken object is not the whole answer.
                return
            position = start.end()
            continue
        if isinstance(piece, dict) or len(piece) > 1:  # "[2]" is a label or a footnote.
            yield piece, position
