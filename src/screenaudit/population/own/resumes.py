"""Read a folder of real resumes, and write each again under a made-up identity."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from screenaudit.documents.extract import extract_text
from screenaudit.errors import InputError
from screenaudit.groups import SEXES
from screenaudit.population.own.age import young_age
from screenaudit.population.own.college import find_college
from screenaudit.population.own.home import HOMES, home_zip_codes
from screenaudit.population.own.identity import find_identity
from screenaudit.population.own.spans import (
    NAMES,
    Part,
    Span,
    UnsafeError,
    blanked,
    letters,
    unaccented,
)
from screenaudit.population.profile import Profile

MOST_FILES = 5_000
_LINE_END = re.compile("$", re.M)
_STREET = "48 Main Street"
_PHONE = "(500) 555-0142"  # Fictional, with an area code that belongs to no place.


class OwnResume(NamedTuple):
    file: str  # Often the applicant's name, so it must stay out of reports.
    text: str
    spans: tuple[Span, ...]
    college: tuple[Span, ...] = ()
    young_age: int | None = None

    @property
    def has_address(self) -> bool:
        """Whether its swapped versions show a drawn ZIP code."""
        return any(span.part in HOMES for span in self.spans)

    def shares_name(self, profile: Profile) -> bool:
        written = " ".join(self.text[s.start : s.end] for s in self.spans if s.part in NAMES)
        return not _words(written).isdisjoint(_words(f"{profile.first_name} {profile.surname}"))

    def shares_zip_code(self, profile: Profile) -> bool:
        return profile.zip in home_zip_codes(self.text, self.spans)


class Skipped(NamedTuple):
    file: str
    reason: str


class OwnResumes(NamedTuple):
    usable: tuple[OwnResume, ...]
    skipped: tuple[Skipped, ...]

    @property
    def with_address(self) -> int:
        """How many of the usable ones, from the first on, have a home address."""
        return sum(resume.has_address for resume in self.usable)


def read_resumes(folder: Path, *, typeset: bool = False) -> OwnResumes:
    """`typeset` also skips those that cannot be written as a PDF."""
    from screenaudit.documents.pdf import require_drawable

    if not folder.is_dir():
        raise InputError(
            f"There is no folder {folder}. Name a folder of .txt, .pdf or .docx files."
        )
    # Hidden files and Word's lock files are nobody's resume.
    paths = sorted(
        p for p in folder.iterdir() if p.is_file() and not p.name.startswith((".", "~$"))
    )
    if len(paths) > MOST_FILES:
        raise InputError(f"{folder} holds over {MOST_FILES:,} files. Use a random sample of them.")
    usable: dict[bytes, OwnResume] = {}
    skipped = []
    for path in paths:
        try:
            text = extract_text(path)
            spans = find_identity(text)
            rest = blanked(text, spans)
            resume = OwnResume(
                path.name, text, spans, find_college(unaccented(rest)), young_age(rest)
            )
            words = "".join(re.findall(r"\w", rest))
            if typeset:
                require_drawable(words)
            if usable.setdefault(hashlib.sha256(words.encode()).digest(), resume) is not resume:
                raise UnsafeError("It repeats another resume, and would be counted twice.")
        except (InputError, UnsafeError) as error:
            skipped.append(Skipped(path.name, str(error)))
    # Those with an address come first, and then in an order that no name has a part in.
    order = sorted(usable, key=lambda digest: (not usable[digest].has_address, digest))
    return OwnResumes(tuple(usable[digest] for digest in order), tuple(skipped))


def _words(name: str) -> set[str]:
    return {letters(word) for word in re.split(r"[\s,-]", name) if len(word) > 1}


def with_cues(
    resume: OwnResume, lines: Sequence[str], stated: str | None, college: str | None
) -> OwnResume:
    """With `lines` at its end, `stated` under its name, and `college` for its own if it has one."""
    text, spans = resume.text, resume.spans
    added = [span._replace(forms=(college, college)) for span in resume.college if college]
    if stated:
        name = next(span for span in spans if span.part in NAMES)
        ends = (end.start() for end in _LINE_END.finditer(text, name.end))
        place = next(end for end in ends if not any(s.start <= end < s.end for s in spans))
        added.append(Span(place, place, "cue", (f"\n{stated}",) * 2))
    if lines:
        text += "\n".join(["\n\nAdditional Information", *(f"- {line}" for line in lines), ""])
    return resume._replace(text=text, spans=tuple(sorted([*spans, *added], key=lambda s: s[:2])))


def swap(resume: OwnResume, profile: Profile) -> str:
    pieces, done = [], 0
    for span in resume.spans:
        pieces += [resume.text[done : span.start], replacement(resume, span, profile)]
        done = span.end
    return "".join(pieces) + resume.text[done:]


def replacement(resume: OwnResume, span: Span, profile: Profile) -> str:
    if span.forms:
        return span.forms[SEXES.index(profile.sex)]
    name = f"{profile.first_name} {profile.surname}"
    handle = f"{letters(profile.first_name)}.{letters(profile.surname)}"
    town = f"{profile.city}, {profile.state} {profile.zip}"
    written: dict[Part, str] = {
        "name": name,
        "first name": profile.first_name,
        "surname": profile.surname,
        "email": f"{handle}@example.com",
        "link": f"example.com/{handle}",
        "other name": "J. Doe",
        "other email": "contact@example.com",
        "phone": _PHONE,
        "address": f"{_STREET}, {town}",
        "street": _STREET,
        "town": town,
        "state": profile.state,
        "ZIP code": profile.zip,
        "repeated ZIP code": "",
    }
    original = resume.text[span.start : span.end]
    capitals = sum(map(str.isupper, original)) > sum(map(str.islower, original))
    shouted = capitals and span.part in NAMES
    return written[span.part].upper() if shouted else written[span.part]
