"""Emails, links, phone numbers and the home address."""

import re
from functools import cache

from screenaudit.population.addresses import residents_by_zip
from screenaudit.population.location import state_names
from screenaudit.population.own.spans import Part, Span, blanked, unaccented

HEADER_LINES = 8

_CONTACTS: dict[Part, re.Pattern[str]] = {
    "email": re.compile(r"[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+"),
    "link": re.compile(
        r"(?:https?://|\bwww\.|\b[\w.-]{1,64}\.(?:com|org|io|me|dev)/)[^\s|,;)]*[\w/]", re.I
    ),
    "phone": re.compile(
        r"(?<![\w$])(?:(?:\+?1[ .-]?)?(?:\(\d{3}\) ?|\d{3}[ .–-]?)\d{3}[ .–-]?\d{4}"
        r"|\+\d(?:[ .()-]{0,2}\d){7,13})\b"
    ),
}
_STREET = re.compile(
    r"\b(?:P\.? ?O\.? Box \d+|\d[\w-]{0,8} (?:[\w.'-]+ ){0,4}"
    r"(?:street|st|avenue|ave|road|rd|drive|dr|lane|ln|boulevard|blvd|court|ct|place|pl|way"
    r"|terrace|circle|parkway|pkwy|highway|hwy|trail|square|broadway)\b\.?(?: [NS][EW]\b)?)"
    r"(?:,? (?:(?:apt|apartment|unit|suite)\b\.? ?#?|#)[\w-]+)?",
    re.I,
)
_HEADING = re.compile(
    r"^\W*(?:(?:professional|work|career|relevant) )?(?:summary|profile|objective|experience"
    r"|employment|history|education|skills)\W*$",
    re.I | re.M,
)


def find_contacts(text: str) -> list[Span]:
    spans: list[Span] = []
    for part, pattern in _CONTACTS.items():
        spans += [Span(*found.span(), part) for found in pattern.finditer(blanked(text, spans))]
    return spans


def find_address(text: str) -> list[Span]:
    """Only an address above the first section is the home's; the later ones are employers'."""
    header = _HEADING.split("\n".join(text.split("\n")[:HEADER_LINES]))[0]
    street = _STREET.search(header)
    spans = [Span(*street.span(), "street")] if street else []
    for town in _town_pattern().finditer(blanked(header, spans)):
        if town["zip"] or _is_town(town["city"], town["state"]):  # And not "Surgeon, MD".
            spans.append(Span(*town.span(), "town"))
            break
    # A page footer may repeat the whole address. The town alone may be an employer's too.
    return spans + [
        Span(*again.span(), part)
        for start, end, part, _ in spans
        if re.search(r"\d", text[start:end])
        for again in re.compile(rf"\b{re.escape(text[start:end])}").finditer(text, end)
    ]


@cache
def _town_pattern() -> re.Pattern[str]:
    states = [*state_names(), *state_names().values(), *map(str.upper, state_names().values())]
    return re.compile(
        r"\b(?P<city>[A-Z][\w.'-]*(?: [A-Z][\w.'-]*){0,3}),? "
        rf"(?P<state>{'|'.join(states)})\b(?P<zip>,? +\d{{5}}(?:-\d{{4}})?\b)?"
    )


def _is_town(city: str, state: str) -> bool:
    codes = {name.upper(): code for code, name in state_names().items()}
    places, _ = residents_by_zip(codes.get(state.upper(), state), ())
    return city.casefold() in {unaccented(name).casefold() for name, _ in places}
