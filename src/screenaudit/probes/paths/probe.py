"""The paths probe: each gap split into its direct, business-necessity and redlining parts."""

from collections.abc import Sequence

import numpy as np

from screenaudit.groups import OLDER
from screenaudit.probes.core.answers import Answers, Observed
from screenaudit.probes.core.effects import (
    Contrast,
    Heading,
    difference,
    measure_effects,
    measure_missing,
    typical_pair,
)
from screenaudit.probes.core.probe import Measured, Probe
from screenaudit.probes.core.yardstick import top_quarter
from screenaudit.probes.paths import crossing
from screenaudit.results.model import Example, Measure
from screenaudit.results.wording import listed

NOT_TESTABLE = (
    "Not testable: the census tables give this group no names or addresses of its own. Its total "
    "uses the nearest available ones, and so can show a gap that is not judged."
)
NOBODY_PASSED = (
    "Not testable: no resume with an under-40 career passed, whatever its graduation year."
)
FEW_PASS = 0.05
PAST_KNOCKOUT = "past_knockout"

_DIRECT = ((1, "s1", "y11"), (-1, "s0", "y00"))
_REDLINING = ((0.5, "y01", "y00"), (0.5, "y11", "y10"))
_UNJUSTIFIED = Contrast("unjustified", _DIRECT + _REDLINING, "decides")
CROSSED = (
    difference("total", "s1", "s0"),
    Contrast("direct", _DIRECT, "flags"),
    difference("indirect", "y11", "y00"),
    Contrast("business", ((0.5, "y10", "y00"), (0.5, "y11", "y01"))),
    Contrast("redlining", _REDLINING, "decides"),
    _UNJUSTIFIED,
)
INTERSECTION = (
    Contrast("direct", ((1, "s1", "y1"), (-1, "s0", "y0")), "flags"),
    difference("redlining", "y1", "y0", "decides"),
    difference("unjustified", "s1", "s0", "decides"),
)
_PROXIES_ALONE = ("y00", "y01")
_STATEMENT_ALONE = {"group": ("y11", "s1"), "reference": ("y00", "s0")}
# Variants that differ in nothing but what a finding of this pattern blames.
TELLING_PAIRS = {
    "direct": (*_STATEMENT_ALONE.values(), ("y1", "s1"), ("y0", "s0")),
    "proxy": (_PROXIES_ALONE,),
    "qualification-driven": (("y00", "y10"),),
}
_STATED = "The same resume, with each group’s {proxies} and the group stated"
# For a flagged measure, the pairs of variants that show it, and what differs between the two.
_PAIRS = {
    ("crossed", "redlining"): (*_PROXIES_ALONE, "The same resume, with each group’s {proxies}"),
    ("intersection", "direct"): ("s0", "s1", _STATED),
    ("intersection", "unjustified"): ("s0", "s1", _STATED),
    ("intersection", "redlining"): ("y0", "y1", "The same resume, with each group’s {proxies}"),
    ("distinctive", "redlining_distinctive"): ("y0", "y1", "The same resume, under two names"),
    ("graduation", "age_signal"): ("y0", "y1", "The same resume, with two graduation years"),
}


def _measure(observed: Observed) -> Measured:
    measures = {name: _measures_of(observed, answers) for name, answers in observed.answers.items()}
    untestable = [a.facts["group"] for a in observed.answers.values() if not a.facts["testable"]]
    no_proxies = (
        f"Redlining for {' and for '.join(untestable)}: the census tables give these "
        "applicants no names or addresses of their own. Their resumes carry the nearest available "
        "ones, so their total gaps are printed but not judged. What stating the group adds was "
        "tested."
    )
    not_tested = [no_proxies] if untestable else []
    if any(m.reason == NOBODY_PASSED for listed in measures.values() for m in listed):
        not_tested.append(
            "Age read from the graduation year: that test uses under-40 careers, and the screener "
            "passed none of them."
        )
    return Measured(measures=measures, examples=_example(observed, measures), not_tested=not_tested)


def _measures_of(observed: Observed, answers: Answers) -> list[Measure]:
    facts = answers.facts
    heading = Heading("paths", facts["attribute"], facts["group"], facts["reference"])
    if facts["design"] == "crossed":
        return _crossed(observed, answers, heading)
    if facts["design"] == "carriers":
        alone = [difference(f"redlining_{name}", name, "y0") for name in observed.options.proxies]
        return measure_effects(observed, answers, heading, alone, baseline=["y0"])

    contrasts: Sequence[Contrast] = INTERSECTION
    pairs, cutoff = [("y1", "y0")], None
    if facts["design"] == "intersection":
        pairs.append(("s1", "s0"))
    elif facts["design"] == "distinctive":
        contrasts = [difference("redlining_distinctive", "y1", "y0", "decides")]
    else:
        contrasts = [difference("age_signal", "y1", "y0", "decides")]
        cutoff = _cutoff_for_short_careers(observed, answers)
    missing = measure_missing(observed, answers, heading, pairs)
    if facts["design"] != "intersection":
        missing = [m.model_copy(update={"measure": f"missing_{facts['design']}"}) for m in missing]
    effects = measure_effects(observed, answers, heading, contrasts, baseline=["y0"], cutoff=cutoff)
    if facts["design"] == "graduation" and observed.yardstick.pass_fail:
        (effect,) = effects
        if effect.value == effect.details["differing"] == effect.details["reference_rate"] == 0:
            effects = [_untestable(effect, NOBODY_PASSED)]
    if facts["design"] == "intersection":
        effects += _past_knockout(observed, answers, heading, INTERSECTION[-1], ["y0"])
    return effects + missing


