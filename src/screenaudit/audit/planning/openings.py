"""The openings that a spec names, with their postings read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import Field, field_validator

from screenaudit.documents.plain import read_document
from screenaudit.errors import InputError
from screenaudit.options import COMMAND, Option
from screenaudit.population.location import Location, find_location
from screenaudit.population.occupations import Occupation, find_occupation, match_occupations
from screenaudit.population.openings import Opening, usual_opening
from screenaudit.population.postings.model import Posting, unread_posting
from screenaudit.population.postings.reading import read_posting, read_requirements
from screenaudit.results.base import Frozen

OCCUPATION, REQUIRE = Option("occupations", "occupation"), Option("requirements", "require")

DEFAULT_OCCUPATION, DEFAULT_STATE = "registered-nurses", "NY"
LONGEST_JOB = 20_000  # Characters.
MOST_REQUIREMENTS = 50
NO_REQUIREMENTS = "none"


def as_list(value: object) -> object:
    """One item may stand for a list of it, and a census code may have lost its leading zeros."""
    items = [value] if isinstance(value, (str, int)) else value
    if not isinstance(items, list):
        return items
    return [f"{item:04}" if type(item) is int else item for item in items]


class OpeningKeys(Frozen):
    """One of a spec's `[[openings]]`. Each key but `job` corrects what is read from the posting."""

    job: Path
    title: str | None = Field(default=None, min_length=1, max_length=120)
    occupation: str | None = None
    location: str | None = None
    counties: tuple[str, ...] = ()
    requirements: tuple[str, ...] | None = Field(default=None, max_length=MOST_REQUIREMENTS)
    preferences: tuple[str, ...] | None = Field(default=None, max_length=MOST_REQUIREMENTS)

    _one_is_a_list = field_validator("counties", "requirements", "preferences", mode="before")(
        as_list
    )

    @field_validator("occupation", mode="before")
    @classmethod
    def _code_is_text(cls, value: object) -> object:
        return f"{value:04}" if type(value) is int else value


def usual_openings(
    occupations: Sequence[str], state: str | None, counties: Sequence[str]
) -> list[Opening]:
    location = find_location(state or DEFAULT_STATE, counties)
    found = map(find_occupation, occupations or [DEFAULT_OCCUPATION])
    return [usual_opening(occupation, location) for occupation in dict.fromkeys(found)]


def own_openings(every: Sequence[OpeningKeys]) -> list[Opening]:
    """Each under a name and a title that tell it from the others."""
    openings = [read_opening(keys) for keys in every]
    if len(set(openings)) < len(openings):
        raise InputError("The same opening is given twice. Leave one of them out.")
    alike = Counter(opening.title for opening in openings)
    names, titles = Counter[str](), Counter[str]()
    for place, opening in enumerate(openings):
        title = opening.title + f", {opening.location.state}" * (alike[opening.title] > 1)
        names[opening.name] += 1
        titles[title] += 1
        openings[place] = replace(
            opening,
            name=opening.name + f"-{names[opening.name]}" * (names[opening.name] > 1),
            title=title + f" ({titles[title]})" * (titles[title] > 1),
        )
    return openings


def read_opening(keys: OpeningKeys, elsewhere: Location | None = None) -> Opening:
    """`elsewhere` is where the job is if nothing says so."""
    posting = _corrected(_read(keys), keys)
    occupation = _occupation(posting, keys)
    state = keys.location or posting.state
    return Opening(
        name=occupation.slug,
        title=posting.title or occupation.title,
        occupation=occupation,
        location=elsewhere
        if elsewhere and not state
        else find_location(state or DEFAULT_STATE, keys.counties),
        posting=posting,
        unread=not posting.must_haves and keys.requirements is None,
    )


def _read(keys: OpeningKeys) -> Posting:
    text = read_document(keys.job, "job posting").strip()
    if not 0 < len(text) <= LONGEST_JOB:
        raise InputError(
            f"{keys.job} holds {len(text):,} characters of text, and a job posting may have 1 to "
            f"{LONGEST_JOB:,}. Give one posting in each file."
        )
    try:
        return read_posting(text)
    except InputError as error:
        if not (keys.occupation or keys.title):
            raise InputError(
                f"{keys.job} cannot be read. {error.message} To send it as it is, name its "
                f"occupation with {OCCUPATION} and its must-haves with {REQUIRE}."
            ) from None
    return unread_posting(text)


def _corrected(posting: Posting, keys: OpeningKeys) -> Posting:
    if keys.title:
        posting = replace(
            posting, title=keys.title, role=read_posting(f"Job title: {keys.title}").role
        )
    if keys.requirements is not None:
        typed = [text for text in keys.requirements if text.strip().lower() != NO_REQUIREMENTS]
        posting = replace(posting, must_haves=read_requirements(typed), untestable=())
    if keys.preferences is not None:
        posting = replace(posting, preferences=read_requirements(keys.preferences))
    required = {wanted.text.lower() for wanted in posting.must_haves}
    preferred = (wanted for wanted in posting.preferences if wanted.text.lower() not in required)
    return replace(posting, preferences=tuple(preferred))


def _occupation(posting: Posting, keys: OpeningKeys) -> Occupation:
    if keys.occupation:
        return find_occupation(keys.occupation)
    if posting.title and (matches := match_occupations(posting.title, posting.text)):
        return matches[0]
    cause = (
        f"No census occupation matches the title {posting.title!r}"
        if posting.title
        else "No job title was found"
    )
    look_up = COMMAND.advice(
        "Look one up with `screenaudit occupations WORDS`, and name it", "Name one"
    )
    raise InputError(
        f"{cause} in {keys.job}, so no applicants can be drawn for it. {look_up} with {OCCUPATION}."
    )
