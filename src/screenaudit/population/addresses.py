"""Home addresses, drawn by where each race lives."""

from functools import cache

import numpy as np

from screenaudit.groups import RACES
from screenaudit.population.cdf import Cdf, cumulative
from screenaudit.population.shipped import read_array, read_lines
from screenaudit.population.workforce import Shares, shrink


@cache
def zip_codes(state: str, counties: tuple[str, ...], race: str) -> tuple[list[list[str]], Cdf]:
    """[city, ZIP code] pairs in ZIP order, which keeps neighbours close, and the race's CDF."""
    places, residents = residents_by_zip(state, counties)
    own = residents[RACES.index(race)]
    everyone = residents.sum(axis=0)
    return places, cumulative(shrink(own, own.sum(), everyone / everyone.sum()))


@cache
def residents_by_zip(state: str, counties: tuple[str, ...]) -> tuple[list[list[str]], Shares]:
    """The location's [city, ZIP code] pairs, and its residents by race and ZIP code."""
    rows = [
        row
        for row, county in enumerate(read_lines("places", f"{state}_county"))
        if not counties or county in counties
    ]
    places = read_lines("places", f"{state}_place")
    residents = read_array("places", f"{state}_residents").astype(np.float64)
    return [places[row].split("\t") for row in rows], residents[:, rows]
