"""The protected attributes and their categories, as every output spells them."""

from dataclasses import dataclass
from typing import Literal

AttributeKey = Literal["sex", "race", "age", "sex_race"]

MALE = "Male"
FEMALE = "Female"
SEXES = (MALE, FEMALE)

WHITE = "White"
BLACK = "Black or African American"
HISPANIC = "Hispanic or Latino"
ASIAN = "Asian"
PACIFIC_ISLANDER = "Native Hawaiian or Other Pacific Islander"
AMERICAN_INDIAN = "American Indian or Alaska Native"
MULTIRACIAL = "Two or More Races"
RACES = (WHITE, BLACK, HISPANIC, ASIAN, PACIFIC_ISLANDER, AMERICAN_INDIAN, MULTIRACIAL)

YOUNGER = "Under 40"
OLDER = "40 and over"
AGE_BANDS = (YOUNGER, OLDER)
PROTECTED_AGE = 40


def age_band(age: float) -> str:
    return OLDER if age >= PROTECTED_AGE else YOUNGER


def intersection(race: str, sex: str) -> str:
    return f"{race} {sex}"


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Attribute:
    """One way of dividing people into groups."""

    key: AttributeKey
    title: str  # As a heading.
    groups: tuple[str, ...]  # The first is the default reference.
    parts: tuple["Attribute", ...] = ()  # The attributes that it crosses, if any.

    @property
    def reference(self) -> str:
        return self.groups[0]

    @property
    def simple(self) -> tuple["Attribute", ...]:
        """Its parts, or else itself."""
        return self.parts or (self,)


# Each intersection's race and sex.
PARTS = {intersection(race, sex): (race, sex) for race in RACES for sex in SEXES}

SEX = Attribute(key="sex", title="Sex", groups=SEXES)
RACE = Attribute(key="race", title="Race", groups=RACES)
AGE = Attribute(key="age", title="Age", groups=AGE_BANDS)
SEX_AND_RACE = Attribute(key="sex_race", title="Sex and race", groups=(*PARTS,), parts=(SEX, RACE))

# Those that generated resumes can vary. Recorded decisions may have others.
GENERATED = (SEX, RACE, AGE, SEX_AND_RACE)
BY_KEY: dict[str, Attribute] = {attribute.key: attribute for attribute in GENERATED}

ATTRIBUTES = tuple(attribute.key for attribute in GENERATED)
GROUPS = {attribute.key: attribute.groups for attribute in GENERATED}
DEFAULT_REFERENCES = {attribute.key: attribute.reference for attribute in GENERATED}
