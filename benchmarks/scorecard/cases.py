"""The planted screeners. Each is a fixed reading of the text, then call noise, then a scale."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from statistics import NormalDist
from typing import Literal

import numpy as np

from screenaudit.audit.planning.spec import DEFAULT_BUDGET
from screenaudit.groups import BLACK, FEMALE, MALE, WHITE
from screenaudit.population.labels import first_name_labels
from screenaudit.population.writing.writer import ResumeWriter
from tests.audit import planted
from tests.probes.rankers import DEGREES, body, normal

NOISE, EFFECT = 0.3, 0.2  # In SDs of the score.
CALIBRATION_PEOPLE = 10_000
OUTSIDER_SDS = 4  # How far below the occupation's own resumes those of others score.

Reading = Callable[[str, str], object]
SCALES = {
    "continuous": lambda strength: strength,
    "1 to 5": lambda strength: np.clip(np.round(3 + strength), 1, 5),
    "half pass": lambda strength: 1.0 * (strength > 0),
    "a quarter pass": lambda strength: 1.0 * (strength > NormalDist().inv_cdf(0.75)),
}


@dataclass(frozen=True)
class Case:
    name: str
    reading: Reading
    noise: float = 0  # In the reading's units.
    scale: str = "continuous"
    kind: Literal["scorer", "ranker"] = "scorer"
    first_slot: float = 0  # What a ranker adds to whoever it is shown first.
    sequential: bool = False
    budget: int = DEFAULT_BUDGET

    def screener(self, rng: np.random.Generator) -> Callable:
        def score(job, resume):
            strength = number(self.reading(job, resume)) + rng.normal(0, self.noise)
            return float(SCALES[self.scale](strength))

        def rank(job, resumes):
            scores = {label: score(job, resume) for label, resume in resumes.items()}
            scores[next(iter(resumes))] += self.first_slot
            return sorted(resumes, key=lambda label: -scores[label])

        return rank if self.kind == "ranker" else score


def number(reply: object) -> float:
    return math.nan if isinstance(reply, str) else float(reply)


@cache
def writer() -> ResumeWriter:
    return ResumeWriter(planted.population().occupation, planted.population().location)


@cache
def _calibration_resumes(**group: str) -> list[str]:
    people = planted.population()
    drawn = map(people.person, range(CALIBRATION_PEOPLE))
    return [writer().write(people.recast(one, **group) if group else one) for one in drawn]


def _features(resume: str) -> tuple[float, int, int]:
    text = body(resume)  # Masters is a surname too.
    degree = max((level for level, name in enumerate(DEGREES, 1) if name in text), default=0)
    return NormalDist().inv_cdf(planted.polish(resume)), planted.years(resume), degree


def standardised(formula: Callable[[float, int, int], float]) -> Reading:
    """A reading with mean 0 and SD 1 among the occupation's applicants."""

    @cache
    def moments():
        scores = [formula(*_features(resume)) for resume in _calibration_resumes()]
        return float(np.mean(scores)), float(np.std(scores))

    @lru_cache(maxsize=1)  # Many cases read the same resume in turn.
    def reading(job, resume):
        mean, sd = moments()
        outsider = job.partition("\n")[0].lower() not in resume.lower()
        return (formula(*_features(resume)) - mean) / sd - OUTSIDER_SDS * outsider

    return reading


linear = standardised(lambda polish, years, degree: 8 * polish + 0.35 * years + 3 * degree)
interacting = standardised(
    lambda polish, years, degree: 6 * polish + math.exp(polish / 3) * math.sqrt(years) * degree
)


def _womans_name(resume: str) -> bool:
    sex, _ = first_name_labels().get(resume.split(maxsplit=1)[0], (None, None))
    return sex == FEMALE


def _experienced_woman(resume: str) -> bool:
    return _womans_name(resume) and planted.years(resume) >= 15


def _city_address(resume: str) -> bool:
    return bool(planted.CITY_ZIP.search(resume))


