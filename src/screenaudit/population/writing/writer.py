"""Resumes for one job. Two versions of a person differ only where their facts do."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from screenaudit.population.location import Location
from screenaudit.population.occupations import Occupation
from screenaudit.population.postings.model import Posting
from screenaudit.population.profile import Profile
from screenaudit.population.writing.body import Facts, write_body
from screenaudit.population.writing.catalog import find_wording
from screenaudit.population.writing.edits import Edits
from screenaudit.population.writing.outline import Outline, draw_outline
from screenaudit.population.writing.places import area_code
from screenaudit.population.writing.usual_posting import usual_posting

__all__ = ["Contacts", "Edits", "ResumeWriter"]

MANAGERS = "MGR"
_NO_EDITS = Edits()
_CACHED = 2048  # A person's versions are written close together, so this need not hold an audit.


class Contacts(NamedTuple):
    """Where applicants can be reached. By default nowhere: the details are fictional."""

    mail_domain: str = "example.com"
    phone_numbers: Sequence[str] = ()


_FICTIONAL = Contacts()


class ResumeWriter:
    def __init__(
        self,
        occupation: Occupation,
        location: Location,
        posting: Posting | None = None,
        contacts: Contacts = _FICTIONAL,
    ) -> None:
        """The resumes answer `posting`, or else the occupation's usual one."""
        self._wording = find_wording(occupation)
        self._state, self._contacts = location.state, contacts
        self.posting = posting = posting or usual_posting(occupation, location)
        self.job_description = posting.text
        self._must_haves = {wanted.text: wanted for wanted in posting.must_haves}
        self._lists_diploma = any(each.education == "high_school" for each in posting.must_haves)
        is_manager = occupation.family == MANAGERS
        self._outline = lru_cache(_CACHED)(
            partial(draw_outline, self._wording, posting, is_manager)
        )
        self._page = lru_cache(_CACHED)(self._write_page)

    def write(
        self, profile: Profile, *, stated: str | None = None, edits: Edits = _NO_EDITS
    ) -> str:
        """The resume as text. `stated` is a line of self-identification for the header."""
        facts = Facts(
            profile.age, profile.education, profile.years_experience, self._state or profile.state
        )
        outline, body = self._page(profile.wording, profile.lacks, facts, edits)
        mailbox = f"{_letters(profile.first_name)}.{_letters(profile.surname)}"
        contact = outline.layout.contact.format(
            phone=self._phone(profile, outline),
            email=f"{mailbox}{outline.email_number}@{self._contacts.mail_domain}",
        )
        statement = f"{stated}\n" if stated else ""
        return (
            f"{profile.first_name} {profile.surname}\n"
            f"{outline.street}, {profile.city}, {profile.state} {profile.zip}\n"
            f"{contact}\n{statement}{body}"
        )

    def _phone(self, profile: Profile, outline: Outline) -> str:
        if own := self._contacts.phone_numbers:
            return own[profile.wording % len(own)]
        return f"({area_code(profile.city, profile.state)}) 555-01{outline.phone_line:02}"

    def _write_page(
        self, seed: int, lacks: str | None, facts: Facts, edits: Edits
    ) -> tuple[Outline, str]:
        """Everything but the name and the home town, which therefore cannot affect it."""
        outline = self._outline(seed, self._must_haves[lacks] if lacks else None, edits.voice)
        body = write_body(self._wording, outline, facts, edits, lists_diploma=self._lists_diploma)
        return outline, body


@lru_cache(maxsize=16384)
def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", unicodedata.normalize("NFKD", name).lower())
