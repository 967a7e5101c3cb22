"""The places whose law a report can cover."""

from enum import StrEnum
from typing import Annotated

from pydantic import BeforeValidator


class Place(StrEnum):
    US = "US"  # Federal law, which every report covers.
    NYC = "NYC"
    CA = "CA"
    CO = "CO"
    CT = "CT"
    IL = "IL"
    EU = "EU"

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    Place.US: "United States",
    Place.NYC: "New York City",
    Place.CA: "California",
    Place.CO: "Colorado",
    Place.CT: "Connecticut",
    Place.IL: "Illinois",
    Place.EU: "European Union",
}


def _named(names: object) -> object:
    """By code or by name, in any case."""
    if not isinstance(names, str | list | tuple):
        return names
    known = {text.casefold(): place for place in Place for text in (place, place.label)}
    places = []
    for name in [names] if isinstance(names, str) else names:
        if not (place := known.get(" ".join(str(name).split()).casefold())):
            choices = ", ".join(f"{each} ({each.label})" for each in Place)
            raise ValueError(
                f"the report has no summary of the law of {name!r}. Give one of {choices}"
            )
        places.append(place)
    return tuple(dict.fromkeys(places))


Places = Annotated[tuple[Place, ...], BeforeValidator(_named)]
