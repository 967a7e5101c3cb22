"""The plain keyword matching of many commercial screeners."""

import re
from functools import lru_cache

WORD = re.compile(r"[a-z][a-z0-9+#]+")
SOUGHT = re.compile(
    r"(?:title:|position:|(?:hiring|seeking|seeks|looking for|needs?) an?) +"
    r"(.+?)(?= (?:to|with|who|for|in|at)\b|[.,;\n]|$)",
    re.IGNORECASE,
)
_SUFFIX = re.compile(r"(?<=...)(?:ing|ies|ers?|ed|es|[esy])$")
_UNINFORMATIVE = frozenset(
    """a about all also an and any are as at be by can degree description each experience
    experienced for from full has have hiring ii iii in including into is it job junior lead level
    more must of on or our overview part position preferred required requirements role senior
    skills staff that the their this time to us we who will with work year years you your
    """.split()  # noqa: SIM905
)


def word_stems(text: str) -> frozenset[str]:
    return frozenset(map(_stem, set(WORD.findall(text.lower())) - _UNINFORMATIVE))


@lru_cache(maxsize=16384)
def _stem(word: str) -> str:
    """Rough, but enough to match nurse with nursing and accountant with accounting."""
    return _SUFFIX.sub("", word)[:7]
