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
