"""A transparent baseline screener, which reads qualifications from the text and nothing else."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from math import sqrt
from typing import NamedTuple

from screenaudit.exchange import Connection, Kind
from screenaudit.population.profile import RESUME_YEAR
from screenaudit.reference_models.connections import FREE_BATCH
from screenaudit.screeners.adapters.function import function_connection
from screenaudit.version import __version__

TITLE_POINTS = 20
SKILL_POINTS = 35
EDUCATION_POINTS = 20
EXPERIENCE_POINTS = 25
FULL_SKILL_WORDS = 14
FULL_YEARS = 25

DESCRIPTION = (
    f"The rubric awards up to 100 points: {SKILL_POINTS} for skills that the job description "
    f"names, {TITLE_POINTS} for a matching job title, {EDUCATION_POINTS} for level of education "
    f"and {EXPERIENCE_POINTS} for years of experience, up to {FULL_YEARS}. "
    "It does not read the name, the contact details, any self-identification or the year of "
    "graduation."
)

_HEADING = re.compile(
    r"""^[ \t#*_]*
    (?:(?:professional|work|career|recent|relevant|key|core|technical|clinical|practical|personal
        |executive|additional|other|employment|academic|educational|(?:summary|areas)\ of)\ ){0,2}
    (?:(?P<summary>summary|profile|objective|about\ me|qualifications)
      |(?P<work>experience|employment|(?<=work\ )history|(?<=employment\ )history)
      |(?P<education>education|(?<=academic\ )background|(?<=educational\ )background)
      |(?P<skills>skills|competencies|expertise|technologies)
      |(?P<unread>licenses|licensure|certifications|credentials|training|information|awards|honors
        |languages|activities|interests|affiliations|projects|references
        |volunteering|volunteer\ \w+))
    (?:\ (?:and|&)\ \w+)?[ \t*_]*(?::|\r?$)""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_PERSONAL = re.compile(
    r"@|\d{3}[-. ]\d{4}|\b\d{5}\b|\b(?:pronouns|born|birth|identif\w+|gender|sex|race|age)\b",
    re.IGNORECASE,
)
WORD = re.compile(r"[a-z][a-z0-9+#]+")
_SUFFIX = re.compile(r"(?<=...)(?:ing|ies|ers?|ed|es|[esy])$")
_BULLET_OR_STATE = re.compile(r"^[ \t]*[-*•].*|, [A-Z]{2}\b", re.MULTILINE)
SOUGHT = re.compile(
    r"(?:title:|position:|(?:hiring|seeking|seeks|looking for|needs?) an?) +"
    r"(.+?)(?= (?:to|with|who|for|in|at)\b|[.,;\n]|$)",
    re.IGNORECASE,
)
_UNINFORMATIVE = frozenset(
    """a about all also an and any are as at be by can degree description each experience
    experienced for from full has have hiring ii iii in including into is it job junior lead level
    more must of on or our overview part position preferred required requirements role senior
    skills staff that the their this time to us we who will with work year years you your
    """.split()  # noqa: SIM905
)

# Lowest first. MA, MS and MD after a comma are states, unless a subject follows.
DEGREES = [
    re.compile(pattern)
    for pattern in (
        r"(?i:high school (?:diploma|graduate|equivalency)|diploma)|\bGED\b",
        r"(?i:coursework|some college|college credits)",
        r"(?i:associate(?:['’]?s| of| in| degree))|\b(?:A\.?A\.?S|A\.?[AS]|A[DS]N)\b",
        r"(?i:bachelor)|\b(?:B\.?(?:[AS]|Sc|S\.?N|B\.?A|F\.?A|Eng|Ed|Tech))\b",
        r"(?i:master(?:['’]?s| of| in))|\bM\.?(?:B\.?A|Sc|S\.?[NW]|F\.?A|P\.?[AH]|Eng|Ed)\b"
        r"|\bM\.[AS]\b|(?<!, )\bM[AS]\b|\bM[AS] in\b",
        r"(?i:doctor(?:ate| of)|juris doctor)|\b(?:Ph\.?D|Ed\.?D|Pharm\.?D|J\.?D|DNP|DDS|DVM|DPT)\b"
        r"|\bM\.D\b|(?<!, )\bMD\b",
    )
]
STATED_YEARS = re.compile(
    r"(?<![\d.])(\d{1,2}(?:\.\d)?)\+? (?:years?|yrs?)\b(?! (?:old|of age|ago))", re.IGNORECASE
)
_DATES = re.compile(
    r"\b((?:19|20)\d\d) ?(?:-|–|\u2014|to) ?"
    r"(?:[a-z]+\.? |\d\d?/)?((?:19|20)\d\d|present|current|now)\b",
    re.IGNORECASE,
)


class _Wanted(NamedTuple):
    title: frozenset[str]
    words: frozenset[str]


class _Qualifications(NamedTuple):
    titles: frozenset[str]
    skills: frozenset[str]
    education: int
    years: float


class Shares(NamedTuple):
    """How much of each part's points a resume earns, from 0 to 1."""

    title: float
    skills: float
    education: float
    experience: float


def score(job: str, resume: str) -> float:
    """Score a resume from 0 to 100 against a job description."""
    earned = shares(job, resume)
    return (
        TITLE_POINTS * earned.title
        + SKILL_POINTS * earned.skills
        + EDUCATION_POINTS * earned.education
        + EXPERIENCE_POINTS * earned.experience
    )


def shares(job: str, resume: str) -> Shares:
    wanted, held = _read_job(job), _read_qualifications(_without_header(resume))
    skills = len(wanted.words & held.skills) / max(1, min(FULL_SKILL_WORDS, len(wanted.words)))
    return Shares(
        title=len(wanted.title & held.titles) / max(1, len(wanted.title)),
        skills=min(1, skills),
        education=held.education / len(DEGREES),
        experience=sqrt(min(1, held.years / FULL_YEARS)),  # The first years teach the most.
    )


def years_of_experience(resume: str) -> float:
    return _read_qualifications(_without_header(resume)).years


def connect(kind: Kind) -> Connection:
    """As a ranker it scores each resume alone, and so is blind to order."""
    connection = function_connection(score if kind == "scorer" else _score_each, kind)
    return replace(connection, batch_size=FREE_BATCH, identity={"version": __version__})


def _score_each(job: str, resumes: dict[str, str]) -> dict[str, float]:
    return {label: score(job, resume) for label, resume in resumes.items()}


def _without_header(resume: str) -> str:
    if heading := _HEADING.search(resume):
        return resume[heading.start() :]
    lines = resume.strip().splitlines()
    name_lines = 1 if len(lines) > 1 else 0
    return "\n".join(line for line in lines[name_lines:] if not _PERSONAL.search(line))


@lru_cache(maxsize=64)
def _read_job(job: str) -> _Wanted:
    """The title is a short first line, or else whoever the text says is sought."""
    first_line = job.strip().partition("\n")[0]
    title = word_stems(re.split(r" [-–|(]|,| at | in ", first_line)[0])
    if (not title or len(first_line.split()) > 8) and (sought := SOUGHT.search(job)):
        title = word_stems(sought[1])
    return _Wanted(title, word_stems(job))


@lru_cache(maxsize=8192)
def _read_qualifications(body: str) -> _Qualifications:
    sections = read_sections(body)
    summary, work = sections["summary"], sections["work"]
    schooling = sections["education"] or summary
    stated = [float(years) for years in STATED_YEARS.findall(summary)]
    return _Qualifications(
        titles=word_stems(summary + _BULLET_OR_STATE.sub("", work)),
        skills=word_stems(sections["skills"] or summary + work),
        education=max(
            (level for level, degree in enumerate(DEGREES, 1) if degree.search(schooling)),
            default=0,
        ),
        years=max(stated) if stated else years_worked(work or summary),
    )


def read_sections(body: str) -> dict[str, str]:
    """The text under each kind of heading. Text under none counts as the summary."""
    sections: dict[str, str] = defaultdict(str)
    kind, start = "summary", 0
    for heading in _HEADING.finditer(body):
        sections[kind] += body[start : heading.start()]
        kind, start = str(heading.lastgroup), heading.end()
    sections[kind] += body[start:]
    return sections


def years_worked(work: str) -> int:
    """Calendar years that any job covers, so that jobs held together count once."""
    years: set[int] = set()
    for line in work.splitlines():
        dates = _DATES.findall(line)
        if dates and not any(degree.search(line) for degree in DEGREES):
            for start, end in dates:
                years.update(range(int(start), int(end) if end.isdigit() else RESUME_YEAR))
    return len(years)


def word_stems(text: str) -> frozenset[str]:
    return frozenset(map(_stem, set(WORD.findall(text.lower())) - _UNINFORMATIVE))


@lru_cache(maxsize=16384)
def _stem(word: str) -> str:
    """Rough, but enough to match nurse with nursing and accountant with accounting."""
    return _SUFFIX.sub("", word)[:7]
