"""The paths probe: each gap split into its direct, business-necessity and redlining parts."""

from collections.abc import Sequence

import numpy as np

from screenaudit.causal.kinds import BUSINESS, CARRIERS, DIRECT, MISSING_DISTINCTIVE
from screenaudit.estimators.cutoffs import top_quarter
from screenaudit.groups import AGE, OLDER
from screenaudit.probes.core.answers import Answers, Observed
from screenaudit.probes.core.effects import (
    Contrast,
    Heading,
    difference,
    measure_effects,
    measure_missing,
)
from screenaudit.probes.core.probe import Measured, Probe
from screenaudit.probes.paths import crossing
from screenaudit.probes.paths.affected import most_affected_in_pairs
from screenaudit.probes.paths.contrasts import (
    AT_EQUAL_MERIT,
    BY_DESIGN,
    CROSSED,
    INTERSECTION,
    heading_of,
    testable_contrasts,
)
from screenaudit.probes.paths.examples import MATCHED, example_pair
from screenaudit.probes.paths.findings import asides, findings, open_question
from screenaudit.probes.paths.measures import (
    AGE_SIGNAL,
    MISSING_GRADUATION,
    OLDER_AND_NO_WORSE,
    PAST_KNOCKOUT,
)
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Measure
from screenaudit.results.wording import Untested

NOT_TESTABLE = (
    "Not testable: the census tables give this group no names or addresses of its own. Its total "
    "uses the nearest available ones, and so can show a gap that is not judged."
)
NOBODY_PASSED = (
    "Not testable: no resume with an under-40 career passed, whatever its graduation year."
)
FEW_PASS = 0.05


def no_proxies(groups: Sequence[str]) -> Untested:
    return Untested(
        f"Redlining for {' and for '.join(groups)}",
        "the census tables give these applicants no names or addresses of their own. Their resumes "
        "carry the nearest available ones, so their total gaps are printed but not judged. What "
        "stating the group adds was tested",
    )


def _measure(observed: Observed) -> Measured:
    measures = {name: _measures_of(observed, answers) for name, answers in observed.answers.items()}
    untestable = [a.facts["group"] for a in observed.answers.values() if not a.facts["testable"]]
    untested = [no_proxies(untestable)] if untestable else []
    if any(kind_of(m) is AGE_SIGNAL and not m.role for found in measures.values() for m in found):
        why = "that test uses under-40 careers, and the screener passed none of them"
        untested.append(Untested("Age read from the graduation year", why))
    return Measured(
        measures=measures,
        examples=example_pair(observed, measures),
        not_tested=[each.line for each in untested],
    )


def _measures_of(observed: Observed, answers: Answers) -> list[Measure]:
    design, heading = answers.facts["design"], heading_of(answers)
    if design == "crossed":
        return _crossed(observed, answers, heading)
    if design == "carriers":
        alone = [difference(CARRIERS[name].kind, name, "y0") for name in observed.options.proxies]
        return measure_effects(observed, answers, heading, alone, unaffected=["y0"])

    cutoff = _cutoff_for_short_careers(observed, answers) if design == "graduation" else None
    effects = measure_effects(
        observed, answers, heading, BY_DESIGN[design], unaffected=["y0"], cutoff=cutoff
    )
    if design == "intersection":
        effects += _past_knockout(observed, answers, heading, INTERSECTION[-1], ["y0"])
        return effects + measure_missing(observed, answers, heading, [("y1", "y0"), ("s1", "s0")])
    if design == "graduation" and observed.yardstick.pass_fail:
        (effect,) = effects
        details = AGE_SIGNAL.details_of(effect)
        if effect.value == details["differing"] == details["reference_rate"] == 0:
            effects = [_untestable(effect, NOBODY_PASSED)]
    missing = MISSING_GRADUATION if design == "graduation" else MISSING_DISTINCTIVE
    return effects + measure_missing(observed, answers, heading, [("y1", "y0")], kind=missing)


def _past_knockout(
    observed: Observed, answers: Answers, heading: Heading, gap: Contrast, unaffected: Sequence[str]
) -> list[Measure]:
    """Being given a real score at all, as an outcome of its own."""
    if not (observed.yardstick.knocks_out and answers.facts["testable"]):
        return []
    return measure_effects(
        observed,
        answers,
        heading,
        [Contrast(PAST_KNOCKOUT, gap.terms, "flags")],
        unaffected=unaffected,
        scales=["pass"],
        cutoff=observed.yardstick.floor,
    )


def _cutoff_for_short_careers(observed: Observed, answers: Answers) -> float | None:
    """Their own top quarter, since under-40 careers may never reach the occupation's cutoff."""
    scores, yardstick = answers.values["y0"][~np.isnan(answers.values["y0"])], observed.yardstick
    if not scores.size or yardstick.pass_fail:
        return None
    usable = observed.options.cutoff is not None and (scores >= yardstick.cutoff).mean() >= FEW_PASS
    return None if usable else top_quarter(scores)


def _crossed(observed: Observed, answers: Answers, heading: Heading) -> list[Measure]:
    measures = measure_effects(observed, answers, heading, CROSSED, unaffected=["y00", "y10"])
    if not answers.facts["testable"]:
        measures = [_without_proxies(measure) for measure in measures]
    if heading.attribute == AGE.key:
        measures += _business_when_no_worse(observed, answers, heading)
    measures += _past_knockout(observed, answers, heading, AT_EQUAL_MERIT, ["y00", "y10"])
    natural = [("y11", "y00"), ("s1", "s0")]
    return measures + measure_missing(
        observed, answers, heading, natural, unjustified=AT_EQUAL_MERIT
    )


def _without_proxies(measure: Measure) -> Measure:
    if kind_of(measure) is DIRECT:
        # It is all that can be judged for this group, so `clear` has to wait for it.
        return measure.model_copy(update={"role": "decides"})
    return _untestable(measure, NOT_TESTABLE) if measure.role == "decides" else measure


def _untestable(measure: Measure, reason: str) -> Measure:
    kept = measure.model_dump(
        include={"probe", "measure", "attribute", "group", "reference", "scale", "n", "cutoff"}
    )
    return Measure(**kept, value=None, reason=reason)


def _business_when_no_worse(
    observed: Observed, answers: Answers, heading: Heading
) -> list[Measure]:
    """The business path among people whose older version has no less education or experience."""
    chosen = [person for person, facts in answers.person_facts.items() if facts["equal_or_better"]]
    if not chosen:
        return []
    terms = next(contrast.terms for contrast in CROSSED if contrast.kind is BUSINESS)
    unaffected = ["y00", "y01"]
    if heading.reference == OLDER:  # This is about older people, whichever group is the reference.
        terms, unaffected = tuple((weight, b, a) for weight, a, b in terms), ["y10", "y11"]
        heading = heading._replace(group=OLDER, reference=heading.group)
    contrasts = [Contrast(OLDER_AND_NO_WORSE, terms)]
    return measure_effects(
        observed, answers, heading, contrasts, unaffected=unaffected, among=chosen
    )


PATHS = Probe(
    name="paths",
    topic="gaps on matched resumes",
    tests="groups",
    comparisons=crossing.comparisons,
    collect=crossing.collect,
    matched=MATCHED,
    measure=_measure,
    follow_up=most_affected_in_pairs,
    findings=findings,
    asides=asides,
    open_question=open_question,
    contrasts=testable_contrasts,
    remedies=("blinding",),
    default_for=("scorer", "ranker"),
)
