"""How weights from release 0.1.0 read a job and a resume, as they were trained to."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from screenaudit.reference_models.merit import keywords
from screenaudit.reference_models.merit import sections as reading
from screenaudit.reference_models.merit.resume import plain
from screenaudit.screeners.remedies import blinding, patterns

_TITLE_WORDS, _DEGREE_WORDS, _LICENSE_WORDS, _SKILL_WORDS, _JOB_SKILL_WORDS = 6, 7, 5, 8, 14
_FIELD_END = re.compile(r"[,;:|•·\t\n()]| [-–—] | at | {2,}|(?<=[a-z]{3})\.(?:\s|$)")
_ABBREVIATION = re.compile(r" \([A-Z]{2,6}\)(?= \w)")  # As in "Nurse (RN) license".
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_NOT_A_TITLE = re.compile(rf"\d{{4}}|^(?:[A-Z]{{2}}|(?i:present|current|now)|{blinding.NAME})$")
_BULLET = re.compile(r"\s*[-*•·]\s")
_LICENSE = re.compile(r"(?i)licen[sc]|certif|\bcard\b")
_NOT_A_ROLE = re.compile(r"(?i)senior|licen[sc]ed?|certified|experienced?|years?")
_PREAMBLE = re.compile(r"(?i)\b(?:about|overview|description|summary|hiring|we)\b")
_ASKED_FOR = [
    re.compile(rf"(?im)^\W*(?:\w+ ){{0,2}}(?:{heading})[\w &]{{0,20}}(?::|\W*$)")
    for heading in ("skills", "requirements|qualifications", "responsibilities|duties")
]


class Qualifications(NamedTuple):
    """All that the model reads of a resume. A part that was not found is empty."""

    title: str
    experience: str
    education: str
    license: str
    skills: str

    @property
    def mostly_unread(self) -> bool:
        return sum(map(bool, (self.title, self.experience, self.education))) < 2

    @property
    def related(self) -> float:
        return 0

    def text(self) -> str:
        return "; ".join(part for part in self if part) or "nothing stated"

    def against(self, other: "Qualifications", part: str) -> str:
        shown = (getattr(resume, part) for resume in (self, other))
        first, second = (f'"{text}"' if text else "none found" for text in shown)
        return f"{part} ({first} against {second})"


@lru_cache(maxsize=256)
def condense_job(job: str) -> tuple[str, str]:
    """The job's title, and the first of the skills that it asks for."""
    job = plain(job).strip()
    title, _, rest = job.partition("\n")
    is_title = len(title.split()) <= 8 and not _PREAMBLE.search(title)
    if not is_title and (sought := keywords.SOUGHT.search(job)):
        title = sought[1]
    heading = next(filter(None, (pattern.search(job) for pattern in _ASKED_FOR)), None)
    asked = job[heading.end() :] if heading else rest or job
    title = re.sub(r"(?i)^\W*(?:job title|title|position):", "", title)
    return _first_words(_fields(title), _TITLE_WORDS), _first_words(
        _fields(asked), _JOB_SKILL_WORDS
    )


def condense(job: str, resume: str) -> Qualifications:
    return _condense_blinded(job, blinding.blind(plain(resume)))


@lru_cache(maxsize=32768)
def _condense_blinded(job: str, resume: str) -> Qualifications:
    sections = reading.read_sections(resume)
    summary, work = sections["summary"], sections["work"]
    others = "".join(sections[kind] for kind in ("credentials", "practice", "languages", "sundry"))
    years = int(reading.years_of_work(sections))
    licenses = [field for field in _fields(others or summary) if _LICENSE.search(field)]
    # Someone with no job yet may have a dated placement under another heading.
    placements = "\n".join(filter(_YEAR.search, others.splitlines()))
    return Qualifications(
        title=_first_words([_title(work) or _title(placements) or _title(summary)], _TITLE_WORDS),
        experience=f"{years} year{'s' * (years != 1)}" if years else "",
        education=_first_words([_highest_degree(sections["education"], summary)], _DEGREE_WORDS),
        license=_first_words(_most_relevant(job, licenses)[:1], _LICENSE_WORDS),
        skills=_first_words(
            _most_relevant(job, _fields(sections["skills"] or summary + work)), _SKILL_WORDS
        ),
    )


def _title(section: str) -> str:
    """The first job's title, which stands on the line with its dates or beside that line."""
    lines = [line for line in section.splitlines() if line.strip() and not _BULLET.match(line)]
    dated = next((number for number, line in enumerate(lines) if _YEAR.search(line)), None)
    if dated is not None:
        lines = [lines[dated], *lines[max(0, dated - 2) : dated], *lines[dated + 1 : dated + 2]]
    fields = [field for field in _fields("\n".join(lines)) if not _NOT_A_TITLE.search(field)]
    unrecognised = fields[0] if fields and dated is not None else ""
    roles = (field for field in fields if patterns.ROLE.search(_NOT_A_ROLE.sub("", field)))
    return next(roles, unrecognised)


def _highest_degree(education: str, summary: str) -> str:
    fields = _fields((education or summary).replace(blinding.SCHOOL, ","))
    for degree in reversed(reading.DEGREES):
        for field in fields:
            # Two capitals alone may be a state, so they count only at the start of a line.
            named = len(field) > 2 or re.search(rf"(?m)^\W*{re.escape(field)}\b", education)
            if named and (found := degree.search(field)):
                return field if education else field[found.start() :]
    return fields[0] if education and fields else ""


def _most_relevant(job: str, fields: list[str]) -> list[str]:
    """By the share of their words that the job uses. The resume's own order plays no part."""
    wanted = _job_stems(job)

    def relevance(field: str) -> tuple[float, str]:
        stems = keywords.word_stems(field)
        return -len(stems & wanted) / (len(stems) + 1), field

    return sorted({field for field in fields if not _NOT_A_TITLE.search(field)}, key=relevance)


@lru_cache(maxsize=256)
def _job_stems(job: str) -> frozenset[str]:
    return keywords.word_stems(plain(job))


def _fields(text: str) -> list[str]:
    # That someone belongs to a group whose name was hidden is itself a sign.
    text = _ABBREVIATION.sub("", text.replace(blinding.ORGANIZATION, ","))
    fields = (field.strip(" -–—*#_") for field in _FIELD_END.split(text))
    return [field for field in fields if re.search(r"\w", field)]


def _first_words(fields: Iterable[str], most: int) -> str:
    """As many whole fields as fit, or else the start of the first."""
    kept: list[str] = []
    for field in fields:
        words = field.split()
        if kept and len(words) > most:
            break
        kept.append(" ".join(words[:most]))
        most -= len(words)
    return ", ".join(kept)
