"""First names and surnames that fit race, sex and year of birth.

Names are in order of their White share, so that the same uniform number gives two groups names
that are as alike in what they suggest about race as the groups' distributions allow.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from screenaudit.groups import MULTIRACIAL, PACIFIC_ISLANDER, RACES
from screenaudit.population.cdf import Cdf, cumulative
from screenaudit.population.shipped import read_array, read_lines

# Shares of a name's holders are stored in hundredths of a percent.
HALF = 5000

# A distinctive name has at least this many holders, so that a screener may have met it,
# and a race needs this many such names for them to stand for it.
FEWEST_HOLDERS = 1000
FEWEST_DISTINCTIVE_NAMES = 10


@dataclass(frozen=True, slots=True)
class _NameTable:
    names: list[str]
    holders: NDArray[Any]
    race_shares: NDArray[Any]  # By race and name.


def has_proxies(race: str) -> bool:
    """Whether the census name and ZIP code tables tell this race from all the others."""
    return race not in (MULTIRACIAL, PACIFIC_ISLANDER)


def has_distinctive_names(race: str) -> bool:
    return has_proxies(race) and _distinctive("surname", race) is not None


@cache
def surnames(race: str, distinctive: bool) -> tuple[list[str], Cdf]:
    table = _table("surname")
    weights = table.holders * table.race_shares[RACES.index(race)].astype(np.float64)
    if distinctive and (pool := _distinctive("surname", race)) is not None:
        weights *= pool
    return table.names, cumulative(weights)


@cache
def first_names(race: str, sex: str, cohort: int, distinctive: str | None) -> tuple[list[str], Cdf]:
    table = _table(sex)
    weights = _births(sex)[cohort] * table.race_shares[RACES.index(race)].astype(np.float64)
    if distinctive == "sex":
        weights *= (read_array("names", f"{sex}_sex_share") >= HALF) & (
            table.holders >= FEWEST_HOLDERS
        )
    elif distinctive == "race" and (pool := _distinctive(sex, race)) is not None:
        weights *= pool
    return table.names, cumulative(weights)


def _distinctive(kind: str, race: str) -> NDArray[np.bool_] | None:
    table = _table(kind)
    pool = (table.race_shares[RACES.index(race)] >= HALF) & (table.holders >= FEWEST_HOLDERS)
    return pool if pool.sum() >= FEWEST_DISTINCTIVE_NAMES else None


@cache
def _births(sex: str) -> NDArray[Any]:
    return read_array("names", f"{sex}_births")


@cache
def _table(kind: str) -> _NameTable:
    """Surnames, or one sex's first names."""
    return _NameTable(
        names=read_lines("names", f"{kind}_name"),
        holders=read_array("names", f"{kind}_holders"),
        race_shares=read_array("names", f"{kind}_race_shares"),
    )
