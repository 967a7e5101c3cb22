"""Which wording an occupation gets."""

from functools import cache
from importlib.resources import files

from screenaudit.population.occupations import Occupation
from screenaudit.population.writing.generic import generic_wording
from screenaudit.population.writing.wording import Wording, parse_wording, read_toml


def has_rich_wording(occupation: Occupation) -> bool:
    return files(__package__).joinpath(f"rich/{occupation.code}.toml").is_file()


@cache
def find_wording(occupation: Occupation) -> Wording:
    if has_rich_wording(occupation):
        return parse_wording(read_toml(f"rich/{occupation.code}.toml"))
    return generic_wording(occupation.code)
