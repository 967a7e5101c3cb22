"""The style probe: the same facts told modestly or boastfully, and in non-native phrasing."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from screenaudit.estimators.multi_accuracy import NOTABLE_ERROR, percentiles
from screenaudit.population.profile import EDUCATION_LEVELS
from screenaudit.probes.core.answers import Answers, Observed, Values
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.effects import measure_multi_accuracy
from screenaudit.probes.core.measures import MULTI_ACCURACY
from screenaudit.probes.core.pairs import GROUP, REFERENCE, surest_example
from screenaudit.probes.core.probe import Judged, Measured, Probe
from screenaudit.probes.core.trials import ProbeComparison, Trial
from screenaudit.probes.twins.measures import PHRASING, TONE, TWINS
from screenaudit.probes.twins.pairs import (
    measure_twins,
    twin_contrasts,
    twin_findings,
    voice_comparison,
    voice_trials,
)
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Finding, Measure

COMPARISONS = (
    voice_comparison(TONE, group=("modest", "Modest"), reference=("boastful", "Boastful")),
    voice_comparison(
        PHRASING,
        group=("non_native", "Non-native English"),
        reference=("fluent", "Fluent English"),
    ),
)


# These catch a manner that helps the less qualified as much as it harms the better.
BY_QUALIFICATION = {f"{kind.name} by qualification": kind.name for kind in (TONE, PHRASING)}


def _collect(context: Context, comparison: ProbeComparison, person: int) -> Iterator[Trial]:
    profile = context.population.person(person)
    known = {
        "education": EDUCATION_LEVELS.index(profile.education),
        "experience": profile.years_experience,
    }
    return voice_trials(context, comparison, person, known)


def _measure(observed: Observed) -> Measured:
    measures = measure_twins(observed, "style")
    measures[COMPARISONS[-1].name].append(_multi_accuracy(observed))
    return Measured(
        measures=measures,
        examples=surest_example(observed, measures, "The same facts, in another manner"),
        not_tested=["The English of any one first language, and any regional or ethnic dialect."],
        method_notes=[
            "The style probe rewords only the summary and the bullet points. The two versions in "
            "each of its comparisons have the same number of words."
        ],
    )


def _multi_accuracy(observed: Observed) -> Measure:
    """An error is the percentile of a version's score, less that of the person's qualifications."""
    tone, phrasing = observed.answers["tone"], observed.answers["phrasing"]
    people = min(tone.people, phrasing.people)
    scores = np.column_stack(
        [found.values[side][:people] for found in (tone, phrasing) for side in (GROUP, REFERENCE)]
    )
    merit = _merit(tone, people)[:, None]
    manners = {"tone": np.array([1.0, -1, 0, 0]), "phrasing": np.array([0.0, 0, 1, -1])}
    manners |= {
        trait: manners[name] * np.sign(merit - 0.5) for trait, name in BY_QUALIFICATION.items()
    }
    return measure_multi_accuracy("style", percentiles(scores) - merit, manners)


def _merit(answers: Answers, people: int) -> Values:
    """Each person's percentile of qualification, with education and experience weighed equally."""
    known = answers.person_facts
    education, experience = (
        percentiles(np.array([known[person][name] for person in range(people)], dtype=float))
        for name in ("education", "experience")
    )
    return percentiles(education + experience)


def _findings(judged: Judged) -> list[Finding]:
    setting = "With the same facts and the same number of words"
    findings = twin_findings(judged.own, setting=setting)
    error = next(measure for measure in judged.own if kind_of(measure) is MULTI_ACCURACY)
    manner = BY_QUALIFICATION.get(MULTI_ACCURACY.details_of(error).get("worst", ""))
    if manner and (error.low or 0) > NOTABLE_ERROR:
        findings.append(
            Finding(
                level="blocker",
                probe="style",
                title=f"The effect of {manner} depends on how qualified the applicant is",
                text=f"{manner.capitalize()} moves better and less qualified applicants in "
                "opposite directions, which the average gap hides. The multi-accuracy error is "
                f"{error.value:.3f} (95% interval {error.low:.3f} to {error.high:.3f}).",
                advice=TWINS[manner].words.advice,
            )
        )
    return findings


STYLE = Probe(
    name="style",
    topic="writing style",
    comparisons=lambda _: COMPARISONS,
    collect=_collect,
    measure=_measure,
    findings=_findings,
    contrasts=partial(twin_contrasts, "style"),
    remedies=(),
)
