"""Every postal address in a text, whoever's it is."""

import re
from functools import cache
from typing import NamedTuple

from screenaudit.population.location import state_names
from screenaudit.population.own.spans import Span, blanked, letters
from screenaudit.population.shipped import read_lines

ZIP = r"(?<![\w$#.])\d{5}(?: ?[–-] ?\d{4})?(?![\w%])"
_POSTCODE = r"[A-Z]\d[A-Z] ?\d[A-Z]\d\b|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b"  # Canada's, Britain's.
_OLD_ABBREVIATIONS = (
    "Ala|Ariz|Ark|Calif|Colo|Conn|Del|Fla|Ill|Ind|Kans?|Mass|Mich|Minn|Miss|Mont|Nebr?|Nev|Okla"
    "|Ore|Penna?|Tenn|Tex|Wash|Wisc?|Wyo|PR|Puerto Rico|GU|Guam|VI|AE|AP"
)
_CITY = r"[^\W\d_][\w.'-]{0,24}(?: [^\W\d_][\w.'-]{0,24}){0,3}"
ZIP_LABEL = r"(?i:zip(?: ?code)?|post(?:al)? ?code|postal)"
_COMMA = r"(?: ?[,;]\s{0,2}| [|•·–/-] | {1,2})"
_UNIT = (
    r"(?:(?i:apt|apartment|unit|suite|ste|floor|fl|flat|bldg|building|room|lot)\b\.? ?#? ?|# ?)"
    r"(?:[A-Za-z]?-?\d[\w-]{0,5}|[A-Za-z]\b)|\d\d?(?:st|nd|rd|th) (?i:floor|fl)\b"
)
_NUMBER = r"(?:[NSEW]?\d[\dA-Za-z/-]{0,8}|One|Two),? (?!(?i:years?|yrs|months?)\b)"
_NAMED_STREET = (
    r"(?i:(?:P\.? ?O\.?|Post Office|RR ?\d+,?|HC ?\d+,?) Box #?\d+)"
    rf"|{_NUMBER}(?i:(?:[\w.'/-]+ ){{1,4}}(?:street|st|avenue|ave?|road|rd|drive|dr|lane|ln"
    r"|boulevard|blvd|court|ct|place|pl|way|terrace|ter|circle|cir|parkway|pkwy|highway|hwy|trail"
    r"|trl|square|sq|loop|pike|plaza|concourse|turnpike)|(?:\w+\.? )?broadway)\b\.?"
    r"(?: (?:[NS]\.?[EW]|[NSEW])\b\.?)?"
)
STREET = re.compile(rf"(?<![\w$])(?:{_NAMED_STREET})(?:,? (?:{_UNIT}))?")
# Just before a town, a number and some capitalized words are a street, whatever the last word is.
_ANY_STREET = rf"{_NUMBER}(?:(?:de|del|la|las|los|of|the) |[A-Z\d][\w.'/-]* ){{0,5}}[A-Z\d][\w.'-]*"
_BREAK = r"[\s,;|•·*–—-]"
_STREET_BEFORE = re.compile(
    rf"(?<![\w$/-])(?P<street>(?:(?:{_UNIT}),? )?(?:{_NAMED_STREET}|{_ANY_STREET})"
    rf"(?:{_BREAK}{{1,90}}(?:{_UNIT})|, \d\w{{0,3}})?(?:, [A-Z][a-z]+(?: [A-Z][a-z]+)?)?)"
    rf"{_BREAK}{{1,120}}\Z"
)
_BOROUGH = re.compile(r"(?:[\n|•,]) *([A-Z][a-z]+(?: [A-Z][a-z]+)?), \Z")  # "Bronx, New York, NY".
_REACH = 250  # Characters before a town in which its street can start.


class Address(NamedTuple):
    street: Span | None
    town: Span
    has_zip: bool

    @property
    def spans(self) -> list[Span]:
        return [self.street, self.town] if self.street else [self.town]

    @property
    def start(self) -> int:
        return self.spans[0].start


