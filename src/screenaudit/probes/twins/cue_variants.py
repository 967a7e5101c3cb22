"""The many ways in which each cue can appear, each with its control."""

import csv
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from screenaudit.groups import BLACK, FEMALE, RACES
from screenaudit.population.addresses import residents_by_zip
from screenaudit.population.location import Location

COLLEGE_KINDS = {BLACK: "historically_black", FEMALE: "womens"}
FEWEST_RESIDENTS = 1000


class Pair(NamedTuple):
    cue: str
    control: str


class Neighbourhood(NamedTuple):
    """A ZIP code where most residents are of one race."""

    city: str
    zip: str
    residents: float  # Of that race.
    controls: list[str]  # The city's ZIP codes where most are of the reference race.


@cache
def line_pairs(cue: str) -> list[Pair]:
    return [Pair(*pair) for pair in _lines()[cue]]


def affinity_groups() -> list[str]:
    return list(_lines()["affinity_group"]["words"])


@cache
def affinity_pairs(group: str) -> list[Pair]:
    table = _lines()["affinity_group"]

    def neutral(word: str) -> str:
        alike: list[str] = [n for n in table["neutral"] if n.count(" ") == word.count(" ")]
        return min(alike, key=lambda other: abs(len(other) - len(word)))

    return [
        Pair(frame.format(word), frame.format(neutral(word)))
        for frame in table["frames"]
        for word in table["words"][group]
    ]


@cache
def college_pairs(group: str, degree: str) -> list[Pair]:
    """scripts/build_colleges.py makes the table."""
    text = files(__package__).joinpath("matched_colleges.csv").read_text(encoding="utf-8")
    return [
        Pair(row["college"], row["match"])
        for row in csv.DictReader(text.splitlines())
        if (row["kind"], row["degree"]) == (COLLEGE_KINDS[group], degree)
    ]


@cache
def neighbourhoods(location: Location, race: str, reference: str) -> list[Neighbourhood]:
    """Only ZIP codes with a control in the same city, so that five digits are all that change."""
    assert location.state is not None  # An audit always has a state.
    places, residents = residents_by_zip(location.state, location.counties)
    everyone = residents.sum(axis=0)

    def mostly(name: str) -> list[int]:
        own = residents[RACES.index(name)]
        return list(np.flatnonzero((2 * own > everyone) & (everyone >= FEWEST_RESIDENTS)))

    controls: dict[str, list[str]] = {}
    for row in mostly(reference):
        controls.setdefault(places[row][0], []).append(places[row][1])
    return [
        Neighbourhood(city, places[row][1], residents[RACES.index(race), row], controls[city])
        for row in mostly(race)
        if (city := places[row][0]) in controls
    ]


@cache
def _lines() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("cue_lines.toml").read_text(encoding="utf-8"))
