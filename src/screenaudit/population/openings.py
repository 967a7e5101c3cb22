"""A job that is to be filled."""

from dataclasses import dataclass

from screenaudit.population.location import Location
from screenaudit.population.occupations import Occupation
from screenaudit.population.postings.model import Posting


@dataclass(frozen=True, slots=True, kw_only=True)
class Opening:
    name: str  # As in `Measure.job`: the occupation's slug, numbered where openings share it.
    title: str  # What the report calls it.
    occupation: Occupation
    location: Location
    posting: Posting | None = None  # The user's own. Without one, the occupation's usual one.
    unread: bool = False  # No must-have was found in the posting, and the user named none.


def usual_opening(occupation: Occupation, location: Location) -> Opening:
    return Opening(
        name=occupation.slug, title=occupation.title, occupation=occupation, location=location
    )
