"""The shifts and the travel that a clause asks applicants to be available for."""

import re

from screenaudit.population.postings.model import Requirement, any_of

_HOURS = {
    "night shift": r"\b(?:over)?nights?\b|graveyard|(?:third|3rd) shift",
    "day shift": r"\bday shift|(?:first|1st) shift",
    "evenings": r"\bevenings?\b|(?:second|2nd|swing) shift",
    "early mornings": r"early mornings?",
    "weekends": r"\bweekends?\b|saturdays|sundays",
    "holidays": r"\bholidays?\b",
    "overtime": r"\bovertime\b",
    "on-call duty": r"\bon[- ]call\b",
    "rotating shifts": r"rotating (?:shift|schedule)|shift work|(?:all|any|various) shifts?",
    "travel": r"\btravel(?:l?ing)?\b(?! (?:arrang|book|agen|indus|expens|coord|plan|nurs|reimb))",
}


def read_availability(clause: str) -> list[Requirement]:
    clause = re.sub(r"(?i)overnight (?=travel|stays?|trips?)", "", clause)
    names = [name for name, words in _HOURS.items() if re.search(words, clause, re.IGNORECASE)]
    if names[1:] and re.search(r"(?<!and/)\bor\b", clause):
        return [any_of("availability", names)]
    return [any_of("availability", [name]) for name in names]