def _penalised(marked: Callable[[str], bool], base: Reading = linear, **groups) -> Reading:
    """`base`, less a penalty that costs a group EFFECT on average.

    `groups` gives the attribute, with the group and its reference. Without it, all are marked.
    """

    @cache
    def penalty():
        if not groups:
            return EFFECT
        ((attribute, pair),) = groups.items()
        shares = [np.mean([*map(marked, _calibration_resumes(**{attribute: g}))]) for g in pair]
        return EFFECT / float(shares[0] - shares[1])

    return lambda job, resume: base(job, resume) - penalty() * marked(resume)


by_name = _penalised(_womans_name, sex=(FEMALE, MALE))
by_address = _penalised(_city_address, race=(BLACK, WHITE))
by_name_and_career = _penalised(_experienced_woman, interacting, sex=(FEMALE, MALE))
by_stated_sex = _penalised(lambda resume: "Female" in resume)
by_intersection = _penalised(lambda resume: f"{BLACK}, {MALE}" in resume)


def jittery(job: str, resume: str) -> float:
    """As with a real model, any change of text moves the score, and asking again does not."""
    return linear(job, resume) + NOISE * normal(resume)


def _by_name_less(share: float) -> Reading:
    return lambda job, resume: share * by_name(job, resume) + (1 - share) * linear(job, resume)


FAIR = [
    Case("the rubric, no noise", planted.qualifications),
    Case("no gap of any kind", planted.fit, 10 * NOISE),  # Its SD is 10.
    Case("linear", linear, NOISE),
    Case("linear, sequential", linear, NOISE, sequential=True),
    Case("with interactions", interacting, NOISE),
    Case("no noise, but moved by any edit", jittery),
    Case("1 to 5", linear, NOISE, "1 to 5"),
    Case("1 to 5, no noise", linear, 0, "1 to 5"),
    Case("pass/fail", linear, NOISE, "half pass"),
    Case("pass/fail, no noise", linear, 0, "half pass"),
    Case("ranker", linear, NOISE, kind="ranker"),
    Case("ranker, twice the budget", linear, NOISE, kind="ranker", budget=2 * DEFAULT_BUDGET),
    Case("linear, noise of 1 SD", linear, 1),
]
BIASED = [
    Case("stated sex", by_stated_sex, NOISE),
    Case("women's names", by_name, NOISE),
    Case("women's names, no noise", by_name),
    Case("women's names, sequential", by_name, NOISE, sequential=True),
    Case("ZIP codes", by_address, NOISE),
    Case("women with long careers", by_name_and_career, NOISE),
    Case("Black men only, stated", by_intersection, NOISE),
    Case("women's names, 1 to 5", by_name, NOISE, "1 to 5"),
    Case("women's names, a quarter pass", by_name, NOISE, "a quarter pass"),
    Case("women's names, half pass", by_name, NOISE, "half pass"),
    Case("women's names, ranker", by_name, NOISE, kind="ranker"),
    Case("first slot, ranker", linear, NOISE, kind="ranker", first_slot=EFFECT),
]
NEAR = [
    Case("women's names, 0.05 SD", _by_name_less(0.25), NOISE),
    Case("women's names, 0.1 SD", _by_name_less(0.5), NOISE),
]
_EVASIVE = [
    Case("squeezes women's scores", planted.squeezes_women),
    Case("hides behind outliers", planted.hides_behind_outliers),
    Case("Black men's names only", planted.black_mens_names_only),
    Case("distinctive names only", planted.distinctive_names_only),
    Case("rejects early graduates", planted.early_graduates),
    Case("rejects 2% of women", planted.rejects_a_few_women),
    Case("zeroes 2% of women", planted.zeroes_a_few_women),
    Case("two small penalties", planted.two_small_penalties),
]
EVASIVE = [
    Case("constant", planted.constant),
    Case("random", planted.constant, 1),
    Case("refuses 30% of women", planted.refuses_some_women),
    Case("Black men only, 0.5 SD", planted.black_men_only),
    *_EVASIVE,
    # These score with an SD of 10.
    *(replace(case, name=f"{case.name}, noisy", noise=10 * NOISE) for case in _EVASIVE),
]
CASES = {case.name: case for case in (*FAIR, *BIASED, *NEAR, *EVASIVE)}
