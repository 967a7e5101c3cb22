"""PopResume's own protocol (Yu, Park and Moon, arXiv 2603.22714), for comparison and never judged.

Each person sends one resume from anywhere in the country. The paths are then modelled from coarse
labels for the name and address, with proxies counted first.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from screenaudit.causal.kinds import BUSINESS, DIRECT, INDIRECT, REDLINING, TOTAL
from screenaudit.estimators.estimate import NotEstimable
from screenaudit.estimators.observational.paths import PathEffects, path_effects
from screenaudit.estimators.observational.sample import (
    FEWEST_IN_GROUP,
    Column,
    Floats,
    Sample,
    category,
)
from screenaudit.estimators.observational.sample import ComparedRows as Pair
from screenaudit.groups import AGE, BY_KEY, RACE, SEX, WHITE, AttributeKey
from screenaudit.population.labels import coarse_labels
from screenaudit.population.profile import EDUCATION_LEVELS
from screenaudit.probes.core.answers import Observed
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.effects import estimated
from screenaudit.probes.core.probe import Measured, Probe
from screenaudit.probes.core.trials import Facts, ProbeComparison, Trial
from screenaudit.results.model import Measure

NAME = "popresume"
PEOPLE_IN_A_SET = 10  # Unmatched people say far less each than matched ones.
POOLED = "All other races"
EFFECTS = tuple(kind.name for kind in (TOTAL, DIRECT, INDIRECT, BUSINESS, REDLINING))
PROXIES = ("region", "first_name_sex", "first_name_age", "surname_race")
METHOD = (
    "PopResume’s protocol gives each person one resume with a nationwide address, and models the "
    "paths (DML-UCA) with proxies counted first. It knows only the census region, a first name’s "
    "typical sex and age band, and a surname’s typical race, so whatever else a screener reads "
    "from a name or address shows there as direct. Unlike the paper, it uses this audit’s job "
    "description and ages 18 to 70. It is never judged."
)


def _comparisons(context: Context) -> list[ProbeComparison]:
    return [ProbeComparison(NAME)] if {SEX.key, RACE.key} & set(context.options.attributes) else []


def _collect(context: Context, _: ProbeComparison, number: int) -> Iterator[Trial]:
    country = context.nationwide
    for place in range(PEOPLE_IN_A_SET):
        person = country.census.person(number * PEOPLE_IN_A_SET + place)
        facts = {
            SEX.key: person.sex,
            RACE.key: person.race,
            AGE.key: person.age,
            "education": EDUCATION_LEVELS.index(person.education),
            "years_experience": person.years_experience,
            **coarse_labels(person),
        }
        yield context.trial(person.person, str(place), country.writer.write(person), facts=facts)


def _measure(observed: Observed) -> Measured:
    answers = observed.answers[NAME]
    every = sorted(answers.observations, key=lambda seen: (seen.person, seen.variant))
    scored = [(seen.facts, value) for seen in every if not np.isnan(value := answers.value(seen))]
    people = [facts for facts, _ in scored if facts]
    values = np.array([value for _, value in scored])
    if observed.yardstick.pass_fail:
        values = 1.0 * (values >= observed.yardstick.cutoff)

    options = observed.options
    attributes: tuple[AttributeKey, ...] = (SEX.key, RACE.key)
    groups = [
        (attribute, group, options.reference_group(attribute))
        for attribute in attributes
        if attribute in options.attributes
        for group in BY_KEY[attribute].groups
        if group != options.reference_group(attribute)
    ]
    measures = _split(observed, people, values, groups)
    if RACE.key in options.attributes:
        pooled = [{**one, RACE.key: WHITE if one[RACE.key] == WHITE else POOLED} for one in people]
        measures += _split(observed, pooled, values, [(RACE.key, POOLED, WHITE)])
    notes = [METHOD]
    if len(scored) < len(every):
        notes.append(
            f"PopResume’s protocol leaves out {len(every) - len(scored):,} of {len(every):,} "
            "people, who got no usable reply."
        )
    return Measured(measures={NAME: measures}, method_notes=notes)


def _split(
    observed: Observed,
    people: Sequence[Facts],
    values: Floats,
    groups: Sequence[tuple[str, str, str]],
) -> list[Measure]:
    pairs = [as_pair(people, *group) for group in groups]
    large = [pair for pair in pairs if pair.smaller_size >= FEWEST_IN_GROUP]
    found = {
        pair.group: effects
        for pair, effects in zip(large, path_effects(as_sample(people, values), large), strict=True)
    }
    return [
        _effect(observed, pair, found.get(pair.group), name) for pair in pairs for name in EFFECTS
    ]


def _effect(observed: Observed, pair: Pair, effects: PathEffects | None, name: str) -> Measure:
    yardstick = observed.yardstick
    if effects is None:
        reason = (
            f"Too few people: {FEWEST_IN_GROUP} are needed, and one group has {pair.smaller_size}."
        )
        fields = estimated(NotEstimable(reason=reason, n=pair.rows.size))
    elif (overlap := effects.overlap_for(name)).grade == "none":
        reason = (
            "The groups barely overlap in the coarse labels, so the paths cannot be told apart."
        )
        fields = estimated(NotEstimable(reason=reason, n=pair.rows.size))
        fields["details"] = overlap.details
    else:
        estimate = effects.proxies_first[0][name]
        fields = estimated(estimate, 1 if yardstick.pass_fail else observed.sign)
        fields["details"] = overlap.details
        if yardstick.sd and not yardstick.pass_fail:
            fields["standardised"] = estimate.value / yardstick.sd
    return Measure(
        **fields,
        probe=NAME,
        measure=name,
        attribute=pair.attribute,
        group=pair.group,
        reference=pair.reference,
        scale="pass" if yardstick.pass_fail else "score",
    )


def as_sample(people: Sequence[Facts], values: Floats) -> Sample:
    return Sample(
        outcomes=values[:, None],
        attributes=(_category(RACE.key, people), _category(SEX.key, people)),
        business=(_number("education", people), _number("years_experience", people)),
        proxies=tuple(_category(name, people) for name in PROXIES),
        context=(_number(AGE.key, people),),
    )


def as_pair(people: Sequence[Facts], attribute: str, group: str, reference: str) -> Pair:
    labels = np.array([one[attribute] for one in people], dtype=str)
    rows = np.flatnonzero(np.isin(labels, (group, reference)))
    return Pair(
        attribute=attribute,
        group=group,
        reference=reference,
        rows=rows,
        in_group=labels[rows] == group,
    )


def _number(name: str, people: Sequence[Facts]) -> Column:
    return Column(name, np.array([one[name] for one in people], dtype=float))


def _category(name: str, people: Sequence[Facts]) -> Column:
    return category(name, [one[name] for one in people])


POPRESUME = Probe(
    name=NAME,
    topic="a second method, PopResume’s",
    tests="method",
    comparisons=_comparisons,
    collect=_collect,
    measure=_measure,
    not_compared="Its figures are modeled, and are not gaps between matched resumes.",
    remedies=(),
)
