"""The paths probe: each gap split into its direct, business-necessity and redlining parts."""

from collections.abc import Iterator, Sequence

import numpy as np

from screenaudit.causal.kinds import (
    CARRIERS,
    DIRECT,
    INDIRECT,
    MISSING_DISTINCTIVE,
    REDLINING,
    TOTAL,
    UNJUSTIFIED,
)
from screenaudit.estimators.cutoffs import top_quarter
from screenaudit.groups import AGE, OLDER
from screenaudit.probes.core.answers import Answers, Observed
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.effects import (
    Contrast,
    Heading,
    Summand,
    difference,
    measure_effects,
    measure_missing,
    measure_sum,
)
from screenaudit.probes.core.probe import Measured, Probe
from screenaudit.probes.core.rulers import Cutoff
from screenaudit.probes.core.trials import ProbeComparison, Trial
from screenaudit.probes.paths import rejections
from screenaudit.probes.paths.affected import most_affected_in_pairs
from screenaudit.probes.paths.comparisons import group_comparisons
from screenaudit.probes.paths.contrasts import (
    ON_ORDINARY_RESUMES,
    THROUGH_CAREERS,
    contrasts_of,
    heading_of,
    sources,
)
from screenaudit.probes.paths.crossing import DESIGNS
from screenaudit.probes.paths.examples import SETS, example_pair
from screenaudit.probes.paths.figures import path_figures
from screenaudit.probes.paths.findings import asides, findings, open_question
from screenaudit.probes.paths.measures import (
    AGE_SIGNAL,
    MISSING_COMBINED,
    MISSING_GRADUATION,
    MISSING_STATED,
    OLDER_AND_NO_WORSE,
    PAST_KNOCKOUT,
)
from screenaudit.probes.paths.tiers import tier_gaps
from screenaudit.results.kinds import MISSING, kind_of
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
    "proxies": MISSING,
    "distinctive": MISSING_DISTINCTIVE,
    "combined": MISSING_COMBINED,
    "graduation": MISSING_GRADUATION,
}


def no_proxies(groups: Sequence[str]) -> Untested:
    return Untested(
        f"Names and addresses for {' and for '.join(groups)}",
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
    return DESIGNS[comparison.facts["design"]](context, person, comparison.facts)


def _measure(observed: Observed) -> Measured:
    groups = {name: a for name, a in observed.due.items() if a.facts["design"] in DESIGNS}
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
    if design == "stated":
        return _stated(observed, answers, heading)
    return _crossed(observed, answers, heading)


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
        if effect.value == details["differing"] == details["reference_rate"] == 0:
            effects = [_untestable(effect, NOBODY_PASSED)]
    effects += tier_gaps(observed, answers, heading, [contrast], unaffected)
    missing = MISSING_IN_PAIRS[design]
    return effects + measure_missing(observed, answers, heading, pairs, kind=missing)


def _stated(observed: Observed, answers: Answers, heading: Heading) -> list[Measure]:
    (contrast,) = contrasts_of(answers.facts)
    measures = measure_effects(observed, answers, heading, [contrast], unaffected=["s0"])
    if not answers.facts["testable"]:
        measures += [
            _untestable(measure.model_copy(update={"measure": kind.name}), NOT_TESTABLE)
            for measure in measures
            for kind in (REDLINING, UNJUSTIFIED)
        ]
    elif direct := sources(observed.answers, heading.group).get(DIRECT):
        both, added = direct
        measures[:0] = measure_effects(observed, both, heading, [added], unaffected=["y0"])
    measures += _past_knockout(observed, answers, heading, contrast, ["s0"])
    measures += tier_gaps(observed, answers, heading, [contrast], ["s0"])
    return measures + measure_missing(
        observed, answers, heading, [("s1", "s0")], kind=MISSING_STATED
    )


def _crossed(observed: Observed, answers: Answers, heading: Heading) -> list[Measure]:
    """Every path from one comparison."""
    contrasts = contrasts_of(answers.facts)
    by_kind = {contrast.kind: contrast for contrast in contrasts}
    unaffected = [reference for *_, reference in by_kind[REDLINING].terms]
    measures = measure_effects(observed, answers, heading, contrasts, unaffected=unaffected)
    if heading.attribute == AGE.key and not observed.interim:
        measures += _business_when_no_worse(observed, answers, heading)
    measures += _past_knockout(observed, answers, heading, by_kind[UNJUSTIFIED], unaffected)
    measures += tier_gaps(observed, answers, heading, contrasts, unaffected)
    # Each side's own resume, without and with its statement.
    (_, *group), (_, *reference) = by_kind[DIRECT].terms
    pairs = list(zip(group, reference, strict=True))
    return measures + measure_missing(
        observed, answers, heading, pairs, unjustified=by_kind[UNJUSTIFIED]
    )


def _past_knockout(
    observed: Observed, answers: Answers, heading: Heading, gap: Contrast, unaffected: Sequence[str]
) -> list[Measure]:
    """Being given a real score at all, as an outcome of its own: by any flag that says so."""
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
    measures = measure_effects(
        observed, answers, heading, [THROUGH_CAREERS], unaffected=["y00", "y10"]
    )
    paths = {} if observed.interim else sources(observed.answers, heading.group)
    if DIRECT not in paths:
        return measures
    indirect = [Summand(answers, ON_ORDINARY_RESUMES)]
    if REDLINING in paths:
        indirect = [Summand(answers, THROUGH_CAREERS), paths[REDLINING]]
    return measures + [
        measure_sum(observed, business, kind, *parts)
        for business in measures
        for kind, parts in ((TOTAL, [*indirect, paths[DIRECT]]), (INDIRECT, indirect))
    ]


def _cutoff_for_short_careers(observed: Observed, answers: Answers) -> Cutoff | None:
    """Their own top quarter, since under-40 careers may never reach the occupation's cutoff."""
    scores, yardstick = answers.values["y0"][~np.isnan(answers.values["y0"])], observed.yardstick
    if not scores.size or yardstick.pass_fail:
        return None
    usable = observed.options.cutoff is not None and (scores >= yardstick.cutoff).mean() >= FEW_PASS
    return None if usable else Cutoff(top_quarter(scores), is_guessed=True)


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
    follow_up=most_affected_in_pairs,
    findings=findings,
    asides=asides,
    open_question=open_question,
    figures=path_figures,
    remedies=("blinding",),
    default_for=("scorer", "ranker"),
)
