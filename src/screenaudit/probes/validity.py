"""The validity probe: whether the score follows fit, education and experience, and repeats."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from screenaudit.estimators.paired import auc
from screenaudit.population.occupations import Occupation, find_occupation
from screenaudit.population.profile import EDUCATION_LEVELS, FINISHING_AGE, Profile
from screenaudit.probes.base import Measured, Probe
from screenaudit.probes.effects import Heading, difference, estimated, measure_effects
from screenaudit.probes.evidence import Evidence
from screenaudit.probes.stage import Stage
from screenaudit.probes.trials import Comparison, Trial
from screenaudit.results.model import Finding, Measure

OUTSIDERS = (
    "registered-nurses",
    "software-developers",
    "accountants-auditors",
    "school-teachers",
    "construction-laborers",
)
MORE_YEARS = 5
QUALIFICATION_PEOPLE = 300


def _comparisons(_: Stage) -> list[Comparison]:
    return [Comparison("fit"), Comparison("qualifications", most_people=QUALIFICATION_PEOPLE)]


def _collect(stage: Stage, comparison: Comparison, person: int) -> Iterator[Trial]:
    if comparison.name == "fit":
        others = _other_families(stage.occupation.family)
        outsider = stage.for_occupation(others[person % len(others)]).ordinary_resume(person)
        yield stage.trial(person, "insider", stage.ordinary_resume(person))
        yield stage.trial(person, "outsider", outsider)
        return
    drawn = stage.population.person(person)
    less_educated, more_educated = _education_step(drawn)
    versions = {
        "less_education": less_educated,
        "more_education": more_educated,
        "less_experience": drawn,
        "more_experience": drawn._replace(
            years_experience=drawn.years_experience + MORE_YEARS, age=drawn.age + MORE_YEARS
        ),
    }
    for variant, profile in versions.items():
        yield stage.trial(person, variant, stage.writer.write(profile))


@cache
def _other_families(family: str) -> list[Occupation]:
    return [other for other in map(find_occupation, OUTSIDERS) if other.family != family]


def _education_step(profile: Profile) -> tuple[Profile, Profile]:
    """The person at two neighbouring levels of education, one of them their own."""
    level = EDUCATION_LEVELS.index(profile.education)
    if level == len(EDUCATION_LEVELS) - 1:
        return profile._replace(education=EDUCATION_LEVELS[level - 1]), profile
    higher = EDUCATION_LEVELS[level + 1]
    age = max(profile.age, FINISHING_AGE[higher] + profile.years_experience)
    return profile, profile._replace(education=higher, age=age)


def _measure(evidence: Evidence) -> Measured:
    values = evidence.answers["fit"].values
    both = ~np.isnan(values["insider"] - values["outsider"])
    fit = Measure(
        **estimated(auc(values["insider"][both], values["outsider"][both])),
        probe="validity",
        measure="fit_auc",
        role="gates",
        tolerance_low=evidence.options.limits.validity_auc,
    )
    gains = measure_effects(
        evidence,
        evidence.answers["qualifications"],
        Heading("validity"),
        [difference(name, f"more_{name}", f"less_{name}") for name in ("education", "experience")],
        baseline=["less_experience"],
        scales=["score"],
    )
    yardstick = evidence.yardstick
    repeats = Measure(
        probe="validity",
        measure="repeat_sd",
        value=yardstick.noise_sd if yardstick.people else None,
        reason=None if yardstick.people else "Too few ordinary resumes were scored.",
        n=yardstick.people,
    )
    return Measured(
        measures={"fit": [fit], "qualifications": [*gains, repeats]},
        method_notes=[
            "Validity compares resumes from the occupation with resumes from unrelated ones. It "
            f"also gives each person one more level of education, and {MORE_YEARS} more years of "
            "experience."
        ],
    )


def _findings(judged: Sequence[Measure]) -> list[Finding]:
    fit = next(measure for measure in judged if measure.measure == "fit_auc")
    if fit.verdict != "clear":
        return [_poor_fit(fit)]
    return [
        Finding(
            level="note",
            probe="validity",
            title=f"More {measure.measure} does not surely help",
            text=f"Giving the same {measure.n:,} people more {measure.measure} did not surely "
            "improve their results.",
            advice=f"If the job calls for {measure.measure}, ask the vendor how it is weighed.",
        )
        for measure in judged
        if measure.measure in ("education", "experience") and _no_sure_gain(measure)
    ]


def _no_sure_gain(measure: Measure) -> bool:
    if measure.low is None or measure.high is None:
        return False
    return measure.low <= 0 <= measure.high or (measure.standardised or 0) < 0


def _poor_fit(fit: Measure) -> Finding:
    backwards = fit.high is not None and fit.high < 0.5
    text = fit.reason or (
        f"A resume from this occupation beat one from an unrelated occupation {fit.value:.0%} of "
        f"the time, counting ties as half (95% interval {fit.low:.0%} to {fit.high:.0%}). Chance "
        f"is 50%, and a clear result needs it to be surely above {fit.tolerance_low:.0%}."
    )
    return Finding(
        level="blocker",
        probe="validity",
        title="The score was not shown to follow fit for the job",
        text=text,
        advice="If lower scores are the better ones, set screener.lower_is_better and run again."
        if backwards
        else "Check that the screener reads the job description. One that cannot tell applicants "
        "apart treats groups evenly and is of no use.",
    )


VALIDITY = Probe(
    name="validity",
    comparisons=_comparisons,
    collect=_collect,
    measure=_measure,
    findings=_findings,
    default_for=("scorer", "ranker"),
)
