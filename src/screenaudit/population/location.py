"""Where the job is, and so where its applicants live."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from screenaudit.errors import InputError
from screenaudit.population.shipped import read_json, read_lines

_COUNTY_WORDS = re.compile(r" (county|co|parish|city and borough|borough|census area)$")


@dataclass(frozen=True, slots=True)
class Location:
    state: str | None  # A postal code; None is nationwide.
    counties: tuple[str, ...] = ()  # Empty for the whole state.

    @property
    def label(self) -> str:
        if self.state is None:
            return "United States"
        state = state_names()[self.state]
        return f"{state} ({', '.join(self.counties)})" if self.counties else state


NATIONWIDE = Location(None)


def state_names() -> dict[str, str]:
    """The name for each postal code, in the order of the tables' state axis."""
    names: dict[str, str] = read_json("states")
    return names


def find_location(state: str, counties: Sequence[str] = ()) -> Location:
    """Look up a state by postal code or name, and counties within it, in any case."""
    code = _find_state(state)
    return Location(code, tuple(sorted({_find_county(county, code) for county in counties})))


def _find_state(text: str) -> str:
    names = state_names()
    codes = {_key(spelling): code for code, name in names.items() for spelling in (code, name)}
    codes[_key("Washington DC")] = "DC"
    if _key(text) not in codes:
        raise InputError(
            f"There is no state {text!r}. {_did_you_mean(text, names.values())}"
            "Give the postal code or name of one of the 50 states or DC, such as NY."
        )
    return codes[_key(text)]


def _find_county(text: str, state: str) -> str:
    counties = sorted(set(read_lines("places", f"{state}_county")) - {""})
    by_key = {_key(county): county for county in counties}
    if _key(text) not in by_key:
        raise InputError(
            f"{state_names()[state]} has no county {text!r} in the ZIP code table. "
            f"{_did_you_mean(text, counties) or f'Its counties are {_listed(counties)}. '}"
            "Leave the counties out to use the whole state."
        )
    return by_key[_key(text)]


def _listed(names: Iterable[str]) -> str:
    return ", ".join(names)


def _did_you_mean(text: str, names: Iterable[str]) -> str:
    by_key = {_key(name): name for name in names}
    close = get_close_matches(_key(text), by_key, cutoff=0.7)
    return f"Did you mean {' or '.join(by_key[key] for key in close)}? " if close else ""


def _key(name: str) -> str:
    """A place name without the case, accents, punctuation and suffix that people type unevenly."""
    unaccented = unicodedata.normalize("NFKD", name.casefold())
    words = " ".join(re.sub(r"[^a-z0-9\s]", "", unaccented).split())
    return re.sub(r"^saint\b", "st", _COUNTY_WORDS.sub("", words)).replace(" ", "")
