"""Draw applicants from an occupation, and recast them as members of other groups.

A person is a fixed set of uniform numbers, one for each feature. Each group turns the same numbers
into features by its own inverse CDFs, so each group's profiles follow its real distribution while
two versions of one person differ as little as they can.
"""

import struct
from bisect import bisect
from functools import cache, lru_cache
from hashlib import blake2b
from itertools import product
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from screenaudit.groups import OLDER, PROTECTED_AGE, RACE, RACES, SEXES, YOUNGER, age_band
from screenaudit.population import names
from screenaudit.population.addresses import zip_codes
from screenaudit.population.cdf import Cdf, cumulative
from screenaudit.population.location import Location, state_names
from screenaudit.population.notes import population_notes
from screenaudit.population.occupations import Occupation
from screenaudit.population.profile import EDUCATION_LEVELS, FINISHING_AGE, Education, Profile
from screenaudit.population.shipped import COHORT_YEARS, YOUNGEST, read_array
from screenaudit.population.workforce import load_workforce

Distinctive = Literal["sex", "race"]

_GROUPS = tuple(product(RACES, SEXES))
_REDRAW = 65_537  # A uniform number times this has a fraction that is as good as a new one.
_YOUNGER_AGES = PROTECTED_AGE - YOUNGEST


class _Draws(NamedTuple):
    """What stays the same in every version of a person. The floats are uniform on [0, 1)."""

    person: int
    wording: int
    group: int
    age_within_band: float
    age: float
    education: float
    experience: float
    first_name: float
    surname: float
    state: float
    zip: float


class Population:
    """The people who might apply for one occupation in one place."""

    def __init__(self, occupation: Occupation, location: Location, seed: int) -> None:
        self.occupation = occupation
        self.location = location
        self.seed = seed
        self._workforce = workforce = load_workforce(occupation.code)
        self._groups = cumulative(workforce.shares.ravel())
        ages = dict(zip(_GROUPS, workforce.ages.reshape(len(_GROUPS), -1), strict=True))
        self._ages = {group: cumulative(shares) for group, shares in ages.items()}
        self._ages_in_band = {
            YOUNGER: {group: cumulative(ages[group][:_YOUNGER_AGES]) for group in _GROUPS},
            OLDER: {group: cumulative(ages[group][_YOUNGER_AGES:]) for group in _GROUPS},
        }
        self._state_codes = list(state_names())
        self._states = dict(zip(RACES, map(cumulative, workforce.states), strict=True))
        self._education = cache(self._education_cdf)
        self._draws = lru_cache(maxsize=4096)(self._draw)

    def person(self, index: int) -> Profile:
        """A plain random draw, which does not depend on who else was drawn."""
        draws = self._draws(index)
        race, sex = _GROUPS[draws.group]
        age = YOUNGEST + bisect(self._ages[race, sex], draws.age)
        return self._profile(draws, race, sex, age, None)

    def recast(
        self,
        profile: Profile,
        *,
        sex: str | None = None,
        race: str | None = None,
        band: str | None = None,
        own_age: bool = False,
        distinctive: Distinctive | None = None,
    ) -> Profile:
        """The same person in another group, with that group's qualifications, names and address.

        Age is kept, unless `band` is another band than the profile's or `own_age` asks for the
        new group's own age distribution. `distinctive` allows only names of which the person's
        sex, or race, holds at least half.
        """
        sex = sex or profile.sex
        race = race or profile.race
        draws = self._draws(profile.person)
        age = profile.age
        if band is not None and (own_age or band != age_band(age)):
            first_age = PROTECTED_AGE if band == OLDER else YOUNGEST
            age = first_age + bisect(self._ages_in_band[band][race, sex], draws.age_within_band)
        elif own_age:
            age = YOUNGEST + bisect(self._ages[race, sex], draws.age)
        if distinctive is None and (race, sex, age) == (profile.race, profile.sex, profile.age):
            return profile
        return self._profile(draws, race, sex, age, distinctive)

    def shares(self) -> dict[tuple[str, str], float]:
        """Each (race, sex) category's share of the occupation, nationwide."""
        return dict(zip(_GROUPS, self._workforce.shares.ravel().tolist(), strict=True))

    def has_proxies(self, race: str) -> bool:
        return names.has_proxies(race)

    def has_distinctive_names(self, race: str) -> bool:
        return names.has_distinctive_names(race)

    def notes(self) -> list[str]:
        """Sentences for the report on where the profiles depart from the census records."""
        return population_notes(self.occupation, self.location)

    def _draw(self, index: int) -> _Draws:
        identity = f"{self.seed}:{self.occupation.code}:{index}".encode()
        wording, *bits = struct.unpack("<9I", blake2b(identity, digest_size=36).digest())
        for_group, for_age, *others = [value / 2**32 for value in bits]
        group = bisect(self._groups, for_group)
        # The number that chose the person's age also chose their band. Used again as it is, it
        # would move the young only to the low end of the older band. Their place within their own
        # band is uniform whichever band that is.
        younger = self._ages[_GROUPS[group]][_YOUNGER_AGES - 1]
        within = for_age / younger if for_age < younger else (for_age - younger) / (1 - younger)
        return _Draws(index, wording, group, within, for_age, *others)

    def _education_cdf(self, race: str, sex: str, age: int) -> Cdf:
        cell = RACES.index(race), SEXES.index(sex), age - YOUNGEST
        return cumulative(self._workforce.education[cell])

    def _profile(
        self, draws: _Draws, race: str, sex: str, age: int, distinctive: Distinctive | None
    ) -> Profile:
        education = EDUCATION_LEVELS[bisect(self._education(race, sex, age), draws.education)]
        years = _experience_quantiles(race, sex, education, age)
        surnames, origins, surname_cdf = names.surnames(race, distinctive == RACE.key)
        surname = bisect(surname_cdf, draws.surname)
        cohort = (age - YOUNGEST) // COHORT_YEARS
        first_names, first_name_cdf = names.first_names(
            race, sex, cohort, origins[surname], distinctive
        )
        first_name = first_names[bisect(first_name_cdf, draws.first_name)]
        if distinctive == "sex":
            # Most ordinary names qualify, and keeping them lets a resume serve two tests.
            usual = self._profile(draws, race, sex, age, None).first_name
            first_name = (
                usual
                if usual in first_names
                else first_names[bisect(first_name_cdf, draws.first_name * _REDRAW % 1)]
            )
        state = self.location.state or self._state_codes[bisect(self._states[race], draws.state)]
        places, place_cdf = zip_codes(state, self.location.counties, race)
        city, zip_code = places[bisect(place_cdf, draws.zip)]
        return Profile(
            draws.person,
            draws.wording,
            sex,
            race,
            age,
            education,
            years[int(draws.experience * len(years))],
            first_name,
            surnames[surname],
            city,
            state,
            zip_code,
        )


@cache
def _experience_quantiles(race: str, sex: str, education: Education, age: int) -> bytes:
    cell = RACES.index(race), SEXES.index(sex), EDUCATION_LEVELS.index(education)
    return bytes(_experience_table()[cell][age - FINISHING_AGE[education]])


@cache
def _experience_table() -> NDArray[np.uint8]:
    """Years of work by race, sex, education, years since finishing it, and percentile."""
    return read_array("experience", "years")
