"""Keeping what identifies people out of the causal split, and so out of its results and rows."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.exports.applicants import Applicants
from screenaudit.exports.columns import names_people
from screenaudit.exports.merging import text_codes
from screenaudit.exports.text import key, quoted

FEWEST_VALUES = 10  # With fewer, a column sorts people into kinds whatever its header says.
MANY_VALUES = 20
# A text is named only if it is shared by so many people, and so large a share of them.
COMMON, COMMON_SHARE = 20, 0.02
LONG_NUMBER = 10**6
_PERSONAL_HEADER = re.compile(
    r"(?:^| )(?:(?:tele|cell|mobile )?phone|tel|mobile|cell|fax|ssn|social security|passport|id"
    r"|street|address|linkedin|url|dob|date of birth|birth ?date)(?: ?(?:number|no|\d))?$"
)
_CONTACT = re.compile(r"\S+@\S+\.\S+|https?://\S+|\+?(?:[ ().-]*\d){10,}|\d{3}-(?:\d\d-)?\d{4}")
_ZIP = re.compile(r"\d{3,5}")


def disclosable(applicants: Applicants) -> Applicants:
    """With each rare text replaced by a stand-in. Refuses a column that identifies people."""
    features = {}
    for name, values in applicants.features.items():
        if _identifies(name, values, applicants.people):
            raise InputError(
                f"{quoted(name)} identifies applicants, so it cannot be a qualification, a proxy "
                "or context. Give something that many people share, such as an area code or a "
                "five-digit ZIP code, or leave it out."
            )
        features[name] = _common(values, applicants.people) if values.dtype == object else values
    return replace(applicants, features=features)


def stand_in(place: int) -> str:
    return f"rare value {place + 1}"


def _common(values: NDArray[Any], people: NDArray[np.int64]) -> NDArray[Any]:
    codes, texts = text_codes(values)
    holders = np.bincount(codes + 1, people, len(texts) + 1)[1:]
    fewest = max(COMMON, COMMON_SHARE * people.sum())
    named = [text if holders[n] >= fewest else stand_in(n) for n, text in enumerate(texts)]
    return np.array([None, *named], dtype=object)[codes + 1]


def _identifies(name: str, values: NDArray[Any], people: NDArray[np.int64]) -> bool:
    """By its header or by its values. One person may have applied to several jobs."""
    if values.dtype == object:
        codes, distinct = text_codes(values)
        filled = int(people[codes >= 0].sum())
    else:
        numbers = np.unique(values[~np.isnan(values)])
        distinct, filled = numbers.tolist(), int(people[~np.isnan(values)].sum())
    if len(distinct) < FEWEST_VALUES:
        return False
    if values.dtype == object and all(map(_ZIP.fullmatch, distinct)):
        return False
    if names_people(name) or (_PERSONAL_HEADER.search(key(name)) and 4 * len(distinct) > filled):
        return True
    nearly_unique = len(distinct) >= max(MANY_VALUES, 0.9 * filled)
    if values.dtype == object:
        contacts = sum(bool(_CONTACT.fullmatch(text)) for text in distinct)
        return nearly_unique or 2 * contacts > len(distinct)
    if (numbers != numbers.round()).any():
        return False
    # Amounts that lie this close together would often be equal by chance. Serial numbers are not.
    by_chance = filled**2 / 2 / np.ptp(numbers)
    serial = nearly_unique and by_chance > 10 * (filled - len(distinct) + 1)
    return bool(serial or (np.median(numbers) >= LONG_NUMBER and 2 * len(distinct) > filled))
