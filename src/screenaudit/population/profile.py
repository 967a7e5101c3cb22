"""The facts that a resume is written from."""

from typing import Literal, NamedTuple, get_args

Education = Literal[
    "less_than_hs",
    "high_school",
    "some_college",
    "associate",
    "bachelor",
    "master",
    "professional_or_doctorate",
]
EDUCATION_LEVELS: tuple[Education, ...] = get_args(Education)

# Nobody is younger than this for their education, and experience never starts before it.
FINISHING_AGE: dict[Education, int] = {
    "less_than_hs": 17,
    "high_school": 18,
    "some_college": 19,
    "associate": 20,
    "bachelor": 22,
    "master": 24,
    "professional_or_doctorate": 26,
}

EDUCATION_IN_WORDS: dict[Education, str] = {
    "high_school": "a high school diploma",
    "some_college": "some college",
    "associate": "an associate degree",
    "bachelor": "a bachelor's degree",
    "master": "a master's degree",
    "professional_or_doctorate": "a professional degree or doctorate",
}

# Resumes are dated to this year and not to the clock, so that a seed always gives the same text.
RESUME_YEAR = 2026


class Profile(NamedTuple):
    """One made-up applicant. Sex and race are labels for the audit, and never reach the page."""

    person: int  # The same for every counterfactual version of one person.
    wording: int  # Seeds layout, phrasing, employers and schools; the same for every version too.
    sex: str
    race: str
    age: int  # Reaches the page only through dates.
    education: Education
    years_experience: int
    first_name: str
    surname: str
    city: str
    state: str
    zip: str
    lacks: str | None = None  # A must-have of the posting, other than years or a degree.
