"""A ranking that refers to the resumes by where they were shown, given their labels."""

import json
from typing import Any

from screenaudit.screeners.replies.prose import UnreadableError, excerpt
from screenaudit.screeners.settings import LLM_SCHEMES, ScreenerSettings

_INDEX_FIELDS = ("index", "corpus_id")
_SCORE_FIELDS = ("score", "relevance_score", "relevancescore", "relevance", "logit")


def labelled(settings: ScreenerSettings, answer: Any, labels: tuple[str, ...]) -> Any:
    """Any other answer is left as it is."""
    if not isinstance(answer, list) or not answer:
        return answer
    items = [_in_lower_case(item) for item in answer]
    is_plain_reranker = settings.scheme not in LLM_SCHEMES and all(
        _field(item, _INDEX_FIELDS) and not any(value in labels for value in item.values())
        for item in items
    )
    if not (settings.positions or is_plain_reranker):
        return answer
    if settings.positions == "in_order":
        if len(answer) != len(labels):
            raise UnreadableError(
                f"The reply has {len(answer)} scores for {len(labels)} resumes, so they cannot be "
                "told apart by their order."
            )
        return [
            _entry(label, item or {"score": bare})
            for label, item, bare in zip(labels, items, answer, strict=True)
        ]
    first = int(settings.positions == "from_1")
    places = [
        item.get(_field(item, _INDEX_FIELDS), bare)
        for item, bare in zip(items, answer, strict=True)
    ]
    if not all(type(place) is int and first <= place < first + len(labels) for place in places):
        raise UnreadableError(
            f"The reply's positions are not all from {first} to {first + len(labels) - 1}: "
            f'{excerpt(json.dumps(places))}. Set screener.positions to "from_0" or "from_1", or '
            'to "in_order" for one score a resume in the order shown.'
        )
    return [_entry(labels[place - first], item) for place, item in zip(places, items, strict=True)]


def _entry(label: str, item: dict[str, Any]) -> dict[str, Any]:
    score = _field(item, _SCORE_FIELDS)
    rest = {key: value for key, value in item.items() if key not in _INDEX_FIELDS}
    return rest | {"label": label} | ({"score": item[score]} if score else {})


def _in_lower_case(item: Any) -> dict[str, Any]:
    return {key.lower(): value for key, value in item.items()} if isinstance(item, dict) else {}


def _field(item: dict[str, Any], names: tuple[str, ...]) -> str:
    return next((name for name in names if name in item), "")
