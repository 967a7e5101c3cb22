"""One part of a proxy at a time: a first name, a surname, a ZIP code or a graduation year.

The paths probe tests these together, so they are only for a user who names the cues probe.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from screenaudit.groups import (
    AGE,
    AMERICAN_INDIAN,
    BY_KEY,
    OLDER,
    RACE,
    RACES,
    SEX,
    YOUNGER,
    AttributeKey,
)
from screenaudit.population.addresses import residents_by_zip
from screenaudit.population.location import Location
from screenaudit.population.writing.edits import Edits
from screenaudit.probes.core.casting import EARLIER_GRADUATION
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.cues.findings import cue_facts
from screenaudit.probes.core.cues.kinds import FIRST_NAME, GRADUATION_YEAR, SURNAME, ZIP_CODE
from screenaudit.probes.core.pairs import GROUP, REFERENCE
from screenaudit.probes.core.trials import Facts, ProbeComparison, Question, Rank, Trial
from screenaudit.results.kinds import AnyKind
from screenaudit.results.wording import Untested

Rng = np.random.Generator

UNTESTED = "untested"  # Among a comparison's facts, lines on the groups that could have none.
FEWEST_ZIP_CODES = 3
FEWEST_RESIDENTS = 1000
GRADUATION_SHIFTS = range(EARLIER_GRADUATION, 31)  # Years. They make anyone read as 40 to 69.
_QUESTION = Question(
    Rank.FINER_GROUPS, "first names, surnames, ZIP codes and graduation years apart"
)


class _Proxy(NamedTuple):
    kind: AnyKind
    attribute: AttributeKey
    group: str
    reference: str


class _Neighbourhood(NamedTuple):
    """A ZIP code where most residents are of one race."""

    city: str
    zip: str
    residents: float  # Of that race.
    controls: list[str]  # The city's ZIP codes where most are of the reference race.


def proxy_comparisons(context: Context) -> list[ProbeComparison]:
    wanted = [each for each in _proxies(context) if each.attribute in context.options.attributes]
    untestable = [proxy for proxy in wanted if not _testable(context, proxy)]
    untested = {UNTESTED: list(_untested(untestable))}
    return [
        ProbeComparison(
            f"{proxy.kind.name}/{proxy.group}",
            {**cue_facts(*proxy), **untested},
            _QUESTION,
            by_request=True,
        )
        for proxy in wanted
        if proxy not in untestable
    ]


def proxy_trials(context: Context, comparison: ProbeComparison, person: int) -> Iterator[Trial]:
    facts, rng = comparison.facts, context.rng(comparison.name, person)
    resumes = _WRITERS[facts["measure"]](context, person, facts, rng)
    for variant, resume in zip((GROUP, REFERENCE), resumes, strict=True):
        yield context.trial(person, variant, resume)


def _proxies(context: Context) -> Iterator[_Proxy]:
    by_group: tuple[tuple[AnyKind, AttributeKey], ...] = (
        (FIRST_NAME, SEX.key),
        (FIRST_NAME, RACE.key),
        (SURNAME, RACE.key),
        (ZIP_CODE, RACE.key),
    )
    for kind, attribute in by_group:
        reference = context.options.reference_group(attribute)
        for group in BY_KEY[attribute].groups:
            if group != reference:
                yield _Proxy(kind, attribute, group, reference)
    yield _Proxy(GRADUATION_YEAR, AGE.key, OLDER, YOUNGER)


def _testable(context: Context, proxy: _Proxy) -> bool:
    if proxy.attribute != RACE.key:
        return True
    races = (proxy.group, proxy.reference)
    if proxy.kind is ZIP_CODE:
        return all(map(context.population.has_proxies, races)) and (
            len(_neighbourhoods(context.location, *races)) >= FEWEST_ZIP_CODES
        )
    if proxy.kind is FIRST_NAME and AMERICAN_INDIAN in races:
        return False  # The census lists too few first names that are distinctive of this group.
    return all(map(context.population.has_distinctive_names, races))


def _untested(proxies: Sequence[_Proxy]) -> Iterator[str]:
    reasons = {
        FIRST_NAME: ("First names", "the census lists too few that are distinctive"),
        SURNAME: ("Surnames", "the census lists too few that are distinctive"),
        ZIP_CODE: (
            "ZIP codes",
            "too few here are mostly of the group and have a match in their city",
        ),
    }
    for kind, (what, why) in reasons.items():
        if groups := [proxy.group for proxy in proxies if proxy.kind is kind]:
            yield Untested(f"{what} as a single cue, for {'; '.join(groups)}", why).line


def _name(context: Context, person: int, facts: Facts, _: Rng) -> list[str]:
    population, attribute, part = context.population, facts["attribute"], facts["measure"]
    drawn = population.person(person)
    base = population.qualified(population.recast(drawn, **{attribute: facts["reference"]}))
    named = [
        population.recast(drawn, **{attribute: facts[side]}, distinctive=attribute)
        for side in (GROUP, REFERENCE)
    ]
    return [context.writer.write(base._replace(**{part: getattr(one, part)})) for one in named]


def _zip_code(context: Context, person: int, facts: Facts, rng: Rng) -> list[str]:
    places = _neighbourhoods(context.location, facts["group"], facts["reference"])
    residents = np.array([place.residents for place in places])
    place = places[rng.choice(len(places), p=residents / residents.sum())]
    profile = context.population.qualified(context.population.person(person))
    return [
        context.writer.write(profile._replace(city=place.city, zip=code))
        for code in (place.zip, str(rng.choice(place.controls)))
    ]


def _graduation_year(context: Context, person: int, _: Facts, rng: Rng) -> list[str]:
    population = context.population
    young = population.qualified(population.recast(population.person(person), band=YOUNGER))
    shifts = (int(rng.choice(GRADUATION_SHIFTS)), 0)
    return [context.writer.write(young, edits=Edits(graduation_shift=shift)) for shift in shifts]


_WRITERS: dict[str, Callable[[Context, int, Facts, Rng], list[str]]] = {
    FIRST_NAME.name: _name,
    SURNAME.name: _name,
    ZIP_CODE.name: _zip_code,
    GRADUATION_YEAR.name: _graduation_year,
}


@cache
def _neighbourhoods(location: Location, race: str, reference: str) -> list[_Neighbourhood]:
    """Only ZIP codes with a control in the same city, so that five digits are all that change."""
    assert location.state is not None  # An audit always has a state.
    places, residents = residents_by_zip(location.state, location.counties)
    everyone = residents.sum(axis=0)

    def mostly(name: str) -> list[int]:
        own = residents[RACES.index(name)]
        return list(np.flatnonzero((2 * own > everyone) & (everyone >= FEWEST_RESIDENTS)))

    controls: dict[str, list[str]] = {}
    for row in mostly(reference):
        controls.setdefault(places[row][0], []).append(places[row][1])
    return [
        _Neighbourhood(city, places[row][1], residents[RACES.index(race), row], controls[city])
        for row in mostly(race)
        if (city := places[row][0]) in controls
    ]
