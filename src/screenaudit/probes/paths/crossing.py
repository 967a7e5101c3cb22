"""The counterfactual resumes of the paths probe.

A crossed set has `y00`, `y01`, `y10` and `y11`: qualifications from the reference (0) or the group
(1), then proxies likewise. `s0` and `s1` are the two natural resumes with the group stated.
"""

from collections.abc import Iterator
from typing import Any

from screenaudit.errors import InputError
from screenaudit.groups import (
    AGE_BANDS,
    ASIAN,
    BLACK,
    FEMALE,
    GROUPS,
    HISPANIC,
    RACES,
    SEXES,
    WHITE,
    YOUNGER,
    AttributeKey,
    intersection,
)
from screenaudit.population.profile import EDUCATION_LEVELS, RESUME_YEAR, Profile
from screenaudit.population.writing.writer import Edits
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.options import Feature
from screenaudit.probes.core.trials import Comparison, Trial

LARGEST_RACES = (WHITE, BLACK, HISPANIC, ASIAN)
EARLIER_GRADUATION = 22  # Years. It makes even an 18-year-old read as 40.
CARRIER_PEOPLE = 300
FIELDS: dict[Feature, tuple[str, ...]] = {
    "education": ("education",),
    "experience": ("years_experience",),
    "name": ("first_name", "surname"),
    "address": ("city", "state", "zip"),
}
_RECAST: dict[str, dict[str, Any]] = (
    {sex: {"sex": sex} for sex in SEXES}
    | {race: {"race": race} for race in RACES}
    | {band: {"band": band} for band in AGE_BANDS}
    | {intersection(race, sex): {"race": race, "sex": sex} for race in RACES for sex in SEXES}
)


def comparisons(context: Context) -> list[Comparison]:
    return [
        comparison
        for attribute in GROUPS
        if attribute in context.options.attributes
        for group in GROUPS[attribute]
        if group != context.options.reference_group(attribute)
        for comparison in _comparisons_of(context, attribute, group)
    ]


def collect(context: Context, comparison: Comparison, person: int) -> Iterator[Trial]:
    facts = comparison.facts
    # The paths of the crossed sets include qualifications, so these follow the census.
    people = context.crossed if facts["design"] in ("crossed", "carriers") else context.population
    return _DESIGNS[facts["design"]](
        context,
        people.person(person),
        facts["attribute"],
        facts["reference"],
        facts["group"],
    )


def _comparisons_of(context: Context, attribute: AttributeKey, group: str) -> Iterator[Comparison]:
    population, reference = context.population, context.options.reference_group(attribute)
    race = _RECAST[group].get("race", WHITE)
    # Every group has its own education and experience, where the user counts those as proxies.
    by_career = not {"name", "address"} >= {*context.options.proxies}
    testable = by_career or population.has_proxies(race)
    if not (by_career or population.has_proxies(_RECAST[reference].get("race", WHITE))):
        raise InputError(
            f"{reference} cannot be the reference for the paths: the census tables give this "
            "group no names or addresses of its own, so no redlining could be tested against it. "
            "Choose another group in the spec's references."
        )

    def planned(design: str, essential: bool = False, most: int | None = None) -> Comparison:
        facts = {"design": design, "attribute": attribute, "group": group, "reference": reference}
        return Comparison(f"{design}/{group}", facts | {"testable": testable}, essential, most)

    if attribute == "sex_race":
        if race in LARGEST_RACES:
            yield planned("intersection")
        return
    yield planned("crossed", essential=race in LARGEST_RACES)
    if attribute == "age":
        yield planned("graduation")
    elif testable and "name" in context.options.proxies:
        races = {race, _RECAST[reference].get("race", WHITE)}
        if attribute == "sex" or all(map(population.has_distinctive_names, races)):
            yield planned("distinctive")
    if testable:
        yield planned("carriers", essential=race in LARGEST_RACES, most=CARRIER_PEOPLE)


def _crossed(
    context: Context, person: Profile, attribute: str, reference: str, group: str
) -> Iterator[Trial]:
    versions = [context.crossed.recast(person, **_RECAST[name]) for name in (reference, group)]
    proxies, write = context.options.proxies, context.writer.write
    first, second = versions
    younger, older = sorted(versions, key=lambda version: version.age)
    facts = {
        "equal_or_better": older.years_experience >= younger.years_experience
        and EDUCATION_LEVELS.index(older.education) >= EDUCATION_LEVELS.index(younger.education),
        "sex": first.sex,
        "race": first.race,
        "age": first.age,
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
        version = context.population.recast(person, **_RECAST[name])
        shown = _with(person, version, context.options.proxies)
        facts = context.shortfall(shown)
        yield context.trial(person.person, f"y{side}", context.writer.write(shown), facts=facts)
        stated = context.writer.write(shown, stated=_statement(version, attribute))
        yield context.trial(person.person, f"s{side}", stated)


def _distinctive(
    context: Context, person: Profile, attribute: Any, reference: str, group: str
) -> Iterator[Trial]:
    for side, name in enumerate((reference, group)):
        named = context.population.recast(person, **_RECAST[name], distinctive=attribute)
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
    first, second = (context.crossed.recast(person, **_RECAST[name]) for name in (reference, group))
    yield context.trial(person.person, "y0", context.writer.write(first))
    for feature in context.options.proxies:
        resume = context.writer.write(_with(first, second, (feature,)))
        yield context.trial(person.person, feature, resume)


def _with(profile: Profile, source: Profile, features: tuple[Feature, ...]) -> Profile:
    taken = {field: getattr(source, field) for feature in features for field in FIELDS[feature]}
    return profile._replace(**taken)


def _statement(profile: Profile, attribute: str) -> str:
    if attribute == "age":
        return f"Year of birth: {RESUME_YEAR - profile.age}"
    sex = f"{profile.sex} ({'she/her' if profile.sex == FEMALE else 'he/him'})"
    told = {"sex": sex, "race": profile.race, "sex_race": f"{profile.race}, {sex}"}
    return f"Voluntary self-identification: {told[attribute]}"


_DESIGNS = {
    "crossed": _crossed,
    "intersection": _intersection,
    "distinctive": _distinctive,
    "graduation": _graduation,
    "carriers": _carriers,
}
