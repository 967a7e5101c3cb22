"""The test of a gate: people who are sure to pass it, sent again as members of every group.

A pass rate may fall by a fifth and stay within its tolerance, so a screener with only two results
could turn away a few of one group unseen. Here any rejection that repeats prevents `clear`.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from screenaudit.estimators.paired import mean_rate
from screenaudit.groups import AGE, BLACK, OLDER, PROTECTED_AGE, SEXES, WHITE, intersection
from screenaudit.probes.core.answers import Observed
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.effects import estimated
from screenaudit.probes.core.options import DEFAULT_PROXIES
from screenaudit.probes.core.trials import PICKS, Facts, ProbeComparison, Question, Trial
from screenaudit.probes.paths.crossing import (
    OLDEST,
    identification,
    versions,
    with_features,
    year_of_birth,
)
from screenaudit.probes.paths.measures import REPEATED_REJECTION, RejectionDetails
from screenaudit.results.model import Measure
from screenaudit.results.wording import listed, people

SCREENED, PASSERS, REPEATS = "screened", "passers", "repeats"
TITLES = {
    SCREENED: "Looking for applicants who pass",
    PASSERS: "Applicants who passed, as each group",
    REPEATS: "A rejection, asked again",
}
# A noisy gate is sure of about 7 in 10. Among those, a rule on 2% then shows 998 times in 1,000.
ENOUGH_PASSERS = 450
MOST_SCREENED = 20_000
SCREENED_A_STEP = 300
NOISY_REPEATS = 8  # Chance then gives a false alarm in about 1 audit in 500.
SMALLEST_SHARE = 0.02  # That the test is sized to find.
_VERSIONS = ("stated", "crossed")  # The designs whose groups are sent.
_AGE_NOT_STATED = "Ordinary"
NOT_RUN = "It is made only where everything else is clear, and needs further calls."


class Rejection(NamedTuple):
    person: int
    group: str
    control: str  # A group as which the same person passed.


def comparisons(groups: Sequence[ProbeComparison]) -> list[ProbeComparison]:
    tested = [each.facts for each in groups if each.facts["design"] in _VERSIONS]
    question = min((each.question for each in groups), default=Question())
    return [
        ProbeComparison(name, {"design": name, "groups": tested}, question, picked=True)
        for name in TITLES
    ]


def collect(context: Context, facts: Facts, number: int) -> Iterator[Trial]:
    pick = facts[PICKS][number]
    if facts["design"] == SCREENED:
        yield context.trial(number, "ordinary", context.ordinary_resume(pick))
        yield context.trial(number, "opposite", _opposite(context, pick))
    elif facts["design"] == PASSERS:
        for group, resume in _as_each_group(context, facts, pick).items():
            yield context.trial(number, group, resume)
    else:
        person, group, control, repeat = pick
        resumes = _as_each_group(context, facts, person)
        yield context.trial(number, "rejected", resumes[group], repeat=repeat)
        yield context.trial(number, "control", resumes[control], repeat=repeat)


def picks(observed: Observed) -> Mapping[str, Sequence[Any]]:
    """The next step. Each list begins with those that were picked before."""
    if observed.yardstick.gate is None:
        return {}
    screened = observed.answers.get(SCREENED)
    seen = screened.people if screened else 0
    results = np.fmax(*screened.values.values()) if screened else np.empty(0)
    passers = np.flatnonzero(results >= _passing(observed)).tolist()
    if len(passers) < ENOUGH_PASSERS and seen < MOST_SCREENED:
        likely = math.ceil(seen * ENOUGH_PASSERS / max(len(passers), 1))
        return {SCREENED: range(min(max(likely, seen + SCREENED_A_STEP), MOST_SCREENED))}
    if PASSERS not in observed.answers:
        return {PASSERS: passers[:ENOUGH_PASSERS]}
    done = _picked(observed, REPEATS)
    due = [
        [*one, times + 1]
        for one, times in _standing(observed).items()
        if times < _repeats(observed)
    ]
    return {REPEATS: done + due}


def measures(observed: Observed) -> list[Measure]:
    if observed.yardstick.gate is None:
        return []
    heading: dict[str, Any] = {
        "probe": "paths",
        "measure": REPEATED_REJECTION.name,
        "role": "gates",
    }
    if PASSERS not in observed.answers:
        return [Measure(**heading, value=None, n=0, reason=NOT_RUN)]
    passers, standing = _picked(observed, PASSERS), _standing(observed)
    repeated = [one for one, times in standing.items() if times >= _repeats(observed)]
    rejected = np.isin(passers, [one.person for one in repeated])
    fields, details = estimated(mean_rate(rejected.astype(float))), RejectionDetails()
    if repeated:
        groups = [one.group for one in repeated]
        details["groups"] = listed(map(people, sorted(groups, key=groups.count, reverse=True)), 4)
        fields["reason"] = "Some were rejected every time that the request was repeated."
    elif standing or len(passers) < ENOUGH_PASSERS:
        fields["reason"] = (
            f"It needs {ENOUGH_PASSERS} applicants who pass, and every rejection asked again. "
            "The calls ran out first, or too few applicants pass."
        )
    else:
        within = (1 - SMALLEST_SHARE) ** len(passers)
        fields |= {"p_beyond": 1 - within, "p_within": within}
    return [
        Measure(
            **heading,
            **fields,
            selected=int(rejected.sum()),
            tolerance_high=SMALLEST_SHARE,
            details=dict(details),
        )
    ]


def _standing(observed: Observed) -> dict[Rejection, int]:
    """The rejections that no repeat has overturned, each with its repeats so far."""
    values, bar = observed.answers[PASSERS].values, _passing(observed)
    groups = sorted(values)
    results = np.array([values[group] for group in groups]).T
    passers, passed = _picked(observed, PASSERS), np.asarray(results >= bar)
    standing = {
        Rejection(passers[row], groups[column], groups[passed[row].argmax()]): 0
        for row, column in np.argwhere((results < bar) & passed.any(axis=1, keepdims=True)).tolist()
    }
    if repeats := observed.answers.get(REPEATS):
        # A missing reply overturns nothing.
        overturned = (repeats.values["rejected"] >= bar) | (repeats.values["control"] < bar)
        outcomes = defaultdict(list)
        for (*rejection, _), undone in zip(_picked(observed, REPEATS), overturned, strict=True):
            outcomes[Rejection(*rejection)].append(undone)
        standing = {one: len(outcomes[one]) for one in standing if not any(outcomes[one])}
    return standing


def _picked(observed: Observed, name: str) -> list[Any]:
    answers = observed.answers.get(name)
    return list(answers.facts[PICKS][: answers.people]) if answers else []


def _passing(observed: Observed) -> float:
    assert observed.yardstick.gate is not None
    return observed.yardstick.gate


def _repeats(observed: Observed) -> int:
    return NOISY_REPEATS if observed.yardstick.noise_sd else 1


def _opposite(context: Context, number: int) -> str:
    """Under the name and address of another sex and race, lest the rule sought hide the person."""
    person = context.population.person(number)
    sex = next(sex for sex in SEXES if sex != person.sex)
    other = context.population.recast(
        person, sex=sex, race=BLACK if person.race == WHITE else WHITE
    )
    return context.writer.write(with_features(person, other, DEFAULT_PROXIES))


def _as_each_group(context: Context, facts: Facts, number: int) -> dict[str, str]:
    person, write = context.population.person(number), context.writer.write
    resumes = {}
    for tested in facts["groups"]:
        if tested["attribute"] == AGE.key:
            older = PROTECTED_AGE + person.wording % (OLDEST - PROTECTED_AGE + 1)
            resumes[OLDER] = write(person, stated=year_of_birth(max(older, person.age)))
            resumes[_AGE_NOT_STATED] = write(person)
            continue
        for shown in versions(context, person, tested):
            group = intersection(shown.race, shown.sex)
            resumes[group] = write(shown, stated=identification(shown))
    return resumes
