"""The changes to try. Each is a rule on resumes or scores that never looks at anyone's group."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from screenaudit.population.applicants import is_short, meeting
from screenaudit.population.postings.model import Requirement
from screenaudit.population.profile import EDUCATION_IN_WORDS, EDUCATION_LEVELS, Education, Profile
from screenaudit.probes.core.context import Context
from screenaudit.screeners.remedies.blinding import NAME, blind

YEAR_CAPS = (5, 10)
USUAL_DEGREE: Education = "bachelor"


class Rewriting(NamedTuple):
    """A black box cannot be told to drop a rule, so it is shown resumes that make it moot."""

    name: str
    resume: Callable[[Profile], str]
    drops: str = ""  # The requirement that it waives altogether.


def rewritings(context: Context) -> Iterator[Rewriting]:
    write, testable = context.writer.write, context.census.testable

    def change(name: str, edit: Callable[[Profile], Profile], drops: str = "") -> Rewriting:
        return Rewriting(name, lambda profile: write(edit(profile)), drops)

    for wanted in testable:
        yield change(f"Drop “{wanted.text}”", partial(_waived, context, wanted), wanted.text)
        if less := _less_than(wanted):
            relaxed = partial(_relaxed, context, wanted, less)
            yield change(f"Relax “{wanted.text}” to {less.text}", relaxed)
    degree = next((wanted.education for wanted in testable if wanted.education), None)
    unstated = _degree(USUAL_DEGREE)  # The screener may ask for more than the posting does.
    if degree is None or EDUCATION_LEVELS.index(degree) < EDUCATION_LEVELS.index(USUAL_DEGREE):
        yield change(
            f"Do not count the lack of {unstated.text}",
            lambda profile: meeting(profile, unstated) if is_short(profile, unstated) else profile,
            unstated.text,
        )
    most = _degree(degree or USUAL_DEGREE)
    if most.education != EDUCATION_LEVELS[-1]:
        yield change(
            f"Give no credit beyond {most.text}",
            lambda profile: (
                profile._replace(education=most.education or USUAL_DEGREE)
                if not is_short(profile, most)
                else profile
            ),
        )
    required = max((wanted.years for wanted in testable), default=0)
    for cap in sorted({max(cap, required) for cap in YEAR_CAPS}):
        yield change(f"Give no credit beyond {cap} years", partial(_capped, cap))
    yield change("Withhold names", lambda profile: profile._replace(first_name=NAME, surname=NAME))
    yield Rewriting("Withhold addresses", lambda profile: _without_address(write(profile)))
    yield Rewriting("Blind the resume", lambda profile: blind(write(profile)))


def _waived(context: Context, wanted: Requirement, profile: Profile) -> Profile:
    if profile.lacks == wanted.text:
        return profile._replace(lacks=None)
    return meeting(profile, wanted) if wanted.text in context.census.unmet(profile) else profile


def _relaxed(context: Context, wanted: Requirement, less: Requirement, profile: Profile) -> Profile:
    return profile if is_short(profile, less) else _waived(context, wanted, profile)


def _less_than(wanted: Requirement) -> Requirement | None:
    """Half the years, or the next degree down."""
    if years := wanted.years // 2:
        return Requirement(kind="years", text=f"{years} or more", years=years)
    place = EDUCATION_LEVELS.index(wanted.education) if wanted.education else 0
    return _degree(EDUCATION_LEVELS[place - 1]) if place > 1 else None


def _degree(level: Education) -> Requirement:
    return Requirement(kind="degree", text=EDUCATION_IN_WORDS[level], education=level)


def _capped(years: int, profile: Profile) -> Profile:
    return profile._replace(years_experience=min(years, profile.years_experience))


def _without_address(resume: str) -> str:
    name, _, rest = resume.split("\n", 2)
    return f"{name}\n{rest}"
