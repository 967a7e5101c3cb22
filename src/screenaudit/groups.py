"""The protected attributes, one record each.

To audit recorded decisions by another attribute, write its record and list it in `BY_KEY`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from screenaudit import spellings
from screenaudit.questions import UNKNOWN, FollowUp, Question

AttributeKey = Literal["sex", "race", "age", "sex_race"]  # Of `GENERATED`.

MALE = "Male"
FEMALE = "Female"
SEXES = (MALE, FEMALE)
NON_BINARY = "Non-binary"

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
WORKING_AGES = (13, 110)

DISABLED, NOT_DISABLED = "With a disability", "Without a disability"
PROTECTED_VETERAN, NOT_PROTECTED_VETERAN = "Protected veteran", "Not a protected veteran"


def age_band(age: float) -> str:
    return OLDER if age >= PROTECTED_AGE else YOUNGER


def intersection(race: str, sex: str) -> str:
    return f"{race} {sex}"


class Unprotected(NamedTuple):
    """A group whose lower rate is reported, but is not called adverse impact."""

    group: str
    aside: str  # For a finding's title.
    sentence: str


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Attribute:
    """One way of dividing people into groups."""

    key: str  # For recorded decisions, also the option that names its column.
    title: str  # As a heading.
    groups: tuple[str, ...]  # The first is the default reference.
    parts: tuple[Self, ...] = ()  # The attributes that it crosses, if any. See `PARTS`.

    question: Question | None = None  # An attribute with parts is read from theirs.
    follow_up: FollowUp | None = None
    statutory: bool = False  # Local Law 144 asks for its table, so the summary prints it.
    # Each of a person's rows gives the same answer, in words that no header or total would use.
    marks_a_person: bool = False
    beside: str | None = None  # A category shown beside the table, and never the benchmark.
    beside_note: str = ""  # For the method, where anyone is in it.
    unprotected: Unprotected | None = None
    kept_as: str = ""  # What the evidence keeps, where that is less than the file may hold.

    @property
    def reference(self) -> str:
        return self.groups[0]

    @property
    def simple(self) -> tuple[Self, ...]:
        """Its parts, or else itself."""
        return self.parts or (self,)

    @property
    def noun(self) -> str:
        """In a sentence."""
        return self.question.noun if self.question else self.title.lower()

    @property
    def categories(self) -> tuple[str, ...]:
        """All that a recorded applicant can be counted as. Unknown is last."""
        return (*self.groups, *(part.beside for part in self.simple if part.beside), UNKNOWN)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class GeneratedAttribute(Attribute):
    """One that generated resumes can vary."""

    key: AttributeKey


SEX = GeneratedAttribute(
    key="sex",
    title="Sex",
    groups=SEXES,
    beside=NON_BINARY,
    beside_note="Non-binary people are compared with the top group beside the sex table. They are "
    "in the race table, and in no intersection.",
    statutory=True,
    marks_a_person=True,
    question=spellings.sex(male=MALE, female=FEMALE, non_binary=NON_BINARY),
)

RACE = GeneratedAttribute(
    key="race",
    title="Race",
    groups=RACES,
    statutory=True,
    marks_a_person=True,
    question=spellings.race(
        white=WHITE,
        black=BLACK,
        hispanic=HISPANIC,
        asian=ASIAN,
        pacific_islander=PACIFIC_ISLANDER,
        american_indian=AMERICAN_INDIAN,
        multiracial=MULTIRACIAL,
    ),
    # EEO-1 counts Hispanic people of any race as Hispanic.
    follow_up=FollowUp(key="hispanic", group=HISPANIC, question=spellings.HISPANIC_ORIGIN),
)


AGE = GeneratedAttribute(
    key="age",
    title="Age",
    groups=AGE_BANDS,
    unprotected=Unprotected(
        YOUNGER,
        "outside federal age law",
        "Federal law protects only those 40 and over; state or local law may differ.",
    ),
    kept_as="age (under 40 or not)",
    question=spellings.age(age_band, AGE_BANDS, WORKING_AGES),
)

DISABILITY = Attribute(
    key="disability",
    title="Disability",
    groups=(NOT_DISABLED, DISABLED),
    unprotected=Unprotected(
        NOT_DISABLED,
        "outside federal disability law",
        "Federal law does not protect people for having no disability.",
    ),
    question=spellings.disability(yes=DISABLED, no=NOT_DISABLED),
)

VETERAN = Attribute(
    key="veteran",
    title="Veteran status",
    groups=(NOT_PROTECTED_VETERAN, PROTECTED_VETERAN),
    unprotected=Unprotected(
        NOT_PROTECTED_VETERAN,
        "outside federal law on veterans",
        "Federal law does not protect people for not being veterans.",
    ),
    question=spellings.veteran(yes=PROTECTED_VETERAN, no=NOT_PROTECTED_VETERAN),
)

# Each intersection's race and sex.
PARTS = {intersection(race, sex): (race, sex) for race in RACES for sex in SEXES}
SEX_AND_RACE = GeneratedAttribute(
    key="sex_race", title="Sex and race", groups=(*PARTS,), parts=(SEX, RACE), statutory=True
)

GENERATED = (SEX, RACE, AGE, SEX_AND_RACE)  # Those of live audits.
BY_KEY: dict[str, Attribute] = {each.key: each for each in (*GENERATED, DISABILITY, VETERAN)}

ATTRIBUTES = tuple(attribute.key for attribute in GENERATED)


def questions() -> dict[str, Question]:
    """Every demographic column that an export can have, by the key of its option."""
    found = {}
    for attribute in BY_KEY.values():
        if attribute.question:
            found[attribute.key] = attribute.question
        if attribute.follow_up:
            found[attribute.follow_up.key] = attribute.follow_up.question
    return found


def own_attribute(title: str, groups: Sequence[str]) -> Attribute:
    """A column that a user named. Its title, which is its key too, has a capital, unlike ours."""
    return Attribute(key=title, title=title, groups=tuple(groups))


def is_crossed(key: str | None) -> bool:
    return key in BY_KEY and bool(BY_KEY[key].parts)
