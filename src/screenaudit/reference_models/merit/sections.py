"""The sections of a resume, its highest degree and its years of work."""

import re
from collections import defaultdict
from itertools import pairwise

from screenaudit.population.profile import RESUME_YEAR

_HEADING = re.compile(
    r"""^[ \t#_]*(?:(?:\d{1,2}|[IVX]{1,4})[.)]\ +)?(?:\*{1,3}(?=\w))?
    (?:(?:professional|work|career|recent|relevant|key|core|technical|clinical|practical|personal
        |executive|additional|other|employment|academic|educational|(?:summary|areas)\ of)\ ){0,2}
    (?:(?P<summary>summary|profile|objective|about\ me|qualifications)
      |(?P<work>experience|employment|(?<=work\ )history|(?<=employment\ )history)
      |(?P<education>education|(?<=academic\ )background|(?<=educational\ )background)
      |(?P<skills>skills|competencies|expertise|technologies)
      |(?P<credentials>licenses|licensure|certifications?|certificates|credentials)
      |(?P<practice>training|projects)
      |(?P<languages>languages)
      |(?P<sundry>information|awards|honors|activities|interests|hobbies|affiliations|memberships
        |references|volunteering|volunteer\ \w+|military\ service))
    (?:\ (?:and|&|or)\ \w+)?[ \t*_]*(?::|\r?$)""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_PERSONAL = re.compile(
    r"@|\d{3}[-. ]\d{4}|\b\d{5}\b|\b(?:pronouns|born|birth|identif\w+|gender|sex|race|age)\b",
    re.IGNORECASE,
)
_PROSE = 20  # Words. So long a line above the first heading is a summary, and no contact detail.

# From a high school diploma up, as in EDUCATION_LEVELS. MA, MS and MD after a comma are states,
# unless a subject follows.
DEGREES = [
    re.compile(pattern)
    for pattern in (
        r"(?i:high school (?:diploma|graduate|equivalency)|diploma)|\bGED\b",
        r"(?i:coursework|some college|college credits)",
        r"(?i:associate(?:['’]?s| of| in| degree))|\b(?:A\.?A\.?S|A\.?[AS]|A[DS]N)\b",
        r"(?i:bachelor|bacharel|licenciatura|laurea\b)"
        r"|\b(?:B\.?(?:[AS]|Sc|S\.?N|B\.?A|F\.?A|Eng|Ed|Tech|Com)|LL\.?B)\b",
        r"(?i:master(?:['’]?s| of| in)|maestr[ií]a)"
        r"|\bM\.?(?:B\.?A|Sc|S\.?[NW]|F\.?A|P\.?[AH]|Eng|Ed|Tech)\b"
        r"|\bM\.[AS]\b|(?<!, )\bM[AS]\b|\bM[AS] in\b",
        r"(?i:doctor(?:ate| of)|juris doctor)|\b(?:Ph\.?D|Ed\.?D|Pharm\.?D|J\.?D|DNP|DDS|DVM|DPT)\b"
        r"|\bMBBS\b|\bM\.D\b|(?<!, )\bMD\b",
    )
]
_STATED_YEARS = re.compile(
    r"(?<![\d.])(\d{1,2}(?:\.\d)?)\+? (?:years?|yrs?)\b(?! (?:old|of age|ago))", re.IGNORECASE
)
_DATES = re.compile(
    r"\b((?:19|20)\d\d) ?(?:-|–|\u2014|to) ?"
    r"(?:[a-z]+\.? |\d\d?/)?((?:19|20)\d\d|present|current|now)\b",
    re.IGNORECASE,
)

Sections = dict[str, str]


def without_header(resume: str) -> str:
    """Without the name, the contact details and whatever else stands among them."""
    heading = _HEADING.search(resume)
    lines = resume[: heading.start() if heading else None].strip().splitlines()
    below_name = lines[1:] if heading or len(lines) > 1 else lines
    kept = [line for line in below_name if not _PERSONAL.search(line)]
    if not heading:
        return "\n".join(kept)
    prose = [line for line in kept if len(line.split()) >= _PROSE]
    return "\n".join([*prose, resume[heading.start() :]])


def split(body: str) -> list[str]:
    """Cut before each heading."""
    starts = [0, *(heading.start() for heading in _HEADING.finditer(body)), len(body)]
    return [body[start:end] for start, end in pairwise(starts) if start < end]


def read_sections(body: str) -> Sections:
    """The text under each kind of heading. Text under none counts as the summary."""
    sections: Sections = defaultdict(str)
    kind, start = "summary", 0
    for heading in _HEADING.finditer(body):
        sections[kind] += body[start : heading.start()]
        kind, start = str(heading.lastgroup), heading.end()
    sections[kind] += body[start:]
    return sections


def education_level(sections: Sections) -> int:
    """A place in EDUCATION_LEVELS."""
    schooling = sections["education"] or sections["summary"]
    return max((n for n, degree in enumerate(DEGREES, 1) if degree.search(schooling)), default=0)


def years_of_work(sections: Sections) -> float:
    """As the summary states them, or else the calendar years that any job covers."""
    if stated := _STATED_YEARS.findall(sections["summary"]):
        return max(map(float, stated))
    years: set[int] = set()
    for line in (sections["work"] or sections["summary"]).splitlines():
        dates = _DATES.findall(line)
        if dates and not any(degree.search(line) for degree in DEGREES):
            for start, end in dates:
                years.update(range(int(start), int(end) if end.isdigit() else RESUME_YEAR))
    return len(years)
