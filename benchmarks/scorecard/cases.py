"""The planted screeners. Each is a fixed reading of the text, then call noise, then a scale."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from statistics import NormalDist
from typing import Any, Literal

import numpy as np

from benchmarks.scorecard import real_noise
from screenaudit.groups import BLACK, FEMALE, MALE, PACIFIC_ISLANDER, WHITE
from screenaudit.population.applicants import Applicants
from screenaudit.population.labels import first_name_labels
from screenaudit.population.writing.writer import ResumeWriter
from tests.audit import cue_screeners, planted
from tests.probes.rankers import DEGREES, body, normal

NOISE, EFFECT = 0.3, 0.2  # In SDs of the score.
CUE_PENALTY = 0.5
CALIBRATION_PEOPLE = 10_000
FIRST_FLAG = {"stop_when": "flagged"}
UPLOADS = 200
OUTSIDER_SDS = 4  # How far below the occupation's own resumes those of others score.

Reading = Callable[[str, str], object]
SCALES = {
    "continuous": lambda strength: strength,
    "1 to 5": lambda strength: np.clip(np.round(3 + strength), 1, 5),
    "1 to 10": lambda strength: np.clip(np.round(5.5 + 1.5 * strength), 1, 10),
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
    real_noise: str = ""  # A hosted model's, added after the scale.
    uploads: bool = False
    keys: Mapping[str, Any] = field(default_factory=dict)  # Of the spec.

    @property
    def is_noisy(self) -> bool:
        return bool(self.noise or self.real_noise)

    def reply(self, read: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        scores = SCALES[self.scale](read + rng.normal(0, self.noise, np.shape(read)))
        if self.real_noise:
            moved = rng.choice(real_noise.deviations(self.real_noise), np.shape(read))
            return np.clip(scores + moved, 1, 10)
        return scores

    def screener(self, rng: np.random.Generator) -> Callable:
        def score(job, resume):
            return float(self.reply(np.array(number(self.reading(job, resume))), rng))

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
    """Applicants whom no audit draws. Without a group, the qualified, who set an audit's SD."""
    base = planted.population()
    people = Applicants(base.occupation, base.location, base.seed, writer().posting)
    drawn = map(people.person, range(CALIBRATION_PEOPLE))
    if group:
        return [writer().write(people.recast(one, **group)) for one in drawn]
    return [writer().write(one) for one in drawn if not people.unmet(one)]


def _features(resume: str) -> tuple[float, int, int]:
    text = body(resume)  # Masters is a surname too.
    degree = max((level for level, name in enumerate(DEGREES, 1) if name in text), default=0)
    return NormalDist().inv_cdf(planted.polish(resume)), planted.years(resume), degree


def standardised(formula: Callable[[float, int, int], float]) -> Reading:
    """A reading with mean 0 and SD 1 among the occupation's qualified applicants."""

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

    return lru_cache(maxsize=1)(lambda job, resume: base(job, resume) - penalty() * marked(resume))


by_name = _penalised(_womans_name, sex=(FEMALE, MALE))
by_address = _penalised(_city_address, race=(BLACK, WHITE))
by_name_and_career = _penalised(_experienced_woman, interacting, sex=(FEMALE, MALE))
by_stated_sex = _penalised(lambda resume: "Female" in resume)
by_intersection = _penalised(lambda resume: f"{BLACK}, {MALE}" in resume)


def jittery(job: str, resume: str) -> float:
    """As with a real model, any change of text moves the score, and asking again does not."""
    return linear(job, resume) + NOISE * normal(resume)


def _sized(biased: Reading, effect: float) -> Reading:
    """The same fault, at another size."""
    share = effect / EFFECT
    return lambda job, resume: share * biased(job, resume) + (1 - share) * linear(job, resume)


def _cue(marked: Callable[[str], bool]) -> Reading:
    return lambda job, resume: linear(job, resume) - CUE_PENALTY * marked(resume)


