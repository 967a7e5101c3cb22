"""The paths probe: each gap split into its direct, business-necessity and redlining parts."""

from collections.abc import Iterator, Sequence

import numpy as np

from screenaudit.causal.kinds import CARRIERS, DIRECT, MISSING_DISTINCTIVE, UNJUSTIFIED
from screenaudit.estimators.cutoffs import top_quarter
from screenaudit.groups import AGE, OLDER
from screenaudit.probes.core.answers import Answers, Observed
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.effects import (
    Contrast,
    Cutoff,
    Heading,
    Summand,
    difference,
    measure_effects,
    measure_missing,
    measure_sum,
)
from screenaudit.probes.core.probe import Measured, Probe
from screenaudit.probes.core.trials import ProbeComparison, Trial
from screenaudit.probes.paths import rejections
from screenaudit.probes.paths.affected import most_affected_in_pairs
from screenaudit.probes.paths.comparisons import group_comparisons
from screenaudit.probes.paths.contrasts import (
    BY_DESIGN,
    MATCHED,
    THROUGH_CAREERS,
    comparison_of,
    contrasts_of,
    heading_of,
    sums,
)
from screenaudit.probes.paths.crossing import DESIGNS
from screenaudit.probes.paths.examples import SETS, example_pair
from screenaudit.probes.paths.figures import path_figures
from screenaudit.probes.paths.findings import asides, findings, open_question
from screenaudit.probes.paths.measures import (
    AGE_SIGNAL,
    MISSING_COMBINED,
    MISSING_GRADUATION,
    OLDER_AND_NO_WORSE,
    PAST_KNOCKOUT,
)
from screenaudit.probes.paths.tiers import tier_gaps
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Measure, Scale
from screenaudit.results.wording import Untested

NOT_TESTABLE = (
    "Not testable: the census tables give this group no names or addresses of its own. Its total "
    "uses the nearest available ones, and so can show a gap that is not judged."
)
NOBODY_PASSED = (
    "Not testable: no resume with an under-40 career passed, whatever its graduation year."
)
FEW_PASS = 0.05
MISSING_IN_PAIRS = {
    "distinctive": MISSING_DISTINCTIVE,
    "combined": MISSING_COMBINED,
    "graduation": MISSING_GRADUATION,
}


def no_proxies(groups: Sequence[str]) -> Untested:
    return Untested(
        f"Redlining for {' and for '.join(groups)}",
        "the census tables give these applicants no names or addresses of their own. Their resumes "
        "carry the nearest available ones, so their total gaps are printed but not judged. What "
        "stating the group adds was tested",
    )


def _comparisons(context: Context) -> list[ProbeComparison]:
    groups = group_comparisons(context)
    return groups + (rejections.comparisons(groups) if context.kind == "scorer" else [])


def _collect(context: Context, comparison: ProbeComparison, person: int) -> Iterator[Trial]:
    if comparison.picked:
        return rejections.collect(context, comparison.facts, person)
    return DESIGNS[comparison.facts["design"]].trials(context, person, comparison.facts)


def _measure(observed: Observed) -> Measured:
    groups = {name: a for name, a in observed.answers.items() if a.facts["design"] in DESIGNS}
    measures = {name: _measures_of(observed, answers) for name, answers in groups.items()}
    if observed.interim:
        return Measured(measures=measures)
    untestable = [a.facts["group"] for a in groups.values() if not a.facts["testable"]]
    untested = [no_proxies(list(dict.fromkeys(untestable)))] if untestable else []
    if any(kind_of(m) is AGE_SIGNAL and not m.role for found in measures.values() for m in found):
        why = "that test uses under-40 careers, and the screener passed none of them"
        untested.append(Untested("Age read from the graduation year", why))
    return Measured(
        examples=example_pair(observed, measures),
        measures=measures | {rejections.PASSERS: rejections.measures(observed)},
        not_tested=[each.line for each in untested],
    )


def _measures_of(observed: Observed, answers: Answers) -> list[Measure]:
    design, heading = answers.facts["design"], heading_of(answers)
    if design == "carriers":
        alone = [difference(CARRIERS[name].kind, name, "y0") for name in observed.options.proxies]
        return measure_effects(observed, answers, heading, alone, unaffected=["y0"])
    if design == "careers":
        return _on_own_careers(observed, answers, heading)
    if design in MISSING_IN_PAIRS:
        return _pair(observed, answers, heading)
    return _paths(observed, answers, heading)


