"""The protected attributes and their categories, as every output spells them."""

from typing import Literal

AttributeKey = Literal["sex", "race", "age", "sex_race"]
ATTRIBUTES: tuple[AttributeKey, ...] = ("sex", "race", "age", "sex_race")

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


GROUPS: dict[AttributeKey, tuple[str, ...]] = {
    "sex": SEXES,
    "race": RACES,
    "age": AGE_BANDS,
    "sex_race": tuple(intersection(race, sex) for race in RACES for sex in SEXES),
}
DEFAULT_REFERENCES: dict[AttributeKey, str] = {name: groups[0] for name, groups in GROUPS.items()}
