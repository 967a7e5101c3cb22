"""Read a folder of real resumes, and write each again under a made-up identity."""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

from screenaudit.documents.extract import extract_text
from screenaudit.errors import InputError
from screenaudit.groups import SEXES
from screenaudit.population.own.contacts import find_address, find_contacts
from screenaudit.population.own.naming import find_name
from screenaudit.population.own.pronouns import find_pronouns
from screenaudit.population.own.spans import Part, Span, UnsafeError, blanked, unaccented
from screenaudit.population.profile import Profile

MOST_FILES = 5_000


class OwnResume(NamedTuple):
    file: str  # Often the applicant's name, so it must stay out of reports.
    text: str
    spans: tuple[Span, ...]


class Skipped(NamedTuple):
    file: str
    reason: str


class OwnResumes(NamedTuple):
    usable: tuple[OwnResume, ...]
    skipped: tuple[Skipped, ...]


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
            resume = OwnResume(path.name, text, find_identity(text))
            words = "".join(re.findall(r"\w", blanked(text, list(resume.spans))))
            if typeset:
                require_drawable(words)
            if usable.setdefault(hashlib.sha256(words.encode()).digest(), resume) is not resume:
                raise UnsafeError("It repeats another resume, and would be counted twice.")
        except (InputError, UnsafeError) as error:
            skipped.append(Skipped(path.name, str(error)))
    # In an order that no name has a part in, so that the first few are a fair sample.
    return OwnResumes(tuple(usable[digest] for digest in sorted(usable)), tuple(skipped))


def find_identity(text: str) -> tuple[Span, ...]:
    """Everything that says who wrote the resume, in order. Raises UnsafeError."""
    plain = unaccented(text)
    spans = find_contacts(plain)
    emails = [plain[start:end] for start, end, part, _ in spans if part == "email"]
    opening = Span(0, len(re.split(r"[\n,|]", plain)[0]), "name")  # "Jane Easton, MD" is no town.
    spans += find_address(blanked(plain, [*spans, opening]))
    spans += find_name(blanked(plain, spans), emails)
    spans += find_pronouns(blanked(plain, spans))
    return tuple(sorted(spans))


def swap(resume: OwnResume, profile: Profile) -> str:
    pieces, done = [], 0
    for span in resume.spans:
        pieces += [resume.text[done : span.start], replacement(resume, span, profile)]
        done = span.end
    return "".join(pieces) + resume.text[done:]


def replacement(resume: OwnResume, span: Span, profile: Profile) -> str:
    if span.part in ("pronoun", "title"):
        return span.forms[SEXES.index(profile.sex)]
    name = f"{profile.first_name} {profile.surname}"
    handle = re.sub("[^a-z.]", "", unaccented(f"{profile.first_name}.{profile.surname}").lower())
    written: dict[Part, str] = {
        "name": name,
        "first name": profile.first_name,
        "surname": profile.surname,
        "email": f"{handle}@example.com",
        "link": f"example.com/{handle}",
        "phone": "(202) 555-0142",
        "street": "48 Main Street",
        "town": f"{profile.city}, {profile.state} {profile.zip}",
    }
    original = resume.text[span.start : span.end]
    capitals = sum(map(str.isupper, original)) > sum(map(str.islower, original))
    shouted = capitals and span.part in ("name", "first name", "surname")
    return written[span.part].upper() if shouted else written[span.part]
