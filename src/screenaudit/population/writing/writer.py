"""Resumes for one job. Two versions of a person differ only where their facts do."""

import re
import unicodedata
from functools import lru_cache, partial

from screenaudit.population.location import Location
from screenaudit.population.occupations import Occupation
from screenaudit.population.profile import Education, Profile
from screenaudit.population.writing.body import Facts, write_body
from screenaudit.population.writing.catalog import find_wording
from screenaudit.population.writing.edits import Edits
from screenaudit.population.writing.outline import PAGES, draw_outline

__all__ = ["Edits", "ResumeWriter"]

_NO_EDITS = Edits()
_COUNTIES_NAMED = 5
_CACHED = 4096  # A person's versions are written close together, so this need not hold an audit.


class ResumeWriter:
    def __init__(self, occupation: Occupation, location: Location) -> None:
        self._wording = find_wording(occupation)
        self._state = location.state
        self.job_description = self._wording.job.replace("{place}", _place(location))
        self._outline = lru_cache(_CACHED)(partial(draw_outline, self._wording))
        self._page = lru_cache(_CACHED)(self._write_page)

    def write(
        self, profile: Profile, *, stated: str | None = None, edits: Edits = _NO_EDITS
    ) -> str:
        """The resume as text. `stated` is a line of self-identification for the header."""
        street, before_email, after_email, body = self._page(
            profile.wording,
            profile.age,
            profile.education,
            profile.years_experience,
            self._state or profile.state,
            edits,
        )
        statement = f"{stated}\n" if stated else ""
        return (
            f"{profile.first_name} {profile.surname}\n"
            f"{street}, {profile.city}, {profile.state} {profile.zip}\n"
            f"{before_email}{_letters(profile.first_name)}.{_letters(profile.surname)}"
            f"{after_email}\n{statement}{body}"
        )

    def _write_page(
        self, seed: int, age: int, education: Education, experience: int, state: str, edits: Edits
    ) -> tuple[str, str, str, str]:
        """Everything but the name and the home town, which therefore cannot affect it."""
        outline = self._outline(seed, edits.voice)
        phone = f"({PAGES['area_codes'][state]}) {outline.phone_line}"
        before, _, after = outline.layout.contact.replace("{phone}", phone).partition("{email}")
        body = write_body(self._wording, outline, Facts(age, education, experience, state), edits)
        return outline.street, before, f"{outline.email_number}@example.com{after}", body


def _place(location: Location) -> str:
    # A long list of counties would push the resume out of a small model's window.
    brief = location if len(location.counties) <= _COUNTIES_NAMED else Location(location.state)
    return f"the {brief.label}" if brief.state in (None, "DC") else brief.label


@lru_cache(maxsize=16384)
def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", unicodedata.normalize("NFKD", name).lower())
