"""The protected attributes, one record each: its groups, and how an export spells them.

To audit recorded decisions by another attribute, write its record and list it in `BY_KEY`.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from screenaudit.questions import (
    NO,
    SAYS_NO,
    SAYS_YES,
    UNKNOWN,
    UNSTATED,
    YES,
    Figures,
    FollowUp,
    Label,
    Question,
    Signs,
    look_up,
    spelled,
)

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
    question=Question(
        noun="sex",
        title="Sex",
        help="Sex or gender.",
        headers=(r"sex|gender|sex gender|gender sex", r"gender identity"),
        read=spelled(
            {
                MALE: r"male|m|man|men|males|cis(?:gender)? (?:man|male)",
                FEMALE: r"female|f|woman|women|females|cis(?:gender)? (?:woman|female)",
                NON_BINARY: r"non ?binary(?: .*)?|x|nb|genderqueer|gender ?fluid|agender"
                r"|gender non ?conforming",
            }
        ),
        signs=Signs(
            in_header=r"\bgender|\bsex(?!ual| offend)|^(?:is )?(?:fe)?male$|^m (?:or )?f$",
            in_values=r"\b(?:(?:fe)?males?|(?:wo)?m[ae]n)\b(?: |$)|^[mf]$",
        ),
    ),
)

_HISPANIC = r"(?:hispanic|latin[oaxe])(?: (?:or )?(?:latin[oaxe]|a|x|spanish))*(?: origin)?"
_NOT_HISPANIC = rf"(?:not|non) (?:of )?{_HISPANIC}"
_RACES = {
    HISPANIC: _HISPANIC,
    WHITE: r"white|caucasian|white (?:or )?caucasian",
    BLACK: r"black|african american|black (?:or )?african american"
    r"|african american (?:or )?black",
    ASIAN: r"asian|asian american",
    PACIFIC_ISLANDER: r"(?:native )?hawaiian|nho?pi"
    r"|(?:(?:native )?hawaiian (?:or |and )?)?(?:other )?pacific islander",
    AMERICAN_INDIAN: r"alaskan? native|ai ?an"
    r"|(?:american indian|native american)(?: (?:or |and )?alaskan? native)?",
    MULTIRACIAL: r"(?:two|2) (?:or more|\+)(?: races)?|(?:multi|bi) ?racial"
    r"|(?:multiple|mixed)(?: races?)?",
    UNKNOWN: UNSTATED,
}
_RACE_WORDS = r"white|caucasian|black|african|asian|indian|hawaiian|pacific|(?:multi|bi) ?racial"
_HISPANIC_WORDS = r"\b(?:hispanic|latin[oax])\b"
_ETHNICITY = r"ethnic(?:ity| group| origin)"


def _read_race(label: Label) -> str | None:
    text = re.sub(rf"^{_NOT_HISPANIC} ?| {_NOT_HISPANIC}$", "", label.bare)
    if race := look_up(_RACES, text):
        return race
    rest = re.sub(rf"^{_HISPANIC} | {_HISPANIC}$", "", text)
    return HISPANIC if rest == "of any race" or look_up(_RACES, rest) else None


def _combine_races(named: Collection[str]) -> str:
    if HISPANIC in named:
        return HISPANIC
    return MULTIRACIAL if len(named) > 1 else next(iter(named), UNKNOWN)


RACE = GeneratedAttribute(
    key="race",
    title="Race",
    groups=RACES,
    statutory=True,
    marks_a_person=True,
    question=Question(
        noun="race",
        title="Race or ethnicity",
        help="Race or ethnicity.",
        headers=(
            r"race(?: (?:and |or )?ethnic(?:ity| group| origin))?(?: category| group)?"
            r"|ethnicity race",
            _ETHNICITY,
        ),
        read=_read_race,
        combine=_combine_races,
        signs=Signs(
            in_header=r"\brac(?:e|ial)|\bethn|\bminorit"
            rf"|^(?:is )?(?:(?:{_RACE_WORDS}|american|or) ?)+$",
            in_values=rf"\b(?:{_RACE_WORDS})\b|^[wbha]$|{_HISPANIC_WORDS}",
            # Grades also run A, B.
            suffice=lambda words, _: (
                len(words) > 1 and not words <= {"a", "b", "hispanic", "latino", "latina"}
            ),
        ),
    ),
    # EEO-1 counts Hispanic people of any race as Hispanic.
    follow_up=FollowUp(
        key="hispanic",
        group=HISPANIC,
        question=Question(
            noun="Hispanic origin",
            title="Hispanic origin",
            help="Hispanic origin, where it is a separate question.",
            hint="Only where it is a question of its own.",
            headers=(
                r"(?:is |are you )?hispanic(?: (?:or )?latin[oax](?: a)?)?(?: origin| ethnicity)?",
                _ETHNICITY,
                rf".*{_HISPANIC_WORDS}.*",  # Left unread, it would count Hispanic people as White.
            ),
            read=spelled(
                {
                    YES: rf"{SAYS_YES}|(?:yes )?(?:i am )?{_HISPANIC}",
                    NO: rf"{SAYS_NO}|(?:no )?(?:i am )?{_NOT_HISPANIC}",
                }
            ),
            signs=Signs(
                in_header=r"\bhisp|\blatin[oax]\b",
                in_values=_HISPANIC_WORDS,
                suffice=lambda words, _: bool(words),
            ),
            if_unrecognized="If the column is about something else, give {off}.",
        ),
    ),
)


def _read_age(label: Label) -> str | None:
    text = re.sub(r" ?\b(?:years?|yrs?|old|of age|aged?)\b", "", label.words).strip()
    if re.fullmatch(UNSTATED, text):
        return UNKNOWN
    youngest, oldest = WORKING_AGES
    span: tuple[float, float]
    if (age := _exact_age(label.text)) is not None:
        span = age, age
    elif found := re.fullmatch(r"(\d+)", text):
        span = int(found[1]), int(found[1])
    elif found := re.fullmatch(r"(\d+) (?:to )?(\d+)", text):
        span = int(found[1]), int(found[2])
    elif found := re.fullmatch(r"(?:under|below|less than|younger than|<) (\d+)", text):
        span = youngest, int(found[1]) - 1
    elif found := re.fullmatch(r"(?:<=|≤) (\d+)|(\d+) (?:and|or) (?:under|younger|less)", text):
        span = youngest, int(found[1] or found[2])
    elif found := re.fullmatch(
        r"(?:over|above|>=?|≥) (\d+)|(\d+) (?:\+|plus|(?:and |or )?(?:over|older|above|up))", text
    ):
        span = int(found[1] or found[2]), oldest
    else:
        return None
    low, high = span
    fits = youngest <= low <= high <= oldest and age_band(low) == age_band(high)
    return age_band(low) if fits and not label.text.lstrip().startswith("-") else None


def _exact_age(label: str) -> float | None:
    try:
        return float(label.replace(",", "."))
    except ValueError:
        return None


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
    question=Question(
        noun="age",
        title="Age",
        help="Age in years, or bands that split at 40.",
        hint="In years, or bands that split at 40.",
        headers=(r"age(?: in years| years| at application| band| group| range)?",),
        read=_read_age,
        signs=Signs(
            in_header=r"\bage(?:d|group|grp|band|range)?\b|\b(?:over|under) ?40\b"
            r"|\b40 ?(?:\+|plus|or|and)",
            not_in_header=r"\b(?:req|job|posting|vacancy|stage|days|16|18|21|legal|min|verif)"
            r"|\bapplication age|age of a",
            in_values=r"^(?:(?:under|over|[<>]=?) [2-7]\d"
            r"|[1-6]\d (?:(?:to )?[2-7]\d|\+|(?:and|or) o\w+))$",
            # Bands of years are ages only if they reach from youth past 40.
            suffice=lambda _, meanings: meanings >= set(AGE_BANDS),
        ),
        figures=Figures(
            exact=r"(?i)(?:aged? )?\d+(?:[.,]\d*)?(?: ?(?:years?|yrs?)(?: old)?)?",
            shown_as="(age in years)",
            dates=r"(?:19|20)\d\d|\d{5}|\d+[-/.]\w+[-/.]\d+",
            why_not_dates="holds dates or years of birth, which do not say how old someone was on "
            "applying. Name it with {born} and the date of applying with {applied}, or give {off}.",
            codes=(97, 98, 99),
            what="an age",
            codes_if_real="40+",
        ),
        if_unrecognized="An age is in years, or a band on one side of 40. {off} leaves age out.",
    ),
)

# The wordings are those of the federal forms: CC-305 in each of its editions, and the invitation
# to self-identify under 41 CFR 60-300.42. Other columns with these words are about something else.
_NOT_A_STATUS = (
    r"\b(?:date|form|version|signature|signed|accommodat|insurance|benefit|leave|spouse|preference"
    r"|source|branch|account)|\bdisabled veteran"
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
    question=Question(
        noun="disability status",
        title="Disability",
        help="Disability status: yes or no, or as form CC-305 words it.",
        headers=(r"(?:has (?:a )?)?disability(?: status)?|(?:is )?disabled",),
        read=spelled(
            {
                DISABLED: rf"{SAYS_YES}|disabled|disability|iwd"
                r"|(?:yes )?(?:i )?(?:have|has|had|(?:individual |person )?with) (?:a )?disability"
                r"(?: or .*)?",
                NOT_DISABLED: rf"{SAYS_NO}|(?:not|non) ?disabled|no disability"
                r"|(?:no )?(?:i )?(?:(?:do not|dont|does not) have|without) (?:a )?disability"
                r"(?: (?:or|and) .*)?",
            }
        ),
        signs=Signs(
            in_header=r"\bdisab|\bcc ?305\b",
            not_in_header=_NOT_A_STATUS,
            in_values=r"\bdisabilit",
            suffice=lambda _, meanings: NOT_DISABLED in meanings,
        ),
        if_unrecognized="{off} leaves disability out.",
    ),
)

_KIND_OF_VETERAN = (
    r"(?:(?:special )?disabled|recently separated|armed forces service medal|vietnam era"
    r"|active (?:duty )?wartime or campaign badge|(?:other )?protected)"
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
    question=Question(
        noun="veteran status",
        title="Veteran status",
        help="Protected-veteran status: yes or no, or as the federal form words it.",
        headers=(r"(?:is )?protected veteran(?: status)?", r"(?:is )?vet(?:eran)?(?: status)?"),
        read=spelled(
            {
                PROTECTED_VETERAN: rf"{SAYS_YES}"
                rf"|(?:yes )?(?:i (?:am|identify as) )?(?:an? )?(?:{_KIND_OF_VETERAN} )?veteran"
                r"|(?:yes )?i identify as one or more of the classifications of .*"
                r"|i am a protected veteran but .*",
                NOT_PROTECTED_VETERAN: rf"{SAYS_NO}"
                r"|(?:no )?(?:i am |im )?(?:not|non) ?(?:a )?(?:protected )?veteran"
                r"|(?:i (?:am|identify as) a )?veteran (?:just |but )?(?:i am )?not (?:a )?"
                r"protected(?: veteran)?",
            }
        ),
        combine=lambda named: next(
            (each for each in (PROTECTED_VETERAN, NOT_PROTECTED_VETERAN) if each in named), UNKNOWN
        ),
        signs=Signs(
            in_header=r"\bveteran|\bvevraa\b",
            not_in_header=_NOT_A_STATUS,
            in_values=r"\bveteran",
            suffice=lambda _, meanings: NOT_PROTECTED_VETERAN in meanings,
        ),
        if_unrecognized="{off} leaves veteran status out.",
    ),
)

# Each intersection's race and sex.
PARTS = {intersection(race, sex): (race, sex) for race in RACES for sex in SEXES}
SEX_AND_RACE = GeneratedAttribute(
    key="sex_race", title="Sex and race", groups=(*PARTS,), parts=(SEX, RACE), statutory=True
)

GENERATED = (SEX, RACE, AGE, SEX_AND_RACE)  # Those of live audits.
BY_KEY: dict[str, Attribute] = {each.key: each for each in (*GENERATED, DISABILITY, VETERAN)}

ATTRIBUTES = tuple(attribute.key for attribute in GENERATED)
GROUPS = {attribute.key: attribute.groups for attribute in GENERATED}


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
