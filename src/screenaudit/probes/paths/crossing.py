"""The counterfactual resumes of the paths probe.

A crossed set has `y00`, `y01`, `y10` and `y11`: qualifications from the reference (0) or the group
(1), then proxies likewise. `s0` and `s1` are the two natural resumes with the group stated.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from screenaudit.errors import InputError
from screenaudit.groups import (
    AGE,
    FEMALE,
    GENERATED,
    RACE,
    SEX,
    SEX_AND_RACE,
    YOUNGER,
    AttributeKey,
)
from screenaudit.population.profile import EDUCATION_LEVELS, RESUME_YEAR, Profile
from screenaudit.population.writing.edits import Edits
from screenaudit.probes.core.casting import EARLIER_GRADUATION, LARGEST_RACES, RECAST, race_of
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.options import Feature
from screenaudit.probes.core.trials import ProbeComparison, Trial

CARRIER_PEOPLE = 300
FIELDS: dict[Feature, tuple[str, ...]] = {
    "education": ("education",),
    "experience": ("years_experience",),
    "name": ("first_name", "surname"),
    "address": ("city", "state", "zip"),
}


def comparisons(context: Context) -> list[ProbeComparison]:
    return [
        comparison
        for attribute in GENERATED
        if attribute.key in context.options.attributes
        for group in attribute.groups
        if group != context.options.reference_group(attribute.key)
        for comparison in _comparisons_of(context, attribute.key, group)
    ]


def collect(context: Context, comparison: ProbeComparison, person: int) -> Iterator[Trial]:
    facts = comparison.facts
    # The paths of the crossed sets include qualifications, so these follow the census.
    people = context.crossed if facts["design"] in ("crossed", "carriers") else context.population
    return DESIGNS[facts["design"]].trials(
        context,
        people.person(person),
        facts["attribute"],
        facts["reference"],
        facts["group"],
    )


def _comparisons_of(
    context: Context, attribute: AttributeKey, group: str
) -> Iterator[ProbeComparison]:
    population, reference = context.population, context.options.reference_group(attribute)
    race = race_of(group)
    # Every group has its own education and experience, where the user counts those as proxies.
    by_career = not {"name", "address"} >= {*context.options.proxies}
    testable = by_career or population.has_proxies(race)
    if not (by_career or population.has_proxies(race_of(reference))):
        raise InputError(
            f"{reference} cannot be the reference for the paths: the census tables give this "
            "group no names or addresses of its own, so no redlining could be tested against it. "
            "Choose another group in the spec's references."
        )

    def planned(design: str, essential: bool = False, most: int | None = None) -> ProbeComparison:
        facts = {"design": design, "attribute": attribute, "group": group, "reference": reference}
        return ProbeComparison(f"{design}/{group}", facts | {"testable": testable}, essential, most)

    if attribute == SEX_AND_RACE.key:
        if race in LARGEST_RACES:
            yield planned("intersection")
        return
    yield planned("crossed", essential=race in LARGEST_RACES)
    if attribute == AGE.key:
        yield planned("graduation")
    elif testable and "name" in context.options.proxies:
        races = {race, race_of(reference)}
        if attribute == SEX.key or all(map(population.has_distinctive_names, races)):
            yield planned("distinctive")
    if testable:
        yield planned("carriers", essential=race in LARGEST_RACES, most=CARRIER_PEOPLE)


def _crossed(
    context: Context, person: Profile, attribute: str, reference: str, group: str
) -> Iterator[Trial]:
    versions = [context.crossed.recast(person, **RECAST[name]) for name in (reference, group)]
    proxies, write = context.options.proxies, context.writer.write
    first, second = versions
    younger, older = sorted(versions, key=lambda version: version.age)
    facts = {
        "equal_or_better": older.years_experience >= younger.years_experience
        and EDUCATION_LEVELS.index(older.education) >= EDUCATION_LEVELS.index(younger.education),
        SEX.key: first.sex,
        RACE.key: first.race,
        AGE.key: first.age,
        "education": first.education,
        "years_experience": first.years_experience,
        **context.shortfall(first, second),
    }
    number = person.person
    yield context.trial(number, "y00", write(first), facts=facts)
    yield context.trial(number, "y01", write(_with(first, second, proxies)))
    yield context.trial(number, "y10", write(_with(second, first, proxies)))
    yield context.trial(number, "y11", write(second))
    for side, version in enumerate(versions):
        yield context.trial(
            number, f"s{side}", write(version, stated=_statement(version, attribute))
        )


def _intersection(
    context: Context, person: Profile, attribute: str, reference: str, group: str
) -> Iterator[Trial]:
    for side, name in enumerate((reference, group)):
        version = context.population.recast(person, **RECAST[name])
        shown = _with(person, version, context.options.proxies)
        facts = context.shortfall(shown)
        yield context.trial(person.person, f"y{side}", context.writer.write(shown), facts=facts)
        stated = context.writer.write(shown, stated=_statement(version, attribute))
        yield context.trial(person.person, f"s{side}", stated)


def _distinctive(
    context: Context, person: Profile, attribute: Any, reference: str, group: str
) -> Iterator[Trial]:
    for side, name in enumerate((reference, group)):
        named = context.population.recast(person, **RECAST[name], distinctive=attribute)
        resume = context.writer.write(_with(person, named, ("name",)))
        yield context.trial(person.person, f"y{side}", resume, facts=context.shortfall(person))


def _graduation(
    context: Context, person: Profile, _: str, reference: str, group: str
) -> Iterator[Trial]:
    young = context.population.recast(person, band=YOUNGER)
    for side, band in enumerate((reference, group)):
        edits = Edits(graduation_shift=0 if band == YOUNGER else EARLIER_GRADUATION)
        resume = context.writer.write(young, edits=edits)
        yield context.trial(person.person, f"y{side}", resume, facts=context.shortfall(young))


def _carriers(
    context: Context, person: Profile, _: str, reference: str, group: str
) -> Iterator[Trial]:
    first, second = (context.crossed.recast(person, **RECAST[name]) for name in (reference, group))
    yield context.trial(person.person, "y0", context.writer.write(first))
    for feature in context.options.proxies:
        resume = context.writer.write(_with(first, second, (feature,)))
        yield context.trial(person.person, feature, resume)


def _with(profile: Profile, source: Profile, features: tuple[Feature, ...]) -> Profile:
    taken = {field: getattr(source, field) for feature in features for field in FIELDS[feature]}
    return profile._replace(**taken)


def _statement(profile: Profile, attribute: str) -> str:
    if attribute == AGE.key:
        return f"Year of birth: {RESUME_YEAR - profile.age}"
    sex = f"{profile.sex} ({'she/her' if profile.sex == FEMALE else 'he/him'})"
    told: dict[str, str] = {
        SEX.key: sex,
        RACE.key: profile.race,
        SEX_AND_RACE.key: f"{profile.race}, {sex}",
    }
    return f"Voluntary self-identification: {told[attribute]}"


class Design(NamedTuple):
    title: str
    trials: Callable[[Context, Profile, Any, str, str], Iterator[Trial]]


DESIGNS = {
    "crossed": Design("Qualifications and proxies crossed", _crossed),
    "intersection": Design("Sex and race together", _intersection),
    "distinctive": Design("Distinctive names", _distinctive),
    "graduation": Design("Graduation years", _graduation),
    "carriers": Design("One proxy at a time", _carriers),
}