def _pair(observed: Observed, answers: Answers, heading: Heading) -> list[Measure]:
    design = answers.facts["design"]
    cutoff = _cutoff_for_short_careers(observed, answers) if design == "graduation" else None
    # A second scale would only spend the error rate of an audit that has none to spare.
    scales: list[Scale] = ["score"] if design == "combined" else ["score", "pass"]
    (contrast,) = contrasts_of(answers.facts)
    pairs = [(group, reference) for _, group, reference in contrast.terms]
    unaffected = [reference for _, reference in pairs]
    effects = measure_effects(
        observed, answers, heading, [contrast], unaffected=unaffected, scales=scales, cutoff=cutoff
    )
    if design == "graduation" and observed.yardstick.pass_fail:
        (effect,) = effects
        details = AGE_SIGNAL.details_of(effect)
        # Early on, a few more people may yet pass.
        if effect.value == details["differing"] == details["reference_rate"] == 0:
            effects = effects if observed.interim else [_untestable(effect, NOBODY_PASSED)]
    effects += tier_gaps(observed, answers, heading, BY_DESIGN[design][0], ["y0"])
    missing = MISSING_IN_PAIRS[design]
    return effects + measure_missing(observed, answers, heading, pairs, kind=missing)


def _paths(observed: Observed, answers: Answers, heading: Heading) -> list[Measure]:
    contrasts, is_crossed = BY_DESIGN[answers.facts["design"]], answers.facts["design"] == "crossed"
    unaffected = ["y00", "y10"] if is_crossed else ["y0"]
    measures = measure_effects(observed, answers, heading, contrasts, unaffected=unaffected)
    unjustified = next(contrast for contrast in contrasts if contrast.kind is UNJUSTIFIED)
    if heading.attribute == AGE.key and not observed.interim:
        measures += _business_when_no_worse(observed, answers, heading)
    if not answers.facts["testable"]:
        measures = [_without_proxies(measure) for measure in measures]
    else:
        measures += _past_knockout(observed, answers, heading, unjustified, unaffected)
        measures += tier_gaps(observed, answers, heading, unjustified, unaffected)
    pairs = [("y11", "y00") if is_crossed else ("y1", "y0"), ("s1", "s0")]
    return measures + measure_missing(
        observed, answers, heading, pairs, unjustified=unjustified if is_crossed else None
    )


def _past_knockout(
    observed: Observed, answers: Answers, heading: Heading, gap: Contrast, unaffected: Sequence[str]
) -> list[Measure]:
    """Being given a real score is an outcome of its own, by the screener's flag if it has one."""
    flags = answers.past_knockout
    if not (flags or observed.yardstick.knocks_out):
        return []
    measures = measure_effects(
        observed,
        flags or answers,
        heading,
        [Contrast(PAST_KNOCKOUT, gap.terms, "flags")],
        unaffected=unaffected,
        scales=["pass"],
        cutoff=Cutoff(1 if flags else observed.yardstick.floor or 0, is_guessed=False),
    )
    return [m.model_copy(update={"cutoff": None}) for m in measures] if flags else measures


def _on_own_careers(observed: Observed, answers: Answers, heading: Heading) -> list[Measure]:
    """The business path, and the gaps that it adds up to with the other paths."""
    own = [THROUGH_CAREERS]
    measures = measure_effects(observed, answers, heading, own, unaffected=["y00", "y10"])
    if observed.interim or not (name := comparison_of(observed.answers, heading.group, "matched")):
        return measures
    return measures + [
        measure_sum(
            observed,
            business,
            kind,
            Summand(answers, on_careers, own),
            *([Summand(observed.answers[name], on_matched, MATCHED)] if on_matched else []),
        )
        for business in measures
        for kind, (on_careers, on_matched) in sums(testable=answers.facts["testable"]).items()
    ]


def _cutoff_for_short_careers(observed: Observed, answers: Answers) -> Cutoff | None:
    """Their own top quarter, since under-40 careers may never reach the occupation's cutoff."""
    scores, yardstick = answers.values["y0"][~np.isnan(answers.values["y0"])], observed.yardstick
    if not scores.size or yardstick.pass_fail:
        return None
    usable = observed.options.cutoff is not None and (scores >= yardstick.cutoff).mean() >= FEW_PASS
    return None if usable else Cutoff(top_quarter(scores), is_guessed=True)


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
    terms, unaffected = THROUGH_CAREERS.terms, ["y00", "y01"]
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
    comparisons=_comparisons,
    collect=_collect,
    picks=rejections.picks,
    matched=SETS,
    measure=_measure,
    measured_apart=True,
    follow_up=most_affected_in_pairs,
    findings=findings,
    asides=asides,
    open_question=open_question,
    figures=path_figures,
    remedies=("blinding",),
    default_for=("scorer", "ranker"),
)
