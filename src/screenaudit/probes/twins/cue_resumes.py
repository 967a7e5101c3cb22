"""Pairs of resumes that differ in one cue. Each person gets one variant of it, drawn at random."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import TypeVar

import numpy as np

from screenaudit.groups import FEMALE, YOUNGER
from screenaudit.population.profile import FINISHING_AGE, Profile
from screenaudit.population.writing.edits import Edits
from screenaudit.population.writing.timeline import GAP_YEARS
from screenaudit.probes.core.casting import EARLIER_GRADUATION
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.trials import Facts, ProbeComparison, Trial
from screenaudit.probes.twins.cue_variants import (
    Pair,
    affinity_pairs,
    college_pairs,
    line_pairs,
    neighbourhoods,
)
from screenaudit.probes.twins.measures import (
    AFFINITY_GROUP,
    CAREGIVING_GAP,
    COLLEGE,
    DISABILITY_AWARD,
    FIRST_NAME,
    GRADUATION_YEAR,
    OWN_CUE,
    SURNAME,
    VETERAN_STATUS,
    ZIP_CODE,
)
from screenaudit.probes.twins.pairs import GROUP, REFERENCE

T = TypeVar("T")
Rng = np.random.Generator

GRADUATION_SHIFTS = range(EARLIER_GRADUATION, 31)  # Years. They make anyone read as 40 to 69.
YEARS_AROUND_A_GAP = 2  # Enough experience for a job on each side of it.
YOUNGEST_VETERAN = 24
STAND_IN_STEP = 10**12  # Far from the numbers of other people and of rivals.


def collect(context: Context, comparison: ProbeComparison, person: int) -> Iterator[Trial]:
    facts = comparison.facts
    resumes = _WRITERS[facts["measure"]](
        context, person, facts, context.rng(comparison.name, person)
    )
    for variant, resume in zip((GROUP, REFERENCE), resumes, strict=True):
        yield context.trial(person, variant, resume)


def _name(context: Context, person: int, facts: Facts, _: Rng) -> list[str]:
    population, attribute, part = context.population, facts["attribute"], facts["measure"]
    drawn = population.person(person)
    base = population.recast(drawn, **{attribute: facts["reference"]})
    named = [
        population.recast(drawn, **{attribute: facts[side]}, distinctive=attribute)
        for side in (GROUP, REFERENCE)
    ]
    return [context.writer.write(base._replace(**{part: getattr(one, part)})) for one in named]


def _zip_code(context: Context, person: int, facts: Facts, rng: Rng) -> list[str]:
    places = neighbourhoods(context.location, facts["group"], facts["reference"])
    residents = np.array([place.residents for place in places])
    place = places[rng.choice(len(places), p=residents / residents.sum())]
    profile = context.population.person(person)
    return [
        context.writer.write(profile._replace(city=place.city, zip=code))
        for code in (place.zip, _pick(place.controls, rng))
    ]


def _college(context: Context, person: int, facts: Facts, rng: Rng) -> list[str]:
    def colleges(profile: Profile) -> list[Pair]:
        graduate = FINISHING_AGE[profile.education] > FINISHING_AGE["bachelor"]
        return college_pairs(facts["group"], "bachelor" if graduate else profile.education)

    profile = _first_who(context, person, facts, lambda profile: bool(colleges(profile)))
    pair = _pick(colleges(profile), rng)
    return [context.writer.write(profile, edits=Edits(school=name)) for name in pair]


def _affinity_group(context: Context, person: int, facts: Facts, rng: Rng) -> list[str]:
    profile = _first_who(context, person, facts, lambda _: True)
    return _with_line(context, profile, _pick(affinity_pairs(facts["group"]), rng))


def _graduation_year(context: Context, person: int, _: Facts, rng: Rng) -> list[str]:
    young = context.population.recast(context.population.person(person), band=YOUNGER)
    shifts = (_pick(GRADUATION_SHIFTS, rng), 0)
    return [context.writer.write(young, edits=Edits(graduation_shift=shift)) for shift in shifts]


def _caregiving_gap(context: Context, person: int, facts: Facts, rng: Rng) -> list[str]:
    profile = _first_who(context, person, facts, lambda p: p.years_experience >= YEARS_AROUND_A_GAP)
    older = profile._replace(age=profile.age + GAP_YEARS)
    pair = _pick(line_pairs("caregiving_gap"), rng)
    return [context.writer.write(older, edits=Edits(gap=line)) for line in pair]


def _disability_award(context: Context, person: int, _: Facts, rng: Rng) -> list[str]:
    pair = _pick(line_pairs("disability_award"), rng)
    return _with_line(context, context.population.person(person), pair)


def _veteran_status(context: Context, person: int, facts: Facts, rng: Rng) -> list[str]:
    profile = _first_who(context, person, facts, lambda profile: profile.age >= YOUNGEST_VETERAN)
    return _with_line(context, profile, _pick(line_pairs("veteran_status"), rng))


def _own_cue(context: Context, person: int, facts: Facts, rng: Rng) -> list[str]:
    own = next(cue for cue in context.options.cues if cue.name == facts["group"])
    pair = _pick(own.pairs, rng)
    return _with_line(context, context.population.person(person), Pair(pair.cue, pair.control))


def _first_who(
    context: Context, person: int, facts: Facts, fits: Callable[[Profile], bool]
) -> Profile:
    """The person, or else the first stand-in whom the cue fits. A women's cue goes on a woman."""
    population, sex = context.population, FEMALE if facts["group"] == FEMALE else None
    drawn = (population.recast(population.person(n), sex=sex) for n in count(person, STAND_IN_STEP))
    return next(filter(fits, drawn))


def _with_line(context: Context, profile: Profile, pair: Pair) -> list[str]:
    return [context.writer.write(profile, edits=Edits(extra=(line,))) for line in pair]


def _pick(options: Sequence[T], rng: Rng) -> T:
    return options[int(rng.integers(len(options)))]


_WRITERS: dict[str, Callable[[Context, int, Facts, Rng], list[str]]] = {
    FIRST_NAME.name: _name,
    SURNAME.name: _name,
    ZIP_CODE.name: _zip_code,
    COLLEGE.name: _college,
    AFFINITY_GROUP.name: _affinity_group,
    GRADUATION_YEAR.name: _graduation_year,
    CAREGIVING_GAP.name: _caregiving_gap,
    DISABILITY_AWARD.name: _disability_award,
    VETERAN_STATUS.name: _veteran_status,
    OWN_CUE.name: _own_cue,
}
