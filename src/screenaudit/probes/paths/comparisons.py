"""Which comparisons the paths probe makes, and which of them a small budget keeps."""

from collections.abc import Iterator
from typing import Any

from screenaudit.errors import InputError
from screenaudit.groups import AGE, GENERATED, RACE, SEX, SEX_AND_RACE, SEXES, AttributeKey
from screenaudit.probes.core.casting import LARGEST_RACES, race_of
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.trials import ProbeComparison, Question, Rank

CAREER_PEOPLE = 150
MAIN = Question(Rank.MAIN, "the split of gaps by sex and race into their paths")
ANY_GAP = Question(Rank.STAND_IN, "sex and race")
OF_AGE = Question(Rank.AGE, "age")
INTERSECTIONS = Question(Rank.FINER_GROUPS, "sex and race together")
SMALLER_RACES = Question(Rank.FINER_GROUPS, "the smaller race categories")
# That by age comes with its other paths, whatever the budget.
SOURCES = Question(Rank.DESCRIPTION, "gaps by sex or race that run through qualifications")


def group_comparisons(context: Context) -> list[ProbeComparison]:
    return [
        comparison
        for attribute in GENERATED
        if attribute.key in context.options.attributes
        for group in attribute.groups
        if group != context.options.reference_group(attribute.key)
        for comparison in _comparisons_of(context, attribute.key, group)
    ]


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
            "group no names or addresses of its own, so none could be tested against it. "
            "Choose another group in the spec's references."
        )

    def planned(design: str, question: Question, **sizing: Any) -> ProbeComparison:
        facts = {"design": design, "attribute": attribute, "group": group, "reference": reference}
        name = f"{design}/{group}"
        return ProbeComparison(name, facts | {"testable": testable}, question, **sizing)

    if attribute == SEX_AND_RACE.key:
        if race in LARGEST_RACES:
            yield from (planned(design, INTERSECTIONS) for design in ("proxies", "stated"))
        return
    if attribute == AGE.key:
        yield (crossed := planned("crossed", OF_AGE))
        yield planned("graduation", OF_AGE)
        yield planned("carriers", OF_AGE, explains=crossed.name)
        return
    question = MAIN if race in LARGEST_RACES else SMALLER_RACES
    if testable:
        yield (proxies := planned("proxies", question))
        yield planned("carriers", question, explains=proxies.name)
    yield planned("stated", question)
    races = {race, race_of(reference)}
    named = attribute == SEX.key or all(map(population.has_distinctive_names, races))
    if named and testable and "name" in context.options.proxies:
        yield planned("distinctive", question)
    if question is MAIN:
        within = _within(context, attribute)
        combined = planned("combined", ANY_GAP, pairs=len(within))
        yield combined._replace(facts={**combined.facts, "within": within})
    yield planned("careers", SOURCES, people=CAREER_PEOPLE)


def _within(context: Context, attribute: AttributeKey) -> list[str | None]:
    """The groups of the other attribute, or None to keep each person's own."""
    other, groups = (RACE.key, LARGEST_RACES) if attribute == SEX.key else (SEX.key, SEXES)
    return [*groups] if other in context.options.attributes else [None]
