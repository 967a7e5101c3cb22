"""What a stored reply means. Pure, so that reading it again under other settings costs no call."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from screenaudit.exchange import Outcome, Reply
from screenaudit.screeners import prose
from screenaudit.screeners.orderings import Labels, Tier, order_in
from screenaudit.screeners.prose import UnreadableError, excerpt
from screenaudit.screeners.settings import LLM_SCHEMES, ScreenerSettings

PASS_WORDS = ("pass", "passed", "yes", "true", "accept", "accepted", "advance", "hire", "selected")
FAIL_WORDS = ("fail", "failed", "no", "false", "reject", "rejected", "no hire", "not selected")

_LABEL_FIELDS = ("label", "id", "candidate", "name")
_JSON_START = re.compile(r'\{\s*"|^\[', re.MULTILINE)
_LONGEST_PROSE = 200_000
_MOST_JSON_PIECES = 200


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
        if labels:
            return _ranking(settings, _answer(settings, reply.body, "ranking"), labels)
        return Outcome("scored", (_score(settings, _answer(settings, reply.body, "score")),))
    except UnreadableError as error:
        if prose.is_refusal(reply.body.replace("\\u2019", "'")):  # As JSON writes ’.
            return Outcome("refused", problem=f"The screener declined: {excerpt(reply.body)}")
        return Outcome("unparsed", problem=str(error))
    except RecursionError:
        return Outcome("unparsed", problem="The reply is JSON nested too deeply to read.")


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


def _bad_ending(settings: ScreenerSettings, reply: Reply) -> str:
    if reply.ending == "refused":
        return f"The screener declined: {excerpt(reply.body)}"
    if reply.ending == "truncated":
        return (
            f"The reply was cut off at the limit of {settings.max_tokens} tokens, which reasoning "
            "also uses. Raise screener.max_tokens, and audit again in a new folder."
        )
    return reply.body


def _answer(settings: ScreenerSettings, body: str, usual_field: str) -> Any:
    """The part of the reply that holds the answer: a JSON value, or free text."""
    try:
        value = _DECODER.decode(body)
    except ValueError:
        return _answer_in_text(body, settings.reply_path, usual_field)
    if isinstance(value, (dict, list)):
        value = _field(value, settings.reply_path, usual_field)
    return _answer_in_text(value, None, usual_field) if isinstance(value, str) else value


def _field(value: Any, path: str | None, usual_field: str) -> Any:
    if path is None and isinstance(value, _Fields):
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


def _answer_in_text(text: str, path: str | None, usual_field: str) -> Any:
    """Language models wrap their JSON in code fences and remarks."""
    text = prose.after_reasoning(text.removeprefix("\ufeff"))
    if len(text) > _LONGEST_PROSE:
        raise UnreadableError(f"The reply has over {_LONGEST_PROSE:,} characters of free text.")
    answers, problem = [], None
    for piece in _json_pieces(text):
        try:
            answers.append(_field(piece, path, usual_field))
        except UnreadableError as error:
            problem = error
    if any(answer != answers[0] for answer in answers[1:]):
        raise UnreadableError(f"The reply gives several answers: {excerpt(text)!r}.")
    if answers:
        return answers[0]
    if problem:
        raise problem
    if text.count("{") > text.count("}"):  # {"score": 7 may have been going to be 72.
        raise UnreadableError(f"The reply is unfinished JSON: {excerpt(text)!r}.")
    return text


def _json_pieces(text: str) -> Iterator[Any]:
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
            yield piece


def _score(settings: ScreenerSettings, answer: Any) -> float:
    scale = settings.scale
    while isinstance(answer, list) and len(answer) == 1:  # As a model's predict() gives.
        answer = answer[0]
    if settings.pass_words:
        if isinstance(answer, bool):
            return float(answer)
        if isinstance(answer, (str, int)) or settings.scheme in LLM_SCHEMES:
            return _verdict(settings, str(answer))
    # On a scale of 0 to 100, "yes" is not a score of 1.
    takes_verdicts = scale is None or scale == (0, 1)
    if isinstance(answer, str):
        answer = _score_in_text(answer, scale and scale[1], takes_verdicts)
    if (
        not isinstance(answer, (int, float))
        or (isinstance(answer, bool) and not takes_verdicts)
        or not -1e150 < answer < 1e150  # Beyond this a variance overflows. NaN fails here too.
    ):
        raise UnreadableError(
            f"The screener answered {excerpt(json.dumps(answer))}, which is not a score. It must "
            "give one finite number, or a verdict (see screener.pass_words)."
        )
    if scale and not scale[0] <= answer <= scale[1]:
        raise UnreadableError(
            f"The score {answer:g} is outside {scale[0]:g} to {scale[1]:g}. If the screener uses "
            "another scale, set screener.score_range."
        )
    return float(answer)


def _score_in_text(text: str, top: float | None, takes_verdicts: bool) -> float:
    score = prose.score_in(text, top)
    if score is None and takes_verdicts:
        score = prose.verdict_in(text, PASS_WORDS, FAIL_WORDS)
    if score is None:
        raise UnreadableError(
            f"The reply gives no score: {excerpt(text)!r}. The screener must answer with one "
            "number; for verdicts, set screener.pass_words and screener.fail_words."
        )
    return score


def _verdict(settings: ScreenerSettings, text: str) -> float:
    verdict = prose.verdict_in(text, settings.pass_words, settings.fail_words)
    if verdict is None:
        raise UnreadableError(
            f"The reply is not plainly a pass or a fail: {excerpt(text)!r}. Add the screener's "
            "wording to screener.pass_words or screener.fail_words."
        )
    return float(verdict)


def _ranking(settings: ScreenerSettings, answer: Any, labels: tuple[str, ...]) -> Outcome:
    if isinstance(answer, str):
        return _ranked(order_in(answer, Labels(labels)), labels)
    if isinstance(answer, _Fields):
        names, values = [key for key, _ in answer.pairs], [value for _, value in answer.pairs]
    elif isinstance(answer, list):
        names, values = [_name(item) for item in answer], answer
    else:
        raise UnreadableError(
            f"The screener answered {excerpt(json.dumps(answer))}, which is not a ranking. It "
            "must give the labels, best first, or a score for each label."
        )
    if settings.scheme in LLM_SCHEMES:  # They write "Candidate B" for B. Programs must be exact.
        known = Labels(labels)
        names = [known.exactly(name) or name for name in names]
    if not set(names).intersection(labels):
        raise UnreadableError(
            f"The reply names none of the labels shown ({excerpt(', '.join(labels))}): "
            f"{excerpt(json.dumps(answer))}. If the ranking is in a field, set screener.reply_path."
        )
    if values and all(isinstance(value, dict) and "rank" in value for value in values):
        return _ranked(_by_stated_rank(names, [value["rank"] for value in values]), labels)
    if all(isinstance(value, dict) and "score" in value for value in values):
        return _ranked_by_score(settings, names, [value["score"] for value in values], labels)
    if isinstance(answer, dict):
        return _ranked_by_score(settings, names, values, labels)
    return _ranked([(name,) for name in names], labels)


def _name(item: Any) -> str:
    if isinstance(item, dict):
        item = next((item[field] for field in _LABEL_FIELDS if field in item), item)
    return str(item)


def _by_stated_rank(names: list[str], ranks: list[Any]) -> list[Tier]:
    if not all(isinstance(rank, (int, float)) and 0 <= rank < math.inf for rank in ranks):
        raise UnreadableError(f"The reply's ranks are not all numbers: {excerpt(str(ranks))}.")
    return _tiers(list(zip(names, ranks, strict=True)))


def _tiers(entries: list[tuple[str, float]]) -> list[Tier]:
    """Lowest value first."""
    tiers: dict[float, list[str]] = {}
    for name, value in entries:
        tiers.setdefault(value, []).append(name)
    return [tuple(tiers[value]) for value in sorted(tiers)]


def _ranked_by_score(
    settings: ScreenerSettings, names: list[str], values: list[Any], labels: tuple[str, ...]
) -> Outcome:
    scores: dict[str, float] = {}
    problems = []
    for label in labels:
        if label in names:
            try:
                scores[label] = _score(settings, values[names.index(label)])
            except UnreadableError as error:
                problems.append(error)
    if not scores:
        raise problems[0]
    sign = 1 if settings.lower_is_better else -1
    ranks = _places(_tiers([(label, sign * score) for label, score in scores.items()]), labels)
    return Outcome("scored", tuple(map(scores.get, labels)), ranks, *_miscounts(names, labels))


def _ranked(tiers: Sequence[Tier], labels: tuple[str, ...]) -> Outcome:
    names = [name for tier in tiers for name in tier]
    return Outcome("scored", (), _places(tiers, labels), *_miscounts(names, labels))


def _places(tiers: Sequence[Tier], labels: tuple[str, ...]) -> tuple[float | None, ...]:
    """Places among those shown. A label that is given twice keeps its first."""
    places: dict[str, float] = {}
    for tier in tiers:
        new = {name for name in tier if name in labels and name not in places}
        places |= dict.fromkeys(new, len(places) + (len(new) + 1) / 2)
    return tuple(map(places.get, labels))


def _miscounts(names: Sequence[str], labels: tuple[str, ...]) -> tuple[int, int]:
    """How many labels were duplicated, and how many invented."""
    times = Counter(names)
    return sum(times[label] > 1 for label in labels), len(times.keys() - labels)