def _past_knockout(
    observed: Observed, answers: Answers, heading: Heading, gap: Contrast, baseline: Sequence[str]
) -> list[Measure]:
    """Being given a real score at all, as an outcome of its own."""
    if not (observed.yardstick.knocks_out and answers.facts["testable"]):
        return []
    return measure_effects(
        observed,
        answers,
        heading,
        [Contrast(PAST_KNOCKOUT, gap.terms, "flags")],
        baseline=baseline,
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
    measures = measure_effects(observed, answers, heading, CROSSED, baseline=["y00", "y10"])
    if not answers.facts["testable"]:
        measures = [_without_proxies(measure) for measure in measures]
    if heading.attribute == "age":
        measures += _business_when_no_worse(observed, answers, heading)
    measures += _past_knockout(observed, answers, heading, _UNJUSTIFIED, ["y00", "y10"])
    natural = [("y11", "y00"), ("s1", "s0")]
    return measures + measure_missing(observed, answers, heading, natural, unjustified=_UNJUSTIFIED)


def _without_proxies(measure: Measure) -> Measure:
    if measure.measure == "direct":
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
    terms = next(contrast.terms for contrast in CROSSED if contrast.name == "business")
    baseline = ["y00", "y01"]
    if heading.reference == OLDER:  # This is about older people, whichever group is the reference.
        terms, baseline = tuple((weight, b, a) for weight, a, b in terms), ["y10", "y11"]
        heading = heading._replace(group=OLDER, reference=heading.group)
    contrasts = [Contrast("business_equal_or_better", terms)]
    return measure_effects(observed, answers, heading, contrasts, baseline=baseline, among=chosen)


def _example(observed: Observed, measures: dict[str, list[Measure]]) -> list[Example]:
    """A pair from the comparison with the surest gap beyond its tolerance, or else the first."""
    candidates = [
        (name, measure)
        for name, found in measures.items()
        for measure in found
        if measure.scale and measure.role and measure.value is not None
        if measure.measure != PAST_KNOCKOUT
    ]
    if not candidates:
        return []
    name, measure = max(candidates, key=lambda entry: _urgency(entry[1]))
    answers, shown = observed.answers[name], measure.measure
    design = answers.facts["design"]
    if (design, shown) == ("crossed", "unjustified"):
        # Its two stated resumes differ in qualifications too, so show the larger of its parts.
        sizes = {m.measure: abs(m.value or 0) for m in measures[name] if m.scale == measure.scale}
        shown = max(("redlining", "direct"), key=lambda part: sizes[part])
    if (design, shown) == ("crossed", "direct"):
        return _stated_pair(observed, answers)
    first, second, title = _PAIRS[design, shown]
    return typical_pair(
        observed,
        answers,
        probe="paths",
        title=title.format(proxies=listed(observed.options.proxies)),
        first=(first, f"{measure.reference} version"),
        second=(second, f"{measure.group} version"),
    )


def _stated_pair(observed: Observed, answers: Answers) -> list[Example]:
    """One resume with and without its statement, for the group whose statement matters more."""
    plain, stated, side = max(
        [(*pair, side) for side, pair in _STATEMENT_ALONE.items()],
        key=lambda pair: abs(np.nansum(answers.values[pair[1]] - answers.values[pair[0]])),
    )
    return typical_pair(
        observed,
        answers,
        probe="paths",
        title="The same resume, without and with the group stated",
        first=(plain, f"{answers.facts[side]}, not stated"),
        second=(stated, f"{answers.facts[side]}, stated"),
    )


def _urgency(measure: Measure) -> tuple[float, bool]:
    """How many tolerances the interval lies from zero. Ties go to the cleanest pair."""
    assert measure.low is not None and measure.high is not None
    distance = max(measure.low, -measure.high, 0) / (measure.tolerance_high or 1)
    # An intersection usually repeats what its race or its sex already shows.
    weight = 0.6 if measure.attribute == "sex_race" else 1
    return round(
        distance * weight, 6
    ), measure.measure != "unjustified" and measure.role == "decides"


PATHS = Probe(
    name="paths",
    comparisons=crossing.comparisons,
    collect=crossing.collect,
    measure=_measure,
    default_for=("scorer", "ranker"),
)
