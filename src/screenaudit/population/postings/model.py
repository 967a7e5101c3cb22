"""What is read from a job posting."""

from dataclasses import dataclass
from typing import Literal

from screenaudit.population.profile import EDUCATION_LEVELS, Education

RequirementKind = Literal[
    "tool", "skill", "credential", "language", "availability", "years", "degree"
]


@dataclass(frozen=True, slots=True, kw_only=True)
class Requirement:
    """One thing that a posting asks for. Any one of its options meets it.

    An option is a bare phrase, as a resume would write it in the middle of a sentence:

    tool          what one uses: "Python", "reach truck"
    skill         what one has experience in: "schema design", "ECMO"
    credential    "forklift certification", "CCRN"
    language      "Spanish"
    availability  what one is available for: "night shift", "travel"
    years         the line of work, if one is named: "front desk"
    degree        the field, if one is named: "Computer Science"
    """

    kind: RequirementKind
    text: str  # As shown to the user: "5+ years of experience", "AWS, GCP or Azure".
    options: tuple[str, ...] = ()
    years: int = 0  # For the kind "years", the least.
    education: Education | None = None  # For the kind "degree", the least.


@dataclass(frozen=True, slots=True, kw_only=True)
class Posting:
    title: str  # Without the place, hours, pay or requisition number. Empty if none was found.
    role: str  # What a holder's resume calls the job, without seniority, shift or team.
    text: str  # What the screener is sent.
    state: str | None  # A postal code, where the posting plainly says where the job is.
    must_haves: tuple[Requirement, ...]  # At most one of the kind "years", and one "degree".
    preferences: tuple[Requirement, ...]
    duties: tuple[str, ...]  # Short clauses that start with a bare verb: "verify insurance".
    untestable: tuple[str, ...]  # Required lines that gave no requirement.


def any_of(kind: RequirementKind, options: list[str]) -> Requirement:
    distinct = tuple(dict.fromkeys(options))
    return Requirement(kind=kind, text=either(distinct), options=distinct)


def either(options: tuple[str, ...]) -> str:
    return " or ".join(filter(None, (", ".join(options[:-1]), options[-1])))


def level_of(requirement: Requirement) -> int:
    """For comparing two degrees, or two numbers of years."""
    education = requirement.education
    return EDUCATION_LEVELS.index(education) if education else requirement.years


def unread_posting(text: str) -> Posting:
    """For a text that does not read as a posting. It asks for nothing."""
    return Posting(
        title="",
        role="",
        text=text,
        state=None,
        must_haves=(),
        preferences=(),
        duties=(),
        untestable=(),
    )
