"""A resume or a job posting as the shield's parts see it."""

import re
from functools import cache, lru_cache

from screenaudit.population.location import state_names
from screenaudit.reference_models.merit import sections
from screenaudit.reference_models.shield.keywords import read_wishes
from screenaudit.reference_models.shield.knowledge import spelt_out
from screenaudit.reference_models.shield.options import Side
from screenaudit.reference_models.shield.parts import Item
from screenaudit.reference_models.shield.protected import without_mentions
from screenaudit.screeners.remedies.blinding import NAME, ORGANIZATION, SCHOOL, blind

_PLACEHOLDER = re.compile("|".join(map(re.escape, (NAME, ORGANIZATION, SCHOOL))))
# The levels of education, lowest first.
_SCHOOLING = (
    "high school diploma",
    "college",
    "associate degree",
    "bachelor's degree",
    "master's degree",
    "doctorate",
)


@lru_cache(maxsize=8192)
def read_item(text: str, side: Side) -> Item:
    if side == "candidates":
        return _read_resume(blind(text))
    kept = without_mentions(text, side)
    return Item(kept, _phrases(kept), None)


@lru_cache(maxsize=8192)
def _read_resume(blinded: str) -> Item:
    kept = without_mentions(_state().sub("", blinded), "candidates")
    found = sections.read_sections(sections.without_header(blinded))
    # A higher degree meets the wish for a lower one.
    schooling = _SCHOOLING[: sections.education_level(found)]
    phrases = _phrases(". ".join([_PLACEHOLDER.sub(",", kept), *schooling]))
    return Item(kept, phrases, sections.years_of_work(found))


def _phrases(text: str) -> tuple[str, ...]:
    """What is negated is left out: a job with "no weekends" does not hold weekends."""
    stated = read_wishes(text).wanted
    return tuple(dict.fromkeys(stated + spelt_out(stated)))


@cache
def _state() -> re.Pattern[str]:
    """Blinding leaves the states of employers and licences, which follow the home address."""
    return re.compile(rf", (?:{'|'.join(state_names())})\b(?! \w)")
