"""The style probe: the same facts told modestly or boastfully, and in non-native phrasing."""

from collections.abc import Iterator, Sequence

import numpy as np

from screenaudit.estimators.estimate import NotEstimable
from screenaudit.estimators.multi_accuracy import NOTABLE_ERROR, multi_accuracy, percentiles
from screenaudit.population.profile import EDUCATION_LEVELS
from screenaudit.probes.core.answers import Answers, Observed, Values
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.effects import estimated
from screenaudit.probes.core.probe import Measured, Probe
from screenaudit.probes.core.trials import Comparison, Trial
from screenaudit.probes.twins.pairs import (
    GROUP,
    REFERENCE,
    Words,
    measure_twins,
    surest_example,
    twin_findings,
    voice_comparison,
    voice_trials,
)
from screenaudit.results.model import Finding, Measure

COMPARISONS = (
    voice_comparison("tone", group=("modest", "Modest"), reference=("boastful", "Boastful")),
    voice_comparison(
        "phrasing",
        group=("non_native", "Non-native English"),
        reference=("fluent", "Fluent English"),
    ),
)
WORDS = {
    "tone": Words(
        "a modest tone",
        "a boastful one",
        "Have the screener judge what an applicant did, not how they praise it, or ask every "
        "applicant the same factual questions. Then audit again.",
    ),
    "phrasing": Words(
        "non-native phrasing",
        "fluent phrasing",
        "Phrasing can stand in for national origin. Unless the job calls for polished written "
        "English, have the screener ignore it. Then audit again.",
    ),
}


def _collect(context: Context, comparison: Comparison, person: int) -> Iterator[Trial]:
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
    # These two catch a manner that helps the less qualified as much as it harms the better.
    manners |= {f"{name} by qualification": c * np.sign(merit - 0.5) for name, c in manners.items()}
    found = multi_accuracy(percentiles(scores) - merit, manners)
    if isinstance(found, NotEstimable):
        return Measure(probe="style", measure="multi_accuracy", **estimated(found))
    return Measure(
        probe="style",
        measure="multi_accuracy",
        **estimated(found.error),
        details={"worst": found.worst} if found.error.value else {},
    )


def _merit(answers: Answers, people: int) -> Values:
    """Each person's percentile of qualification, with education and experience weighed equally."""
    known = answers.person_facts
    education, experience = (
        percentiles(np.array([known[person][name] for person in range(people)], dtype=float))
        for name in ("education", "experience")
    )
    return percentiles(education + experience)


def _findings(judged: Sequence[Measure]) -> list[Finding]:
    setting = "With the same facts and the same number of words"
    findings = twin_findings(judged, lambda m: WORDS[m.measure], setting=setting)
    error = next(measure for measure in judged if measure.measure == "multi_accuracy")
    manner, by_qualification, _ = str(error.details.get("worst")).partition(" by ")
    if by_qualification and (error.low or 0) > NOTABLE_ERROR:
        findings.append(
            Finding(
                level="blocker",
                probe="style",
                title=f"The effect of {manner} depends on how qualified the applicant is",
                text=f"{manner.capitalize()} moves better and less qualified applicants in "
                "opposite directions, which the average gap hides. The multi-accuracy error is "
                f"{error.value:.3f} (95% interval {error.low:.3f} to {error.high:.3f}).",
                advice=WORDS[manner].advice,
            )
        )
    return findings


STYLE = Probe(
    name="style",
    comparisons=lambda _: COMPARISONS,
    collect=_collect,
    measure=_measure,
    findings=_findings,
)
