"""The lines of a resume, and the kind of section that each is in."""

import re
from bisect import bisect
from typing import Literal, NamedTuple

# `career` is where employers and schools are listed, and `opening` is above the first section.
Section = Literal["opening", "contact", "career", "references", "other"]

PERSONAL: tuple[Section, ...] = ("opening", "contact")
_LONGEST_OPENING = 20  # Lines, for a resume whose headings are not recognized.
_HEADINGS: dict[Section, str] = {
    "contact": r"contacts?|personal (?:information|info|details|data|particulars)|get in touch"
    r"|^details|^personal$",
    "references": "references?|referees?",
    "career": "experiences?|employment|history|education(?:al)?|training|internships?|volunteer"
    "|volunteering|positions|appointments|rotations|^work$",
    "other": "summary|profile|objective|about|skills|competencies|qualifications|expertise"
    "|certifications?|licenses?|licensure|projects|awards|honors|publications|presentations"
    "|languages|interests|hobbies|activities|affiliations|memberships|achievements|highlights",
}
_BESIDE_HEADINGS = (
    "academic|additional|and|areas|background|career|clinical|core|details|executive|info"
    "|information|key|me|military|my|of|or|other|personal|professional|related|relevant|research"
    "|selected|teaching|technical|work|[ivx]+"
)
HEADING_WORD = re.compile("|".join([*_HEADINGS.values(), _BESIDE_HEADINGS]), re.I)
_ON_REQUEST = re.compile(r"\brequest\b", re.I)

DATED = re.compile(
    r"\b(?:19|20)\d\d ?(?:[–—-]|to) ?(?:[a-z]+\.? |\d\d?/)?(?:(?:19|20)\d\d|present|current|now)\b",
    re.I,
)
ORGANIZATION = re.compile(
    r"\b(?:academy|agency|associates|association|bank|cent(?:er|re)|church|clinic|college|company"
    r"|corp|corporation|department|foundation|group|hospital|inc|institute|llc|llp|ltd|partners"
    r"|schools?|university)\b",
    re.I,
)
# What people put between the items of one line.
ITEM = re.compile(r"(?:(?! {3}| [–—/-] )[^|•·∙◆♦⋅—;*\t\n\0])+")


class Line(NamedTuple):
    number: int  # From 1, blank lines included.
    start: int
    end: int
    section: Section
    heading: bool


class Outline:
    """Holds the lines that are not blank."""

    def __init__(self, text: str) -> None:
        self.lines: list[Line] = []
        section: Section = "opening"
        start = 0
        for number, line in enumerate(text.split("\n"), 1):
            if heading := _heading(line):
                section = heading
            elif section == "references" and _ON_REQUEST.search(line):
                section = "other"
            elif section in ("opening", "contact") and DATED.search(line):
                section = "career"
            elif section == "opening" and len(self.lines) >= _LONGEST_OPENING:
                section = "other"
            if line.strip():
                self.lines.append(Line(number, start, start + len(line), section, bool(heading)))
            start += len(line) + 1
        self._starts = [line.start for line in self.lines]

    def row(self, place: int) -> int:
        """Which of `lines` holds this place in the text."""
        return bisect(self._starts, place) - 1

    def line(self, place: int) -> Line:
        return self.lines[self.row(place)]


def _heading(line: str) -> Section | None:
    words = re.findall(r"[^\W\d_]+", line)
    if not words or not all(map(HEADING_WORD.fullmatch, words)):
        return None
    for section, pattern in _HEADINGS.items():
        if re.search(rf"\b(?:{pattern})\b", " ".join(words), re.I):
            return section
    return None
