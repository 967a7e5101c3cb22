"""Area codes, and invented names for streets, employers and schools."""

from collections import Counter
from functools import cache

from screenaudit.population.location import state_names
from screenaudit.population.shipped import read_array, read_lines
from screenaudit.population.writing.dice import Dice
from screenaudit.population.writing.wording import PAGES

_INITIALS = "ABCDEGHJLMNPRSTW"


def area_code(city: str, state: str) -> int:
    by_city, commonest = _area_codes(state)
    return by_city.get(city, commonest)


@cache
def area_codes_from(home: str | None) -> list[int]:
    """Every area code in the tables, the state's own first."""
    states = sorted(state_names(), key=lambda state: state != home)
    return list(dict.fromkeys(c for state in states for c in _area_codes(state)[0].values()))


def place_name(dice: Dice) -> str:
    """As a school or a street has: a surname, or a feature of the land."""
    if dice.chance(0.9):
        return dice.pick(_surnames())
    return f"{dice.pick(PAGES['place_openings'])} {dice.pick(PAGES['place_endings'])}"


def street(dice: Dice) -> str:
    name = dice.pick(PAGES["streets"]) if dice.chance(0.5) else place_name(dice)
    # Never a number that could be read as a year.
    number = dice.between(*dice.pick(((11, 999), (11, 999), (2100, 8999))))
    return f"{number} {name} {dice.pick(PAGES['street_kinds'])}"


def firm_name(dice: Dice) -> str:
    style = dice.roll(20)
    if style == 0:
        return "".join(dice.pick(_INITIALS) for _ in range(3))
    if style == 1:
        return f"{dice.pick(_surnames())}-{dice.pick(_surnames())}"
    return dice.pick(PAGES["brands"]) if style < 5 else place_name(dice)


@cache
def _area_codes(state: str) -> tuple[dict[str, int], int]:
    cities = [place.partition("\t")[0] for place in read_lines("places", f"{state}_place")]
    codes = read_array("resumes", f"{state}_area_code").tolist()
    return dict(zip(cities, codes, strict=True)), Counter(codes).most_common(1)[0][0]


@cache
def _surnames() -> list[str]:
    return read_lines("resumes", "proper_names")
