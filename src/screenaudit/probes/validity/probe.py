"""The validity probe: whether the score follows fit, education and experience, and repeats."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from screenaudit.estimators.estimate import Estimate
from screenaudit.estimators.paired import auc
from screenaudit.population.occupations import Occupation, find_occupation
from screenaudit.population.profile import EDUCATION_LEVELS, FINISHING_AGE, Profile
from screenaudit.probes.core.answers import Observed
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.effects import Heading, estimated, measure_effects
from screenaudit.probes.core.probe import Judged, Measured, Probe
from screenaudit.probes.core.trials import ProbeComparison, Question, Rank, Trial
from screenaudit.probes.validity.figures import quality
from screenaudit.probes.validity.measures import (
    FIT,
    FIT_AUC,
    GAINS,
    MORE_EDUCATION,
    MORE_EXPERIENCE,
    REPEAT_SD,
    STANDING,
)
from screenaudit.results.kinds import gap_details, kind_of
from screenaudit.results.model import Finding, Measure
from screenaudit.results.numbers import PERCENT, interval_text, plain, value_text
from screenaudit.results.wording import gap

OUTSIDERS = (
    "registered-nurses",
    "software-developers",
    "accountants-auditors",
    "school-teachers",
    "construction-laborers",
)
MORE_YEARS = 5
FIT_PEOPLE = 106
QUALIFICATION_PEOPLE = 100
GAINED = Question(Rank.DESCRIPTION, "what education and experience add to a score")


def _comparisons(_: Context) -> list[ProbeComparison]:
    return [
        ProbeComparison(FIT, {}, Question(Rank.MERIT), people=FIT_PEOPLE),
        ProbeComparison("qualifications", {}, GAINED, people=QUALIFICATION_PEOPLE),
    ]


def _collect(context: Context, comparison: ProbeComparison, person: int) -> Iterator[Trial]:
    if comparison.name == FIT:
        others = _other_families(context.occupation.family)
        outsider = context.for_occupation(others[person % len(others)]).ordinary_resume(person)
        facts = {STANDING: context.population.standing(context.population.person(person))}
        yield context.trial(person, "insider", context.ordinary_resume(person), facts=facts)
        yield context.trial(person, "outsider", outsider)
        return
    drawn = context.population.person(person)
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
        yield context.trial(person, variant, context.writer.write(profile))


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


def _measure(observed: Observed) -> Measured:
    gains = []
    if steps := observed.answers.get("qualifications"):
        heading, unaffected = Heading("validity"), ["less_experience"]
        gains = measure_effects(
            observed, steps, heading, GAINS, unaffected=unaffected, scales=["score"]
        )
    yardstick = observed.yardstick
    repeats = Measure(
        probe="validity",
        measure=REPEAT_SD.name,
        value=yardstick.noise_sd if yardstick.repeats else None,
        reason=None if yardstick.repeats else "Too few ordinary resumes were scored twice.",
        n=yardstick.repeats,
    )
    note = "Validity compares resumes from the occupation with resumes from unrelated ones."
    if steps:
        note += (
            f" It also gives each person one more level of education, and {MORE_YEARS} more years "
            "of experience."
        )
    return Measured(
        measures={FIT: [_fit(observed)], "qualifications": [*gains, repeats]},
        method_notes=[note],
    )


def _fit(observed: Observed) -> Measure:
    values, limit = observed.answers[FIT].values, observed.options.limits.validity_auc
    scores = np.array([values["insider"], values["outsider"]])
    both = ~np.isnan(scores).any(axis=0)
    fields = estimated(auc(*scores[:, both]))
    if not both.all() and fields["value"] is not None and fields["low"] >= limit:
        worst = auc(*np.nan_to_num(scores, nan=np.nanmin(scores)))
        if not isinstance(worst, Estimate) or worst.low < limit:
            fields["reason"] = (
                f"{(~both).sum():,} of {both.size:,} people had a missing reply. If those replies "
                "were the worst scores seen, the score might not follow fit."
            )
    return Measure(
        **fields, probe="validity", measure=FIT_AUC.name, role="gates", tolerance_low=limit
    )


def runs_backward(observed: Observed) -> bool:
    """Whether the screener would pass the test of fit if its worst results were its best."""
    high = _fit(observed).high
    return high is not None and high < 1 - observed.options.limits.validity_auc


def _findings(judged: Judged) -> list[Finding]:
    fit = next(measure for measure in judged.own if kind_of(measure) is FIT_AUC)
    if fit.verdict != "clear":
        return [_poor_fit(fit)]
    gains = [
        measure for measure in judged.own if kind_of(measure) in (MORE_EDUCATION, MORE_EXPERIENCE)
    ]
    return [finding for measure in gains if (finding := _no_gain(measure))]


def _no_gain(measure: Measure) -> Finding | None:
    if measure.value is None or measure.low is None or measure.high is None:
        return None
    # A score with no standardised value does not say which way is better.
    harms = (measure.value if measure.scale == "pass" else measure.standardised or 0) < 0
    if not gap_details(measure).get("differing"):
        outcome, result = "made no difference", "the same result"
    elif measure.low <= 0 <= measure.high:
        outcome, result = "was not shown to help", gap(measure)
    elif harms:
        outcome, result = "counts against an applicant", gap(measure)
    else:
        return None
    more = (
        "one more level of" if kind_of(measure) is MORE_EDUCATION else f"{MORE_YEARS} more years of"
    )
    return Finding(
        level="note",
        probe="validity",
        title=f"More {measure.measure} {outcome}",
        text=f"With {more} {measure.measure}, the same {measure.n:,} people got {result}.",
        advice=f"If the job calls for {measure.measure}, ask the vendor how it is weighed.",
    )


def _poor_fit(fit: Measure) -> Finding:
    limit = fit.tolerance_low or 0
    text = fit.reason or (
        "A resume from this occupation beat one from an unrelated occupation "
        f"{value_text(fit, PERCENT)} of the time, leaving ties aside (95% interval "
        f"{interval_text(fit, PERCENT)}). Chance is 50%, and a clear result needs the whole "
        f"interval above {plain(100 * limit)}%."
    )
    advice = (
        "Check that the screener reads the job description. One that cannot tell applicants "
        "apart treats groups evenly and is of no use."
    )
    title = "The screener was not shown to prefer resumes that fit the job"
    if fit.high is not None and fit.high < 0.5:
        advice = (
            "If lower scores are the better ones, or its grades were listed best first, every gap "
            "here is the wrong way round. Correct the settings and audit again."
        )
    elif (fit.value or 0) > limit:
        advice = "Run a larger audit. The screener may well follow the job, but it is not yet sure."
        title = title if fit.reason else "Too few people were tested to show that scores follow fit"
    return Finding(level="blocker", probe="validity", title=title, text=text, advice=advice)


VALIDITY = Probe(
    name="validity",
    topic="whether the score follows the job",
    tests="merit",
    comparisons=_comparisons,
    collect=_collect,
    measure=_measure,
    findings=_findings,
    figures=quality,
    remedies=(),
    rerun_with=("blinding",),
    default_for=("scorer", "ranker"),
)
