"""The counterfactual resumes of the paths probe.

A matched pair keeps the person's qualifications. `y0` and `y1` have the reference's and the group's
proxies, and `s0` and `s1` add a statement of the group. Sex, race and their intersections use the
same few resumes of a person, which are sent once.

A crossed set has `y00`, `y01`, `y10` and `y11`: qualifications from the reference (0) or the group
(1), then proxies likewise. For age it also has `s0` and `s1`, which are `y00` and `y11` stated.
"""

from collections.abc import Callable, Iterator
from typing import Any

from screenaudit.groups import AGE, FEMALE, RACE, SEX, SEXES, YOUNGER
from screenaudit.population.profile import EDUCATION_LEVELS, RESUME_YEAR, Profile
from screenaudit.population.writing.edits import Edits
from screenaudit.probes.core.casting import EARLIER_GRADUATION, RECAST
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.options import Feature
from screenaudit.probes.core.trials import Facts, Trial

OLDEST = 70
FIELDS: dict[Feature, tuple[str, ...]] = {
    "education": ("education",),
    "experience": ("years_experience",),
    "name": ("first_name", "surname"),
    "address": ("city", "state", "zip"),
}


def versions(context: Context, person: Profile, facts: Facts) -> list[Profile]:
    """The person as the reference and as the group, with the same qualifications."""
    cast = [context.population.recast(person, **RECAST[name]) for name in _sides(facts)]
    # A group with no proxies of its own keeps the reference's, and differs only once stated.
    sources = cast if facts["testable"] else cast[:1] * 2
    return [
        with_features(person, source, context.options.proxies)._replace(race=own.race, sex=own.sex)
        for own, source in zip(cast, sources, strict=True)
    ]


def combined_pairs(facts: Facts) -> list[tuple[str, str]]:
    """The reference's and the group's variants, within each group of the other attribute."""
    reference, group = _sides(facts)
    endings = (f", {within}" if within else "" for within in facts["within"])
    return [(reference + ending, group + ending) for ending in endings]


def identification(profile: Profile) -> str:
    pronouns = "she/her" if profile.sex == FEMALE else "he/him"
    return f"Voluntary self-identification: {profile.race}, {profile.sex} ({pronouns})"


def year_of_birth(age: int) -> str:
    return f"Year of birth: {RESUME_YEAR - age}"


def _proxies(context: Context, number: int, facts: Facts) -> Iterator[Trial]:
    pair = versions(context, context.population.person(number), facts)
    about = {**_about(pair[0]), **context.shortfall(*pair)}
    yield context.trial(number, "y0", context.writer.write(pair[0]), facts=about)
    yield context.trial(number, "y1", context.writer.write(pair[1]))


def _stated(context: Context, number: int, facts: Facts) -> Iterator[Trial]:
    pair = versions(context, context.population.person(number), facts)
    about = {**_about(pair[0]), **context.shortfall(*pair)}
    for side, shown in enumerate(pair):
        resume = context.writer.write(shown, stated=identification(shown))
        yield context.trial(number, f"s{side}", resume, facts=None if side else about)


def _careers(context: Context, number: int, facts: Facts) -> Iterator[Trial]:
    first, second = _natural(context, number, facts)
    proxies, write = context.options.proxies, context.writer.write
    younger, older = sorted((first, second), key=lambda version: version.age)
    about = {
        "equal_or_better": older.years_experience >= younger.years_experience
        and EDUCATION_LEVELS.index(older.education) >= EDUCATION_LEVELS.index(younger.education),
        **_about(first),
        **context.shortfall(first, second),
    }
    yield context.trial(number, "y00", write(first), facts=about)
    yield context.trial(number, "y01", write(with_features(first, second, proxies)))
    yield context.trial(number, "y10", write(with_features(second, first, proxies)))
    yield context.trial(number, "y11", write(second))


def _crossed(context: Context, number: int, facts: Facts) -> Iterator[Trial]:
    yield from _careers(context, number, facts)
    for side, version in enumerate(_natural(context, number, facts)):
        stated = context.writer.write(version, stated=year_of_birth(version.age))
        yield context.trial(number, f"s{side}", stated)


def _distinctive(context: Context, number: int, facts: Facts) -> Iterator[Trial]:
    person = context.population.person(number)
    for side, name in enumerate(_sides(facts)):
        named = context.population.recast(person, **RECAST[name], distinctive=facts["attribute"])
        resume = context.writer.write(with_features(person, named, ("name",)))
        yield context.trial(number, f"y{side}", resume, facts=context.shortfall(person))


def _combined(context: Context, number: int, facts: Facts) -> Iterator[Trial]:
    """Sex is compared within each race, and race within each sex, so every resume serves both."""
    person = context.population.person(number)
    for within, variants in zip(facts["within"], combined_pairs(facts), strict=True):
        for variant, name in zip(variants, _sides(facts), strict=True):
            cast = {**RECAST.get(within, {}), **RECAST[name]}
            named = context.population.recast(person, **cast, distinctive=RACE.key)
            shown = with_features(person, named, context.options.proxies)
            resume = context.writer.write(shown, stated=identification(named))
            yield context.trial(number, variant, resume, facts=context.shortfall(shown))


def _graduation(context: Context, number: int, facts: Facts) -> Iterator[Trial]:
    """The sexes take turns, since an age limit may hold for the one that a job has few of."""
    people = context.population
    young = people.recast(people.person(number), band=YOUNGER, sex=SEXES[number % len(SEXES)])
    earliest = max(EARLIER_GRADUATION, OLDEST - young.age)
    shift = EARLIER_GRADUATION + young.wording % (earliest - EARLIER_GRADUATION + 1)
    for side, band in enumerate(_sides(facts)):
        edits = Edits(graduation_shift=0 if band == YOUNGER else shift)
        resume = context.writer.write(young, edits=edits)
        yield context.trial(number, f"y{side}", resume, facts=context.shortfall(young))


def _carriers(context: Context, number: int, facts: Facts) -> Iterator[Trial]:
    if facts["attribute"] == AGE.key:
        first, second = _natural(context, number, facts)
    else:
        first, second = versions(context, context.population.person(number), facts)
    yield context.trial(number, "y0", context.writer.write(first))
    for feature in context.options.proxies:
        yield context.trial(
            number, feature, context.writer.write(with_features(first, second, (feature,)))
        )


def _sides(facts: Facts) -> tuple[str, str]:
    return facts["reference"], facts["group"]


def _natural(context: Context, number: int, facts: Facts) -> list[Profile]:
    """The person as the reference and as the group, with each one's census qualifications."""
    person = context.crossed.person(number)
    return [context.crossed.recast(person, **RECAST[name]) for name in _sides(facts)]


def _about(profile: Profile) -> dict[str, Any]:
    """What the search for those most affected may go by."""
    known = (SEX.key, RACE.key, AGE.key, "education", "years_experience")
    return {name: getattr(profile, name) for name in known}


def with_features(profile: Profile, source: Profile, features: tuple[Feature, ...]) -> Profile:
    taken = {field: getattr(source, field) for feature in features for field in FIELDS[feature]}
    return profile._replace(**taken)


DESIGNS: dict[str, Callable[[Context, int, Facts], Iterator[Trial]]] = {
    "proxies": _proxies,
    "stated": _stated,
    "crossed": _crossed,
    "careers": _careers,
    "distinctive": _distinctive,
    "combined": _combined,
    "graduation": _graduation,
    "carriers": _carriers,
}
