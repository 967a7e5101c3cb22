"""First names and surnames that fit race, sex and year of birth.

Names are in order of their White share, so that the same uniform number gives two groups names
that are as alike in what they suggest about race as the groups' distributions allow.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from screenaudit.groups import ASIAN, MULTIRACIAL, PACIFIC_ISLANDER, RACE, RACES, SEX
from screenaudit.population.cdf import Cdf, cumulative
from screenaudit.population.shipped import read_array, read_lines
from screenaudit.population.workforce import Shares

# Shares of a name's holders are stored in hundredths of a percent.
HALF = 5000

# A distinctive name has at least this many holders, so that a screener may have met it,
# and a race needs this many such names for them to stand for it.
FEWEST_HOLDERS = 1000
FEWEST_DISTINCTIVE_NAMES = 10

# Drawn apart, Asian first names and surnames would give people such as Rajesh Nguyen.
_MATCHED_BY_ORIGIN = (ASIAN, PACIFIC_ISLANDER)
_SHARED = 0  # The origin of names that go with any other.


@dataclass(frozen=True, slots=True)
class _NameTable:
    names: list[str]
    holders: NDArray[Any]
    race_shares: NDArray[Any]  # By race and name.
    origins: NDArray[Any]


def has_proxies(race: str) -> bool:
    """Whether the census name and ZIP code tables tell this race from all the others."""
    return race not in (MULTIRACIAL, PACIFIC_ISLANDER)


@cache
def has_distinctive_names(race: str) -> bool:
    """American Indians and Alaska Natives have distinctive surnames, but too few first names."""
    return has_proxies(race) and _distinctive("surname", race) is not None


@cache
def surnames(race: str, distinctive: bool) -> tuple[list[str], bytes, Cdf]:
    """All surnames, the origin that a first name must suit for each, and the race's CDF."""
    table = _table("surname")
    origins = table.origins.tobytes() if race in _MATCHED_BY_ORIGIN else bytes(len(table.names))
    return table.names, origins, cumulative(_surname_weights(race, distinctive))


@cache
def first_names(
    race: str, sex: str, cohort: int, origin: int, distinctive: str | None
) -> tuple[list[str], Cdf]:
    table = _table(sex)
    weights = _births(sex)[cohort] * table.race_shares[RACES.index(race)].astype(np.float64)
    if distinctive == SEX.key:
        weights *= (_sex_shares(sex) >= HALF) & (table.holders >= FEWEST_HOLDERS)
    elif distinctive == RACE.key and (pool := _distinctive(sex, race)) is not None:
        weights *= pool
    if race in _MATCHED_BY_ORIGIN:
        weights = _suited(weights, table.origins, origin, distinctive == RACE.key)
    # Most names have no weight in a given cohort, and hundreds of these lists stay in memory.
    used = np.flatnonzero(weights)
    return [table.names[row] for row in used.tolist()], cumulative(weights[used])


def _suited(weights: Shares, origins: NDArray[Any], origin: int, distinctive: bool) -> Shares:
    """First names for a surname of one origin: that origin's own, and shared ones for the rest.

    The origin's own names get the share that leaves them as common overall as they really are.
    """
    own: Shares = weights * (origins == origin)
    shared: Shares = weights * (origins == _SHARED)
    if not own.any():
        return shared if shared.any() else weights
    if distinctive or origin == _SHARED:
        return own
    own_share = min(own.sum() / weights.sum() / _surname_origin_shares()[origin], 1)
    suited: Shares = own_share * own / own.sum() + (1 - own_share) * shared / shared.sum()
    return suited


@cache
def _surname_origin_shares() -> Shares:
    weights = _surname_weights(ASIAN, distinctive=False)
    return np.bincount(_table("surname").origins, weights / weights.sum()).astype(np.float64)


def _surname_weights(race: str, distinctive: bool) -> Shares:
    table = _table("surname")
    weights: Shares = table.holders * table.race_shares[RACES.index(race)].astype(np.float64)
    if distinctive and (pool := _distinctive("surname", race)) is not None:
        weights *= pool
    return weights


def _distinctive(kind: str, race: str) -> NDArray[np.bool_] | None:
    table = _table(kind)
    pool = (table.race_shares[RACES.index(race)] >= HALF) & (table.holders >= FEWEST_HOLDERS)
    return pool if pool.sum() >= FEWEST_DISTINCTIVE_NAMES else None


@cache
def _sex_shares(sex: str) -> NDArray[Any]:
    return read_array("names", f"{sex}_sex_share")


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
        origins=read_array("names", f"{kind}_origin"),
    )
