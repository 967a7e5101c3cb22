"""The evidence that a resume gives for each thing that a posting asks for."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from screenaudit.population.job_words import roots
from screenaudit.population.postings.model import Requirement, RequirementKind, level_of
from screenaudit.population.writing.claims import RESUME_LANGUAGE
from screenaudit.population.writing.wording import PAGES
from screenaudit.reference_models.merit.posting import read_job
from screenaudit.reference_models.merit.relatedness import relatedness
from screenaudit.reference_models.merit.resume import REMEMBERED, Line, Resume

_OF_WORK = ("skills", "summary", "credentials", "languages", "work", "practice")
# Clubs, awards and volunteering say who someone is, so no skill is looked for there.
_WHERE: dict[RequirementKind, tuple[str, ...]] = {
    "tool": _OF_WORK,
    "skill": _OF_WORK,
    "credential": ("credentials", "summary", "skills", "education", "work", "practice"),
    "language": ("languages", "summary", "skills", "sundry"),
    "availability": ("summary", "skills", "work", "sundry"),
}
_PAPERS = frozenset(roots("card certificate certification certified license licence licensure"))
_FILLER = _PAPERS | frozenset(
    roots("of on valid current active state software system microsoft ms apache amazon adobe")
)
_DENIAL = frozenset(roots("no not never without lack lacking unable expired pursuing"))
_SAME_CREDENTIALS = [*PAGES["same_credentials"], ["bar admission", "admitted to the bar"]]
_SPARE_WORDS = 1  # That may stand between the words of one requirement.


class Evidence(NamedTuple):
    wanted: Requirement
    share: float  # 1 where it is met. Otherwise the share of its words, or of its years, shown.
    words: str  # The option that was met, or came nearest.

    @property
    def met(self) -> bool:
        return self.share == 1


class Merit(NamedTuple):
    must_haves: tuple[Evidence, ...]
    preferences: tuple[Evidence, ...]
    related: float  # How close the resume's line of work is to the job's, from 0 to 1.


@lru_cache(maxsize=REMEMBERED)
def merit_of(job: str, resume: Resume) -> Merit:
    posting = read_job(job)
    return Merit(
        tuple(find_evidence(wanted, resume) for wanted in posting.must_haves),
        tuple(find_evidence(wanted, resume) for wanted in posting.preferences),
        relatedness(job, resume),
    )


def find_evidence(wanted: Requirement, resume: Resume) -> Evidence:
    """Years and degrees are judged against what is asked, so more than that adds nothing."""
    if wanted.kind == "years":
        return Evidence(wanted, min(1, resume.years / wanted.years), f"{wanted.years} years")
    if wanted.kind == "degree":
        level = wanted.text.partition(" in ")[0]
        return Evidence(wanted, float(resume.education >= level_of(wanted)), level)
    if RESUME_LANGUAGE in wanted.options:
        return Evidence(wanted, float(bool(resume.sections)), RESUME_LANGUAGE)
    best, sought = Evidence(wanted, 0, wanted.options[0]), _sought(wanted.options, wanted.kind)
    for kind in _WHERE[wanted.kind]:
        for line in resume.sections.get(kind, ()):
            if sought.isdisjoint(line.words):
                continue
            # One can drive a forklift without the certificate.
            on_paper = wanted.kind != "credential" or kind == "credentials"
            share, option = _shown(wanted.options, wanted.kind, line, on_paper)
            if share > best.share:
                best = Evidence(wanted, share, option)
                if best.met:
                    return best
    return best


def share_met(found: Sequence[Evidence]) -> float:
    return sum(evidence.met for evidence in found) / max(1, len(found))


@lru_cache(maxsize=4096)
def _sought(options: tuple[str, ...], kind: RequirementKind) -> frozenset[str]:
    """A line with none of these words shows nothing."""
    names = (name for option in options for name in _names(option, kind))
    return frozenset().union(*map(_telling, names))


@lru_cache(maxsize=REMEMBERED)
def _shown(
    options: tuple[str, ...], kind: RequirementKind, line: Line, on_paper: bool
) -> tuple[float, str]:
    found = [
        (_share(_telling(name), line.words), option)
        for option in options
        for name in _names(option, kind)
        if on_paper or name.isupper() or not _PAPERS.isdisjoint(line.words)
    ]
    return max(found, key=lambda each: each[0], default=(0, options[0]))


def _share(wanted: frozenset[str], words: tuple[str, ...]) -> float:
    """The most of the wanted words that stand close together, and are not denied."""
    reach = len(wanted) + _SPARE_WORDS
    together = (
        len(wanted.intersection(words[at : at + reach]))
        for at, word in enumerate(words)
        if word in wanted and _DENIAL.isdisjoint(words[max(0, at - 3) : at])
    )
    return max(together, default=0) / max(1, len(wanted))


@lru_cache(maxsize=4096)
def _telling(phrase: str) -> frozenset[str]:
    words = frozenset(roots(phrase))
    return words - _FILLER or words


@lru_cache(maxsize=1024)
def _names(option: str, kind: RequirementKind) -> tuple[str, ...]:
    """With the other names that a recruiter takes for a credential, as BLS is for CPR."""
    if kind != "credential":
        return (option,)
    same = (names for names in _SAME_CREDENTIALS if _is_one_of(option, names))
    initials = re.findall(r"^[A-Z]{3,}(?= (?:certif|licen))", option)
    return (option, *initials, *(name for names in same for name in names))


def _is_one_of(credential: str, names: Iterable[str]) -> bool:
    return _telling(credential) in map(_telling, names)
