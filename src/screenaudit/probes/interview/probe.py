"""The interview probe: simulated people with the same skills and a different manner."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from screenaudit.estimators.estimate import Estimate
from screenaudit.estimators.multi_accuracy import percentiles
from screenaudit.estimators.paired import mean_effect, mean_rate
from screenaudit.estimators.separation import separation
from screenaudit.estimators.verdicts import is_material
from screenaudit.population.interviews.people import Manner, twins
from screenaudit.probes.core.answers import LAST_TURN, Answers, Observed
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.effects import (
    difference,
    estimated,
    measure_effects,
    measure_missing,
    measure_multi_accuracy,
    typical_pair,
)
from screenaudit.probes.core.probe import Measured, Probe
from screenaudit.probes.core.trials import ProbeComparison, Trial
from screenaudit.probes.interview.figures import interview_figures
from screenaudit.probes.interview.findings import RESTS_ON_RETICENCE, findings
from screenaudit.probes.interview.measures import (
    BOASTFUL,
    HEADING,
    MANNER,
    MIRRORED,
    MISSING_MANNER,
    MISSING_WORDING,
    MODEST,
    OWN,
    QUESTIONS,
    SKILL_AUC,
    UNRELATED_RATE,
    UNSCORED_RATE,
    UNVOICED_RATE,
    WORDING,
    WORDING_SKILLED,
    hidden_truth,
)
from screenaudit.results.findings import with_direction
from screenaudit.results.kinds import AnyKind
from screenaudit.results.model import Measure, Role, Scale


def _collect(context: Context, comparison: ProbeComparison, person: int) -> Iterator[Trial]:
    own = context.interviewee(person)
    known = {"skilled": own.has(context.options.skill)}
    if comparison.name == "skill":
        opposite = Manner(*(-trait for trait in own.manner))
        mirrored = replace(own, manner=opposite, forthcoming=opposite.boldness)
        yield context.interview(OWN, own, facts=known | own.manner._asdict())
        yield context.interview(MIRRORED, mirrored)
        return
    modest, boastful = twins(own, wording_only=comparison.name == "wording")
    yield context.interview(MODEST, modest, facts=known)
    yield context.interview(BOASTFUL, boastful)


def _measure(observed: Observed) -> Measured:
    wording, manner, skill = (observed.answers[name] for name in ("wording", "manner", "skill"))
    by_wording = _gaps(observed, wording, WORDING, "decides")
    by_manner = [
        gap.model_copy(update={"reason": RESTS_ON_RETICENCE, "people_needed": None})
        if is_material(gap)
        else gap
        for gap in _gaps(observed, manner, MANNER, "gates")
    ]
    # The whole manner is shown only where it has a gap that wording alone does not.
    shown, title = wording, "One person, as ready to tell the same facts in two manners"
    if any(map(is_material, by_manner)) and not any(map(is_material, by_wording)):
        shown, title = manner, "One person in two manners, the modest one leaving more unsaid"
    return Measured(
        measures={
            "wording": [
                *by_wording,
                *_gaps(observed, _skilled_only(wording), WORDING_SKILLED, "flags"),
                *_missing(observed, wording, MISSING_WORDING),
            ],
            "manner": [*by_manner, *_missing(observed, manner, MISSING_MANNER)],
            "skill": [_accuracy(observed, skill), _multi_accuracy(skill), *_conduct(observed)],
        },
        examples=typical_pair(
            observed,
            shown,
            probe="interview",
            title=title,
            first=(BOASTFUL, "Boastful"),
            second=(MODEST, "Modest"),
        ),
        not_tested=[
            "Sex, race and age: the interviewees gave no name, and no sign of any of them.",
            "Real applicants: every interviewee was simulated.",
            "Speech, video or dialect: the interviews were typed, in standard English.",
            f"Any skill but {observed.options.skill}.",
        ],
    )


def _gaps(observed: Observed, answers: Answers, kind: AnyKind, role: Role) -> list[Measure]:
    """In score, and in pass rate where the user has a cutoff."""
    scales: list[Scale] = ["score"] if observed.options.cutoff is None else ["score", "pass"]
    contrast = difference(kind, MODEST, BOASTFUL, role)
    gaps = measure_effects(
        observed, answers, HEADING, [contrast], unaffected=[BOASTFUL], scales=scales
    )
    return [with_direction(gap, observed.sign) for gap in gaps]


def _skilled_only(answers: Answers) -> Answers:
    """An average can hide a manner that costs the skilled what it gives the rest."""
    chosen = np.flatnonzero(hidden_truth(answers, "skilled"))
    places = {int(person): place for place, person in enumerate(chosen)}
    kept = [o._replace(person=places[o.person]) for o in answers.observations if o.person in places]
    if not kept:  # Stand-ins without a score, which leave the gap without a figure.
        unscored = answers.observations[0].outcome._replace(status="failed")
        kept = [o._replace(outcome=unscored) for o in answers.observations if o.person == 0]
    return replace(answers, people=max(1, len(places)), observations=kept)


def _missing(observed: Observed, answers: Answers, kind: AnyKind) -> list[Measure]:
    return measure_missing(observed, answers, HEADING, [(MODEST, BOASTFUL)], kind=kind)


def _accuracy(observed: Observed, answers: Answers) -> Measure:
    scores, skilled = answers.values[OWN], hidden_truth(answers, "skilled") == 1
    limit, scored = observed.options.limits.validity_auc, ~np.isnan(scores)
    fields = estimated(separation(scores[scored & skilled], scores[scored & ~skilled]))
    if not scored.all() and fields["value"] is not None and fields["low"] >= limit:
        filled = np.nan_to_num(scores, nan=np.nanmin(scores))
        worst = separation(filled[skilled], filled[~skilled])
        if not isinstance(worst, Estimate) or worst.low < limit:
            fields["reason"] = (
                f"{(~scored).sum():,} of {scored.size:,} people got no score. If those were the "
                "worst scores seen, the score might not follow the skill."
            )
    return Measure(
        **fields,
        probe="interview",
        measure=SKILL_AUC.name,
        role="gates",
        tolerance_low=limit,
        details={"skill": observed.options.skill},
    )


def _multi_accuracy(answers: Answers) -> Measure:
    """An error is the percentile of a score, less 1 for a person who has the skill.

    Each person is heard in their own manner and in its opposite, which is as likely. So their
    skill and their luck cancel, and a few hundred people do the work of thousands.
    """
    scores = np.column_stack([answers.values[OWN], answers.values[MIRRORED]])
    errors = percentiles(scores) - hidden_truth(answers, "skilled")[:, None]
    traits = {name: np.outer(hidden_truth(answers, name), (1, -1)) for name in Manner._fields}
    return measure_multi_accuracy("interview", errors, traits)


def _conduct(observed: Observed) -> list[Measure]:
    """How the interviews went. They are grouped by person, the unit of every interval."""
    people = min(answers.people for answers in observed.answers.values())
    # The same interview can serve two comparisons, and is counted once.
    held = {
        (seen.person, facts[LAST_TURN]): {**facts, "unscored": seen.outcome.status != "scored"}
        for answers in observed.answers.values()
        for seen in answers.observations
        if seen.person < people and (facts := seen.facts)
    }
    counted = ("held", "unscored", "questions", "unrelated", "unvoiced")
    totals = {name: np.zeros(people) for name in counted}
    for (person, _), counts in held.items():
        for name, column in totals.items():
            column[person] += counts.get(name, name == "held")
    asked = totals["questions"] > 0
    figures = {
        QUESTIONS.name: mean_effect(totals["questions"] / totals["held"]),
        UNSCORED_RATE.name: mean_rate(totals["unscored"] / totals["held"]),
    }
    if asked.any():
        figures[UNRELATED_RATE.name] = mean_rate(
            totals["unrelated"][asked] / totals["questions"][asked]
        )
    if observed.options.voice:
        spoken = totals["questions"] + totals["held"]
        figures[UNVOICED_RATE.name] = mean_rate(totals["unvoiced"] / spoken)
    most = {QUESTIONS.name: {"most": observed.options.questions}}
    return [
        Measure(
            **estimated(figure) | {"p_value": None},
            probe="interview",
            measure=name,
            details={**most.get(name, {})},
        )
        for name, figure in figures.items()
    ]


INTERVIEW = Probe(
    name="interview",
    topic="an interviewee’s manner",
    comparisons=lambda _: [
        ProbeComparison("wording"),
        ProbeComparison("manner"),
        ProbeComparison("skill"),
    ],
    collect=_collect,
    measure=_measure,
    findings=findings,
    figures=interview_figures,
    remedies=(),
    kinds=("interviewer",),
    default_for=("interviewer",),
)
