"""Whether a real resume could be that of someone under 40."""

import re

from screenaudit.groups import PROTECTED_AGE
from screenaudit.population.profile import FINISHING_AGE, RESUME_YEAR

_STATED = re.compile(r"\b(?:birth\w*|born|d\.?o\.?b|age ?:|years?[ -]old)(?!\w)", re.I)
_YEAR = re.compile(r"\b(?:19[5-9]\d|20\d\d)\b")
_YEARS_OF_WORK = re.compile(r"\b(\d\d)\+? years\b", re.I)


def young_age(text: str) -> int | None:
    """An age under 40 that fits its dates, unless it has none or states an age of its own."""
    years = [int(year) for year in _YEAR.findall(text)]
    if not years or _STATED.search(text):
        return None
    since = max(RESUME_YEAR - min(years), *map(int, _YEARS_OF_WORK.findall(text)), 0)
    if since + FINISHING_AGE["high_school"] >= PROTECTED_AGE:
        return None
    return min(since + FINISHING_AGE["bachelor"], PROTECTED_AGE - 1)
