"""Which wording an occupation gets."""

from functools import cache

from screenaudit.population.occupations import Occupation
from screenaudit.population.writing.wording import Wording, parse_wording, read_toml


@cache
def find_wording(occupation: Occupation) -> Wording:
    return parse_wording(read_toml(f"rich/{occupation.code}.toml"))
