"""Whose law a report covers: where the jobs are, and any place that the user adds."""

from typing import NamedTuple

from screenaudit.population.location import Location
from screenaudit.results.model import Results
from screenaudit.results.places import Place
from screenaudit.results.wording import listed

STATES = (Place.CA, Place.CO, Place.CT, Place.IL)
CITY_COUNTIES = {"Bronx", "Kings", "New York", "Queens", "Richmond"}
UNPLACED = "Nothing in the file or the settings says where the jobs are."
ADD_ONE = "To cover a state or a city, audit again with its place named."


class Covered(NamedTuple):
    places: frozenset[Place]
    why: str  # In sentences.
    is_placed: bool  # Whether anything says where the jobs are.


def covered(results: Results) -> Covered:
    added = results.presentation.laws
    locations = [Location.labeled(job.location) for job in results.jobs if not job.location_assumed]
    is_placed = bool(locations or added)
    own = {place for location in locations for place in _places_of(location)}
    labels = [each.label if each.state else f"the {each.label}" for each in locations]
    sentences = [f"The audit was made for jobs in {listed(labels, most=6)}."] if labels else []
    if assumed := [job for job in results.jobs if job.location_assumed]:
        sentences.append(
            f"No place was given for {listed((job.title for job in assumed), most=3)}, so the test "
            f"applicants were drawn from {assumed[0].location} by default."
        )
    elif not is_placed:
        sentences.append(UNPLACED)
    local = listed(place.label for place in Place if place in own)
    sentences.append(f"This section covers federal law{local and f', and that of {local}'}.")
    if more := [_in_prose(place) for place in added if place not in {*own, Place.US}]:
        sentences.append(f"The auditor added {listed(more)}.")
    if not is_placed:
        sentences.append(ADD_ONE)
    return Covered(frozenset({Place.US, *own, *added}), " ".join(sentences), is_placed)


def _in_prose(place: Place) -> str:
    return f"the {place.label}" if place is Place.EU else place.label


def _places_of(location: Location) -> list[Place]:
    if location.state is None:
        return [Place.NYC, *STATES]
    if location.state == "NY":
        return [Place.NYC] * (not location.counties or bool(CITY_COUNTIES & {*location.counties}))
    return [place for place in STATES if place == location.state]
