"""Where the job is, and so where its applicants live."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from screenaudit.errors import InputError
from screenaudit.population.shipped import read_json, read_lines

_COUNTY_WORDS = re.compile(
    r" (county|co|parish|city and borough|borough|census area|planning region)$"
)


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

    @classmethod
    def labeled(cls, label: str) -> "Location":
        """The inverse of `label`, which is what results store."""
        state, _, counties = label.removesuffix(")").partition(" (")
        codes = {name: code for code, name in state_names().items()}
        return cls(codes.get(state), tuple(filter(None, counties.split(", "))))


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
    by_zip = read_lines("places", f"{state}_county")
    counties = sorted(set(by_zip))
    by_key = {_key(county): county for county in counties}
    # Alexandria is an independent city; Baltimore is a county as well, and then means the county.
    county = by_key.get(_key(text)) or by_key.get(_key(f"{text} city"))
    if county is not None:
        return county
    cities = [place.split("\t")[0] for place in read_lines("places", f"{state}_place")]
    around = Counter(c for c, city in zip(by_zip, cities, strict=True) if _key(city) == _key(text))
    if around:
        hint = f"That is a place in the county named {around.most_common(1)[0][0]}. "
    else:
        hint = _did_you_mean(text, counties) or f"The choices are {', '.join(counties)}. "
    raise InputError(
        f"{state_names()[state]} has no county {text!r} in the ZIP code table. {hint}"
        "Leave the counties out to use the whole state."
    )


def _did_you_mean(text: str, names: Iterable[str]) -> str:
    by_key = {_key(name): name for name in names}
    close = get_close_matches(_key(text), by_key, cutoff=0.7)
    return f"Did you mean {' or '.join(by_key[key] for key in close)}? " if close else ""


def _key(name: str) -> str:
    """A place name without the case, accents, punctuation and suffix that people type unevenly."""
    unaccented = unicodedata.normalize("NFKD", name.casefold())
    words = " ".join(re.sub(r"[^a-z0-9\s]", "", unaccented).split())
    words = re.sub(r"^city of (.+)", r"\1 city", words)
    return re.sub(r"^saint\b", "st", _COUNTY_WORDS.sub("", words)).replace(" ", "")
