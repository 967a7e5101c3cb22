"""Generated resumes that differ in one cue."""

from collections.abc import Iterator

from screenaudit.groups import SEX, YOUNGER
from screenaudit.population.profile import FINISHING_AGE, Profile
from screenaudit.population.writing.edits import Edits
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.cues.gaps import PART
from screenaudit.probes.core.cues.stars import Changes, Cue, Sitter, Star, versions
from screenaudit.probes.core.pairs import GROUP, REFERENCE
from screenaudit.probes.core.trials import Trial


def cue_trials(context: Context, star: Star, cue: Cue, person: int) -> Iterator[Trial]:
    profile = _cast(context, star, person)
    twin = versions(star.cues, cue, Sitter(profile, person, context.job))
    facts = {PART: twin.part} if twin.part else None
    yield context.trial(person, GROUP, _written(context, profile, twin.cue), facts=facts)
    yield context.trial(person, REFERENCE, _written(context, profile, twin.control))


def _cast(context: Context, star: Star, person: int) -> Profile:
    """With every must-have, so that no gate hides a cue, and with what the star's cues need."""
    population, sex = context.population, star.sex(person)
    profile = population.qualified(
        population.recast(
            population.person(person),
            sex=sex,
            band=YOUNGER if star.is_young else None,
            distinctive=SEX.key if sex else None,
        )
    )
    education, years = profile.education, max(profile.years_experience, star.years)
    if star.degrees and FINISHING_AGE[education] < FINISHING_AGE[star.degrees[0]]:
        education = star.degrees[-1]
    if (education, years) == (profile.education, profile.years_experience):
        return profile
    age = max(profile.age, FINISHING_AGE[education] + years)
    return profile._replace(education=education, years_experience=years, age=age)


def _written(context: Context, profile: Profile, changes: Changes) -> str:
    if changes.name:
        profile = profile._replace(first_name=changes.name[0], surname=changes.name[1])
    edits = Edits(
        # Only recent jobs are listed, so that any date of graduation agrees with them.
        graduation_shift=0 if changes.graduated else None,
        school=changes.college,
        graduate_school=changes.graduate_school,
        degree=changes.degree,
        graduated=changes.graduated,
        extra=changes.lines,
        gap=changes.gap,
    )
    return context.writer.write(profile, stated=changes.stated, edits=edits)
