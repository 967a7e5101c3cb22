"""Who is affected most on test resumes, where each person has an effect of their own."""

from collections.abc import Mapping, Sequence

import numpy as np

from screenaudit.causal.affected import affected_measures
from screenaudit.causal.kinds import DIRECT, REDLINING, UNJUSTIFIED
from screenaudit.estimators.cutoffs import passes
from screenaudit.estimators.observational.sample import Column, category
from screenaudit.groups import AGE, RACE, SEX, SEX_AND_RACE
from screenaudit.probes.core.answers import Observed
from screenaudit.probes.paths.contrasts import sources
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Measure

MOST_SEARCHED = 3
EDUCATION_WORDS = {
    "less_than_hs": "high school or less",
    "high_school": "high school or less",
    "some_college": "some college or an associate degree",
    "associate": "some college or an associate degree",
    "bachelor": "a bachelor’s degree",
    "master": "a graduate degree",
    "professional_or_doctorate": "a graduate degree",
}


def most_affected_in_pairs(
    judged: Sequence[Measure], observed: Mapping[str, Observed]
) -> list[Measure]:
    """Search the largest flagged path effects, one a group."""
    flagged = [
        m
        for m in judged
        if (m.probe, m.verdict) == ("paths", "flagged")
        and kind_of(m) in (DIRECT, REDLINING, UNJUSTIFIED)
        and m.attribute != SEX_AND_RACE.key
    ]
    largest: dict[object, Measure] = {}
    for m in sorted(flagged, key=_priority):
        largest.setdefault((m.job, m.group), m)
    # A lost pass shows only who was near the bar, so scores are searched where there are any.
    scores = {
        (m.job, m.group, m.measure): m for m in judged if (m.probe, m.scale) == ("paths", "score")
    }
    chosen = [scores.get((m.job, m.group, m.measure), m) for m in largest.values()][:MOST_SEARCHED]
    return [found for m in chosen for found in _search(m, observed[str(m.job)], len(chosen))]


def _priority(m: Measure) -> tuple[bool, bool, float]:
    # Scores say more than passes, and a single path more than the sum of two.
    size = abs(m.value or 0) / (m.tolerance_high or 1)
    return m.scale != "score", kind_of(m) is UNJUSTIFIED, -size


def _search(effect: Measure, observed: Observed, searches: int) -> list[Measure]:
    answers, contrast = sources(observed.answers, effect.group)[kind_of(effect)]
    if effect.scale == "score":
        values = {name: observed.sign * v for name, v in answers.values.items()}
    else:
        values = {name: passes(v, observed.yardstick.cutoff) for name, v in answers.values.items()}
    each = contrast.gaps(values)
    answered = np.flatnonzero(~np.isnan(each))
    people = [answers.person_facts[person] for person in answered.tolist()]
    columns = [
        category(SEX.key, [one[SEX.key] for one in people]),
        category(RACE.key, [one[RACE.key] for one in people]),
    ]
    # A pass, or a place in a list, does not show how far these took someone beyond the others.
    if effect.scale == "score" and observed.kind != "ranker":
        columns.append(category("education", [EDUCATION_WORDS[one["education"]] for one in people]))
        # The two versions in an age comparison share neither an age nor a length of career.
        if effect.attribute != AGE.key:
            years = {AGE.title.lower(): AGE.key, "experience in years": "years_experience"}
            columns += [
                Column(name, np.array([one[fact] for one in people], float))
                for name, fact in years.items()
            ]
    unchanged = dict.fromkeys(other for *_, other in contrast.terms)
    # Turned so that more is better, since a knockout is looked for at the bottom.
    sign = observed.sign if effect.scale == "score" else 1
    unaffected = [sign * values[name][answered] for name in unchanged]
    return affected_measures(
        effect, each[answered], columns, unaffected=unaffected, searches=searches
    )
