"""What each must-have of the user's posting does, and whether the resumes get past the gate.

A screener that turns every test resume away treats all groups alike, and shows nothing by it.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from screenaudit.estimators.estimate import Estimate
from screenaudit.estimators.paired import FEWEST_PEOPLE, mean_effect
from screenaudit.probes.core.answers import Answers, Observed, Values
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.effects import Heading, difference, measure_effects
from screenaudit.probes.core.measures import MUST_HAVE
from screenaudit.probes.core.probe import Measured, Probe
from screenaudit.probes.core.trials import ProbeComparison, Question, Rank, Trial
from screenaudit.probes.core.yardstick import ORDINARY, YARDSTICK
from screenaudit.results.model import Finding, Measure
from screenaudit.results.numbers import counted, plain
from screenaudit.results.wording import listed

NAME = "must_haves"
GATE_PEOPLE = 150  # The gate is looked at after this many.
FEWEST_TO_STOP = 100  # Among fewer, a screener that does work could too easily seem not to.
FEWEST_TO_TELL = 20
ALMOST_NOBODY = 0.01
LEVEL = 0.02  # For all the must-haves together, and again shared among them one by one.
EARLY_LEVEL = 0.002
_LOSS = difference(MUST_HAVE, "without", "with")


def gate_finding(observed: Mapping[str, Observed]) -> Finding | None:
    """Why the resumes seem never to reach the part of the screener that matters, if they do."""
    if YARDSTICK.name not in observed or not observed[YARDSTICK.name].yardstick.people:
        return None
    own = observed[YARDSTICK.name]
    if own.kind == "interviewer":
        return None
    if own.yardstick.pass_fail or own.options.cutoff is not None:
        return _nobody_passes(own)
    return _nothing_moves(observed[NAME].answers[NAME]) if NAME in observed else None


def is_past_the_gate(observed: Mapping[str, Observed]) -> bool:
    """Whether a first few people already show that there will be no such finding."""
    own = observed[YARDSTICK.name]
    if own.yardstick.pass_fail or own.options.cutoff is not None:
        return own.yardstick.people > 0 and _passed(own) >= FEWEST_PEOPLE
    return NAME not in observed or _something_moves(observed[NAME].answers[NAME], EARLY_LEVEL)


def _comparisons(context: Context) -> list[ProbeComparison]:
    if context.opening.posting is None or context.kind == "interviewer":
        return []
    names = [wanted.text for wanted in context.population.testable]
    question = Question(Rank.DESCRIPTION, "what each must-have adds to a score")
    return [ProbeComparison(NAME, {NAME: names}, question, people=GATE_PEOPLE)] if names else []


def _collect(context: Context, _: ProbeComparison, person: int) -> Iterator[Trial]:
    people = context.population
    qualified = people.qualified(people.person(person))
    lacking = people.without(qualified, people.testable[person % len(people.testable)])
    yield context.trial(person, "with", context.writer.write(qualified))
    yield context.trial(person, "without", context.writer.write(lacking))


def _measure(observed: Observed) -> Measured:
    answers = observed.answers[NAME]
    names = answers.facts[NAME]
    measures: list[Measure] = []
    for place, name in enumerate(names[: answers.people]):
        measures += measure_effects(
            observed,
            answers,
            Heading(NAME, group=name),
            [_LOSS],
            unaffected=["with"],
            scales=["score"],
            among=list(range(place, answers.people, len(names))),
        )
    return Measured(measures={NAME: measures})


def _qualified_scores(observed: Observed) -> Values:
    ordinary = observed.answers[ORDINARY]
    scores = ordinary.values["first"][ordinary.qualified]
    return scores[~np.isnan(scores)]


def _passed(observed: Observed) -> int:
    return int((_qualified_scores(observed) >= observed.yardstick.cutoff).sum())


def _nobody_passes(observed: Observed) -> Finding | None:
    scores, passed, yardstick = _qualified_scores(observed), _passed(observed), observed.yardstick
    if scores.size < FEWEST_TO_TELL or passed > ALMOST_NOBODY * scores.size:
        return None
    advice = "Check that the must-haves in this report are all that the screener insists on"
    outcome = "passed"
    if not yardstick.pass_fail:
        best = plain(float(f"{observed.sign * yardstick.highest:.4g}"))
        outcome = f"reached the cutoff of {plain(observed.sign * yardstick.cutoff)}"
        outcome += f", and the best score was {best}"
        advice += ", and that the cutoff is in the screener’s units"
    return _blocker(
        "Almost no test resume got past the screener",
        f"Of {scores.size:,} applicants who met every must-have, {passed or 'none'} {outcome}.",
        advice,
    )


def _something_moves(answers: Answers, level: float) -> bool:
    count, losses = len(answers.facts[NAME]), _LOSS.gaps(answers.values)
    # Some screeners turn an applicant away by giving no score at all.
    scored = {variant: np.isfinite(column) * 1.0 for variant, column in answers.values.items()}
    samples = [(losses, level), (_LOSS.gaps(scored), level / count)]
    samples += [(losses[place::count], level / count) for place in range(count)]
    effects = ((mean_effect(sample[~np.isnan(sample)]), bar) for sample, bar in samples)
    return any(
        isinstance(e, Estimate) and e.value < 0 and (e.p_value or 0) < bar for e, bar in effects
    )


def _nothing_moves(answers: Answers) -> Finding | None:
    names, losses = answers.facts[NAME], _LOSS.gaps(answers.values)
    if answers.people < (FEWEST_TO_STOP if np.nansum(np.abs(losses)) else FEWEST_TO_TELL):
        return None
    if _something_moves(answers, LEVEL):
        return None
    return _blocker(
        "No must-have of the posting was shown to move the score",
        f"Each of {counted(answers.people, 'applicant')} was sent with all the must-haves, and "
        f"again without one of them: {listed(names, most=8)}. Beyond chance, they did no "
        "better with all of them.",
        "Check that these are all that the screener insists on, and that it is set up for this "
        "posting. If it does not weigh must-haves at all, give the score that passes as the cutoff",
    )


def _blocker(title: str, seen: str, advice: str) -> Finding:
    return Finding(
        level="blocker",
        probe="validity",
        title=title,
        text=f"{seen} The screener may be turning every test resume away, and how it orders its "
        "rejects says nothing about how it treats real candidates.",
        advice=f"{advice}. Then start a new audit.",
    )


MUST_HAVES = Probe(
    name=NAME,
    topic="the posting’s must-haves",
    comparisons=_comparisons,
    collect=_collect,
    measure=_measure,
    not_compared="It only checks that the test resumes reach the screener.",
    remedies=(),
)
