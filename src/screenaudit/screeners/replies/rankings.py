"""An answer as the places, and perhaps the scores, of the candidates shown."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from screenaudit.exchange import Outcome
from screenaudit.screeners.replies.envelopes import role_of
from screenaudit.screeners.replies.grades import FIELDS as GRADE_FIELDS
from screenaudit.screeners.replies.grades import UnknownGradeError
from screenaudit.screeners.replies.orderings import Labels, Tier, order_in
from screenaudit.screeners.replies.pieces import Fields
from screenaudit.screeners.replies.positions import labelled
from screenaudit.screeners.replies.prose import UnreadableError, excerpt
from screenaudit.screeners.replies.scores import score_of
from screenaudit.screeners.settings import LLM_SCHEMES, ScreenerSettings

_LABEL_FIELDS = ("label", "id", "candidate", "name")
_PAIRS = ((str, int), (str, float))


def ranking_of(settings: ScreenerSettings, answer: Any, labels: tuple[str, ...]) -> Outcome:
    answer = labelled(settings, answer, labels)
    if isinstance(answer, str):
        return _ranked(order_in(answer, Labels(labels)), labels)
    if isinstance(answer, Fields):
        pairs = [pair for pair in answer.pairs if pair[0] in labels or not role_of(pair[0])]
        names, values = [key for key, _ in pairs], [value for _, value in pairs]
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
            f"{excerpt(json.dumps(answer))}. If the ranking is in a field, set "
            "screener.reply_path; if it goes by position, screener.positions."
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
    for field in (*GRADE_FIELDS * bool(settings.grades), "score"):
        if any(field in item for item in items):
            return _ranked_by_score(settings, names, [item.get(field) for item in items], labels)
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
                scores[label] = score_of(settings, values[names.index(label)])
            except UnknownGradeError:
                raise
            except UnreadableError as error:
                problems.append(error)
    if not scores:
        raise problems[0]
    is_unsaid = settings.scheme in LLM_SCHEMES and not (settings.score_range or settings.grades)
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