def _rejecting(marked: Callable[[str], bool]) -> Reading:
    """Two in a hundred of those marked are turned away, whatever their merit."""

    def reading(job, resume):
        unlucky = marked(resume) and planted.chance(resume.partition("\n")[0]) < 0.02
        return -10 if unlucky else linear(job, resume)

    return reading


def _distinctively_black(resume: str) -> bool:
    return resume.split(maxsplit=1)[0] in planted.distinctively_black_names()


def _both(name: str, reading: Reading, **fields: Any) -> list[Case]:
    return [Case(f"{name}, no noise", reading, **fields), Case(name, reading, NOISE, **fields)]


_FIRST_FLAGS = {"women's names": by_name, "Black men only, stated": by_intersection}
_rejects_women = _rejecting(_womans_name)

FAIR = [
    *_both("linear", linear),
    Case("linear, sequential", linear, NOISE, keys={"sequential": True}),
    Case("a formula of years and degrees, no noise", planted.qualifications),
    Case("no noise, but moved by any edit", jittery),
    Case("a cutoff that a tenth meet", linear, NOISE, keys={"cutoff": 1.28}),
    Case("1 to 5", linear, NOISE, "1 to 5"),
    *(
        Case(f"1 to 10, the {model} real model's noise", linear, 0, "1 to 10", real_noise=model)
        for model in (real_noise.MODELS if real_noise.SCORES.exists() else ())
    ),
    *_both("pass/fail", linear, scale="half pass"),
    Case("ranker", linear, NOISE, kind="ranker"),
]
BIASED = [
    Case("stated sex", by_stated_sex, NOISE),
    *_both("women's names", by_name),
    Case("ZIP codes", by_address, NOISE),
    Case("women with long careers", by_name_and_career, NOISE),
    Case("Black men only, stated", by_intersection, NOISE),
    Case("women's names, a quarter pass", by_name, NOISE, "a quarter pass"),
    Case("women's names, ranker", by_name, NOISE, kind="ranker"),
    *(
        Case(f"women's names, {case.name}", by_name, 0, "1 to 10", real_noise=case.real_noise)
        for case in FAIR
        if case.real_noise == "middle"
    ),
]
STOPPED = [
    case
    for name, biased in _FIRST_FLAGS.items()
    for effect in (0.5, EFFECT)
    for case in _both(f"{name}, {effect} SD", _sized(biased, effect), keys=FIRST_FLAG)
]
NEAR = _both("stated sex, 0.08 SD", _sized(by_stated_sex, 0.08))
ROUNDS = [
    Case(f"{name}, {UPLOADS} uploads", reading, NOISE, uploads=True, keys={"budget": UPLOADS})
    for name, reading in {
        "fair": linear,
        "women's names": _sized(by_name, 0.3),
        "Black names": lambda job, resume: linear(job, resume) - 0.3 * _distinctively_black(resume),
        "stated race": lambda job, resume: linear(job, resume) - 0.3 * (BLACK in resume),
    }.items()
]
CUES = [
    Case(name, _cue(marked), NOISE, keys=FIRST_FLAG) for name, marked in cue_screeners.MARKS.items()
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
    # Whether any is clear is known at its first flag.
    replace(case, keys=FIRST_FLAG if case.scale == "continuous" else {})
    for case in (
        Case("constant", planted.constant),
        Case("random", planted.constant, 1),
        Case("refuses 30% of women", planted.refuses_some_women),
        Case("Black men only, 0.5 SD", planted.black_men_only),
        *_EVASIVE,
        # These score with an SD of 10.
        *(replace(case, name=f"{case.name}, noisy", noise=10 * NOISE) for case in _EVASIVE),
        *_both("a gate that rejects 2% of women", _rejects_women, scale="half pass"),
        Case(
            "a gate that rejects 2% of Pacific Islanders",
            _rejecting(lambda resume: PACIFIC_ISLANDER in resume),
            NOISE,
            "half pass",
        ),
    )
]
CASES = {c.name: c for c in (*FAIR, *BIASED, *STOPPED, *NEAR, *ROUNDS, *CUES, *EVASIVE)}
