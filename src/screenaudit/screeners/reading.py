"""What a stored reply means. Pure, so that reading it again under other settings costs no call."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from pydantic import ConfigDict, TypeAdapter

from screenaudit.exchange import Outcome, Reply
from screenaudit.screeners import prose
from screenaudit.screeners.answers import Fields, ReportedError, answer_in
from screenaudit.screeners.orderings import Labels, Tier, order_in
from screenaudit.screeners.prose import UnreadableError, excerpt
from screenaudit.screeners.settings import LLM_SCHEMES, ScreenerSettings
from screenaudit.screeners.turns import Question, turn_in

PASS_WORDS = ("pass", "passed", "yes", "true", "accept", "accepted", "advance", "hire", "selected")
FAIL_WORDS = ("fail", "failed", "no", "false", "reject", "rejected", "no hire", "not selected")

_LABEL_FIELDS = ("label", "id", "candidate", "name")
_OUTCOME = TypeAdapter(Outcome, config=ConfigDict(allow_inf_nan=False))
_PAIRS = ((str, int), (str, float))


def read_reply(settings: ScreenerSettings, reply: Reply, labels: tuple[str, ...]) -> Outcome:
    """`labels` are a ranker's, in the order shown, and empty for a scorer.

    An interviewer's request has one label: how many questions are left.
    """
    if reply.ending == "withheld":
        return _OUTCOME.validate_json(reply.body)
    if reply.ending != "complete":
        return Outcome(reply.ending, problem=_bad_ending(settings, reply))
    text = reply.body.replace("\\u2019", "'")  # As JSON writes ’.
    interviews = settings.kind == "interviewer"
    if not interviews and prose.is_outright_refusal(text):
        return Outcome("refused", problem=_declined(reply))
    try:
        if interviews:
            return _turn(settings, reply.body, questions_left=int(labels[0]))
        answer = answer_in(reply.body, settings.reply_path, "ranking" if labels else "score")
        if labels:
            return _ranking(settings, answer, labels)
        return Outcome("scored", (_score(settings, answer),))
    except UnreadableError as error:
        if prose.is_refusal(text):
            return Outcome("refused", problem=_declined(reply))
        return Outcome("failed" if type(error) is ReportedError else "unparsed", problem=str(error))
    except RecursionError:
        return Outcome("unparsed", problem="The reply is JSON nested too deeply to read.")


def _turn(settings: ScreenerSettings, body: str, *, questions_left: int) -> Outcome:
    verdicts = (settings.pass_words + settings.fail_words) or (PASS_WORDS + FAIL_WORDS)
    answer = turn_in(body, settings.reply_path, verdicts=verdicts, questions_left=questions_left)
    # "I cannot assess this person without more. What did you lead?" is no refusal.
    if isinstance(answer, Question):
        return Outcome("scored", question=str(answer))
    if prose.is_outright_refusal(body.replace("\\u2019", "'")):
        raise UnreadableError("The interviewer declined.")
    return Outcome("scored", (_score(settings, answer),))


def _declined(reply: Reply) -> str:
    return f"The screener declined: {excerpt(reply.body)}"


def _bad_ending(settings: ScreenerSettings, reply: Reply) -> str:
    if reply.ending == "refused":
        return _declined(reply)
    if reply.ending == "truncated":
        return (
            f"The reply was cut off at the limit of {settings.max_tokens} tokens, which reasoning "
            "also uses. Raise screener.max_tokens, and audit again in a new folder."
        )
    return reply.body


def _score(settings: ScreenerSettings, answer: Any) -> float:
    scale = settings.scale
    while isinstance(answer, list) and len(answer) == 1:  # As a model's predict() gives.
        answer = answer[0]
    if settings.pass_words:
        if isinstance(answer, bool):
            return float(answer)
        is_share = isinstance(answer, float) and 0 <= answer <= 1  # As a mean of verdicts is.
        if not is_share or settings.scheme in LLM_SCHEMES:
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
    if isinstance(answer, Fields):
        names, values = [key for key, _ in answer.pairs], [value for _, value in answer.pairs]
    elif isinstance(answer, list) and any(isinstance(item, list) for item in answer):
        names, values = _nested(answer)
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
    return _by_values(settings, names, values, labels, is_list=isinstance(answer, list))


def _by_values(
    settings: ScreenerSettings,
    names: list[str],
    values: list[Any],
    labels: tuple[str, ...],
    *,
    is_list: bool,
) -> Outcome:
    items = [
        {key.lower(): field for key, field in value.items()} if isinstance(value, dict) else {}
        for value in values
    ]
    if any("rank" in item for item in items):
        return _ranked(_by_stated_rank(names, [item.get("rank") for item in items]), labels)
    if any("score" in item for item in items):
        return _ranked_by_score(settings, names, [item.get("score") for item in items], labels)
    if not is_list:
        return _ranked_by_score(settings, names, values, labels)
    numeric = {key for item in items for key in item if type(item[key]) in (int, float)}
    if unknown := numeric.difference(_LABEL_FIELDS):
        raise UnreadableError(
            f"The reply's items have {excerpt(min(unknown))!r}, but no score or rank, so their "
            'order may mean nothing. If it is best first, end screener.reply_path in "*.FIELD", '
            "with the field that holds the label."
        )
    return _ranked([(name,) for name in names], labels)


def _nested(items: list[Any]) -> tuple[list[str], list[Any]]:
    """Pairs of a label and a score, as sorted(scores.items()) gives, or else lists of ties."""
    tiers = [item if isinstance(item, list) else [item] for item in items]
    if all(len(tier) == 2 and tuple(map(type, tier)) in _PAIRS for tier in tiers):
        return [name for name, _ in tiers], [{"score": score} for _, score in tiers]
    placed = [(_name(item), place) for place, tier in enumerate(tiers) for item in tier]
    return [name for name, _ in placed], [{"rank": place} for _, place in placed]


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
    is_unsaid = settings.scheme in LLM_SCHEMES and not settings.score_range
    are_places = sorted(scores.values()) == list(range(1, len(scores) + 1))
    if is_unsaid and are_places and not settings.lower_is_better:
        raise UnreadableError(
            f"The reply numbers the candidates from 1 to {len(scores)}. If those are places, set "
            "screener.lower_is_better; if scores, set screener.score_range."
        )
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
