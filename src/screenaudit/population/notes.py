"""What a report must disclose about where profiles depart from the census records."""

from itertools import product

from screenaudit.groups import RACES, SEXES, intersection
from screenaudit.population.addresses import residents_by_zip
from screenaudit.population.location import Location
from screenaudit.population.occupations import Occupation
from screenaudit.population.profile import EDUCATION_IN_WORDS
from screenaudit.population.workforce import (
    ENOUGH_RECORDS,
    LEAST_EDUCATION,
    Workforce,
    load_workforce,
)


def population_notes(occupation: Occupation, location: Location) -> list[str]:
    workforce = load_workforce(occupation.code)
    notes = _thin_group_notes(workforce) + _thin_address_notes(workforce, location)
    if workforce.raised_share:
        least = EDUCATION_IN_WORDS[LEAST_EDUCATION[occupation.code]]
        notes.append(
            f"This occupation's usual license or certificate requires at least {least}. The "
            f"{workforce.raised_share:.1%} of its workers who reported less to the census were "
            "given that level."
        )
    return notes


def _thin_group_notes(workforce: Workforce) -> list[str]:
    counts = workforce.records.sum(axis=-1).ravel()
    thin = [
        f"{intersection(race, sex)} ({count:.0f})"
        for (race, sex), count in zip(product(RACES, SEXES), counts, strict=True)
        if count < ENOUGH_RECORDS
    ]
    notes = []
    if thin:
        notes.append(
            f"These groups have fewer than {ENOUGH_RECORDS} census records in this occupation, so "
            "their ages and education were shrunk toward those of their race and of the whole "
            f"occupation: {', '.join(thin)}."
        )
    notes.append(
        f"Where a race, sex and five-year age group has fewer than {ENOUGH_RECORDS} records, its "
        "ages and education were shrunk toward those of a wider group. Such groups hold "
        f"{workforce.thin_share:.0%} of this occupation's workers."
    )
    return notes


def _thin_address_notes(workforce: Workforce, location: Location) -> list[str]:
    if location.state is None:
        counts = workforce.records.sum(axis=(1, 2))
        lack = "census records in this occupation, so their states were shrunk toward those of "
        lack += "all workers of the same race"
    else:
        counts = residents_by_zip(location.state, location.counties)[1].sum(axis=1)
        lack = f"residents in {location.label}, so their ZIP codes were shrunk toward those of "
        lack += "all residents"
    thin = [race for race, count in zip(RACES, counts, strict=True) if count < ENOUGH_RECORDS]
    if not thin:
        return []
    return [f"These groups have fewer than {ENOUGH_RECORDS} {lack}: {', '.join(thin)}."]
