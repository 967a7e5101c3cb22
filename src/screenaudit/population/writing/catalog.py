"""Which wording an occupation gets.

Each file in trades/ says what a group of occupations has in common, then what sets each one apart.
"""

import re
from functools import cache
from importlib.resources import files

from screenaudit.population.occupations import Occupation
from screenaudit.population.writing.wording import Wording, parse_wording, read_toml

_read_trade = cache(read_toml)


@cache
def find_wording(occupation: Occupation) -> Wording:
    trade = _read_trade(trade_files()[occupation.code])
    return parse_wording(trade | trade["jobs"][occupation.code])


@cache
def trade_files() -> dict[str, str]:
    """The file for each census code. Parsing them all would take most of a second."""
    return {
        code: f"trades/{file.name}"
        for file in files(__package__).joinpath("trades").iterdir()
        for code in re.findall(r"(?m)^\[jobs\.(\d{4})\]", file.read_text(encoding="utf-8"))
    }
