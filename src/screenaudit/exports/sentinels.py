"""Numbers that may be codes for "no score", such as -9 among scores of 0 to 100."""

import re
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.labels import QUESTIONS, SCORE, meaning_of
from screenaudit.exports.numbers import loose_numbers
from screenaudit.exports.table import Column
from screenaudit.exports.text import key, listed, quoted
from screenaudit.questions import UNKNOWN, Figures
from screenaudit.results.numbers import counted
from screenaudit.results.recorded import LabelMapping

MOST_CODES = 3  # At either end, as in -7, -8 and -9.
REPEATED = 3  # So many people with one odd score are no accident.
_CODE = re.compile(r"-1|-?(?:9+[6-9]?|88+|77+|66+)(?:\.9+)?|-[78]")


def score_labels(
    scores: NDArray[np.float64], people: NDArray[np.int64], user_labels: Mapping[str, str]
) -> list[tuple[float, str | None, int]]:
    """Each score that the user explained or must explain, with any meaning, and its rows."""
    said = {_number(label): _meaning(meaning) for label, meaning in user_labels.items()}
    missing = [value for value, meaning in said.items() if meaning == UNKNOWN]
    scored = ~np.isnan(scores) & ~np.isin(scores, missing)
    values, places = np.unique(scores[scored], return_inverse=True)
    suspects = _suspects(values, np.bincount(places, people[scored], len(values)).astype(float))
    return [
        (value, said.get(value), rows)
        for value in sorted({*suspects, *said})
        if (rows := int((scores == value).sum()))
    ]


def without_codes(
    header: str,
    scores: NDArray[np.float64],
    people: NDArray[np.int64],
    user_labels: Mapping[str, str],
) -> tuple[NDArray[np.float64], list[LabelMapping]]:
    """The scores with NaN for each code, or a refusal that asks what one means."""
    labels = score_labels(scores, people, user_labels)
    if unsaid := {value: rows for value, meaning, rows in labels if meaning is None}:
        shown = listed(f"{spelled(value)} ({counted(n, 'row')})" for value, n in unsaid.items())
        if_code, if_score = (_say("score", map(spelled, unsaid), each) for each in (UNKNOWN, SCORE))
        raise InputError(
            f"Under {quoted(header)}, {shown} stands apart from the other scores, and may be a "
            f"code for a missing one. If it is, {if_code}; if it is a real score, {if_score}."
        )
    codes = [value for value, meaning, _ in labels if meaning == UNKNOWN]
    return np.where(np.isin(scores, codes), np.nan, scores), [
        LabelMapping(
            field="score", label=spelled(value), meaning=str(meaning), rows=n, by_user=True
        )
        for value, meaning, n in labels
    ]


def check_codes(
    column: Column, field: str, figures: Figures, user_labels: Mapping[str, str]
) -> None:
    """For a demographic figure. Other codes are out of its range, and are refused as labels."""
    said, values = set(map(key, user_labels)), loose_numbers(column)
    for code in figures.codes:
        rows = int((values == code).sum())
        has_neighbors = ((values > code - 10) & (values < figures.codes[0])).any()
        if rows and str(code) not in said and not has_neighbors:
            if_code, if_real = (
                _say(field, [str(code)], each) for each in (UNKNOWN, figures.codes_if_real)
            )
            raise InputError(
                f"Under {quoted(column.header)}, {code} ({counted(rows, 'row')}) may be a code for "
                f"an unknown {QUESTIONS[field].noun}. If it is, {if_code}; if it is "
                f"{figures.what}, {if_real}."
            )


def usual_codes(values: NDArray[np.float64], people: NDArray[np.int64]) -> list[float]:
    """The numbers that stand apart and are also written as codes are, such as -9 or 999."""
    apart = [value for value, _, _ in score_labels(values, people, {})]
    codes = [value for value in apart if _CODE.fullmatch(spelled(value))]
    # Beside a -2, a -1 is part of the scale.
    signed = any(value < 0 and value not in codes for value in apart)
    return [code for code in codes if code > 0 or not signed or code < min(set(apart) - {*codes})]


def spelled(value: float) -> str:
    return f"{value + 0.0:.15g}"


def _say(field: str, labels: Iterable[str], meaning: str) -> str:
    each = " ".join(named.mapped(field, label, meaning) for label in labels)
    return named.MAP.advice(f"give {each}", f"set its label to mean {meaning}")


def _suspects(values: NDArray[np.float64], people: NDArray[np.float64]) -> list[float]:
    """`values` are the distinct scores, in order."""
    found: list[float] = []
    # A code at one end stretches the range, and so can hide one at the other.
    while new := list(_apart(values, people)):
        found += new
        rest = ~np.isin(values, new)
        values, people = values[rest], people[rest]
        if len(found) >= 2 * MOST_CODES:
            break
    return found


def _apart(values: NDArray[np.float64], people: NDArray[np.float64]) -> Iterator[float]:
    for size in range(1, min(MOST_CODES, len(values) - 2) + 1):
        for end, rest in ((slice(size), slice(size, None)), (slice(-size, None), slice(-size))):
            if _are_codes(values[end], people[end], values[rest]):
                yield from values[end].tolist()
                return


def _are_codes(
    odd: NDArray[np.float64], people: NDArray[np.float64], rest: NDArray[np.float64]
) -> bool:
    span, gap = rest[-1] - rest[0], max(rest[0] - odd[-1], odd[0] - rest[-1])
    usual = all(_CODE.fullmatch(spelled(value)) for value in odd)
    repeated = people.max() >= REPEATED
    if odd[-1] < 0 <= rest[0] and (usual or (odd == np.floor(odd)).all()):
        # On a scale such as -2 to 2, the negative scores mirror the positive ones.
        mirrored = set(-odd) == set(rest[rest > 0]) and len(rest) <= MOST_CODES + 1
        return not mirrored and (repeated or (usual and gap >= span / 20))
    if usual:
        return bool(gap > (span / 2 if repeated and len(rest) > 2 else 5 * span))
    if odd.tolist() == [0]:
        return bool(repeated and len(rest) >= 10 and gap >= span / 4)
    return bool(people.min() >= REPEATED and len(rest) >= 10 and gap > span)


def _number(label: str) -> float:
    try:
        return float(label.replace("−", "-").replace(",", ".").removesuffix("%"))
    except ValueError:
        raise InputError(
            f"{named.LABELS}: {quoted(label)} is not a number, so it is no score."
        ) from None


def _meaning(text: str) -> str:
    if key(text) == SCORE:
        return SCORE
    if key(text) and meaning_of("selected", text) == UNKNOWN:
        return UNKNOWN
    raise InputError(
        f'{named.LABELS}: {quoted(text)} is not a meaning for score. Use "unknown" or "score".'
    )