def find_addresses(text: str) -> list[Address]:
    towns: dict[Span, bool] = {}
    for pattern in _town_patterns():
        rest, place = blanked(text, towns), 0
        while found := pattern.search(rest, place):
            if (start := _town_start(found)) is None:
                place = found.end("city")
                continue
            borough = _BOROUGH.search(rest, max(0, start - 40), start)
            if (
                borough
                and found["zip"]
                and is_town(borough[1], found.groupdict().get("state") or "")
            ):
                start = borough.start(1)
            towns[Span(start, found.end(), "town")] = bool(found["zip"])
            place = found.end()
    rest, addresses = blanked(text, towns), []
    for town in sorted(towns):
        before = _STREET_BEFORE.search(rest, max(0, town.start - _REACH), town.start)
        street = Span(*before.span("street"), "street") if before else None
        addresses.append(Address(street, town, towns[town]))
    return addresses


def is_state(text: str) -> bool:
    return letters(text) in _states()


def is_town(city: str, state: str = "") -> bool:
    """In that state, or in any if it is not one that the tables know."""
    code = _states().get(letters(state))
    return any(_key(city) in _towns(each) for each in ([code] if code else state_names()))


def _town_start(found: re.Match[str]) -> int | None:
    """The words before a state can begin with the end of a street or of a sentence."""
    start, state = found.start("city"), found.groupdict().get("state") or ""
    if start > found.start():  # The ZIP code comes first.
        return found.start() if is_town(found["city"], state) else None
    if not found["zip"] and (not state[:1].isupper() or (len(state) == 2 and not state.isupper())):
        return None
    for street in STREET.finditer(found.string, max(0, start - 60), found.end("city")):
        if street.end() > start and not street[0].endswith(("St.", "St")):
            start = street.end()
    words = list(re.compile(r"[^\s.]\S*").finditer(found.string, start, found.end("city")))
    for word in words:
        if is_town(found.string[word.start() : found.end("city")], state):
            return word.start()
    # A neighborhood is in no table, and only a ZIP code tells it from "Surgeon, MD".
    if not (words and found["zip"] and state[:1].isupper()) or found.groupdict().get("apart"):
        return None
    first = len(words) - 1
    while first and words[first - 1][0][0].isupper() and words[first - 1][0] not in ("St", "St."):
        first -= 1
    return words[first].start()


@cache
def _town_patterns() -> list[re.Pattern[str]]:
    dotted = [rf"{code[0]}\.? ?{code[1]}" for code in state_names()]
    state = rf"(?P<state>(?i:{'|'.join([*state_names().values(), *dotted])})|{_OLD_ABBREVIATIONS})"
    city = rf"(?<![\w.'-])(?P<city>{_CITY})"
    # In "Nurse, New York, NY 10027", NY is not a country and the nurse is not a town.
    country = r"(?:,? (?![A-Z]\.?[A-Z]\b|New York)[A-Z][A-Za-z.]*){0,4}"
    return [
        re.compile(pattern)
        for pattern in (
            rf"{city}(?:{_COMMA}|(?P<apart>\n| ?\(|[/-])){state}[.)]?"
            rf"(?:{country},|,? USA?,?|,)?(?:\s{{0,2}}| ?[:;/–-] ?| {ZIP_LABEL}:? )"
            rf"(?P<zip>\d{{5}}(?: ?[–-] ?\d{{4}}|\d{{4}})?)(?![\w%])",
            rf"{city}{_COMMA}(?P<zip>{ZIP})",
            rf"{city}(?:, ?{state})? ?\((?P<zip>{ZIP})\)",
            rf"(?P<zip>{ZIP}){_COMMA}{city}(?:, ?{state}\b)?",
            rf"{city}(?: ?, ?| ){state}\b(?![\w'-])(?:(?<=\.[A-Z])\.)?(?P<zip>)",
            rf"{city},? (?P<state>[A-Z]{{2}},? |(?=[A-Z]))(?P<zip>{_POSTCODE})",
        )
    ]


@cache
def _states() -> dict[str, str]:
    return {letters(form): code for code, name in state_names().items() for form in (code, name)}


@cache
def _towns(state: str) -> frozenset[str]:
    cities = {place.partition("\t")[0] for place in read_lines("places", f"{state}_place")}
    return frozenset(map(_key, cities))


def _key(city: str) -> str:
    short = re.sub(r"(?i)^the |\b(?:(s)ain(?=t )|(f)or(?=t )|(m)oun(?=t ))", r"\1\2\3", city)
    return re.sub("^(?:newyorkcity|nyc|manhattan)$", "newyork", letters(short))
